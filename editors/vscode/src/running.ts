/** Starting runs, and the commands on runs and jobs. */

import * as vscode from "vscode";
import { withConsent } from "./consent";
import { confirm, input, pick, tell } from "./dialogs";
import { openForm } from "./form/panel";
import { showOutput } from "./output";
import type { Job, Run, RunParams, Service, Skill } from "./protocol";
import type { Result, Server } from "./server";
import type { Commands, Row } from "./sidebar/tree";
import { SOURCES } from "./sidebar/services";
import { isOpen } from "./sidebar/runs";
import { pickSkill } from "./skills";
import { dotted, jobState, moment, runState, slotsLine } from "./wording";

export const runCommands: Commands = {
  async run(server, row) {
    openServiceForm(server, row?.service ?? (await pickService(server)));
  },
  async runSkill(server, row) {
    const invocable = (skill: Skill) => skill.userInvocable && skill.state !== "dropped";
    const skill = await pickSkill(server, row, "Run a Skill", invocable);
    const text = await input({
      title: `Run ${skill.name}`,
      prompt: "Its arguments, if any",
      placeHolder: skill.argumentHint,
    });
    await present(await start(server, { target: { kind: "skill", id: skill.key }, text }));
  },
  async showOutput(server, row) {
    await showOutput(await pickRun(server, row, "Show a Run's Output"));
  },
  async cancelRun(server, row) {
    const { runId } = await pickRun(server, row, "Cancel a Run", isOpen);
    await server.ask("skillsight.cancelRun", { runId });
  },
  async runAgain(server, row) {
    const { target, slots, text, jobId, workspaceUri } = await pickRun(server, row, "Run Again");
    if (jobId) {
      await runJob(server, jobId);
    } else {
      await confirmIfElsewhere(workspaceUri);
      const values = Object.fromEntries(slots.map(({ key, value }) => [key, value]));
      await runAsGiven(server, { target, slots: values, text });
    }
  },
  async runJob(server, row) {
    await runJob(server, (await pickJob(server, row, "Run a Job Now")).jobId);
  },
  async pauseJob(server, row) {
    const { jobId } = await pickJob(server, row, "Pause a Job", (job) => job.state !== "paused");
    await server.ask("skillsight.changeJob", { jobId, action: "pause" });
  },
  async resumeJob(server, row) {
    const { jobId } = await pickJob(server, row, "Resume a Job", (job) => job.state === "paused");
    await server.ask("skillsight.changeJob", { jobId, action: "resume" });
  },
  async removeJob(server, row) {
    const { jobId, target, slots } = await pickJob(server, row, "Remove a Job");
    await confirm(`Remove the job ${target.id}?`, slotsLine(slots), "Remove");
    await server.ask("skillsight.changeJob", { jobId, action: "remove" });
  },
};

/** Run at once, or open the form if a slot is missing or does not fit. */
export async function runAsGiven(server: Server, params: RunParams): Promise<void> {
  const { kind, id } = params.target;
  if (kind === "service") {
    const { problems } = await server.ask("skillsight/checkSlots", { id, slots: params.slots });
    const { items } = await server.ask("skillsight/services", {});
    const service = items.find((each) => each.id === id);
    if (service && problems.length > 0) {
      openServiceForm(server, service, params);
      return;
    }
  }
  await present(await start(server, params));
}

function openServiceForm(server: Server, service: Service, given?: RunParams): void {
  const { id, title, summary, slots, outputHint } = service;
  const place = service.executionLocation === "cloud_required" && "Runs in the cloud";
  openForm(
    {
      title,
      summary,
      slots,
      facts: dotted(SOURCES[service.source]?.label, place, outputHint && `Delivers: ${outputHint}`),
      takesNotes: true,
      verb: service.runnerType === "instant" ? "Run" : "Schedule",
      given: { slots: given?.slots ?? {}, notes: given?.text ?? "" },
    },
    {
      check: async (slots) => (await server.ask("skillsight/checkSlots", { id, slots })).problems,
      async submit({ slots, notes }) {
        const result = await start(server, { target: { kind: "service", id }, slots, text: notes });
        return () => present(result);
      },
    },
  );
}

async function start(server: Server, params: RunParams): Promise<Result<"skillsight.run">> {
  const result = await withConsent(server, (confirmed) =>
    server.ask("skillsight.run", { ...params, confirmed }),
  );
  server.refresh();
  return result;
}

async function present(result: Result<"skillsight.run">): Promise<void> {
  if (result.kind === "job") {
    const state = result.created ? "is scheduled" : "was scheduled already";
    const next = result.nextRunAt ? `Next run: ${moment(result.nextRunAt)}.` : "It is paused.";
    void tell(`${result.target.id} ${state}. ${next}`);
  } else if (result.kind !== "dryRun") {
    await showOutput(result);
  }
}

/** The history holds every workspace's runs, and a new run always starts in this one. */
async function confirmIfElsewhere(workspaceUri: string): Promise<void> {
  const uri = vscode.Uri.parse(workspaceUri);
  if (!vscode.workspace.getWorkspaceFolder(uri)) {
    await confirm("Run it in this workspace?", `It ran in ${uri.path}.`, "Run Here");
  }
}

async function runJob(server: Server, jobId: string): Promise<void> {
  await showOutput(await withConsent(server, () => server.ask("skillsight.runJob", { jobId })));
}

async function pickService(server: Server): Promise<Service> {
  const { items } = await server.ask("skillsight/services", {});
  const choices = items.map((value) => {
    const description = dotted(value.id, SOURCES[value.source]?.label);
    return { value, label: value.title, description, detail: value.summary };
  });
  return pick("Run a Service Skill", choices);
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
