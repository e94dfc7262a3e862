/** The table of skills by agents. */

import { about, badge, element, link, sentence, withCode } from "../pages/dom";
import type { Delivery, HostStatus, LastEval, SkillInHost, SkillStatus } from "../protocol";
import { deliveriesOf, deliveryLabel, type Deliveries } from "../published";
import { plain } from "../quoting";
import { changesFiles, explained, healthOf, isOn, labelOf } from "../verdicts";
import { cureButtons, extension, fileLink } from "./controls";

export function skillTable(skills: SkillStatus[], hosts: HostStatus[]): HTMLElement {
  const bodies = skills.map((skill) => {
    const verdicts = hosts.map((host) => verdictCell(host, skill.hosts[host.id]));
    return rows(skill, [...verdicts, useCell(skill)], troubleOf(skill));
  });
  return table([...hosts.map(({ label }) => label), "Used"], bodies);
}

/** Its columns are the ways in which users install a repository's skills. */
export function publishedTable(skills: SkillStatus[], published: Deliveries): HTMLElement {
  const ways = new Map([...published.values()].flat().map(({ way, label }) => [way, label]));
  const bodies = skills.map((skill) => {
    const own = deliveriesOf(skill, published);
    const byWay = new Map(own.map((delivery) => [delivery.way, delivery]));
    const cells = [...ways].map(([id, label]) => deliveryCell(label, byWay.get(id)));
    return rows(skill, cells, skill.level === "published" ? troubleOf(skill) : lossIn(own));
  });
  return table([...ways.values()], bodies);
}

function table(columns: string[], bodies: HTMLElement[]): HTMLElement {
  const heads = ["Skill", ...columns, "Actions"].map((title) =>
    element("th", { scope: "col" }, ...withCode(title)),
  );
  const head = element("thead", {}, element("tr", {}, ...heads));
  const whole = element("table", {}, head, ...bodies);
  const frame = element("div", { className: "scrolling" }, whole);
  const noteFit = () => frame.classList.toggle("fits", whole.offsetWidth <= frame.clientWidth);
  new ResizeObserver(noteFit).observe(frame);
  return frame;
}

function troubleOf(skill: SkillStatus): HTMLElement[] {
  const { attention, cures } = skill;
  return attention ? [sentence(explained(skill)), ...cureButtons(cures.filter(changesFiles))] : [];
}

/** For a skill in a root, whose own trouble is with the user's agents and is told in their table. */
function lossIn(deliveries: Delivery[]): HTMLElement[] {
  const lost = deliveries.find(({ state }) => ["error", "warning"].includes(healthOf(state)));
  if (!lost) {
    return [];
  }
  const { label, reason } = lost;
  return [sentence(reason.startsWith(label) ? reason : `${label}: ${reason}`)];
}

/** Any trouble goes into a second row. */
function rows(skill: SkillStatus, cells: HTMLElement[], trouble: HTMLElement[]): HTMLElement {
  const { name, uri, origin, description, lastEval } = skill;
  const title = element(
    "th",
    { scope: "row" },
    Object.assign(fileLink(name, uri), { title: description ?? "" }),
    " ",
    element("span", { className: "quiet" }, origin),
    lastEval ? triggerTests(lastEval) : "",
  );
  const below = element("td", { colSpan: cells.length + 2 }, ...trouble);
  const body = element(
    "tbody",
    {},
    element("tr", {}, title, ...cells, actions(skill)),
    trouble.length > 0 ? element("tr", { className: "trouble" }, below) : "",
  );
  return about(name, body);
}

function triggerTests({ label, text }: LastEval): HTMLElement {
  return element("p", { className: "quiet", title: plain(text) }, `Trigger tests in ${label}`);
}

/** In a narrow tab there are no columns, and each cell shows its own heading. */
function cell(heading: string, title: string, content: Node | string): HTMLElement {
  const made = element("td", { title }, content);
  made.dataset.heading = heading;
  return made;
}

function verdictCell(host: HostStatus, verdict: SkillInHost | undefined): HTMLElement {
  const title = verdict ? plain(`${verdict.reason} ${verdict.cure}`.trim()) : "";
  return cell(host.label, title, verdict ? badge(verdict.health, labelOf(verdict)) : "");
}

function deliveryCell(way: string, delivery: Delivery | undefined): HTMLElement {
  const { state = "unseen", reason = "", cure = "" } = delivery ?? {};
  return cell(
    plain(way),
    plain(`${reason} ${cure}`.trim()),
    badge(healthOf(state), deliveryLabel(state)),
  );
}

function useCell({ uses, lastUsed }: SkillStatus): HTMLElement {
  if (uses === null) {
    const unknown = element("span", { className: "quiet" }, "unknown");
    return cell("Used", "An agent that loads it keeps no record of use.", unknown);
  }
  const last = lastUsed && new Date(lastUsed).toLocaleDateString([], { dateStyle: "medium" });
  return cell(
    "Used",
    "",
    uses ? `${uses.toLocaleString()}×${last ? `, last ${last}` : ""}` : "never",
  );
}

function actions({ name, key, level, hosts }: SkillStatus): HTMLElement {
  const why = link("Why", () =>
    extension.postMessage({ kind: "why", skill: { name, key, level } }),
  );
  why.ariaLabel = `Why ${name}`;
  const on = isOn(Object.values(hosts));
  const made = element("td", { className: "actions" }, why);
  if (on !== undefined) {
    const verb = on ? "Turn off" : "Turn on";
    const flip = link(`${verb}…`, () => extension.postMessage({ kind: "switch", name, on: !on }));
    made.append(Object.assign(flip, { ariaLabel: `${verb} ${name}`, role: "button" }));
  }
  return made;
}
