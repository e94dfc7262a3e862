/** The wording that the pages need too. They cannot import `vscode`. */

import type { HostStatus } from "./protocol";

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
}

/** The parts that are there, on one line. */
export function dotted(...parts: (string | null | undefined | false)[]): string {
  return parts.filter(Boolean).join(" · ");
}

export function needing(attention: number): string {
  return `${attention === 1 ? "needs" : "need"} attention`;
}

export function tally({ loaded, attention }: HostStatus): string {
  const troubled = attention > 0 && `${attention.toLocaleString()} ${needing(attention)}`;
  return dotted(`loads ${loaded.toLocaleString()}`, troubled);
}
