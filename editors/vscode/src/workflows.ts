/** Mounting workflows, running one, and answering a run that waits for the user. */

import type * as vscode from "vscode";
import { ensureAgent } from "./agent";
import { requireWorkspaceTrust, withConsent } from "./consent";
import { attempt, choose, input, pick, tell } from "./dialogs";
import { showReport } from "./documents";
import type { Answers, Form, Purpose } from "./form/messages";
import { showForm } from "./form/panel";
import type { MountParams, Question, Run, RunParams, Slot } from "./protocol";
import { runAsGiven } from "./running";
import type { Server } from "./server";
import type { Commands } from "./sidebar/tree";
import { dotted } from "./wording";

const DRAFT: Slot = {
  key: "draft",
  label: "Draft",
  help: "If you approve, the workflow goes on with this text. You can edit it first.",
  type: "textarea",
  required: true,
  default: "",
  placeholder: "",
  options: [],
  suggestions: [],
};

export const workflowCommands: Commands = {
  async mountWorkflows(server) {
    const { workflows, unmounted } = await server.ask("skillsight/workflows", {});
    const changed = workflows.filter(
      ({ revision, fileRevision }) => ![null, revision].includes(fileRevision),
    );
    const choices = [...unmounted, ...changed].map(({ id, skill }, at) => ({
      value: skill,
      label: id,
      description: dotted(at < unmounted.length ? "not mounted" : "changed", skill),
    }));
    const skill = await pick("Mount a Skill's Workflows", choices, "There is nothing to mount.");
    await mount(server, { skill });
  },
  async unmountWorkflow(server) {
    const { workflows } = await server.ask("skillsight/workflows", {});
    const choices = workflows.map(({ id, skill }) => ({
      value: id,
      label: id,
      description: skill,
    }));
    const id = await pick("Unmount a Workflow", choices, "No workflow is mounted.");
    await choose(`Unmount ${id}?`, "All its revisions go. Its file stays.", ["Unmount"]);
    await server.ask("skillsight.unmountWorkflow", { id });
    void tell(`${id} is unmounted.`);
  },
  async runWorkflow(server) {
    const { workflows } = await server.ask("skillsight/workflows", {});
    const choices = workflows.map((value) => ({
      value,
      label: value.id,
      description: dotted(value.revision, value.description),
      detail: value.drift.map(({ message }) => message).join(" "),
    }));
    const { id, revision } = await pick("Run a Workflow", choices, "No workflow is mounted.");
    await runWorkflow(server, { target: { kind: "workflow", id }, revision });
  },
  async answerRun(server, row) {
    const open = { onlyOpen: true, limit: 1000 };
    const runs = row?.run ? [row.run] : (await server.ask("skillsight/runs", open)).runs;
    const choices = runs.flatMap((run) =>
      run.questions.map((question) => ({
        value: { run, question },
        label: run.target.id,
        description: question.prompt,
      })),
    );
    const only = choices.length === 1 ? choices[0]?.value : undefined;
    const { run, question } = only ?? (await pick("Answer a Run", choices, "No run is waiting."));
    await answer(server, run, question);
  },
};

export async function mount(server: Server, params: MountParams): Promise<void> {
  const { text } = await withConsent(server, "skillsight.mountWorkflows", params);
  void (text.trim().includes("\n") ? showReport("Workflows.txt", text) : tell(text));
}

export async function runWorkflow(server: Server, params: RunParams): Promise<void> {
  await ensureAgent(server, params.target);
  const text = await input({ title: `Run ${params.target.id}`, prompt: "Its input, if any" });
  await runAsGiven(server, { ...params, text });
}

export function announceQuestions(server: Server): void {
  const announced = new Set<string>();
  server.on("skillsight/runUpdated", ({ run }) => {
    for (const question of run.questions) {
      const id = `${run.runId} ${question.number}`;
      if (!announced.has(id)) {
        announced.add(id);
        void attempt(async () => {
          if (await tell(`${run.target.id} asks: ${question.prompt}`, "Answer…")) {
            await answer(server, run, question);
          }
        });
      }
    }
  });
}

async function answer(server: Server, run: Run, question: Question): Promise<void> {
  const asked =
    question.kind === "input"
      ? {
          verbatim: question.text,
          text: { label: "Answer", help: "", value: "" },
          verbs: ["Send", "Decline"],
        }
      : {
          slots: [DRAFT],
          given: { [DRAFT.key]: question.text },
          text: { label: "Reason", help: "It is recorded if you reject.", value: "" },
          verbs: ["Approve", "Reject"],
        };
  await answerFromForm(server, {
    purpose: { kind: "answer", runId: run.runId, question },
    title: `${run.target.id} asks`,
    summary: question.prompt,
    facts: dotted(`Step ${question.step}`, run.revision && `revision ${run.revision}`),
    ...asked,
  });
}

export async function answerFromForm(
  server: Server,
  form: Form & { purpose: Purpose & { kind: "answer" } },
  panel?: vscode.WebviewPanel,
): Promise<void> {
  requireWorkspaceTrust();
  const { runId, question } = form.purpose;
  const submit = ({ slots, text }: Answers, verb: string) => {
    const [approved, draft] = [verb === form.verbs[0], slots[DRAFT.key]];
    return server.ask("skillsight.answerRun", {
      runId,
      question: question.number,
      approved,
      text: approved && draft !== undefined ? editOf(question.text, draft) : text,
    });
  };
  await showForm(form, { submit }, panel);
}

/** Empty for a draft that is unchanged, so that the run keeps its own text, line ends and all. */
function editOf(original: string, draft: string): string {
  if (draft === original.replace(/\r\n?/g, "\n")) {
    return "";
  }
  if (!draft) {
    throw new Error("The draft is empty. Write what should go on, or reject it.");
  }
  return draft;
}
