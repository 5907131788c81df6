// Builds and activates testbeds through the call pipeline, and checks every device. Run: bun scripts/bench/topics/inventory.ts
import { equal } from "node:assert";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import type { Caller } from "../../../src/access/caller.ts";
import { createApp } from "../../../src/cli/app.ts";
import { searchDevices, selectDevices } from "../../../src/inventory/lookup.ts";
import { StaticTestbed } from "../../../src/inventory/static-testbed.ts";
import type { Testbed } from "../../../src/inventory/testbed.ts";
import { milliseconds } from "../support/timing.ts";
import { scratchFolder } from "../support/workspace.ts";

const SIZES = [5000, 20_000];
const PAGE_DELAY_MS = 30;
const caller: Caller = { identity: "bench", name: "bench", scope: "write", raw: false, devices: [], projects: [] };

type Row = Record<"name" | "ip" | "os" | "site" | "tags", string>;

// These addresses are set aside for benchmarks, and nothing dials them.
const rowsOf = (size: number): Row[] =>
  Array.from({ length: size }, (_, at) => ({
    name: `site${at % 400}-switch-${at}`,
    ip: `198.18.${at >> 8}.${at & 255}`,
    os: at % 3 ? "cisco_xe" : "arista_eos",
    site: `site${at % 400}`,
    tags: at % 10 ? "access" : "core",
  }));

const WRITERS: Record<string, (rows: Row[]) => string> = {
  csv: (rows) => Papa.unparse(rows),
  json: (rows) => JSON.stringify(rows),
  yaml: (rows) => Bun.YAML.stringify(rows, null, 2),
  xml: (rows) => {
    const fields = (row: Row): string[] => Object.entries(row).map(([key, value]) => `<${key}>${value}</${key}>`);
    return `<devices>${rows.map((row) => `<device>${fields(row).join("")}</device>`).join("\n")}</devices>`;
  },
};

let served: Row[] = [];
const netbox = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  async fetch(request) {
    await Bun.sleep(PAGE_DELAY_MS);
    const offset = Number(new URL(request.url).searchParams.get("offset"));
    const results = served.slice(offset, offset + 200).map(({ name, ip, os, site, tags }) => {
      return {
        id: name,
        name,
        primary_ip4: { address: `${ip}/15` },
        platform: { slug: os },
        site: { slug: site },
        tags: [{ slug: tags }],
      };
    });
    return Response.json({
      count: served.length,
      next: offset + 200 < served.length ? `?limit=200&offset=${offset + 200}` : null,
      results,
    });
  },
});

const folder = scratchFolder();
const app = createApp({
  NETMCP_DATA_DIR: join(folder, "state"),
  NETMCP_LOG_LEVEL: "warn",
  PYATS_MCP_TESTBED_SOURCE_DIRS: folder,
  PYATS_DEVICE_USERNAME: "bench",
  NETBOX_URL: netbox.url.origin,
  NETBOX_TOKEN: "bench-token",
});

function check({ entries }: Testbed, rows: Row[]): void {
  equal(entries.size, rows.length);
  for (const { name, ip } of rows) equal(entries.get(name)?.device().host, ip);
}

async function build(input: Record<string, unknown>, rows: Row[]): Promise<number> {
  const tool = app.catalog.toolsets.flatMap(({ tools }) => tools).find(({ name }) => name === "pyats_testbed_build");
  if (!tool) throw new Error("pyats_testbed_build is missing");
  const request = {
    tool,
    caller,
    origin: undefined,
    input: { name: "bench", max_devices: 20_000, activate: true, ...input },
  };
  const time = await milliseconds(async () => equal((await app.pipeline.start(request).reply).isError, undefined));
  check(app.inventory.active(caller), rows);
  return time;
}

async function report(label: string, measure: (rows: Row[]) => Promise<number>): Promise<number> {
  const times: number[] = [];
  for (const size of SIZES) times.push(await measure(rowsOf(size)));
  const [small = 0, large = 0] = times;
  const columns = times.map((time) => `${time.toFixed(0).padStart(8)} ms`).join("");
  console.log(`${label.padEnd(34)}${columns}${(large / small).toFixed(1).padStart(8)} x`);
  return large;
}

console.log(
  `${"devices".padEnd(34)}${SIZES.map((size) => String(size).padStart(11)).join("")}  growth (4 x is linear)`,
);
for (const [format, write] of Object.entries(WRITERS)) {
  await report(`build and activate, ${format}`, (rows) => {
    writeFileSync(join(folder, `devices.${format}`), write(rows));
    return build({ source: "file", file_path: `devices.${format}` }, rows);
  });
}
const paged = await report(`NetBox, ${PAGE_DELAY_MS} ms a page`, (rows) => {
  served = rows;
  return build({ source: "netbox" }, rows);
});
await report("load a static testbed", async (rows) => {
  const devices = Object.fromEntries(
    rows.map(({ name, ip, os }) => [name, { os, connections: { cli: { protocol: "ssh", ip } } }]),
  );
  const path = join(folder, "testbed.yaml");
  writeFileSync(path, Bun.YAML.stringify({ devices }, null, 2));
  const file = new StaticTestbed({ PYATS_TESTBED_PATH: path }, [], () => {});
  const time = await milliseconds(() => file.refresh());
  check(file.current(), rows);
  return time;
});

const inTurn = await milliseconds(async () => {
  for (let offset = 0; offset < served.length; offset += 200)
    await (await fetch(`${netbox.url}?offset=${offset}`)).json();
});
console.log(`\nThe NetBox build is ${(inTurn / paged).toFixed(1)} x as fast as only fetching its pages in turn.`);
const testbed = app.inventory.active(caller);
const search = await milliseconds(async () =>
  equal((await searchDevices(testbed, "site7-swtich-19607", 0.4))[0]?.entry.name, "site7-switch-19607"),
);
const select = await milliseconds(() => equal(selectDevices(testbed, ["tag:core,os:eos"]).length, 667));
const lookups = await milliseconds(() => {
  for (let call = 0; call < 1000; call++) equal(app.inventory.active(caller), testbed);
});
console.log(
  `Among 20,000: search ${search.toFixed(0)} ms, select ${select.toFixed(0)} ms, the active testbed ${lookups.toFixed(1)} µs.`,
);

await netbox.stop(true);
await app.close();
