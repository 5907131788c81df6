import { expect, test } from "bun:test";
import { join } from "node:path";
import { checkTestbed } from "../../src/cli/doctor/devices.ts";
import { checkRunner } from "../../src/cli/doctor/parts.ts";
import { StaticTestbed } from "../../src/inventory/static-testbed.ts";
import { scratchDir } from "../support/scratch.ts";

test.each([
  ["proc/sys/kernel/apparmor_restrict_unprivileged_userns", "1\n", "netmcp service apparmor"],
  ["proc/sys/kernel/apparmor_restrict_unprivileged_userns", "0\n", "the runner's own advice"],
  [".dockerenv", "", "outside the container"],
])("a sandbox that does not start, where %s holds %j, gets the fix: %s", async (file, text, fix) => {
  const root = scratchDir();
  await Bun.write(join(root, file), text);
  await Bun.write(join(root, "bwrap"), "#!/bin/sh\nexit 1\n");
  Bun.spawnSync(["chmod", "+x", join(root, "bwrap")]);
  const runner = {
    installed: true,
    check: async () => ({ ok: false, detail: "denied", fix: "the runner's own advice" }),
  };
  const { PATH } = process.env;
  process.env.PATH = root;
  const findings = await checkRunner({ runner }, root).finally(() => Object.assign(process.env, { PATH }));
  expect(findings).toMatchObject([{ level: "FAIL", fix: expect.stringContaining(fix) }]);
});

test("a fault that devices share is reported once", async () => {
  const path = join(scratchDir(), "testbed.yaml");
  const device = { os: "ios", connections: { cli: { ip: "192.0.2.1" } } };
  const testbed = { credentials: { default: { username: "%ENV{UNSET}" } } };
  await Bun.write(path, JSON.stringify({ testbed, devices: { a: device, b: device, c: { os: "ios" } } }));
  const file = new StaticTestbed({ PYATS_TESTBED_PATH: path }, [], () => {});
  await file.refresh();
  expect(checkTestbed({ inventory: { file } })).toMatchObject([
    { level: "FAIL", detail: expect.stringMatching(/UNSET.* \(2 devices\)$/), fix: expect.stringContaining("UNSET") },
    { level: "FAIL", detail: "devices.c has no ssh or telnet connection" },
    { level: "warn", detail: expect.stringMatching(/^0 of 3 devices/) },
  ]);
});
