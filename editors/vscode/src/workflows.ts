/** Mounting workflows, running one, and answering a run that waits for the user. */

import { requireWorkspaceTrust, withConsent } from "./consent";
import { attempt, input, pick, tell } from "./dialogs";
import { showReport } from "./documents";
import type { Form } from "./form/messages";
import { showForm } from "./form/panel";
import type { MountParams, Question, Run, RunParams } from "./protocol";
import { runAsGiven } from "./running";
import type { Server } from "./server";
import type { Commands } from "./sidebar/tree";
import { dotted } from "./wording";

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
    const runs = row?.run ? [row.run] : (await server.ask("skillsight/runs", {})).runs;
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
  requireWorkspaceTrust();
  const isInput = question.kind === "input";
  const comment = "If you approve, it replaces the text above. If you reject, it is the reason.";
  const form: Form = {
    title: `${run.target.id} asks`,
    summary: question.prompt,
    facts: dotted(`Step ${question.step}`, run.revision && `revision ${run.revision}`),
    verbatim: question.text,
    text: { label: isInput ? "Answer" : "Comment", help: isInput ? "" : comment, value: "" },
    verbs: isInput ? ["Send", "Decline"] : ["Approve", "Reject"],
  };
  await showForm(form, {
    submit: ({ text }, verb) =>
      server.ask("skillsight.answerRun", {
        runId: run.runId,
        question: question.number,
        approved: verb === form.verbs[0],
        text,
      }),
  });
}
