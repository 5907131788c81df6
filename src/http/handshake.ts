import { type McpServer, WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/server";
import { LRUCache } from "lru-cache";
import { isRecord } from "../support/records.ts";
import { Refusal } from "./refusal.ts";

/** Each ends a call that is still running, by its request id. */
export type Cancels = Map<unknown, () => void>;

interface HandshakeSession {
  identity: string;
  cancels: Cancels;
}

const SESSION_HEADER = "mcp-session-id";
const MAX_SESSIONS = 50_000;
const SESSION_IDLE_MS = 24 * 3_600_000;

/**
 * Serves clients older than 2026-07-28. Each request has its own transport, so that it can be plain JSON unless it
 * asks for progress. A session only ties a cancellation to its call.
 */
export class HandshakeClients {
  private readonly sessions = new LRUCache<string, HandshakeSession>({
    max: MAX_SESSIONS,
    ttl: SESSION_IDLE_MS,
    updateAgeOnGet: true,
  });

  constructor(private readonly stateful: boolean) {}

  async post(request: Request, body: unknown, identity: string, server: McpServer): Promise<Response> {
    const message = isRecord(body) ? body : {};
    const params = isRecord(message.params) ? message.params : {};
    const isHandshake = message.method === "initialize";
    const cancels = isHandshake ? undefined : this.cancelsOf(request, identity);
    if (message.method === "notifications/cancelled") cancels?.get(params.requestId)?.();

    const wantsProgress = isRecord(params._meta) && params._meta.progressToken !== undefined;
    const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: !wantsProgress });
    await server.connect(transport);
    const cancelled = Promise.withResolvers<Response>();
    const cancel = (): void => {
      cancels?.delete(message.id);
      void server.close();
      cancelled.resolve(new Response(null, { status: 202 }));
    };
    if (message.method === "tools/call") {
      request.signal.addEventListener("abort", cancel);
      cancels?.set(message.id, cancel);
      afterAnswer(transport, () => cancels?.delete(message.id));
    }
    const response = await Promise.race([transport.handleRequest(request, { parsedBody: body }), cancelled.promise]);
    if (!response.ok) cancels?.delete(message.id);
    if (this.stateful && isHandshake && response.ok) response.headers.set(SESSION_HEADER, this.open(identity));
    return response;
  }

  /** Throws for a request without a session, where sessions are kept. */
  cancelsOf(request: Request, identity: string): Cancels | undefined {
    return this.stateful ? this.sessionOf(request, identity).cancels : undefined;
  }

  end(request: Request, identity: string): Response {
    if (!this.stateful) throw new Refusal(405, "This server keeps no sessions", { allow: "POST" });
    for (const cancel of this.sessionOf(request, identity).cancels.values()) cancel();
    this.sessions.delete(request.headers.get(SESSION_HEADER) ?? "");
    return new Response(null);
  }

  private open(identity: string): string {
    const id = crypto.randomUUID();
    this.sessions.set(id, { identity, cancels: new Map() });
    return id;
  }

  private sessionOf(request: Request, identity: string): HandshakeSession {
    const id = request.headers.get(SESSION_HEADER);
    if (!id) throw new Refusal(400, "Send `initialize` first, and then its Mcp-Session-Id header");
    const session = this.sessions.get(id);
    if (session?.identity !== identity) throw new Refusal(404, "Session not found; send `initialize` again");
    return session;
  }
}

function afterAnswer(transport: WebStandardStreamableHTTPServerTransport, done: () => void): void {
  const send = transport.send.bind(transport);
  transport.send = (message, options) => {
    if (!("method" in message)) done();
    return send(message, options);
  };
}
