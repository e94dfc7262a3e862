/** The view of skills, as the user's agents have them. */

import * as vscode from "vscode";
import type { Picture } from "../picture";
import type { Cure, Delivery, HostStatus, SkillInHost, SkillStatus } from "../protocol";
import { deliveriesIn, deliveriesOf, deliveryLabel } from "../published";
import { plain } from "../quoting";
import {
  changesFiles,
  explained,
  healthOf,
  isHeldBack,
  isLoaded,
  isOn,
  labelOf,
  troubledByVerdict,
} from "../verdicts";
import { card, dotted } from "../wording";
import {
  box,
  clicking,
  ERROR,
  group,
  icon,
  LEVELS,
  WARNING,
  type Content,
  type Heading,
  type Row,
} from "./tree";

const ATTENTION = { label: "Needs attention", icon: "bell" };
const PLUGINS = { label: "Plugins", icon: "plug" };
const PUBLISHED = { label: "Published", icon: "cloud-upload" };
const ELSEWHERE = { label: "Elsewhere", icon: "folder" };
const HEADINGS = [PUBLISHED, ...Object.values(LEVELS), PLUGINS, ELSEWHERE];
const FOLDED_FROM = 10;
const MARKS = {
  error: ERROR,
  warning: WARNING,
  fine: icon("circle-small-filled", "charts.green"),
  off: icon("circle-slash", "disabledForeground"),
};

export async function skills(picture: Picture): Promise<Content> {
  const { agent, status } = await picture.narrowed();
  const deliveries = deliveriesIn(status);
  const rowOf = (skill: SkillStatus) =>
    skillRow(skill, status.hosts, agent, deliveriesOf(skill, deliveries));
  const troubled = troubledByVerdict(status.skills).flatMap((alike) => folded(alike.map(rowOf)));
  const healthy = status.skills.filter(({ attention }) => !attention);
  const under = (heading: Heading) =>
    healthy.filter((skill) => headingOf(skill) === heading).map(rowOf);
  await vscode.commands.executeCommand("setContext", "skillsight.narrowed", agent !== null);
  await vscode.commands.executeCommand("setContext", "skillsight.empty", !status.skills.length);
  return {
    rows: [
      ...group(ATTENTION, troubled, status.attention),
      ...HEADINGS.flatMap((heading) => group(heading, under(heading))),
    ],
    description: status.hosts.map(({ label }) => label).join(", "),
    message: status.problems.join(" "),
  };
}

/** Many rows with one verdict go under a row that names it. */
function folded(alike: Row[]): Row[] {
  const [first] = alike;
  if (!first || alike.length < FOLDED_FROM) {
    return alike;
  }
  const label = String(first.description);
  return [
    {
      id: `verdict ${first.iconPath === ERROR ? "error" : "warning"} ${label}`,
      label,
      description: String(alike.length),
      iconPath: first.iconPath,
      children: alike,
      collapsibleState: vscode.TreeItemCollapsibleState.Collapsed,
    },
  ];
}

function headingOf({ plugin, level }: SkillStatus): Heading {
  return level === "published" ? PUBLISHED : plugin ? PLUGINS : (LEVELS[level] ?? ELSEWHERE);
}

/** The worst verdict, with each agent's below it. */
function skillRow(
  skill: SkillStatus,
  hosts: HostStatus[],
  agent: string | null,
  deliveries: Delivery[],
): Row {
  const { name, key, uri, level, label, health, cures } = skill;
  const agents = level !== "published" && hosts.length > 1 ? hosts : [];
  const children = [
    ...agents.flatMap((host) => agentRow(skill, host)),
    ...deliveries.map(deliveryRow),
  ];
  const verdicts = Object.values(skill.hosts);
  // Where all is well and the agents agree, their names would only fill the row.
  const labels = new Set(verdicts.map(labelOf));
  const [shared] = labels.size === 1 && level !== "published" && !skill.attention ? labels : [];
  return clicking("openSkill", {
    skill: { name, key, uri, level },
    agent,
    cures,
    children,
    id: `skill ${name}`,
    label: name,
    description: shared ?? label,
    tooltip: card(
      name,
      explained(skill),
      skill.description,
      dotted(skill.origin, usesOf(skill)),
      skill.lastEval?.text ?? null,
    ),
    iconPath: MARKS[health],
    checkboxState: boxFor(isOn(verdicts), agent ? hosts[0]?.label : undefined),
    collapsibleState: children.length > 0 ? vscode.TreeItemCollapsibleState.Collapsed : undefined,
    contextValue: contextOf(verdicts, cures),
    accessibilityInformation: { label: `${name}, ${label}` },
  });
}

function agentRow(skill: SkillStatus, host: HostStatus): Row | [] {
  const verdict = skill.hosts[host.id];
  if (!verdict) {
    return [];
  }
  const { key, uri } = skill.copies.find((copy) => copy.key === verdict.key) ?? skill;
  return clicking("openSkill", {
    skill: { name: skill.name, key, uri },
    agent: host.id,
    id: `agent ${host.id} ${skill.name}`,
    label: host.label,
    description: labelOf(verdict),
    tooltip: card(`${skill.name} in ${host.label}`, verdict.reason, verdict.cure),
    iconPath: MARKS[verdict.health],
    checkboxState: boxFor(isOn([verdict]), host.label),
    contextValue: contextOf([verdict]),
    accessibilityInformation: { label: `${host.label}, ${labelOf(verdict)}` },
  });
}

function deliveryRow({ label, state, reason, cure }: Delivery): Row {
  return {
    label: plain(`Through ${label}`),
    description: deliveryLabel(state),
    tooltip: card(`Through ${label}`, reason, cure),
    iconPath: MARKS[healthOf(state)],
  };
}

function boxFor(on: boolean | undefined, agents = "your agents"): Row["checkboxState"] {
  return on === undefined ? undefined : box(on, `Turn it ${on ? "off" : "on"} in ${agents}`);
}

/** Which of the menu's entries fit. */
function contextOf(verdicts: SkillInHost[], cures: Cure[] = []): string {
  const fitting = {
    loaded: verdicts.some(isLoaded),
    held: verdicts.some(isHeldBack),
    curable: cures.some(changesFiles),
  };
  const words = Object.entries(fitting).flatMap(([word, fits]) => (fits ? [word] : []));
  return ["verdict", ...words].join(" ");
}

function usesOf({ uses }: SkillStatus): string | null {
  return uses === null ? null : uses === 1 ? "used once" : `used ${uses} times`;
}
