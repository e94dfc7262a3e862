/** Building a page, in the webview. All text goes in as text, never as HTML. */

import { splitAtQuotes } from "../quoting";

export type Child = Node | string;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function code(text: string): HTMLElement {
  return element("code", {}, text);
}

/** One of the server's sentences, with what it quotes set as code. */
export function withCode(text: string, quote: (quoted: string) => Child = code): Child[] {
  return splitAtQuotes(text).map((part, at) => (at % 2 ? quote(part) : part));
}

export function sentence(text: string, className = ""): HTMLElement {
  return element("p", { className }, ...withCode(text));
}

/** It leads to a place in the editor, which has no address. */
export function link(label: Child, follow: () => void, title = ""): HTMLElement {
  const onclick = (event: Event) => {
    event.preventDefault();
    follow();
  };
  return element("a", { href: "#", title, onclick }, label);
}

/** A verdict. Its sign and its words say all that its colour does. */
export function badge(health: string, label: string): HTMLElement {
  const signs: Record<string, string> = { error: "✕", warning: "▲", fine: "✓", off: "–" };
  const sign = element("span", { className: "sign", ariaHidden: "true" }, signs[health] ?? "?");
  return element("span", { className: `badge ${health}` }, sign, label);
}

/** Name what a part of the page is about, so that `redraw` knows it again. */
export function about(subject: string, part: HTMLElement): HTMLElement {
  part.dataset.about = subject;
  return part;
}

/** Draw anew, and keep the keyboard's place. */
export function redraw(parent: HTMLElement, children: Child[]): void {
  const controls = () => [...parent.querySelectorAll<HTMLElement>("a, button")];
  const nameOf = (control: Element) =>
    `${control.closest<HTMLElement>("[data-about]")?.dataset.about} ${control.textContent}`;
  const focused = controls().find((control) => control === document.activeElement);
  const name = focused && nameOf(focused);
  parent.replaceChildren(...children);
  controls()
    .find((control) => nameOf(control) === name)
    ?.focus({ preventScroll: true });
}
