/** The form's page, which runs in the webview. All text goes in as text, never as HTML. */

import type { Slot, SlotProblem } from "../protocol";
import type { Answers, Form, FromPage, ToPage } from "./messages";

declare function acquireVsCodeApi(): { postMessage(message: FromPage): void };

type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

interface Field {
  control: Control;
  problem: HTMLElement;
}

const NOTES: Slot = {
  key: "",
  label: "Notes",
  type: "textarea",
  required: false,
  default: "",
  placeholder: "",
  help: "Anything else that the agent should know.",
  options: [],
  suggestions: [],
};

const extension = acquireVsCodeApi();
const fields = new Map<string, Field>();
/** A slot is not called missing before the user has been there. */
const visited = new Set<string>();
const submit = element("button", { type: "submit" });
const refused = element("p", { className: "refused", role: "alert" });

function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** The server's messages put names and values in backticks. */
function withCode(text: string): (Node | string)[] {
  return text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? element("code", {}, part) : part));
}

function controlFor(slot: Slot, value: string): Control {
  const { options, placeholder } = slot;
  if (options.length > 0) {
    // A value that is none of the options stays, so that the server can say what is wrong with it.
    const known = options.some((option) => option.value === value);
    const others = new Set([...(slot.default ? [] : [""]), ...(known ? [] : [value])]);
    const select = element("select", {}, ...[...others].map((each) => new Option(each, each)));
    select.append(...options.map((option) => new Option(option.label, option.value)));
    return Object.assign(select, { value });
  }
  if (slot.type === "textarea" || slot.type === "account_list") {
    return element("textarea", { value, placeholder, rows: 3 });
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
  return [element("datalist", { id }, ...slot.suggestions.map((each) => new Option(each.value)))];
}

function fieldFor(slot: Slot, value: string): HTMLElement {
  const id = `field-${fields.size}`;
  const control = Object.assign(controlFor(slot, value), { id, required: slot.required });
  const problem = element("p", { id: `${id}-problem`, className: "problem", ariaLive: "polite" });
  control.setAttribute("aria-describedby", problem.id);
  control.addEventListener("input", () => {
    visited.add(slot.key);
    send("check");
  });
  fields.set(slot.key, { control, problem });
  const optional = slot.required ? "" : element("span", { className: "quiet" }, " (optional)");
  return element(
    "div",
    { className: "field" },
    element("label", { htmlFor: id }, slot.label, optional),
    element("p", { className: "quiet" }, slot.help),
    element("div", { className: "control" }, control, ...aidsFor(slot, control)),
    problem,
  );
}

function send(kind: "check" | "submit"): void {
  const values = [...fields].map(([key, { control }]) => [key, control.value] as const);
  const answers: Answers = {
    slots: Object.fromEntries(values.filter(([key, value]) => key !== NOTES.key && value)),
    notes: fields.get(NOTES.key)?.control.value ?? "",
  };
  extension.postMessage({ kind, answers });
}

function showForm({ title, summary, facts, slots, takesNotes, verb, given }: Form): void {
  const values = new Map(Object.entries(given.slots));
  const form = element(
    "form",
    { noValidate: true },
    element("h1", {}, title),
    element("p", {}, summary),
    element("p", { className: "quiet" }, facts),
    ...slots.map((slot) => fieldFor(slot, values.get(slot.key) ?? slot.default)),
    takesNotes ? fieldFor(NOTES, given.notes) : "",
    refused,
    submit,
  );
  submit.textContent = verb;
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit.disabled = true;
    refused.replaceChildren();
    send("submit");
  });
  document.body.append(form);
  const controls = [...fields.values()].map((field) => field.control);
  (controls.find((control) => control.required && !control.value) ?? controls[0])?.focus();
  send("check");
}

function showProblems(problems: SlotProblem[], submitted: boolean): void {
  for (const [key, { control, problem }] of fields) {
    if (submitted) {
      visited.add(key);
    }
    const found = problems.find((each) => each.key === key && (visited.has(key) || !each.missing));
    const message = found?.missing ? "This is required." : (found?.message ?? "");
    problem.replaceChildren(...withCode(message.replace(`\`${key}\` takes`, "This takes")));
    control.ariaInvalid = String(found !== undefined);
  }
  if (submitted) {
    submit.disabled = false;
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
      send("check");
      break;
    case "refused":
      refused.replaceChildren(...withCode(data.message));
      submit.disabled = false;
  }
});
extension.postMessage({ kind: "ready" });
