import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { Masker } from "../../src/guard/mask.ts";
import { copyInTurns, roughSizeOf } from "../../src/support/large-json.ts";

const key = fc.constantFrom("snmp", "community", "name", "password", "description", "__proto__", "7", "2", "x");
const leaf = fc.constantFrom("snmp-server community Hush RO", "Known-secret-1", 5, null, undefined, new Date(0));
const { tree } = fc.letrec((tie) => ({
  tree: fc.oneof({ maxDepth: 5 }, leaf, fc.array(tie("tree"), { maxLength: 4 }), fc.dictionary(key, tie("tree"))),
}));

test("masking a slice at a time gives what masking the whole gives", async () => {
  const masker = new Masker(new Uint8Array(32));
  masker.addKnown("Known-secret-1");
  const mask = (part) => masker.maskValue(part, ["ios"]);
  await fc.assert(
    fc.asyncProperty(tree, fc.integer({ min: 1, max: 200 }), async (value, sliceSize) => {
      const copy = await copyInTurns(value, mask, { sliceSize });
      expect(JSON.stringify(copy.value)).toBe(JSON.stringify(mask(value)));
      expect(copy.json).toBe(JSON.stringify(mask(value)));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a large table is never copied in one piece, however deep it lies", async () => {
  const routes = Object.fromEntries(Array.from({ length: 5000 }, (_, n) => [`10.${n}`, { via: "10.0.0.1" }]));
  const whole = { results: [{ learned: { routes } }] };
  const sizes = [];
  const copy = (part) => sizes.push(JSON.stringify(part).length) && structuredClone(part);
  expect((await copyInTurns(whole, copy, { sliceSize: 1000 })).value).toEqual(whole);
  expect(Math.max(...sizes)).toBeLessThan(2000);
});

test("a rough size is never more than the real one", async () => {
  await fc.assert(
    fc.property(fc.jsonValue(), (value) => roughSizeOf(value, 1e9) <= JSON.stringify(value).length),
    { seed: 1, numRuns: 300 },
  );
});
