/** The form's page, which runs in the webview. */

import { element, withCode } from "../pages/dom";
import type { Slot, SlotProblem } from "../protocol";
import { linesOf, plain } from "../quoting";
import type { Answers, Form, FromPage, ToPage } from "./messages";

declare function acquireVsCodeApi(): {
  postMessage(message: FromPage): void;
  setState(filled: Form): void;
};

type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

interface Field {
  control: Control;
  problem: HTMLElement;
}

const FREE_TEXT = {
  key: "",
  type: "textarea",
  required: false,
  default: "",
  placeholder: "",
  options: [],
  suggestions: [],
};

const extension = acquireVsCodeApi();
const fields = new Map<string, Field>();
/** A slot is not called missing before the user has been there. */
const visited = new Set<string>();
let shownForm: Form | undefined;
const buttons = element("fieldset", {});
const refused = element("p", { className: "refused", role: "alert" });

function controlFor(slot: Slot, value: string): Control {
  const { options, placeholder } = slot;
  if (options.length > 0) {
    // A value that is none of the options stays, so that the server can say what is wrong with it.
    const known = options.some((option) => option.value === value);
    const others = new Set([...(slot.default ? [] : [""]), ...(known ? [] : [value])]);
    const select = element("select", {}, ...[...others].map((other) => new Option(other, other)));
    select.append(...options.map((option) => new Option(option.label, option.value)));
    return Object.assign(select, { value });
  }
  if (slot.type === "textarea" || slot.type === "account_list") {
    const rows = Math.min(Math.max(value.split("\n").length, 3), 24);
    return element("textarea", { value, placeholder, rows });
  }
  return element("input", { value, placeholder, type: slot.type === "url" ? "url" : "text" });
}

/** What goes beside a control: a file chooser, or values to pick from. */
function aidsFor(slot: Slot, control: Control): Node[] {
  if (slot.type === "file") {
    const onclick = () => extension.postMessage({ kind: "browse", key: slot.key });
    return [element("button", { type: "button", className: "secondary", onclick }, "Browse…")];
  }
  if (slot.options.length > 0 || slot.suggestions.length === 0) {
    return [];
  }
  const id = `${control.id}-suggestions`;
  control.setAttribute("list", id);
  return [element("datalist", { id }, ...slot.suggestions.map(({ value }) => new Option(value)))];
}

function fieldFor(slot: Slot, value: string): HTMLElement {
  const id = `field-${fields.size}`;
  const control = Object.assign(controlFor(slot, value), { id, required: slot.required });
  const problem = element("p", { id: `${id}-problem`, className: "problem", ariaLive: "polite" });
  control.setAttribute("aria-describedby", problem.id);
  control.addEventListener("input", () => {
    visited.add(slot.key);
    check();
  });
  fields.set(slot.key, { control, problem });
  const optional =
    slot.required || !slot.key ? "" : element("span", { className: "quiet" }, " (optional)");
  return element(
    "div",
    { className: "field" },
    element("label", { htmlFor: id }, slot.label, optional),
    element("p", { className: "quiet" }, ...withCode(slot.help)),
    element("div", { className: "control" }, control, ...aidsFor(slot, control)),
    problem,
  );
}

function answers(): Answers {
  const values = [...fields].map(([key, { control }]) => [key, control.value] as const);
  return {
    slots: Object.fromEntries(values.filter(([key]) => key !== FREE_TEXT.key)),
    text: fields.get(FREE_TEXT.key)?.control.value ?? "",
  };
}

function check(): void {
  const { slots, text } = answers();
  if (shownForm?.purpose) {
    const filled = shownForm.text && { ...shownForm.text, value: text };
    extension.setState({ ...shownForm, given: slots, text: filled });
  }
  extension.postMessage({ kind: "check", answers: { slots, text } });
}

/** The lines of a diff get their colours, from its first hunk on. */
function reportOf(text: string): HTMLElement {
  const lines = linesOf(text).map(({ line, inDiff }) => {
    const kinds: Record<string, string> = inDiff
      ? { "+": "added", "-": "removed" }
      : { " ": "labelled" };
    const className = kinds[line.charAt(0)];
    const shown = inDiff ? [line] : withCode(line);
    return element("span", { className: className ?? "" }, ...shown, "\n");
  });
  return element("pre", {}, ...lines);
}

function withoutHeadline(report: string, headline: string): string {
  return report.startsWith(`${headline}\n`) ? report.slice(headline.length + 1) : report;
}

function showForm(asked: Form): void {
  const { title, summary, facts, report, verbatim, slots, given, text, verbs } = asked;
  shownForm = asked;
  const values = new Map(Object.entries(given ?? {}));
  const form = element(
    "form",
    { noValidate: true },
    element("h1", {}, ...withCode(title)),
    element("p", {}, ...withCode(summary ?? "")),
    element("p", { className: "quiet" }, facts ?? ""),
    report ? reportOf(withoutHeadline(report.trim(), title)) : "",
    verbatim ? element("pre", {}, verbatim.trim()) : "",
    ...(slots ?? []).map((slot) => fieldFor(slot, values.get(slot.key) ?? slot.default)),
    text ? fieldFor({ ...FREE_TEXT, ...text }, text.value) : "",
    refused,
    buttons,
  );
  buttons.append(
    ...verbs.map((verb, at) =>
      element("button", { value: verb, className: at ? "secondary" : "" }, plain(verb)),
    ),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const verb = event.submitter?.getAttribute("value") ?? "";
    extension.postMessage({ kind: "submit", answers: answers(), verb });
    buttons.disabled = true;
    refused.replaceChildren();
  });
  document.body.append(form);
  const controls = [...fields.values()].map((field) => field.control);
  (controls.find((control) => control.required && !control.value) ?? controls[0])?.focus();
  check();
}

function showProblems(problems: SlotProblem[], submitted: boolean): void {
  for (const [key, { control, problem }] of fields) {
    if (submitted) {
      visited.add(key);
    }
    const shown = problems.find(
      (wrong) => wrong.key === key && (visited.has(key) || !wrong.missing),
    );
    const message = shown?.missing ? "This is required." : (shown?.message ?? "");
    problem.replaceChildren(...withCode(message.replace(`\`${key}\` takes`, "This takes")));
    control.ariaInvalid = String(shown !== undefined);
  }
  if (submitted) {
    buttons.disabled = false;
    document.querySelector<Control>("[aria-invalid=true]")?.focus();
  }
}

window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
  switch (data.kind) {
    case "form":
      showForm(data.form);
      break;
    case "problems":
      showProblems(data.problems, data.submitted);
      break;
    case "file":
      Object.assign(fields.get(data.key)?.control ?? {}, { value: data.path });
      check();
      break;
    case "refused":
      refused.replaceChildren(...withCode(data.message));
      buttons.disabled = false;
  }
});
extension.postMessage({ kind: "ready" });
