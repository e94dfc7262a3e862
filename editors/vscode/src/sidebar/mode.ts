/** The view of the mode: the skills in Skillsight's own listing, by level. */

import * as vscode from "vscode";
import { isOnInMode, MODES_GOVERN } from "../modes";
import type { Skill } from "../protocol";
import type { Server } from "../server";
import { card, dotted } from "../wording";
import { box, clicking, ERROR, group, LEVELS, WARNING, type Content, type Row } from "./tree";

const MARKS: Record<string, vscode.ThemeIcon> = { shadowed: WARNING, dropped: ERROR };

export async function mode(server: Server): Promise<Content> {
  const { skills, mode } = await server.ask("skillsight/skills", {});
  return {
    rows: Object.entries(LEVELS).flatMap(([level, heading]) => {
      const rows = skills.filter((skill) => skill.level === level).map((skill) => row(skill, mode));
      return group(heading, rows);
    }),
    description: mode ?? undefined,
    message: MODES_GOVERN,
  };
}

function row(skill: Skill, mode: string | null): Row {
  const { name, key, state, availability, description, reason } = skill;
  const on = isOnInMode(skill);
  const checkboxState = box(on, `Switch it ${on ? "off" : "on"} in the mode ${mode ?? ""}`);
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
