import { expect, test } from "bun:test";
import { AuditLog } from "../../src/access/audit-log.ts";
import { scratchStore } from "../support/scratch.ts";

const entry = (detail, isChange = false) => ({
  identity: "i",
  caller: "c",
  tool: "t",
  device: null,
  detail,
  isChange,
  status: "completed",
  error: null,
});

function newLog(auditMaxReads = 10_000) {
  const store = scratchStore();
  const stored = () => store.$client.query("select detail from audit_entries order by id").values().flat();
  return { log: new AuditLog(store, { auditDays: 1, auditMaxReads }), stored, store };
}

test("after a flush every entry is stored, in order, however many waited", async () => {
  const { log, stored } = newLog();
  const details = Array.from({ length: 450 }, (_, at) => `read ${at}`);
  for (const detail of details) log.addSoon(entry(detail));
  const first = log.flush();
  log.addSoon(entry("last"));
  await log.flush();
  expect(stored()).toEqual([...details, "last"]);
  await first;
});

test("the entries of a call that is still running are stored without a flush", async () => {
  const { log, stored } = newLog();
  log.addSoon(entry("early"));
  while (stored().length === 0) await Bun.sleep(10);
  expect(stored()).toEqual(["early"]);
});

test("a change is stored at once, after the reads before it", () => {
  const { log, stored } = newLog();
  log.addSoon(entry("read"));
  expect(log.add(entry("change", true))).toBe(2);
  expect(stored()).toEqual(["read", "change"]);
});

test("a batch that fails leaves no old reads behind", async () => {
  const { log, stored, store } = newLog(100);
  const add = (name) => {
    for (let at = 0; at < 200; at++) log.addSoon(entry(name));
  };
  add("old");
  store.$client.run("create trigger broken before insert on audit_entries begin select raise(abort, 'full'); end");
  add("lost");
  store.$client.run("drop trigger broken");
  add("new");
  add("new");
  expect(new Set(stored())).toEqual(new Set(["new"]));
});
