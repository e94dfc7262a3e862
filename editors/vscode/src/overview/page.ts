/** The Overview, which runs in the webview: all skills in all agents, and what would help. */

import { about, element, redraw, sentence, withCode, type Child } from "../pages/dom";
import type { Shown } from "../pages/shown";
import type { SkillStatus, StatusResult } from "../protocol";
import { deliveriesIn, deliveriesOf } from "../published";
import { labelOf } from "../verdicts";
import { agentCards } from "./bars";
import { cureList, extension, section } from "./controls";
import type { Overview } from "./messages";
import { duplicateItem, overlapItem } from "./pairs";
import { publishedTable, skillTable } from "./table";

/** A long list is cut, or it would bury those below it. */
const AT_FIRST = { skills: 25, published: 25, doubles: 5, overlaps: 5 };
const MORE = 500;

const room = { ...AT_FIRST };
let status: StatusResult | undefined;

const summary = element("p", { role: "status" }, "Reading the skills…");
const agent = element("select", { ariaLabel: "Agent", hidden: true });
const search = element("input", {
  type: "search",
  ariaLabel: "Search",
  placeholder: "Search names, descriptions, places and verdicts",
  value: extension.getState()?.search ?? "",
});
const matches = element("span", { className: "quiet", role: "status" });
const top = element("div", {});
const lists = element("div", {});
const searching = element("div", { className: "search", role: "search" }, search, matches);

function show({ status: fresh, agents, agent: narrowed }: Overview): void {
  status = fresh;
  summary.replaceChildren(...withCode(status.summary));
  agent.replaceChildren(
    new Option("All agents in use", ""),
    ...agents.map(({ id, label }) => new Option(label, id)),
  );
  Object.assign(agent, { value: narrowed ?? "", hidden: agents.length < 2 });
  searching.hidden = status.skills.length === 0;
  redraw(top, [
    ...status.problems.map((problem) => sentence(problem, "notice")),
    status.cures.length > 0 ? section("What would help most", cureList(status.cures)) : "",
    status.hosts.length > 0 ? section("What each model is shown", agentCards(status.hosts)) : "",
  ]);
  showLists();
}

function showLists(): void {
  if (!status) {
    return;
  }
  const { hosts, grounds } = status;
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const skills = matching(status.skills, words);
  const deliveries = deliveriesIn(status);
  const installed = skills.filter(({ level }) => level !== "published");
  const forOthers = skills.filter(({ level }) => level === "published");
  const offered = [...forOthers, ...installed].filter(
    (skill) => deliveriesOf(skill, deliveries).length > 0,
  );
  const found = new Set(skills.map(({ name }) => name));
  const doubles = status.duplicates.filter(({ copies }) =>
    copies.some(({ name }) => found.has(name)),
  );
  const overlaps = status.overlaps.filter(({ names }) => names.some((name) => found.has(name)));
  matches.textContent = words.length > 0 ? `${skills.length} of ${status.skills.length} match` : "";
  redraw(lists, [
    ...cut("skills", installed, (shown) => skillTable(shown, hosts)),
    ...titled(
      "Published",
      "What users receive when they install from this repository.",
      cut("published", offered, (shown) => publishedTable(shown, deliveries)),
    ),
    ...titled(
      "Doubles",
      "The same skill in more than one place.",
      cut("doubles", doubles, (shown) =>
        listOf(shown.map((double) => about(double.name, duplicateItem(double)))),
      ),
    ),
    ...titled(
      "Overlaps",
      "These descriptions are so alike that a model may not tell them apart. This is no forecast " +
        "of what it will pick.",
      cut("overlaps", overlaps, (shown) => listOf(shown.map(overlapItem))),
    ),
    element("footer", {}, sentence(grounds, "quiet")),
  ]);
}

/** Those whose name holds the words come first. */
function matching(skills: SkillStatus[], words: string[]): SkillStatus[] {
  const holdsAll = (text: string) => words.every((word) => text.toLowerCase().includes(word));
  const named = skills.filter(({ name }) => holdsAll(name));
  return [...new Set([...named, ...skills.filter((skill) => holdsAll(textOf(skill)))])];
}

function textOf({ name, description, origin, label, hosts }: SkillStatus): string {
  const verdicts = Object.values(hosts).map(labelOf);
  return [name, description, origin, label, ...verdicts].join(" ");
}

/** As many as there is room for, and a button for more. */
function cut<Item>(list: keyof typeof room, items: Item[], draw: (shown: Item[]) => Node): Child[] {
  const hidden = items.length - room[list];
  const onclick = () => {
    room[list] += MORE;
    showLists();
  };
  const label = `Show ${Math.min(hidden, MORE)} More${hidden > MORE ? ` of ${hidden}` : ""}`;
  const more = element("button", { className: "secondary more", onclick }, label);
  return items.length > 0
    ? [draw(items.slice(0, room[list])), hidden > 0 ? about(list, more) : ""]
    : [];
}

function titled(title: string, meaning: string, content: Child[]): Child[] {
  return content.length > 0 ? [section(title, sentence(meaning, "quiet"), ...content)] : [];
}

function listOf(items: HTMLElement[]): HTMLElement {
  return element("ul", { className: "pairs" }, ...items);
}

agent.addEventListener("change", () => {
  extension.postMessage({ kind: "narrow", agent: agent.value || null });
});
search.addEventListener("input", () => {
  extension.setState({ search: search.value });
  showLists();
});
window.addEventListener("message", ({ data }: MessageEvent<Shown<Overview>>) => {
  if ("content" in data) {
    show(data.content);
  } else {
    status = undefined;
    searching.hidden = true;
    summary.replaceChildren();
    top.replaceChildren(sentence(data.failure, "notice"));
    lists.replaceChildren();
  }
});
searching.hidden = true;
const header = element(
  "header",
  {},
  element("div", {}, element("h1", {}, "Skills"), summary),
  agent,
);
document.body.append(element("main", {}, header, top, searching, lists));
extension.postMessage({ kind: "ready" });
