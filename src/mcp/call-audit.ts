import type { AuditLog, AuditStatus, NewEntry } from "../access/audit-log.ts";
import type { Caller } from "../access/caller.ts";
import type { Masker } from "../guard/mask.ts";
import { Failure, messageOf } from "../support/failure.ts";
import type { AuditNote } from "./tool.ts";

const MAX_TEXT_LENGTH = 500;
/** Text is masked before it is cut, and this much is more than any secret that starts in the part kept. */
const MASKED_LENGTH = 8000;

/** The audit entries of one call. */
export class CallAudit {
  /** What the call as a whole is about. */
  subject: AuditNote = {};
  private readonly open = new Set<number>();
  private readonly lastChangeOn = new Map<string | undefined, number>();
  private readonly namesByAlias = new Map<string | undefined, string>();
  private hasEntries = false;
  private hasError = false;

  constructor(
    private readonly auditLog: AuditLog,
    private readonly masker: Masker,
    private readonly caller: Caller,
    private readonly tool: string,
  ) {}

  /** Entries go under the device's own name, so that a search for it misses none. */
  addAlias(alias: string, name: string): void {
    this.namesByAlias.set(alias, name);
  }

  /** Logs a change before it is made. */
  intend(note: AuditNote): number {
    try {
      const id = this.auditLog.add(this.entryFor(note, "started"));
      this.hasEntries = true;
      this.open.add(id);
      this.lastChangeOn.set(this.nameOf(note.device), id);
      return id;
    } catch (error) {
      throw new Failure(`Nothing was changed, because the audit log cannot be written: ${messageOf(error)}`, {
        suggestion: "Free some space in netmcp's data folder",
      });
    }
  }

  settle(id: number, error: string | undefined): void {
    this.open.delete(id);
    this.hasError ||= error !== undefined;
    this.auditLog.settle(id, error === undefined ? "success" : "error", this.clean(error));
  }

  note(note: AuditNote): void {
    const change = note.detail === undefined ? this.lastChangeOn.get(this.nameOf(note.device)) : undefined;
    if (change === undefined) {
      this.auditLog.addSoon(this.entryFor(note, note.error === undefined ? "completed" : "error"));
      this.hasEntries = true;
      this.hasError ||= note.error !== undefined;
    } else if (note.error !== undefined) this.settle(change, note.error);
  }

  /** Resolves once every entry is in the log, so that no answer leaves before its entry. */
  async finish(error: string | undefined, unlogged: boolean): Promise<void> {
    for (const id of this.open) this.settle(id, error);
    const isLogged = error === undefined ? this.hasEntries || unlogged : this.hasError;
    const [onlyDevice] = this.lastChangeOn.size === 1 ? this.lastChangeOn.keys() : [];
    if (!isLogged) this.note({ device: onlyDevice ?? this.subject.device, error });
    await this.auditLog.flush();
  }

  private entryFor({ device, detail = this.subject.detail, error }: AuditNote, status: AuditStatus): NewEntry {
    return {
      identity: this.caller.identity,
      caller: this.caller.name,
      tool: this.tool,
      device: this.nameOf(device)?.slice(0, MAX_TEXT_LENGTH) ?? null,
      detail: this.clean(detail),
      isChange: status === "started",
      status,
      error: this.clean(error),
    };
  }

  private nameOf(device: string | undefined): string | undefined {
    return this.namesByAlias.get(device) ?? device;
  }

  private clean(text: string | undefined): string | null {
    return text ? this.masker.maskAnyPlatform(text.slice(0, MASKED_LENGTH)).slice(0, MAX_TEXT_LENGTH) : null;
  }
}
