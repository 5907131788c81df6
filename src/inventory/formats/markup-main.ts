import { messageOf } from "../../support/failure.ts";
import { type MarkupReply, type MarkupRequest, parseHere } from "./markup.ts";

// Importing this module parses one document: the request on stdin, and its reply on stdout.
const request: MarkupRequest = await Bun.stdin.json();
const reply: MarkupReply = await parseHere(request).then(
  (value) => {
    const json = JSON.stringify(value ?? null);
    // JSON has no form for `!!set` or `!!binary`, so such a testbed is left to the server.
    if (request.format === "testbed" && !Bun.deepEquals(JSON.parse(json), value, true)) process.exit(1);
    return { json };
  },
  (error: unknown) => ({ error: messageOf(error) }),
);
await Bun.write(Bun.stdout, JSON.stringify(reply));
