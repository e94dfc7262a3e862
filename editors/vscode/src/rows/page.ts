/** An adapter's rows as a table, in the webview. */

import { element, type Child } from "../pages/dom";

declare function acquireVsCodeApi(): { postMessage(message: "ready"): void };

function content(cell: string): Child {
  return /^https?:\/\/\S+$/.test(cell) ? element("a", { href: cell }, cell) : cell;
}

window.addEventListener("message", ({ data: [head = [], ...rows] }: MessageEvent<string[][]>) => {
  const line = (tag: "th" | "td", cells: string[]) =>
    element("tr", {}, ...cells.map((cell) => element(tag, {}, content(cell))));
  const body = element("tbody", {});
  rows.forEach((cells) => body.append(line("td", cells)));
  document.body.replaceChildren(element("table", {}, element("thead", {}, line("th", head)), body));
});
acquireVsCodeApi().postMessage("ready");
