import { afterAll, beforeAll, expect, spyOn, test } from "bun:test";
import { McpServer } from "@modelcontextprotocol/server";
import { startServer } from "../support/server.ts";

let server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

/** Also tells whether the SDK served it. */
async function post({ name = "pyats_list_devices", input = {}, meta = {}, headers = {} }) {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
    ...meta,
  };
  using connect = spyOn(McpServer.prototype, "connect");
  const response = await fetch(`${server.url}/mcp`, {
    method: "POST",
    headers: {
      authorization: `Bearer ${server.key}`,
      "content-type": "application/json",
      "mcp-protocol-version": "2026-07-28",
      "mcp-method": "tools/call",
      "mcp-name": name,
      ...headers,
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 7, method: "tools/call", params: { name, arguments: input, _meta } }),
  });
  return { status: response.status, body: await response.json(), bySdk: connect.mock.calls.length > 0 };
}

test.each([{}, { unknown: 1 }])("a plain call with %j gets the very answer that the SDK gives", async (input) => {
  const plain = await post({ input });
  expect(plain).toMatchObject({ bySdk: false, body: { id: 7, result: { resultType: "complete" } } });
  expect(await post({ input, meta: { "example.com/note": 1 } })).toEqual({ ...plain, bySdk: true });
});

test.each([
  { name: "no_such_tool" },
  { input: [] },
  { headers: { "mcp-name": "result_read" } },
  { headers: { "mcp-method": "tools/list" } },
  { headers: { "mcp-protocol-version": "2025-11-25" } },
  { headers: { "content-type": "text/plain" } },
  { meta: { "io.modelcontextprotocol/clientCapabilities": undefined } },
])("a faulty call is still refused: %j", async (fault) => {
  const { body } = await post(fault);
  expect(body.result).toBeUndefined();
  expect(body.error.code).toBeNumber();
});
