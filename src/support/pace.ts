import { setImmediate } from "node:timers/promises";

/** A small call needs about so many turns of the event loop, and may wait so long for each. */
const TURNS_PER_CALL = 3;
const TURN_MS = 1;

/** For one of several steps that may each be long and cannot pause. Other calls go on in between. */
export async function inOwnTurn<Result>(step: () => Result): Promise<Result> {
  const pace = new Pace();
  const result = step();
  if (pace.isDue()) for (let turn = 0; turn < TURNS_PER_CALL; turn++) await pace.rest();
  return result;
}

export async function mapInTurns<Item, Result>(items: Iterable<Item>, work: (item: Item) => Result): Promise<Result[]> {
  const results: Result[] = [];
  const pace = new Pace();
  for (const item of items) {
    results.push(work(item));
    if (pace.isDue()) await pace.rest();
  }
  return results;
}

export async function filterInTurns<Item>(items: readonly Item[], test: (item: Item) => boolean): Promise<Item[]> {
  const verdicts = await mapInTurns(items, test);
  return items.filter((_, at) => verdicts[at]);
}

/** Lets a long job share the event loop: `if (pace.isDue()) await pace.rest()`. */
export class Pace {
  private turnStart = performance.now();

  isDue(): boolean {
    return performance.now() - this.turnStart > TURN_MS;
  }

  async rest(): Promise<void> {
    await setImmediate();
    this.turnStart = performance.now();
  }
}

/** Spreads many small jobs over turns of the event loop, so many to a turn, in the order that they come. */
export class Turnstile {
  private passed = 0;
  private readonly waiting: (() => void)[] = [];

  constructor(private readonly perTurn: number) {}

  /** Gives a promise only when this turn is full. */
  pass(): Promise<void> | undefined {
    if (this.passed === this.perTurn) return new Promise((resolve) => this.waiting.push(resolve));
    if (this.passed++ === 0) void this.reopen();
    return undefined;
  }

  private async reopen(): Promise<void> {
    while (this.passed > 0) {
      await setImmediate();
      const next = this.waiting.splice(0, this.perTurn);
      this.passed = next.length;
      for (const go of next) go();
    }
  }
}
