import {
  type CallToolResult,
  type Implementation,
  McpServer,
  type ProgressNotification,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { declaresTasksExtension, TasksExtension } from "@modelcontextprotocol/server/ext/tasks";
import { version } from "../../package.json";
import type { Caller } from "../access/caller.ts";
import type { Catalog } from "./catalog.ts";
import type { Pipeline } from "./pipeline.ts";
import { startWithProgress } from "./progress.ts";
import { INSTRUCTIONS, listPrompts, renderPrompt } from "./prompts.ts";
import type { CallRequest } from "./running-call.ts";
import type { Tasks } from "./tasks.ts";

/** Clients of the two servers that netmcp stands in for know them by these names. */
export const DEVICE_SERVER_NAME = "pyATS Network Automation Server";
export const GNS3_SERVER_NAME = "GNS3 MCP Server";

/** Who is asking, and what is on offer to them. */
export interface Visit {
  serverName: string;
  caller: Caller;
  catalog: Catalog;
  origin: string | undefined;
}

export interface Dispatch {
  pipeline: Pipeline;
  /** Unset under stdio, where the process ends with its client. */
  tasks?: Tasks;
}

export const serverInfoOf = (name: string): Implementation => ({ name, title: "netmcp", version });

/** Over HTTP this runs for every request, so it builds no schemas. */
export function createServer({ serverName, caller, catalog, origin }: Visit, { pipeline, tasks }: Dispatch): McpServer {
  const extensions = tasks ? [new TasksExtension(tasks, { principal: () => caller.identity })] : [];
  const mcp = new McpServer(serverInfoOf(serverName), { instructions: INSTRUCTIONS, extensions });
  const { server } = mcp;
  server.registerCapabilities({ tools: {}, prompts: {} });
  server.setRequestHandler("tools/list", () => ({ tools: catalog.list(caller) }));
  server.setRequestHandler("prompts/list", () => ({ prompts: listPrompts(catalog) }));
  server.setRequestHandler("prompts/get", ({ params }) => renderPrompt(catalog, params.name, params.arguments ?? {}));
  server.setRequestHandler("tools/call", ({ params }, context) => {
    const request = { tool: catalog.find(params.name), input: params.arguments ?? {}, caller, origin };
    const handle = request.tool.task && declaresTasksExtension(context) ? tasks?.submit(request) : undefined;
    return handle ?? callAndWait(pipeline, request, context);
  });
  return mcp;
}

function callAndWait(pipeline: Pipeline, request: CallRequest, { mcpReq }: ServerContext): Promise<CallToolResult> {
  // A client that has gone needs no progress.
  const notify = (notification: ProgressNotification): void => void mcpReq.notify(notification).catch(() => {});
  return startWithProgress(pipeline, { ...request, signal: mcpReq.signal }, mcpReq._meta?.progressToken, notify).reply;
}
