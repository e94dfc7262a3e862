/** Each agent's listing against its budget, and what fills it. */

import { element, sentence, type Child } from "../pages/dom";
import type { Filler, HostStatus } from "../protocol";
import { counted, dotted, tally } from "../phrases";

/** As many as the theme has colours for. The rest share one. */
const NAMED_FILLERS = 4;

export function agentCards(hosts: HostStatus[]): HTMLElement {
  const sizes = hosts.map((host) => Math.max(host.listingBudget ?? 0, host.wantedCharacters ?? 0));
  const cards = hosts.map((host) => card(host, Math.max(1, ...sizes)));
  return element("div", { className: "agents" }, ...cards);
}

function card(host: HostStatus, largestSize: number): HTMLElement {
  const { label, evidence, notes } = host;
  const facts = dotted(tally(host), evidence !== "observed" && `by its ${evidence}`);
  return element(
    "article",
    { ariaLabel: label },
    element("h3", {}, label, " ", element("span", { className: "quiet" }, facts)),
    ...listing(host, largestSize),
    ...notes.map((note) => sentence(note, "quiet note")),
  );
}

/** A bar without a budget has no frame, and takes its scale from the largest of the others. */
function listing(host: HostStatus, largestSize: number): Child[] {
  const { wantedCharacters: wanted, listingBudget: budget } = host;
  if (wanted === null) {
    return [];
  }
  const over = budget !== null && wanted > budget;
  const size =
    budget === null
      ? `${counted(wanted, "character")}, with no known budget`
      : `${wanted.toLocaleString()} of ${counted(budget, "character")}`;
  const said = over ? `${size}, over budget` : size;
  const parts = largest(host.fillers);
  const bar = element("div", { className: "bar", role: "img", ariaLabel: `Listing: ${said}` });
  bar.classList.toggle("bounded", budget !== null);
  const scale = budget === null ? largestSize : Math.max(wanted, budget);
  const share = (characters: number) => `${(100 * characters) / scale}%`;
  for (const [at, { characters, label }] of parts.entries()) {
    const part = bar.appendChild(element("span", { className: `fill-${at}`, title: label }));
    part.style.width = share(characters);
  }
  if (over) {
    const beyond = bar.appendChild(element("span", { className: "beyond", title: "Over budget" }));
    beyond.style.left = share(budget);
  }
  return [bar, element("p", { className: over ? "over" : "quiet" }, said), legend(parts)];
}

function largest(fillers: Filler[]): Filler[] {
  const rest = fillers.slice(NAMED_FILLERS);
  if (rest.length < 2) {
    return fillers;
  }
  const sum = (key: "skills" | "characters") => rest.reduce((total, one) => total + one[key], 0);
  const others = { label: `${rest.length} others`, skills: sum("skills") };
  return [
    ...fillers.slice(0, NAMED_FILLERS),
    { ...others, kind: "root", characters: sum("characters") },
  ];
}

function legend(fillers: Filler[]): HTMLElement {
  const items = fillers.map(({ kind, label, skills, characters }, at) =>
    element(
      "li",
      {},
      element("span", { className: `swatch fill-${at}` }),
      element("span", {}, kind === "plugin" ? `${label} (plugin)` : label),
      element(
        "span",
        { className: "quiet" },
        dotted(skills > 0 && counted(skills, "skill"), characters.toLocaleString()),
      ),
    ),
  );
  return element("ul", { className: "legend", ariaLabel: "What fills the listing" }, ...items);
}
