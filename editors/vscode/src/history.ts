/** The commands on runs and jobs. */

import * as vscode from "vscode";
import { withConsent } from "./consent";
import { choose, pick, tell } from "./dialogs";
import { showOutput } from "./output";
import type { Job, JobParams, Run } from "./protocol";
import { runAsGiven } from "./running";
import type { Server } from "./server";
import { isOpen } from "./sidebar/runs";
import type { Commands, Row } from "./sidebar/tree";
import { jobState, runState, slotsLine } from "./wording";

export const historyCommands: Commands = {
  async showOutput(server, row) {
    await showOutput(await pickRun(server, row, "Show a Run's Output"));
  },
  async cancelRun(server, row) {
    const { runId } = await pickRun(server, row, "Cancel a Run", isOpen);
    await server.ask("skillsight.cancelRun", { runId });
  },
  async runAgain(server, row) {
    const { target, slots, text, jobId, revision, workspaceUri } = await pickRun(
      server,
      row,
      "Run Again",
    );
    if (jobId) {
      await runJob(server, jobId);
    } else {
      await confirmIfElsewhere(workspaceUri);
      const values = Object.fromEntries(slots.map(({ key, value }) => [key, value]));
      await runAsGiven(server, { target, slots: values, text, revision });
    }
  },
  async runJob(server, row) {
    await runJob(server, (await pickJob(server, row, "Run a Job Now")).jobId);
  },
  async pauseJob(server, row) {
    const { jobId } = await pickJob(server, row, "Pause a Job", (job) => job.state !== "paused");
    await changeJob(server, { jobId, action: "pause" });
  },
  async resumeJob(server, row) {
    const { jobId } = await pickJob(server, row, "Resume a Job", (job) => job.state === "paused");
    await changeJob(server, { jobId, action: "resume" });
  },
  async removeJob(server, row) {
    const { jobId, target, slots } = await pickJob(server, row, "Remove a Job");
    await choose(`Remove the job ${target.id}?`, slotsLine(slots), ["Remove"]);
    await changeJob(server, { jobId, action: "remove" });
  },
};

/** The history holds every workspace's runs, and a new run always starts in this one. */
async function confirmIfElsewhere(workspaceUri: string): Promise<void> {
  const uri = vscode.Uri.parse(workspaceUri);
  if (!vscode.workspace.getWorkspaceFolder(uri)) {
    await choose("Run it in this workspace?", `It ran in ${uri.path}.`, ["Run Here"]);
  }
}

async function changeJob(server: Server, params: JobParams): Promise<void> {
  const { note } = await server.ask("skillsight.changeJob", params);
  if (note) {
    void tell(note);
  }
}

async function runJob(server: Server, jobId: string): Promise<void> {
  await showOutput(await withConsent(server, "skillsight.runJob", { jobId }));
}

async function pickRun(
  server: Server,
  row: Row | undefined,
  title: string,
  fits: (run: Run) => boolean = () => true,
): Promise<Run> {
  if (row?.run) {
    return row.run;
  }
  const { runs } = await server.ask("skillsight/runs", {});
  const choices = runs.filter(fits).map((value) => {
    const detail = value.reason ?? slotsLine(value.slots);
    return { value, label: value.target.id, description: runState(value), detail };
  });
  return pick(title, choices, "There is no such run.");
}

async function pickJob(
  server: Server,
  row: Row | undefined,
  title: string,
  fits: (job: Job) => boolean = () => true,
): Promise<Job> {
  if (row?.job) {
    return row.job;
  }
  const { jobs } = await server.ask("skillsight/jobs", {});
  const choices = jobs.filter(fits).map((value) => {
    const detail = slotsLine(value.slots);
    return { value, label: value.target.id, description: jobState(value), detail };
  });
  return pick(title, choices, "There is no such job.");
}
