/** A running total for each key. One that is back at zero takes no memory. */
export class Tally {
  private readonly totals = new Map<string, number>();

  of(key: string): number {
    return this.totals.get(key) ?? 0;
  }

  /** Gives the new total. */
  add(key: string, amount: number): number {
    const total = this.of(key) + amount;
    if (total > 0) this.totals.set(key, total);
    else this.totals.delete(key);
    return total;
  }
}
