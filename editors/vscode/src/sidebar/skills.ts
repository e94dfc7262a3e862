/** The view of skills, by level. */

import * as vscode from "vscode";
import type { Skill } from "../protocol";
import type { Server } from "../server";
import { isOn } from "../skills";
import { card, dotted } from "../wording";
import { clicking, ERROR, group, WARNING, type Content, type Row } from "./tree";

const LEVELS = {
  project: { label: "Project", icon: "repo" },
  home: { label: "Home", icon: "home" },
  config: { label: "Configured", icon: "gear" },
  builtin: { label: "Built in", icon: "package" },
};
const MARKS: Record<string, vscode.ThemeIcon> = { shadowed: WARNING, dropped: ERROR };

export async function skills(server: Server): Promise<Content> {
  const { skills, mode, problems } = await server.ask("skillsight/skills", {});
  return {
    rows: Object.entries(LEVELS).flatMap(([level, heading]) => {
      const rows = skills.filter((skill) => skill.level === level).map((skill) => row(skill, mode));
      return group(heading, rows);
    }),
    description: mode ?? undefined,
    message: problems.join(" "),
  };
}

function row(skill: Skill, mode: string | null): Row {
  const { name, key, state, availability, description, reason } = skill;
  const { Checked, Unchecked } = vscode.TreeItemCheckboxState;
  const checkboxState = {
    state: isOn(skill) ? Checked : Unchecked,
    tooltip: `Switch it ${isOn(skill) ? "off" : "on"} in the mode ${mode ?? ""}`,
  };
  return clicking("openSkill", {
    skill,
    id: key,
    label: name,
    description: dotted(
      state !== "active" && state,
      availability === "explicit" && availability,
      skill.level !== "builtin" && skill.sourceLabel,
    ),
    tooltip: card(name, description, reason, `\`${key}\``),
    iconPath: MARKS[state],
    checkboxState: state === "dropped" ? undefined : checkboxState,
    contextValue: `skill ${state}`,
  });
}
