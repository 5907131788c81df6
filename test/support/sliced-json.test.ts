import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { parseInTurns } from "../../src/support/sliced-json.ts";

const awkward = fc.string({ unit: fc.constantFrom(...'"\\,[]{}:1a\n', "__proto__"), maxLength: 4 });
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 5 },
    fc.oneof(awkward, fc.integer(), fc.constant(null)),
    fc.array(tie("value"), { maxLength: 5 }),
    fc.array(fc.tuple(awkward, tie("value")), { maxLength: 5 }).map(Object.fromEntries),
  ),
}));

test("it gives what JSON.parse gives, in the same order, wherever the slices end", async () => {
  await fc.assert(
    fc.asyncProperty(value, fc.integer({ min: 1, max: 60 }), async (given, sliceSize) => {
      const text = JSON.stringify(given);
      const read = await parseInTurns(text, sliceSize);
      expect(JSON.stringify(read)).toBe(text);
      expect(read).toStrictEqual(JSON.parse(text));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("text that is cut short is refused, and never read as less", async () => {
  const text = JSON.stringify({ a: [1, 22, { b: "x,]" }], c: { d: [] }, e: 333 });
  for (let length = 1; length < text.length; length++) {
    await expect(parseInTurns(text.slice(0, length), 4)).rejects.toThrow(SyntaxError);
  }
});
