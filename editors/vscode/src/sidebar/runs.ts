/** The view of jobs and runs. */

import * as vscode from "vscode";
import type { Job, Run } from "../protocol";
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
  active: icon("calendar"),
  paused: icon("debug-pause"),
};

export function isOpen(run: Run): boolean {
  return run.status === "running" || run.status === "pending";
}

export async function runs(server: Server): Promise<Content> {
  const [{ jobs }, { runs }] = await Promise.all([
    server.ask("skillsight/jobs", {}),
    server.ask("skillsight/runs", {}),
  ]);
  return {
    rows: [
      ...group({ label: "Jobs", icon: "watch" }, jobs.map(jobRow)),
      ...group({ label: "Runs", icon: "history" }, runs.map(runRow)),
    ],
  };
}

function runRow(run: Run): Row {
  const waits = run.questions.length > 0;
  const children = [...given(run), ...detail("Reason", run.reason)];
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
