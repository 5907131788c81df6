// The SDK builds a server and a transport for each request, which makes a warm show a quarter slower. An
// ordinary tool call needs neither. Every other request, a faulty call included, is the SDK's.
import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  PROTOCOL_VERSION_META_KEY,
  type ProgressToken,
  SERVER_INFO_META_KEY,
  SUPPORTED_PROTOCOL_VERSIONS,
} from "@modelcontextprotocol/server";
import { TASKS_EXTENSION_ID } from "@modelcontextprotocol/server/ext/tasks";
import { type TObject, type TProperties, Type } from "@sinclair/typebox";
import { TypeCompiler } from "@sinclair/typebox/compiler";
import type { Catalog } from "../mcp/catalog.ts";
import { CANCELLED, type Pipeline } from "../mcp/pipeline.ts";
import { startWithProgress } from "../mcp/progress.ts";
import { serverInfoOf, type Visit } from "../mcp/server.ts";
import type { Tool } from "../mcp/tool.ts";
import { EventStream } from "./event-stream.ts";
import type { Cancels } from "./handshake.ts";

const MODERN_VERSION = "2026-07-28";
const PROTOCOL_KEYS = "io.modelcontextprotocol/";

const exactly = <Fields extends TProperties>(fields: Fields): TObject<Fields> =>
  Type.Object(fields, { additionalProperties: false });

const ID = Type.Union([Type.String(), Type.Integer({ minimum: 0, maximum: Number.MAX_SAFE_INTEGER })]);
const TOOL_CALL = TypeCompiler.Compile(
  exactly({
    jsonrpc: Type.Literal("2.0"),
    id: ID,
    method: Type.Literal("tools/call"),
    params: exactly({
      name: Type.String(),
      arguments: Type.Optional(Type.Record(Type.String(), Type.Unknown())),
      _meta: Type.Optional(Type.Object({ progressToken: Type.Optional(ID) })),
    }),
  }),
);

const ENVELOPE = Type.Object({
  [PROTOCOL_VERSION_META_KEY]: Type.Literal(MODERN_VERSION),
  [CLIENT_INFO_META_KEY]: Type.Optional(Type.Object({ name: Type.String(), version: Type.String() })),
  [CLIENT_CAPABILITIES_META_KEY]: Type.Record(Type.String(), Type.Record(Type.String(), Type.Unknown())),
});
const HAS_ENVELOPE = TypeCompiler.Compile(ENVELOPE);

export interface DirectCall {
  id: string | number;
  tool: Tool;
  input: Record<string, unknown>;
  progressToken: ProgressToken | undefined;
  isModern: boolean;
}

export const saysModern = (headers: Headers): boolean => headers.get("mcp-protocol-version") === MODERN_VERSION;

/** Gives nothing for a request that has anything in it that the SDK would act on. */
export function readDirectCall(headers: Headers, body: unknown, catalog: Catalog): DirectCall | undefined {
  if (!TOOL_CALL.Check(body) || headers.get("content-type") !== "application/json") return undefined;
  const { name, arguments: input = {}, _meta = {} } = body.params;
  const tool = catalog.get(name);
  const isModern = saysModern(headers);
  const isOrdinary = isModern ? isOrdinaryModern : isOrdinaryHandshake;
  if (!tool || !isOrdinary(headers, _meta, tool)) return undefined;
  return { id: body.id, tool, input, progressToken: _meta.progressToken, isModern };
}

function isOrdinaryModern(headers: Headers, meta: Record<string, unknown>, tool: Tool): boolean {
  return (
    headers.get("mcp-method") === "tools/call" &&
    headers.get("mcp-name") === tool.name &&
    Object.keys(meta).every((key) => !key.startsWith(PROTOCOL_KEYS) || key in ENVELOPE.properties) &&
    HAS_ENVELOPE.Check(meta) &&
    !(tool.task && meta[CLIENT_CAPABILITIES_META_KEY].extensions?.[TASKS_EXTENSION_ID] !== undefined)
  );
}

function isOrdinaryHandshake(headers: Headers, meta: Record<string, unknown>): boolean {
  const version = headers.get("mcp-protocol-version");
  const accepted = headers.get("accept") ?? "";
  return (
    (version === null || SUPPORTED_PROTOCOL_VERSIONS.includes(version)) &&
    accepted.includes("application/json") &&
    accepted.includes("text/event-stream") &&
    !Object.keys(meta).some((key) => key.startsWith(PROTOCOL_KEYS))
  );
}

/** The answer is plain JSON, unless there is progress to tell before it. */
export function answerDirectly(
  { id, tool, input, progressToken, isModern }: DirectCall,
  { serverName, caller, origin }: Visit,
  { pipeline, signal, cancels }: { pipeline: Pipeline; signal: AbortSignal; cancels: Cancels | undefined },
): Promise<Response> {
  const { promise: response, resolve: respond } = Promise.withResolvers<Response>();
  let stream: EventStream | undefined;
  const cancel = (): void => {
    call.cancel(CANCELLED);
    stream?.close();
    respond(new Response(null, { status: 202 }));
  };
  const notify = (notification: object): void => {
    stream ??= new EventStream(cancel);
    stream.send({ jsonrpc: "2.0", ...notification });
    respond(stream.response);
  };
  const { call, reply } = startWithProgress(pipeline, { tool, input, caller, origin, signal }, progressToken, notify);
  cancels?.set(id, cancel);
  void reply.then((result) => {
    cancels?.delete(id);
    const envelope = isModern && {
      resultType: "complete",
      _meta: { [SERVER_INFO_META_KEY]: serverInfoOf(serverName) },
    };
    const answer = { jsonrpc: "2.0", id, result: { ...result, ...envelope } };
    if (!stream) return respond(Response.json(answer));
    stream.send(answer);
    stream.close();
  });
  return response;
}
