/** The server's data in words. */

import * as vscode from "vscode";
import { dotted } from "./phrases";
import type { Job, Run, SlotValue } from "./protocol";

export { counted, dotted } from "./phrases";

export function moment(timestamp: string): string {
  const date = new Date(timestamp);
  const today = date.toDateString() === new Date().toDateString();
  const day = today ? {} : ({ month: "short", day: "numeric" } as const);
  return date.toLocaleString(vscode.env.language, { ...day, hour: "numeric", minute: "2-digit" });
}

export function slotsLine(slots: SlotValue[]): string {
  return slots.map(({ key, value }) => `${key}=${value}`).join(", ");
}

export function runState(run: Run): string {
  return dotted(
    run.questions.length > 0 ? "waiting for you" : run.status,
    moment(run.startedAt),
    run.revision,
  );
}

export function jobState(job: Job): string {
  return dotted(job.state, job.schedule);
}

/** As Markdown in which nothing but code spans has any effect. */
export function escaped(text: string): string {
  return text
    .replace(/\s+/g, " ")
    .replace(/`[^`]+`|[!-/:-@[-`{-~]/g, (found) => (found.length > 1 ? found : `\\${found}`));
}

/** A tooltip. Its first paragraph is its title. */
export function card(title: string, ...paragraphs: (string | null)[]): vscode.MarkdownString {
  const body = paragraphs.flatMap((paragraph) => (paragraph ? [escaped(paragraph)] : []));
  return new vscode.MarkdownString([`**${escaped(title.trim())}**`, ...body].join("\n\n"));
}
