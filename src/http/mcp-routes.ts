import { createMcpHandler, isLegacyRequest, type McpHttpHandler, PARSE_ERROR } from "@modelcontextprotocol/server";
import { type AnyElysia, type Context, Elysia } from "elysia";
import { LRUCache } from "lru-cache";
import type { Catalog } from "../mcp/catalog.ts";
import { createServer, DEVICE_SERVER_NAME, type Dispatch, GNS3_SERVER_NAME, type Visit } from "../mcp/server.ts";
import { splitList } from "../settings/declare.ts";
import type { ServerSettings } from "../settings/server.ts";
import { Bodies, UNPARSED } from "./bodies.ts";
import { answerDirectly, readDirectCall, saysModern } from "./direct-calls.ts";
import type { Door } from "./door.ts";
import { HandshakeClients } from "./handshake.ts";
import { Refusal } from "./refusal.ts";
import { MESSAGES_PATH, SSE_PATH, SseClients } from "./sse.ts";

type Exchange = Pick<Context, "request" | "server">;

/** MCP over HTTP: every protocol version at `/mcp`, and the GNS3 tools under `/v3/mcp` as well. */
export class McpRoutes {
  private readonly visits = new WeakMap<Request, Visit>();
  private readonly selections = new LRUCache<string, Catalog>({ max: 100 });
  private readonly modern: McpHttpHandler;
  private readonly handshake: HandshakeClients;
  private readonly sse = new SseClients();
  private readonly bodies = new Bodies();

  constructor(
    private readonly door: Door,
    private readonly catalog: Catalog,
    private readonly dispatch: Dispatch,
    private readonly settings: Pick<ServerSettings, "transportMode" | "publicUrl">,
  ) {
    this.handshake = new HandshakeClients(settings.transportMode === "stateful");
    this.modern = createMcpHandler(
      ({ requestInfo }) => {
        const visit = requestInfo && this.visits.get(requestInfo);
        if (!visit) throw new Error("A request reached the MCP handler without a caller");
        return createServer(visit, dispatch);
      },
      { legacy: "reject" },
    );
  }

  plugin(): AnyElysia {
    const routes = new Elysia();
    for (const [path, serverName] of [
      ["/mcp", DEVICE_SERVER_NAME],
      ["/v3/mcp", GNS3_SERVER_NAME],
    ] as const) {
      routes.post(path, ({ request, server }) => this.post({ request, server }, serverName), UNPARSED);
      routes.delete(
        path,
        async ({ request }) => this.handshake.end(request, (await this.door.callerOf(request)).identity),
        UNPARSED,
      );
    }
    return routes
      .get("/mcp", () => noStream())
      .get("/v3/mcp", ({ request }) => (request.headers.has("mcp-protocol-version") ? noStream() : GNS3_SERVICE))
      .get(SSE_PATH, async ({ request, server }) => {
        const visit = await this.visitOf({ request, server }, GNS3_SERVER_NAME);
        return this.sse.open(visit.caller, createServer(visit, this.dispatch));
      })
      .post(
        MESSAGES_PATH,
        ({ request, query }) =>
          this.sse.post(query.session_id ?? "", (identity) => this.bodies.json(request, identity)),
        UNPARSED,
      );
  }

  async close(): Promise<void> {
    await Promise.all([this.sse.close(), this.modern.close()]);
  }

  private async post(exchange: Exchange, serverName: string): Promise<Response> {
    const { request } = exchange;
    const visit = await this.visitOf(exchange, serverName);
    const parsedBody = await this.bodies.json(request, visit.caller.identity);
    if (parsedBody === undefined) {
      return Response.json(
        { jsonrpc: "2.0", id: null, error: { code: PARSE_ERROR, message: "The body is not JSON" } },
        { status: 400 },
      );
    }
    const call = readDirectCall(request.headers, parsedBody, visit.catalog);
    if (call) {
      const cancels = call.isModern ? undefined : this.handshake.cancelsOf(request, visit.caller.identity);
      return answerDirectly(call, visit, { pipeline: this.dispatch.pipeline, signal: request.signal, cancels });
    }
    // The modern handler classifies the body itself, which is too costly to do twice.
    if (!saysModern(request.headers) && (await isLegacyRequest(request, parsedBody))) {
      return this.handshake.post(request, parsedBody, visit.caller.identity, createServer(visit, this.dispatch));
    }
    this.visits.set(request, visit);
    return this.modern.fetch(request, { parsedBody });
  }

  private async visitOf({ request, server }: Exchange, serverName: string): Promise<Visit> {
    const caller = await this.door.callerOf(request);
    // A known caller may wait on a device for minutes.
    server?.timeout(request, 0);
    const url = new URL(request.url);
    const origin = this.settings.publicUrl?.replace(/\/+$/, "") ?? url.origin;
    return { serverName, caller, origin, catalog: this.select(serverName, url.searchParams.get("toolsets")) };
  }

  private select(serverName: string, toolsets: string | null): Catalog {
    const isGns3 = serverName === GNS3_SERVER_NAME;
    if (isGns3 && !this.catalog.has("gns3")) throw new Refusal(503, "No GNS3 tools are offered here; set GNS3_URL");
    const names = toolsets ?? (isGns3 ? "gns3" : "");
    const selection = this.selections.get(names) ?? this.catalog.narrow(splitList(names));
    this.selections.set(names, selection);
    return selection;
  }
}

const GNS3_SERVICE = {
  name: GNS3_SERVER_NAME,
  version: "1.0.0",
  authentication: ["Authorization: Bearer <jwt>", "?token=<jwt>"],
  transports: { sse: SSE_PATH },
};

/** The server sends nothing unasked, so it offers no stream to listen on. */
function noStream(): Response {
  return new Refusal(405, "Use POST", { allow: "POST, DELETE" }).toResponse();
}
