import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { describeRequiring } from "../support/required.ts";
import { loadTestbed } from "./support.ts";

const PYTHON = resolve(import.meta.dir, "../../.cache/runner/bin/python");

const ASK_PYATS = `
import json, sys
from pyats.topology import loader
from pyats.utils.secret_strings import to_plaintext
def view(device):
    cli = device.connections.cli
    secret = lambda name: to_plaintext(cli.credentials[name].get("password"))
    return dict(alias=device.alias, os=device.os, host=str(cli.get("ip") or cli.host), port=int(cli.get("port", 22)),
                username=cli.credentials.default.get("username"), password=secret("default"), enable=secret("enable"))
print(json.dumps({name: view(device) for name, device in loader.load(sys.argv[1]).devices.items()}))`;

const FILES = {
  "base.yaml": `
testbed:
  custom: {user: from-base, domain: base.example}
  credentials:
    default: {username: "%{testbed.custom.user}", password: "%ENC{w5PDosOUw5fDosKQwpbCmA==}"}
    enable: {password: "%ENV{ENABLE}"}
devices:
  r1: {os: ios, alias: base, connections: {cli: {protocol: ssh, ip: 192.0.2.1, port: 1}}}`,
  "site.yaml": `
testbed: {custom: {user: from-site}}
devices: {r1: {os: iosxe, alias: site}}`,
  "login.yaml": "default: {username: included, password: included-pw}",
};

const TESTBED = `
extends: [site.yaml, base.yaml]
devices:
  r1: {alias: "%{self}-%{self.os}", connections: {cli: {port: "%ENV{R1_PORT}"}}}
  r2:
    os: nxos
    alias: two
    credentials: {default: {username: device-user, password: device-pw}}
    connections: {cli: {protocol: ssh, host: "%{self}.%{testbed.custom.domain}"}}
  r3:
    os: eos
    alias: three
    credentials: {default: {username: device-user, password: device-pw}, enable: {password: own-enable}}
    connections: {cli: {protocol: ssh, ip: "2001:db8::3", credentials: {default: {password: connection-pw}}}}
  r4:
    os: junos
    alias: four
    credentials: "%INCLUDE{login.yaml}"
    connections: {cli: "%{devices.r1.connections.cli}"}`;

describeRequiring("pyATS", !existsSync(PYTHON) && "run scripts/setup.sh")("beside pyATS", () => {
  test("extends, markup, %ENC and the order of credentials give the same devices", async () => {
    const environment = { R1_PORT: "2201", ENABLE: "en$#able" };
    const { folder, file } = await loadTestbed(TESTBED, environment, FILES);
    const python = Bun.spawn([PYTHON, "-c", ASK_PYATS, join(folder, "testbed.yaml")], {
      env: environment,
      cwd: folder,
      stderr: "ignore",
    });
    const ours = [...file.current().entries.values()].map((entry) => {
      const { host, port, logins, enablePassword: enable } = entry.device();
      const { username = null, password } = logins[0];
      return [entry.name, { alias: entry.alias, os: entry.os, host, port, username, password, enable }];
    });
    expect(ours).toHaveLength(4);
    expect(Object.fromEntries(ours)).toEqual(await python.stdout.json());
  }, 120_000);
});
