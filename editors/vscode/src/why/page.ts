/** The `why` page, which runs in the webview: each copy of a name, and each agent's verdict. */

import {
  about,
  badge,
  code,
  element,
  link,
  redraw,
  sentence,
  withCode,
  type Child,
} from "../pages/dom";
import type { Shown } from "../pages/shown";
import type { Copy, NamedFile, VerdictRow, WhyParams } from "../protocol";
import { healthOf } from "../verdicts";
import type { FromPage, Why } from "./messages";

declare function acquireVsCodeApi(): {
  postMessage(message: FromPage): void;
  setState(params: WhyParams): void;
};

const extension = acquireVsCodeApi();
const main = element("main", {}, sentence("Reading the skills…", "quiet"));

function fileLink({ label, uri }: NamedFile): HTMLElement {
  return link(code(label), () => extension.postMessage({ kind: "open", uri }), "Open the file");
}

/** A path that the server quotes becomes a link. */
function withLinks(text: string, files: NamedFile[]): Child[] {
  return withCode(text, (quoted) => {
    const file = files.find(({ label }) => label === quoted);
    return file ? fileLink(file) : code(quoted);
  });
}

function agentsOf({ hosts }: VerdictRow): string {
  const cited = hosts.map(({ label, evidence }) =>
    evidence === "observed" ? label : `${label} (by its ${evidence})`,
  );
  return cited.join(", ");
}

function verdict(who: string, row: Omit<VerdictRow, "hosts">, files: NamedFile[]): HTMLElement {
  const { state, reason, cures } = row;
  return element(
    "tr",
    {},
    element("th", { scope: "row" }, ...withCode(who)),
    element("td", {}, badge(healthOf(state), state)),
    element(
      "td",
      {},
      element("p", {}, ...withLinks(reason, files)),
      ...cures.map((cure) => element("p", { className: "cure" }, ...withLinks(cure, files))),
    ),
  );
}

function section(copy: Copy, files: NamedFile[]): HTMLElement {
  const linkTo = (uri: string) => files.filter((file) => file.uri === uri).map(fileLink);
  const others = copy.uris.slice(1).flatMap((uri) => [" · also reached as ", ...linkTo(uri)]);
  const own = `In Skillsight's own listing and runs: ${copy.state}. ${copy.reason} ${copy.cure}`;
  const verdicts = [
    ...copy.deliveries.map((way) =>
      verdict(`Through ${way.label}`, { ...way, cures: way.cure ? [way.cure] : [] }, files),
    ),
    ...copy.rows.map((row) => verdict(agentsOf(row), row, files)),
  ];
  return element(
    "section",
    {},
    element("h2", {}, ...linkTo(copy.uri)),
    element("p", { className: "quiet" }, copy.key, ...others),
    element("p", { className: "description" }, copy.description ?? ""),
    element("table", { ariaLabel: "Each agent's verdict" }, element("tbody", {}, ...verdicts)),
    copy.lastEval ? sentence(`Trigger tests. ${copy.lastEval.text}`) : "",
    element("p", { className: "quiet" }, ...withLinks(own, files)),
  );
}

function content({ params, result }: Why): Child[] {
  const onclick = () => extension.postMessage({ kind: "allAgents", all: !params.all });
  const offer = params.all ? "Show Only the Agents in Use" : "Show All Agents";
  return [
    element("h1", {}, result.name),
    element("p", { role: "status" }, ...withCode(result.summary)),
    ...result.problems.map((problem) => sentence(problem, "notice")),
    ...result.copies.map((copy) => about(copy.key, section(copy, result.files))),
    element(
      "footer",
      {},
      sentence(result.grounds, "quiet"),
      element("button", { className: "secondary", onclick }, offer),
    ),
  ];
}

window.addEventListener("message", ({ data }: MessageEvent<Shown<Why>>) => {
  if ("content" in data) {
    extension.setState(data.content.params);
    redraw(main, content(data.content));
  } else {
    redraw(main, [sentence(data.failure, "notice")]);
  }
});
document.body.append(main);
extension.postMessage({ kind: "ready" });
