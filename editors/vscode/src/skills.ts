/** The commands on skills. */

import * as vscode from "vscode";
import { input, pick } from "./dialogs";
import { compareFiles, openFile } from "./documents";
import type { Picture } from "./picture";
import type { Skill, SkillInHost, SkillStatus } from "./protocol";
import type { Server } from "./server";
import type { Commands, Row, SkillRef } from "./sidebar/tree";
import { showWhy } from "./why/panel";
import { dotted } from "./wording";

export const skillCommands: Commands = {
  async openSkill(server, row) {
    await openFile((await pickSkill(server, row, "Open a Skill")).uri);
  },
  async newSkill(server) {
    const name = await input({ title: "New Skill", prompt: "Its name, such as release-notes" });
    await openFile((await server.ask("skillsight.new", { name, scope: scope() })).uri);
  },
  async why(server, row, picture) {
    const title = "Explain Which Agents Load a Skill";
    showWhy(server, row?.skill ?? (await pickByVerdict(picture, title)));
  },
  async compare(server, row) {
    const shadowed = (skill: Skill) => skill.shadowedBy !== null;
    const loser = await pickSkill(
      server,
      row,
      "Compare a Shadowed Skill with Its Winner",
      shadowed,
    );
    const { skills } = await server.ask("skillsight/skills", {});
    const winner = skills.find((skill) => skill.key === loser.shadowedBy);
    if (!winner) {
      throw new Error(`\`${loser.key}\` is no longer shadowed.`);
    }
    await compareFiles(loser.uri, winner.uri, `${loser.key} (shadowed) ↔ ${winner.key} (winner)`);
  },
};

/** Among the skills as the agents have them. */
export async function pickByVerdict(
  picture: Picture,
  title: string,
  fits?: (verdict: SkillInHost) => boolean,
): Promise<SkillStatus> {
  const { skills } = (await picture.narrowed()).status;
  const choices = skills
    .filter(({ hosts }) => !fits || Object.values(hosts).some(fits))
    .map((value) => ({
      value,
      label: value.name,
      description: dotted(value.label, value.origin),
      detail: value.description ?? value.reason,
    }));
  return pick(title, choices, "There is no such skill.");
}

/** Among the skills in Skillsight's own listing. */
export async function pickSkill(
  server: Server,
  row: Row | undefined,
  title: string,
  fits: (skill: Skill) => boolean = () => true,
): Promise<SkillRef> {
  if (row?.skill) {
    return row.skill;
  }
  const { skills } = await server.ask("skillsight/skills", {});
  const choices = skills.filter(fits).map((value) => ({
    value,
    label: value.name,
    description: dotted(value.key, value.state !== "active" && value.state),
    detail: value.description ?? value.reason,
  }));
  return pick(title, choices, "There is no such skill.");
}

/** Without a folder there is no project to write into. */
export function scope(): "project" | "user" {
  return vscode.workspace.workspaceFolders?.length ? "project" : "user";
}
