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
