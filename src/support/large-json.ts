import { Pace } from "./pace.ts";
import { isRecord } from "./records.ts";

/** Work on this many characters of JSON takes about a millisecond. */
const SLICE_SIZE = 50_000;

type Entry = [key: string | number, value: unknown];

/** About the length of a value as JSON, and for plain data never more. Counting stops once it is past `limit`. */
export function roughSizeOf(value: unknown, limit: number): number {
  if (typeof value === "string") return value.length + 2;
  let size = 1;
  if (Array.isArray(value)) {
    for (let at = 0; at < value.length && size <= limit; at++) size += 1 + roughSizeOf(value[at], limit - size);
  }
  if (!isRecord(value)) return size;
  for (const key in value) {
    const member = value[key];
    if (member !== undefined) size += key.length + 4 + roughSizeOf(member, limit - size);
    if (size > limit) break;
  }
  return size;
}

export interface Copy {
  value: unknown;
  /** Undefined for a value that JSON leaves out. */
  json: string | undefined;
}

/**
 * `copy(value)` and its JSON, a slice at a time so that other calls go on. `copy` must keep the shape of what it is
 * given. It gets each slice under the keys that lead to it, so it may treat a member by where it stands.
 */
export async function copyInTurns(
  value: unknown,
  copy: (part: unknown) => unknown,
  { sliceSize = SLICE_SIZE, pace = new Pace() } = {},
): Promise<Copy> {
  const isDivisible = typeof value === "object" && value !== null && !("toJSON" in value);
  if (!isDivisible || roughSizeOf(value, sliceSize) <= sliceSize) return withJson(copy(value));
  const isList = Array.isArray(value);
  const join = (entries: Entry[]): object => (isList ? entries.map(([, item]) => item) : Object.fromEntries(entries));
  const whole: Record<string, unknown> = isList ? Object([]) : Object.create(null);
  const members: string[] = [];
  for (const slice of slicesOf(value, sliceSize)) {
    const [first] = slice;
    if (first && slice.length === 1) {
      const [key, member] = first;
      const copyMember = (part: unknown): unknown => Object.values(Object(copy(join([[key, part]]))))[0];
      const { value: copied, json } = await copyInTurns(member, copyMember, { sliceSize, pace });
      whole[key] = copied;
      if (isList) members.push(json ?? "null");
      else if (json) members.push(`${JSON.stringify(key)}:${json}`);
    } else {
      const copied = Object(copy(join(slice)));
      for (const [at, [key]] of slice.entries()) whole[key] = copied[isList ? at : key];
      members.push(JSON.stringify(copied).slice(1, -1));
    }
    if (pace.isDue()) await pace.rest();
  }
  const json = members.filter(Boolean).join(",");
  return { value: whole, json: isList ? `[${json}]` : `{${json}}` };
}

function withJson(value: unknown): Copy {
  return { value, json: JSON.stringify(value) };
}

/** A member that is too large for a slice gets one to itself. */
function* slicesOf(value: object, sliceSize: number): Iterable<Entry[]> {
  let slice: Entry[] = [];
  let room = sliceSize;
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    const member: unknown = Reflect.get(value, key);
    const size = roughSizeOf(key, 0) + roughSizeOf(member, sliceSize);
    if (size > room && slice.length > 0) {
      yield slice;
      [slice, room] = [[], sliceSize];
    }
    slice.push([key, member]);
    room -= size;
  }
  yield slice;
}
