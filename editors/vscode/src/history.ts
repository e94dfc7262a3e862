/** The commands on runs and jobs. */

import { ensureAgent } from "./agent";
import { withConsent } from "./consent";
import { choose, pick, tell, type Choice } from "./dialogs";
import { showOutput } from "./output";
import type { Job, JobParams, Run, RunsParams } from "./protocol";
import { runAsGiven } from "./running";
import type { Server } from "./server";
import { listMoreRuns } from "./sidebar/runs";
import type { Commands, Row } from "./sidebar/tree";
import { jobState, runState, slotsLine } from "./wording";

export const historyCommands: Commands = {
  async showOutput(server, row) {
    await showOutput(server, await pickRun(server, row, "Show a Run's Output"));
  },
  async cancelRun(server, row) {
    const { runId } = await pickRun(server, row, "Cancel a Run", { onlyOpen: true });
    await server.ask("skillsight.cancelRun", { runId });
  },
  async runAgain(server, row) {
    const { runId } = await pickRun(server, row, "Run Again");
    const { ways, notice } = await server.ask("skillsight/rerun", { runId });
    const labels = ways.map(({ label }) => label);
    const chosen = notice ? await choose("Run it again?", notice, labels) : labels[0];
    const way = ways.find(({ label }) => label === chosen);
    if (way?.jobId) {
      await runJob(server, way.jobId);
    } else if (way?.params) {
      await runAsGiven(server, way.params);
    }
  },
  async runJob(server, row) {
    const { jobId, target } = await pickJob(server, row, "Run a Job Now");
    await ensureAgent(server, target);
    await runJob(server, jobId);
  },
  showOlderRuns: () => listMoreRuns(),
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

async function changeJob(server: Server, params: JobParams): Promise<void> {
  const { note } = await server.ask("skillsight.changeJob", params);
  if (note) {
    void tell(note);
  }
}

async function runJob(server: Server, jobId: string): Promise<void> {
  const params = { jobId, refuseUntrusted: true };
  await showOutput(server, await withConsent(server, "skillsight.runJob", params));
}

async function pickRun(
  server: Server,
  row: Row | undefined,
  title: string,
  page: RunsParams = {},
): Promise<Run> {
  if (row?.run) {
    return row.run;
  }
  const { runs, hasOlder } = await server.ask("skillsight/runs", page);
  const choices: Choice<Run | null>[] = runs.map((value) => {
    const detail = value.reason ?? slotsLine(value.slots);
    return { value, label: value.target.id, description: runState(value), detail };
  });
  const older = hasOlder ? [{ value: null, label: "Older runs…", alwaysShow: true }] : [];
  const run = await pick(title, [...choices, ...older], "There is no such run.");
  return run ?? pickRun(server, row, title, { ...page, before: runs.at(-1)?.runId });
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
