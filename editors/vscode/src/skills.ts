/** The commands on skills and modes. */

import * as vscode from "vscode";
import { input, pick, refusal } from "./dialogs";
import { openFile, reachable, report } from "./documents";
import type { OverrideParams, Skill } from "./protocol";
import type { Server } from "./server";
import type { Commands, Row } from "./sidebar/tree";
import { dotted } from "./wording";

const AVAILABILITIES = [
  { value: "enabled", label: "Enabled", description: "A model may pick it" },
  { value: "explicit", label: "Explicit", description: "It loads only when it is named" },
  { value: "disabled", label: "Disabled", description: "It does not load" },
  { value: "default", label: "Default", description: "Remove this override" },
] as const;

export const skillCommands: Commands = {
  async openSkill(server, row) {
    await openFile((await pickSkill(server, row, "Open a Skill")).uri);
  },
  async newSkill(server) {
    const name = await input({ title: "New Skill", prompt: "Its name, such as release-notes" });
    await openFile((await server.ask("skillsight.new", { name, scope: scope() })).uri);
  },
  async why(server, row) {
    const { key, name } = await pickSkill(server, row, "Explain Which Agents Load a Skill");
    const page = report(`Why ${name}.md`, (await server.ask("skillsight/why", { name: key })).page);
    // Unless it is locked, a preview moves on to the next Markdown file that is opened.
    await vscode.commands.executeCommand("markdown.showPreview", page, [page], { locked: true });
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
    const sides = [await reachable(loser.uri), await reachable(winner.uri)];
    const title = `${loser.key} (shadowed) ↔ ${winner.key} (winner)`;
    await vscode.commands.executeCommand("vscode.diff", ...sides, title);
  },
  async switchMode(server) {
    await server.ask("skillsight.setMode", { mode: await pickMode(server, "Switch the Mode") });
  },
  async setAvailability(server, row) {
    const skill = await pickSkill(server, row, "Set a Skill's Availability");
    const mode = await pickMode(server, `Set ${skill.name} in Which Mode?`);
    const availability = await pick(`${skill.name} in ${mode}`, [...AVAILABILITIES]);
    await override(server, { target: skill.key, availability, mode });
  },
};

/** In the current mode. Switching back removes the override, so that none piles up. */
export async function switchSkill(server: Server, { key }: Skill, on: boolean): Promise<void> {
  await override(server, { target: key, availability: "default" }).catch((error: unknown) => {
    if (refusal(error)?.code !== "not-found") {
      throw error;
    }
  });
  const { skills } = await server.ask("skillsight/skills", {});
  if (skills.some((skill) => skill.key === key && isOn(skill) !== on)) {
    await override(server, { target: key, availability: on ? "enabled" : "disabled" });
  }
}

export function isOn(skill: Skill): boolean {
  return skill.availability === "enabled" || skill.availability === "explicit";
}

export async function pickSkill(
  server: Server,
  row: Row | undefined,
  title: string,
  fits: (skill: Skill) => boolean = () => true,
): Promise<Skill> {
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

async function pickMode(server: Server, title: string): Promise<string> {
  const { mode, modes } = await server.ask("skillsight/modes", {});
  const choices = modes.map(({ id, summary }) => ({
    value: id,
    label: id,
    description: dotted(id === mode && "current", summary),
  }));
  return pick(title, choices);
}

async function override(server: Server, params: OverrideParams): Promise<void> {
  await server.ask("skillsight.override", { ...params, scope: scope() });
}

/** Without a folder there is no project to write into. */
function scope(): "project" | "user" {
  return vscode.workspace.workspaceFolders?.length ? "project" : "user";
}
