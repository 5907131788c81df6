import { readFileSync } from "node:fs";

const CLOCK_TICK_MS = 10;

/** Of all its threads, the runtime's compilers and collectors included. */
export function cpuMilliseconds(pid: number): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(" ").slice(13, 15);
  return (Number(user) + Number(system)) * CLOCK_TICK_MS;
}

export function residentMegabytes(pid: number): number {
  return Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}
