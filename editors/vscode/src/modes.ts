/** The commands on modes. A mode is kept in the settings, where every front door finds it. */

import { pick, refusal } from "./dialogs";
import type { OverrideParams, Skill } from "./protocol";
import type { Server } from "./server";
import type { Commands } from "./sidebar/tree";
import { pickSkill, scope } from "./skills";
import { dotted } from "./wording";

export const MODES_GOVERN =
  "A mode governs Skillsight's own listing, MCP server and runs, not what your agents load.";

const AVAILABILITIES = [
  { value: "enabled", label: "Enabled", description: "A model may pick it" },
  { value: "explicit", label: "Explicit", description: "It loads only when it is named" },
  { value: "disabled", label: "Disabled", description: "It does not load" },
  { value: "default", label: "Default", description: "Remove this override" },
] as const;

export const modeCommands: Commands = {
  async switchMode(server) {
    const file = scope() === "project" ? ".skillsight.toml" : "your config.toml";
    const mode = await pickMode(server, `Switch the Mode, in ${file}`);
    await server.ask("skillsight.setMode", { mode, scope: scope() });
  },
  async setAvailability(server, row) {
    const skill = await pickSkill(server, row, "Set a Skill's Availability");
    const mode = await pickMode(server, `Set ${skill.name} in Which Mode?`);
    const availability = await pick(`${skill.name} in ${mode}`, [...AVAILABILITIES]);
    await override(server, { target: skill.key, availability, mode });
  },
};

/** In the current mode. Switching back removes the override, so that none piles up. */
export async function switchInMode(server: Server, key: string, on: boolean): Promise<void> {
  await override(server, { target: key, availability: "default" }).catch((error: unknown) => {
    if (refusal(error)?.code !== "not-found") {
      throw error;
    }
  });
  const { skills } = await server.ask("skillsight/skills", {});
  if (skills.some((skill) => skill.key === key && isOnInMode(skill) !== on)) {
    await override(server, { target: key, availability: on ? "enabled" : "disabled" });
  }
}

export function isOnInMode(skill: Skill): boolean {
  return skill.availability === "enabled" || skill.availability === "explicit";
}

async function pickMode(server: Server, title: string): Promise<string> {
  const { mode, modes } = await server.ask("skillsight/modes", {});
  const choices = modes.map(({ id, summary }) => ({
    value: id,
    label: id,
    description: dotted(id === mode && "current", summary),
  }));
  return pick({ title, placeHolder: MODES_GOVERN }, choices);
}

async function override(server: Server, params: OverrideParams): Promise<void> {
  await server.ask("skillsight.override", { ...params, scope: scope() });
}
