import type { ProgressNotification, ProgressToken } from "@modelcontextprotocol/server";
import type { Pipeline, StartedCall } from "./pipeline.ts";
import type { CallRequest } from "./running-call.ts";

/** Clients give up on a call that is silent for about a minute. */
const HEARTBEAT_MS = 10_000;

/** Starts a call, and tells of its progress if the client gave a token for that. */
export function startWithProgress(
  pipeline: Pipeline,
  request: CallRequest,
  progressToken: ProgressToken | undefined,
  notify: (notification: ProgressNotification) => void,
): StartedCall {
  if (progressToken === undefined) return pipeline.start(request);
  let progress = 0;
  let latest = "Working";
  const onProgress = (message: string): void => {
    latest = message;
    if (request.caller.isRevoked?.()) return;
    notify({ method: "notifications/progress", params: { progressToken, progress: ++progress, message } });
  };
  const heartbeat = setInterval(() => onProgress(latest), HEARTBEAT_MS);
  const started = pipeline.start({ ...request, onProgress });
  void started.reply.then(() => clearInterval(heartbeat));
  return started;
}
