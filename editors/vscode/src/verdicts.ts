/** Reading an agent's verdict, for the extension and its pages. */

import type { Cure, SkillInHost, SkillStatus } from "./protocol";

export function isLoaded({ state, health }: SkillInHost): boolean {
  return (state === "active" || state === "contested") && health !== "off";
}

function isTurnedOff({ state, health }: SkillInHost): boolean {
  return health === "off" && state !== "unseen";
}

/** Turned off, or kept from the model on purpose. */
export function isHeldBack(verdict: SkillInHost): boolean {
  const { health, modelSees } = verdict;
  return isTurnedOff(verdict) || (health === "fine" && modelSees === "nothing");
}

/** A skill is on while any of these agents loads it. Undefined where no switch would help. */
export function isOn(verdicts: SkillInHost[]): boolean | undefined {
  if (verdicts.some(isLoaded)) {
    return true;
  }
  return verdicts.some(isTurnedOff) ? false : undefined;
}

/** The other cures only explain, or have to be done by hand. */
export function changesFiles({ operation }: Cure): boolean {
  return operation?.startsWith("skillsight.") ?? false;
}

/** A reason may start with "It", so the label goes first and names the agents. */
export function explained({ label, reason }: SkillStatus): string {
  const headline = `${label.charAt(0).toUpperCase()}${label.slice(1)}.`;
  return reason.includes(label) ? reason : `${headline} ${reason}`;
}

/** The terminal's dash would say nothing beside a sign, or to a screen reader. */
export function labelOf({ label }: SkillInHost): string {
  return label === "-" ? "not for it" : label;
}

const HEALTH_BY_STATE: Record<string, SkillStatus["health"]> = {
  active: "fine",
  dropped: "error",
  contested: "warning",
  shadowed: "warning",
  unknown: "warning",
};

/** For a verdict that comes with its state alone. */
export function healthOf(state: string): SkillStatus["health"] {
  return HEALTH_BY_STATE[state] ?? "off";
}

export function troubledByVerdict(skills: SkillStatus[]): SkillStatus[][] {
  const alike = new Map<string, SkillStatus[]>();
  for (const skill of skills.filter(({ attention }) => attention)) {
    const verdict = `${skill.health} ${skill.label}`;
    const others = alike.get(verdict) ?? [];
    others.push(skill);
    alike.set(verdict, others);
  }
  return [...alike.values()];
}
