import { and, eq, gt, inArray, lt, lte, sql } from "drizzle-orm";
import type { Store } from "../store/store.ts";
import { auditEntries } from "../store/tables/audit.ts";
import { DAY_MS } from "../support/time.ts";

export interface AuditLimits {
  auditDays: number;
  auditMaxReads: number;
}

/** So that lowering a limit cannot stall the server. */
const MAX_PRUNED_AT_ONCE = 2000;

/** Reads go by number and by age. Changes go only by age, so a flood of reads cannot push them out. */
export class AuditRetention {
  private readonly ends;
  private readonly dropOld;
  private readonly dropReads;
  /** No read up to this id is left, so pruning need not walk the changes among them again. */
  private readsGoneUpTo = 0;

  constructor(
    store: Store,
    private readonly limits: AuditLimits,
  ) {
    const { id, at, isChange } = auditEntries;
    const value = sql.placeholder;
    const newest = sql<number>`(select max(${id}) from ${auditEntries})`;
    this.ends = store.select({ oldest: id, newest }).from(auditEntries).orderBy(id).limit(1).prepare();
    const isOld = and(lt(id, value("beforeId")), lt(at, value("beforeTime")));
    this.dropOld = store.delete(auditEntries).where(isOld).prepare();
    const isSurplus = and(gt(id, value("after")), lte(id, value("upTo")), eq(isChange, false));
    const surplus = store.select({ id }).from(auditEntries).where(isSurplus).limit(MAX_PRUNED_AT_ONCE);
    this.dropReads = store.delete(auditEntries).where(inArray(id, surplus)).returning({ id }).prepare();
  }

  prune(): void {
    const { oldest = 0, newest = 0 } = this.ends.get() ?? {};
    // The newest stays, since SQLite would hand out its id again.
    const beforeId = Math.min(oldest + MAX_PRUNED_AT_ONCE, newest);
    this.dropOld.run({ beforeId, beforeTime: Date.now() - this.limits.auditDays * DAY_MS });

    const upTo = newest - this.limits.auditMaxReads;
    const gone = this.dropReads.all({ after: this.readsGoneUpTo, upTo });
    if (gone.length < MAX_PRUNED_AT_ONCE) this.readsGoneUpTo = upTo;
  }
}
