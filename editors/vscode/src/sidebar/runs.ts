/** The view of jobs and runs. */

import * as vscode from "vscode";
import type { Job, Run, RunStep } from "../protocol";
import type { Server } from "../server";
import { card, dotted, jobState, moment, runState, slotsLine } from "../wording";
import { clicking, ERROR, group, icon, WARNING, type Content, type Row } from "./tree";

const { Collapsed } = vscode.TreeItemCollapsibleState;
const ICONS: Record<string, vscode.ThemeIcon> = {
  running: icon("loading~spin"),
  pending: icon("cloud"),
  success: icon("pass", "testing.iconPassed"),
  canceled: icon("circle-slash"),
  interrupted: WARNING,
  awaitingApproval: icon("cloud"),
  waiting: icon("question"),
  active: icon("calendar"),
  paused: icon("debug-pause"),
};

const [PAGE, MOST_STEPS] = [50, 100];
let limit = PAGE;

export function listMoreRuns(): void {
  limit += PAGE;
}

function isOpen(run: Run): boolean {
  return run.status === "running" || run.status === "pending";
}

export async function runs(server: Server): Promise<Content> {
  const [{ jobs }, { runs, hasOlder }] = await Promise.all([
    server.ask("skillsight/jobs", {}),
    server.ask("skillsight/runs", { limit, stepLimit: MOST_STEPS }),
  ]);
  return {
    rows: [
      ...group({ label: "Jobs", icon: "watch" }, jobs.map(jobRow)),
      ...group({ label: "Runs", icon: "history" }, runs.map(runRow)),
      ...(hasOlder ? [clicking("showOlderRuns", { id: "older", label: "Show older runs…" })] : []),
    ],
  };
}

function runRow(run: Run): Row {
  const waits = run.questions.length > 0;
  const children = [...given(run), ...detail("Reason", run.reason), ...stepRows(run.steps)];
  return clicking("showOutput", {
    run,
    children,
    id: `run ${run.runId}`,
    label: run.target.id,
    description: dotted(runState(run), run.reason),
    tooltip: card(run.target.id, runState(run), run.reason, slotsLine(run.slots), run.output),
    iconPath: waits ? icon("question") : (ICONS[run.status] ?? ERROR),
    collapsibleState: children.length > 0 ? Collapsed : undefined,
    contextValue: `run ${isOpen(run) ? "open" : "ended"}${waits ? " waiting" : ""}`,
  });
}

function stepRows(steps: RunStep[]): Row[] {
  const earlier = (steps[0]?.number ?? 1) - 1;
  const rows = steps.map(({ id, type, status, attempt, output, error }) => ({
    label: id,
    description: dotted(status, attempt > 1 && `attempt ${attempt}`, error ?? type),
    tooltip: card(id, dotted(type, status), error, output),
    iconPath: ICONS[status] ?? ERROR,
  }));
  return [...detail("Earlier steps", earlier > 0 ? String(earlier) : null), ...rows];
}

function jobRow(job: Job): Row {
  const last = job.lastRun;
  const lastResult = last && { ...runRow(last), id: `last ${last.runId}`, label: "Last run" };
  return {
    job,
    children: [
      ...given(job),
      ...detail("Next run", job.nextRunAt && moment(job.nextRunAt)),
      ...detail("Paused", job.reason),
      ...(lastResult ? [{ ...lastResult, collapsibleState: undefined }] : []),
    ],
    id: `job ${job.jobId}`,
    label: job.target.id,
    description: jobState(job),
    tooltip: card(job.target.id, `${jobState(job)} (${job.timeZone})`, job.reason),
    iconPath: job.failures > 0 ? WARNING : ICONS[job.state],
    collapsibleState: Collapsed,
    contextValue: `job ${job.state}`,
  };
}

function given({ slots, text, workspaceUri }: Run | Job): Row[] {
  const folder = vscode.Uri.parse(workspaceUri);
  return [
    ...slots.flatMap(({ key, value }) => detail(key, value)),
    ...detail("Notes", text),
    ...detail("Workspace", vscode.workspace.getWorkspaceFolder(folder) ? null : folder.path),
  ];
}

function detail(label: string, value: string | null): Row[] {
  return value ? [{ label, description: value.replace(/\s+/g, " "), tooltip: value }] : [];
}
