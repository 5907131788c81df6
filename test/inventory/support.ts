import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { StaticTestbed } from "../../src/inventory/static-testbed.ts";
import { scratchDir } from "../support/scratch.ts";

export const LOGIN = { PYATS_DEVICE_USERNAME: "admin", PYATS_DEVICE_PASSWORD: "device-pw-71x" };

export function writeFiles(files, folder = scratchDir()) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** Loads `yaml` as the static testbed, with other `files` beside it. */
export async function loadTestbed(yaml, environment = {}, files = {}) {
  const folder = writeFiles({ "testbed.yaml": yaml, ...files });
  const secrets = new Set();
  const settings = { PYATS_TESTBED_PATH: join(folder, "testbed.yaml"), ...environment };
  const file = new StaticTestbed(settings, [], (secret) => secrets.add(secret));
  await file.refresh();
  const entry = (name) => file.current().entries.get(name);
  return { folder, file, secrets, entry, device: (name) => entry(name).device() };
}

/** An HTTP server on loopback. `answer` gives a Response, or a value to send as JSON. */
export function serveHttp(answer, options = {}) {
  const requests = [];
  let open = 0;
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    ...options,
    async fetch(incoming) {
      const url = new URL(incoming.url);
      const query = Object.fromEntries(url.searchParams);
      const headers = Object.fromEntries(incoming.headers);
      const request = { method: incoming.method, url, path: url.pathname, query, headers, body: await incoming.text() };
      requests.push(request);
      handle.mostAtOnce = Math.max(handle.mostAtOnce, ++open);
      const reply = await answer(request);
      open--;
      return reply instanceof Response ? reply : Response.json(reply);
    },
  });
  const handle = {
    url: server.url.origin,
    port: server.port,
    requests,
    mostAtOnce: 0,
    [Symbol.dispose]: () => void server.stop(true),
  };
  return handle;
}

export const status = (code, headers = {}, body = "") => new Response(body, { status: code, headers });

/** Builds a testbed named `t`, and adds all its rows to the result. */
export async function build(client, input) {
  const result = await client.call("pyats_testbed_build", { name: "t", source: "inline", ...input });
  if (result.status !== "completed" || input.dry_run) return result;
  const { rows } = await client.call("pyats_testbed_get", { name: input.name ?? "t", limit: 200 });
  return { ...result, rows, names: rows.map(({ name }) => name) };
}

/** Addresses from the range that is set aside for benchmarks. They are never dialled. */
export const addressOf = (index) => `198.18.${index >> 8}.${index & 255}`;
