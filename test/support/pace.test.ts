import { expect, test } from "bun:test";
import { setImmediate } from "node:timers/promises";
import { Turnstile } from "../../src/support/pace.ts";

test("a turnstile lets a burst through a few at a time, in order, and is free afterwards", async () => {
  const turnstile = new Turnstile(3);
  const passed = [];
  const enter = async (job) => {
    await turnstile.pass();
    passed.push(job);
  };
  const jobs = [0, 1, 2, 3, 4, 5, 6].map(enter);
  const counts = [];
  for (await Promise.resolve(); passed.length < 7; await setImmediate()) counts.push(passed.length);
  await Promise.all([...jobs, enter(7)]);
  expect(passed).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
  expect(counts).toEqual([3, 6]);
  await setImmediate();
  await setImmediate();
  expect([turnstile.pass(), turnstile.pass(), turnstile.pass()]).toEqual([undefined, undefined, undefined]);
});
