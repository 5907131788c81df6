import { Pace } from "./pace.ts";

/** `JSON.parse` takes under a millisecond for this many characters. */
const SLICE_SIZE = 50_000;
const [QUOTE, COMMA, BACKSLASH] = [0x22, 0x2c, 0x5c];
const [OPEN_LIST, CLOSE_LIST, OPEN_RECORD, CLOSE_RECORD] = [0x5b, 0x5d, 0x7b, 0x7d];

/** `JSON.parse` for what our own `JSON.stringify` wrote, a slice at a time so that other calls go on. */
export async function parseInTurns<Value>(text: string, sliceSize = SLICE_SIZE): Promise<Value> {
  if (text.length <= sliceSize || !/^[[{]/.test(text)) return JSON.parse(text);
  const pace = new Pace();
  let at = 0;

  /** From the bracket at `at` to just past its partner. */
  const readContainer = async (): Promise<object> => {
    const isList = text[at] === "[";
    const parse = (members: string): object => JSON.parse(isList ? `[${members}]` : `{${members}}`);
    const list: unknown[] = [];
    // Without a prototype, `__proto__` is a key like any other.
    const record: Record<string, unknown> = Object.create(null);
    do {
      const start = ++at;
      at = cutAfter(text, start, sliceSize);
      const isLarge = text[at] === "[" || text[at] === "{";
      const slice = parse(text.slice(start, at) + (isLarge ? "0" : ""));
      if (isLarge) for (const key of Object.keys(slice)) Reflect.set(slice, key, await readContainer());
      if (Array.isArray(slice)) list.push(...slice);
      else Object.assign(record, slice);
      if (pace.isDue()) await pace.rest();
    } while (text[at] === ",");
    if (text[at++] !== (isList ? "]" : "}")) throw new SyntaxError("The JSON is cut short");
    return isList ? list : Object.setPrototypeOf(record, Object.prototype);
  };

  return Object(await readContainer());
}

/** The comma or bracket after the members that fit in a slice or, if the first does not fit, the bracket that opens it. */
function cutAfter(text: string, start: number, sliceSize: number): number {
  let [depth, lastComma, opener] = [0, -1, -1];
  for (let at = start; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) at = endOfString(text, at);
    else if (code === OPEN_LIST || code === OPEN_RECORD) opener = depth++ === 0 ? at : opener;
    else if ((code === CLOSE_LIST || code === CLOSE_RECORD) && depth-- === 0) return at;
    else if (code === COMMA && depth === 0) lastComma = at;
    if (at - start < sliceSize) continue;
    if (lastComma >= 0) return lastComma;
    if (depth > 0) return opener;
  }
  return text.length;
}

function endOfString(text: string, start: number): number {
  let at = start + 1;
  while (at < text.length && text.charCodeAt(at) !== QUOTE) at += text.charCodeAt(at) === BACKSLASH ? 2 : 1;
  return at;
}
