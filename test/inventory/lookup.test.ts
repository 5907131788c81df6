import { expect, test } from "bun:test";
import { findEntry, searchDevices, selectDevices } from "../../src/inventory/lookup.ts";
import { similarity } from "../../src/support/similarity.ts";
import { loadTestbed } from "./support.ts";

const testbed = (
  await loadTestbed(`devices:
  edge-10: {os: cisco_nxos, alias: shared, custom: {site: LON1, tags: [core, wan]}}
  edge-1: {os: iosxe, alias: internet, custom: {site: lon1, tags: wan}}
  core.par: {os: nxos, alias: shared, type: switch, custom: {location: par1, tags: [core]}}
  "tag:odd": {alias: edge-1}`)
).file.current();

test("a name wins over an alias, and an alias must be unique", () => {
  expect(["edge-1", "internet"].map((name) => findEntry(testbed, name).name)).toEqual(["edge-1", "edge-1"]);
  expect(() => findEntry(testbed, "shared")).toThrow("several devices");
});

test("a near miss is suggested, never taken", () => {
  const suggestion = expect.stringContaining("Did you mean edge-1");
  for (const name of ["EDGE-1", "egde-1"])
    expect(() => findEntry(testbed, name)).toThrow(expect.objectContaining({ suggestion }));
});

test("search scores by substring, tokens and similarity", async () => {
  const search = async (query, least) =>
    (await searchDevices(testbed, query, least)).map(({ entry, score }) => [entry.name, score]);
  expect(await search("INTER", 0.9)).toEqual([["edge-1", 1]]);
  expect(await search("par core", 0.9)).toEqual([["core.par", 1]]);
  expect(await search("edge10", 0.9)).toEqual([["edge-10", 0.923]]);
  await expect(search(" ", 0)).rejects.toThrow("query");
});

// The values are those of Python's difflib.
test.each([
  ["wikimedia", "wikimania", 0.778],
  ["tide", "diet", 0.25],
  ["diet", "tide", 0.5],
])("similarity of %s and %s", (a, b, ratio) => expect(similarity(a, b)).toBeCloseTo(ratio, 3));

test.each([
  [["edge-*"], ["edge-10", "edge-1"]],
  [["tag:core"], ["edge-10", "core.par"]],
  [["site:lon1, os:nxos"], ["edge-10"]],
  [["site:par*,type:switch"], ["core.par"]],
  [["tag:odd"], ["tag:odd"]],
  [
    ["unknown", "tag:wan", "edge-1", "os:nxos"],
    ["unknown", "edge-10", "edge-1", "core.par"],
  ],
])("%j selects %j", (names, selected) => expect(selectDevices(testbed, names)).toEqual(selected));

test("a selector that matches nothing is an error", () => {
  expect(() => selectDevices(testbed, ["edge-1", "tag:cor"])).toThrow("matches tag:cor");
});
