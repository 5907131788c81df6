import { once } from "node:events";
import { connect, type Socket } from "node:net";

const HEAD_END = "\r\n\r\n";
const MODERN = "2026-07-28";
const HANDSHAKE = "2025-11-25";
const CLIENT = {
  clientInfo: { name: "bench", version: "1" },
  capabilities: { roots: {}, elicitation: { form: {} } },
};
const ENVELOPE = {
  "io.modelcontextprotocol/protocolVersion": MODERN,
  "io.modelcontextprotocol/clientInfo": CLIENT.clientInfo,
  "io.modelcontextprotocol/clientCapabilities": CLIENT.capabilities,
};

export interface Truncatable {
  result_id?: string;
}

interface Page<Item> {
  text?: string;
  items?: Item[];
  next_offset?: number;
}

/** MCP on one kept socket, one request at a time. An SDK client costs more than the servers that it would measure. */
export class Client {
  private waiting = Promise.withResolvers<string>();
  private chunks: Buffer[] = [];
  private missing = 0;
  private session = "";

  private constructor(
    private readonly socket: Socket,
    private readonly headers: string,
    private readonly _meta: object,
  ) {
    socket.on("data", (chunk: Buffer) => this.receive(chunk));
    socket.on("error", () => {}).on("end", () => this.waiting.reject(new Error("The server hung up")));
    this.waiting.resolve("");
  }

  /** With `handshake` it speaks the older protocol, and sends a progress token with every call. */
  static async connect(port: number, key: string, handshake = false): Promise<Client> {
    const socket = connect({ host: "127.0.0.1", port, noDelay: true });
    await once(socket, "connect");
    const headers = [
      "POST /mcp HTTP/1.1",
      `host: 127.0.0.1:${port}`,
      `authorization: Bearer ${key}`,
      "content-type: application/json",
      "accept: application/json, text/event-stream",
      `mcp-protocol-version: ${handshake ? HANDSHAKE : MODERN}`,
    ];
    const client = new Client(socket, headers.join("\r\n"), handshake ? { progressToken: 1 } : ENVELOPE);
    if (handshake) await client.request("initialize", { protocolVersion: HANDSHAKE, ...CLIENT });
    return client;
  }

  async request<Result>(method: string, params: { name?: string; [key: string]: unknown } = {}): Promise<Result> {
    const _meta = method === "tools/call" || this._meta === ENVELOPE ? this._meta : undefined;
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params: { ...params, _meta } });
    const routing = `mcp-method: ${method}${params.name ? `\r\nmcp-name: ${params.name}` : ""}${this.session}`;
    this.waiting = Promise.withResolvers();
    this.socket.write(`${this.headers}\r\n${routing}\r\ncontent-length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
    const reply = await this.waiting.promise;
    const { result } = JSON.parse(reply);
    if (!result || result.isError) throw new Error(`${params.name ?? method} failed: ${reply.slice(0, 1000)}`);
    return result;
  }

  async text(name: string, input: object): Promise<string> {
    const { content } = await this.request<{ content: [{ text: string }] }>("tools/call", { name, arguments: input });
    return content[0].text;
  }

  async call<Result>(name: string, input: object): Promise<Result> {
    return JSON.parse(await this.text(name, input));
  }

  /** The pages of a truncated result's text or list, from `offset` to its end. */
  async rest<Item>({ result_id }: Truncatable, path: string, from: number): Promise<Page<Item>[]> {
    const pages: Page<Item>[] = [];
    for (let offset = result_id ? from : undefined; offset !== undefined; offset = pages.at(-1)?.next_offset) {
      pages.push(await this.call("result_read", { result_id, path, offset }));
    }
    return pages;
  }

  close(): void {
    this.socket.destroy();
  }

  private receive(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.missing -= chunk.length;
    if (this.missing > 0) return;
    const reply = Buffer.concat(this.chunks);
    const headEnd = reply.indexOf(HEAD_END);
    if (headEnd < 0) return;
    const bodyStart = headEnd + HEAD_END.length;
    const head = reply.toString("latin1", 0, headEnd);
    this.session ||= /\r\nmcp-session-id: \S+/i.exec(head)?.[0] ?? "";
    const length = /^content-length: (\d+)/im.exec(head)?.[1];
    if (!length) this.waiting.reject(new Error(`A reply has no length: ${reply}`));
    this.missing = bodyStart + Number(length) - reply.length;
    if (this.missing > 0) return;
    this.chunks = [];
    this.waiting.resolve(reply.toString("utf8", bodyStart));
  }
}
