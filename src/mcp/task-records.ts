import { randomBytes } from "node:crypto";
import { eq, inArray, isNull, lte, sql, sum } from "drizzle-orm";
import type { Store } from "../store/store.ts";
import { tasks } from "../store/tables/results.ts";
import { log } from "../support/log.ts";
import { Tally } from "../support/tally.ts";
import { MEGABYTE } from "./results.ts";

export type TaskRow = typeof tasks.$inferSelect;
export type Ending = Pick<TaskRow, "status" | "message" | "updatedAt" | "expiresAt" | "size" | "reply">;

/** About what a row takes beside its reply. */
const ROW_BYTES = 400;
/** Deleting a whole day's tasks at once would stall the server. */
const MAX_PURGED_AT_ONCE = 100;
const INTERRUPTED =
  "The server stopped while this task was unfinished. Its outcome is unknown and it will not run again: check the device and pyats_get_operation_log";

/** The tasks in the store. Opening them fails every task that the last server left unfinished. */
export class TaskRecords {
  private readonly byId;
  private readonly interrupted: Ending;
  private readonly bytesByIdentity = new Tally();

  constructor(
    private readonly store: Store,
    private readonly retention: { resultSeconds: number; resultMegabytes: number },
  ) {
    this.byId = store
      .select()
      .from(tasks)
      .where(eq(tasks.id, sql.placeholder("id")))
      .prepare();
    this.interrupted = this.ending("failed", INTERRUPTED);
    try {
      store.update(tasks).set(this.interrupted).where(isNull(tasks.expiresAt)).run();
    } catch (error) {
      log.error({ err: error }, "could not mark the unfinished tasks as failed");
    }
    const used = store.select({ identity: tasks.identity, bytes: sum(tasks.size) }).from(tasks);
    for (const { identity, bytes } of used.groupBy(tasks.identity).all())
      this.bytesByIdentity.add(identity, Number(bytes));
  }

  /** For a task that is not running in this process. */
  get(id: string): TaskRow | undefined {
    const row = this.byId.get({ id });
    return row?.status === "working" ? { ...row, ...this.interrupted } : row;
  }

  /** Gives nothing if the identity's share or the disk is full. */
  add(identity: string): TaskRow | undefined {
    const now = Date.now();
    const row: TaskRow = {
      id: randomBytes(32).toString("base64url"),
      identity,
      status: "working",
      message: "Working",
      createdAt: now,
      updatedAt: now,
      expiresAt: null,
      size: 0,
      reply: null,
    };
    try {
      this.purge(now);
      if (this.bytesByIdentity.of(identity) >= this.retention.resultMegabytes * MEGABYTE) return undefined;
      this.store.insert(tasks).values(row).run();
      return row;
    } catch (error) {
      log.error({ err: error }, "could not store a task");
      return undefined;
    }
  }

  end({ id, identity }: TaskRow, ending: Ending): void {
    this.store.update(tasks).set(ending).where(eq(tasks.id, id)).run();
    this.bytesByIdentity.add(identity, ending.size);
  }

  ending(status: TaskRow["status"], message: string, reply: string | null = null): Ending {
    const updatedAt = Date.now();
    const expiresAt = updatedAt + this.retention.resultSeconds * 1000;
    return { status, message, updatedAt, expiresAt, size: ROW_BYTES + (reply?.length ?? 0), reply };
  }

  private purge(now: number): void {
    const { id, identity, size, expiresAt } = tasks;
    const expired = this.store.select({ id }).from(tasks).where(lte(expiresAt, now)).limit(MAX_PURGED_AT_ONCE);
    const gone = this.store.delete(tasks).where(inArray(id, expired)).returning({ identity, size }).all();
    for (const row of gone) this.bytesByIdentity.add(row.identity, -row.size);
  }
}
