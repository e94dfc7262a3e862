/** Starting runs, and the forms for that. */

import type * as vscode from "vscode";
import { adapterChoice } from "./adapters";
import { ensureAgent } from "./agent";
import { withConsent } from "./consent";
import { input, pick, tell } from "./dialogs";
import type { Form, Purpose } from "./form/messages";
import { showForm } from "./form/panel";
import { showOutput } from "./output";
import type { Adapter, RunParams, Service, Skill } from "./protocol";
import type { Result, Server } from "./server";
import type { Commands } from "./sidebar/tree";
import { SOURCES } from "./sidebar/services";
import { pickSkill } from "./skills";
import { dotted, moment } from "./wording";

type RunForm = Form & { purpose: Purpose & { kind: "run" } };

export const runCommands: Commands = {
  async run(server, row) {
    const form = serviceForm(row?.service ?? (await pickService(server)));
    await ensureAgent(server, form.purpose.target);
    await runFromForm(server, form);
  },
  async runSkill(server, row) {
    const invocable = (skill: Skill) => skill.userInvocable && skill.state !== "dropped";
    const skill = await pickSkill(server, row, "Run a Skill", invocable);
    const target = { kind: "skill", id: skill.key } as const;
    await ensureAgent(server, target);
    const text = await input({
      title: `Run ${skill.name}`,
      prompt: "Its arguments, if any",
      placeHolder: skill.argumentHint,
    });
    await present(server, await withConsent(server, "skillsight.run", { target, text }));
  },
  async runAdapter(server) {
    const { adapters } = await server.ask("skillsight/adapters", {});
    const adapter = await pick("Run a Site Adapter", adapters.map(adapterChoice));
    await runFromForm(server, adapterForm(adapter));
  },
};

/** Run at once, or open the form if a slot is missing or does not fit. */
export async function runAsGiven(server: Server, params: RunParams): Promise<void> {
  const { kind, id } = params.target;
  await ensureAgent(server, params.target);
  if (kind === "service" || kind === "adapter") {
    const { slots } = params;
    const { problems } = await server.ask("skillsight/checkSlots", { kind, id, slots });
    const form = problems.length > 0 && (await formOf(server, kind, id));
    if (form) {
      const text = form.text && { ...form.text, value: params.text ?? "" };
      return runFromForm(server, { ...form, given: slots, text });
    }
  }
  await present(server, await withConsent(server, "skillsight.run", params));
}

async function formOf(server: Server, kind: string, id: string): Promise<RunForm | undefined> {
  const forms =
    kind === "service"
      ? (await server.ask("skillsight/services", {})).items.map(serviceForm)
      : (await server.ask("skillsight/adapters", {})).adapters.map(adapterForm);
  return forms.find((form) => form.purpose.target.id === id);
}

function serviceForm(service: Service): RunForm {
  const { id, title, summary, slots, outputHint } = service;
  const place = service.executionLocation === "cloud_required" && "Runs in the cloud";
  return {
    purpose: { kind: "run", target: { kind: "service", id } },
    title,
    summary,
    facts: dotted(SOURCES[service.source]?.label, place, outputHint && `Delivers: ${outputHint}`),
    slots,
    text: { label: "Notes", help: "Anything else that the agent should know.", value: "" },
    verbs: [service.runnerType === "instant" ? "Run" : "Schedule"],
  };
}

function adapterForm(adapter: Adapter): RunForm {
  const { id, description, slots } = adapter;
  const facts = adapterChoice(adapter).detail;
  return {
    purpose: { kind: "run", target: { kind: "adapter", id } },
    title: id,
    summary: description,
    facts,
    slots,
    verbs: ["Run"],
  };
}

export async function runFromForm(
  server: Server,
  form: RunForm,
  panel?: vscode.WebviewPanel,
): Promise<void> {
  const { target } = form.purpose;
  const result = await showForm(
    form,
    {
      check: async (slots) =>
        (await server.ask("skillsight/checkSlots", { ...target, slots })).problems,
      submit: (answers) => withConsent(server, "skillsight.run", { target, ...answers }),
    },
    panel,
  );
  await present(server, result);
}

async function present(server: Server, result: Result<"skillsight.run">): Promise<void> {
  if (result.kind === "job") {
    const state = result.created ? "is scheduled" : "was scheduled already";
    const next = result.nextRunAt ? `Next run: ${moment(result.nextRunAt)}.` : "It is paused.";
    void tell(`${result.target.id} ${state}. ${next}`);
  } else if (result.kind !== "dryRun") {
    await showOutput(server, result);
  }
}

async function pickService(server: Server): Promise<Service> {
  const { items } = await server.ask("skillsight/services", {});
  const choices = items.map((value) => {
    const description = dotted(value.id, SOURCES[value.source]?.label);
    return { value, label: value.title, description, detail: value.summary };
  });
  return pick("Run a Service Skill", choices);
}
