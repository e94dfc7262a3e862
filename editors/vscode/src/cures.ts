/** Changing what the agents load. Each change is shown before it is made. */

import * as vscode from "vscode";
import { requireWorkspaceTrust, withConsent } from "./consent";
import { attempt, pick, tell, type Choice } from "./dialogs";
import { showReport } from "./documents";
import { review } from "./form/panel";
import type { Cure, DriftedSkill, FixParams, SkillInHost, UnifyParams } from "./protocol";
import type { Operation, Params, Server } from "./server";
import { commandId, type Commands } from "./sidebar/tree";
import { pickByVerdict, scope } from "./skills";
import { changesFiles, isHeldBack, isLoaded } from "./verdicts";
import { showWhy } from "./why/panel";
import { counted } from "./wording";

type Switch = "disable" | "enable" | "hide";

export const cureCommands: Commands = {
  async unify(server) {
    const places = [
      { value: "project", label: "This project's skills" },
      { value: "user", label: "The skills at home" },
    ] as const;
    const title = "Give Every Agent the Same Skills";
    await unify(server, { scope: scope() === "user" ? "user" : await pick(title, [...places]) });
  },
  disable: switching("disable", "Turn a Skill Off", isLoaded),
  enable: switching("enable", "Turn a Skill On", isHeldBack),
  hide: switching("hide", "Hide a Skill from the Model", isLoaded),
  async hideUnused(server, _, picture) {
    await change(server, "skillsight.hide", {
      unused: true,
      host: (await picture.narrowed()).agent,
    });
  },
  async cure(server, row, picture) {
    const cures = row?.cures ?? (await picture.narrowed()).status.cures;
    const choices = cures
      .filter(changesFiles)
      .map((value) => ({ value, label: value.title, detail: value.reason }));
    const only = row && choices.length === 1 ? choices[0]?.value : undefined;
    await applyCure(
      server,
      only ?? (await pick("Apply a Cure", choices, "There is no cure to apply.")),
    );
  },
  async undo(server) {
    void tell((await withConsent(server, "skillsight.undo", {})).text);
  },
};

/** Without an agent, for all that are in use. */
export async function switchSkill(
  server: Server,
  how: Switch,
  name: string,
  agent?: string | null,
): Promise<void> {
  await change(server, `skillsight.${how}`, { names: [name], host: agent });
}

/** From the palette, the command holds for the agents that the Skills view shows. */
function switching(
  how: Switch,
  title: string,
  fits: (verdict: SkillInHost) => boolean,
): Commands[string] {
  return async (server, row, picture) => {
    const { name } = row?.skill ?? (await pickByVerdict(picture, title, fits));
    await switchSkill(server, how, name, (row ?? (await picture.narrowed())).agent);
  };
}

export async function applyCure(server: Server, { operation, params }: Cure): Promise<void> {
  if (operation === "skillsight/why") {
    showWhy(server, { name: String(params?.name) });
  } else if (operation === "skillsight.unify") {
    await unify(server, params ?? {});
  } else if (operation === "skillsight.fix") {
    await fix(server, params ?? {});
  } else {
    await change(server, operation as Operation, params ?? {});
  }
}

/** The server makes safe fixes without asking, so a dry run stands in for the preview. */
async function fix(server: Server, params: FixParams): Promise<void> {
  requireWorkspaceTrust();
  const trial = await server.askAtLength("Checking", "skillsight.fix", { ...params, dryRun: true });
  if (trial.fixed.length > 0) {
    const diff = trial.fixed.map((file) => file.diff).join("");
    await review(`Fix ${counted(trial.fixed.length, "file")}`, diff, ["Fix"]);
  }
  const { fixed, failed } = await server.askAtLength("Fixing", "skillsight.fix", params);
  const reasons = failed.map(({ reason }) => reason);
  announce([`Fixed ${counted(fixed.length, "file")}.`, ...reasons].join(" "), fixed.length > 0);
}

async function unify(server: Server, params: UnifyParams): Promise<void> {
  requireWorkspaceTrust();
  const trial = { ...params, dryRun: true };
  const { drifted } = await server.askAtLength("Comparing", "skillsight.unify", trial);
  const keep = [...(params.keep ?? [])];
  for (const [at, skill] of drifted.entries()) {
    const answer = await pickVersion(skill, at, drifted.length);
    if (answer === "leave all") {
      break;
    } else if (answer !== "leave") {
      keep.push(answer.keep);
    }
  }
  await change(server, "skillsight.unify", { ...params, keep });
}

type Answer = { keep: string } | "leave" | "leave all";

async function pickVersion(skill: DriftedSkill, at: number, count: number): Promise<Answer> {
  const { name, versions } = skill;
  const later = count - at - 1;
  const choices: Choice<Answer | "compare">[] = [
    { value: "compare", label: "Show the differences" },
    ...versions.map(({ key, label, detail }) => ({
      value: { keep: key },
      label: `Keep ${label}`,
      detail,
    })),
    { value: "leave", label: "Leave them as they are" },
    ...(later
      ? [{ value: "leave all" as const, label: `Leave these and the other ${later}` }]
      : []),
  ];
  const heading = {
    title: `The Copies of ${name} Differ (${at + 1} of ${count})`,
    placeHolder: "The one that you keep replaces the others. A preview follows.",
    ignoreFocusOut: true,
  };
  for (;;) {
    const answer = await pick(heading, choices);
    if (answer !== "compare") {
      return answer;
    }
    await showReport("Differences.diff", versions.map(({ diff }) => diff).join(""));
  }
}

async function change<Name extends Operation>(
  server: Server,
  name: Name,
  params: Params<Name>,
): Promise<void> {
  const { text = "Done.", done } = (await withConsent(server, name, params)) as {
    text?: string;
    done?: boolean;
  };
  announce(text, done);
}

/** The preview has said it all, so one line tells how it ended. */
function announce(text: string, done = false): void {
  const [headline = "", ...details] = text.trim().split("\n");
  const buttons = [...(details.length > 0 ? ["Show Details"] : []), ...(done ? ["Undo…"] : [])];
  void attempt(async () => {
    const pressed = await tell(headline, ...buttons);
    if (pressed === "Show Details") {
      await showReport("Change.txt", text);
    } else if (pressed) {
      await vscode.commands.executeCommand(commandId("undo"));
    }
  });
}
