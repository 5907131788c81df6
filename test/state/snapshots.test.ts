import { afterEach, expect, setSystemTime, test } from "bun:test";
import { randomBytes } from "node:crypto";
import { Snapshots } from "../../src/state/snapshots.ts";
import { openStore } from "../../src/store/store.ts";
import { snapshots as table } from "../../src/store/tables/snapshots.ts";
import { scratchDir } from "../support/scratch.ts";

const SETTINGS = { retentionDays: 30, megabytes: 1 };
const shelf = { owner: "ann", device: "192.0.2.1:22", feature: "ospf" };
const sized = (kilobytes) => ({ enabled: true, learned: randomBytes(kilobytes * 1024).toString("base64") });

afterEach(() => setSystemTime());

test("a snapshot outlives the process, and belongs to one owner, device and feature", async () => {
  const folder = scratchDir();
  const first = new Snapshots(openStore(folder), SETTINGS);
  await first.save(shelf, "a", { enabled: true, learned: 1 });
  await first.save(shelf, "a", { enabled: false, learned: 2, incomplete: "why" });
  const second = new Snapshots(openStore(folder), SETTINGS);
  expect(await second.load(shelf, "a")).toEqual({ enabled: false, learned: 2, incomplete: "why" });
  for (const key of Object.keys(shelf)) expect(await second.load({ ...shelf, [key]: "other" }, "a")).toBeUndefined();
});

test("the owner's oldest snapshots make room, and nobody else's", async () => {
  const snapshots = new Snapshots(openStore(scratchDir()), SETTINGS);
  await snapshots.save({ ...shelf, owner: "bob" }, "kept", sized(400));
  for (const [at, label] of ["a", "b", "c"].entries()) {
    setSystemTime(Date.now() + 1000 * (at + 1));
    await snapshots.save(shelf, label, sized(400));
  }
  await expect(snapshots.save(shelf, "c", sized(1100))).rejects.toThrow("larger than 1 MB");
  expect(snapshots.labels(shelf)).toEqual(["c", "b"]);
  expect(snapshots.labels({ ...shelf, owner: "bob" })).toEqual(["kept"]);
});

test("old snapshots are not found, and go at the next write", async () => {
  const store = openStore(scratchDir());
  const snapshots = new Snapshots(store, SETTINGS);
  await snapshots.save(shelf, "old", sized(1));
  setSystemTime(Date.now() + 31 * 86_400_000);
  expect(await snapshots.load(shelf, "old")).toBeUndefined();
  await snapshots.save(shelf, "new", sized(1));
  expect(store.select({ label: table.label }).from(table).all()).toEqual([{ label: "new" }]);
});

test("a snapshot of many slices is stored as plain JSON, and comes back whole", async () => {
  const store = openStore(scratchDir());
  const snapshots = new Snapshots(store, SETTINGS);
  const row = (index) => [`r${index}`, { note: `é😀 "],${index}`, hops: [{ metric: index }], absent: undefined }];
  const routes = Object.fromEntries(Array.from({ length: 20_000 }, (_, index) => row(index)));
  const snapshot = { incomplete: undefined, enabled: true, learned: { empty: {}, routes } };
  await snapshots.save(shelf, "a", snapshot);
  expect(Bun.zstdDecompressSync(store.select().from(table).get().body).toString()).toBe(JSON.stringify(snapshot));
  expect(await snapshots.load(shelf, "a")).toEqual(snapshot);
});
