/** The Overview's way back to the extension, and the controls that use it. */

import { element, link, withCode, type Child } from "../pages/dom";
import type { Cure } from "../protocol";
import { plain } from "../quoting";
import type { FromPage } from "./messages";

declare function acquireVsCodeApi(): {
  postMessage(message: FromPage): void;
  getState(): { search: string } | undefined;
  setState(state: { search: string }): void;
};

export const extension = acquireVsCodeApi();

export function button(label: string, message: FromPage, title = ""): HTMLButtonElement {
  const onclick = () => extension.postMessage(message);
  return element("button", { className: "secondary", title, onclick }, label);
}

export function fileLink(label: string, uri: string): HTMLElement {
  return link(label, () => extension.postMessage({ kind: "open", uri }), "Open the file");
}

/** A cure that has to be done by hand gets no button. */
export function cureButtons(cures: Cure[]): HTMLButtonElement[] {
  return cures
    .filter(({ operation }) => operation)
    .map((cure) => button(`${plain(cure.title)}…`, { kind: "cure", cure }, plain(cure.reason)));
}

export function section(title: string, ...children: Child[]): HTMLElement {
  return element("section", { ariaLabel: title }, element("h2", {}, title), ...children);
}

export function cureList(cures: Cure[]): HTMLElement {
  const items = cures.map((cure) => {
    const [control] = cureButtons([cure]);
    control?.classList.remove("secondary");
    const action = control ?? element("strong", {}, ...withCode(cure.title));
    const command = !control && cure.command ? element("code", {}, cure.command) : "";
    return element("li", {}, action, element("p", {}, ...withCode(cure.reason), " ", command));
  });
  return element("ol", { className: "cures" }, ...items);
}
