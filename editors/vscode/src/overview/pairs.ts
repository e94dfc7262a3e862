/** Skills that are there twice, and descriptions that are too alike. */

import { element, sentence } from "../pages/dom";
import type { Duplicate, Overlap } from "../protocol";
import { button, cureButtons, fileLink } from "./controls";

export function duplicateItem({ kind, name, copies, reason, cures }: Duplicate): HTMLElement {
  const places = copies.flatMap(({ origin, uri }, at) => [at ? ", " : " ", fileLink(origin, uri)]);
  const [left, right] = copies;
  const compare =
    kind !== "equal" && left && right
      ? button("Compare", {
          kind: "compare",
          left: left.uri,
          right: right.uri,
          title: `${name}: ${left.origin} ↔ ${right.origin}`,
        })
      : "";
  return element(
    "li",
    {},
    element("p", {}, element("strong", {}, name), ...places),
    sentence(reason, "reason"),
    compare,
    ...cureButtons(cures),
  );
}

export function overlapItem({ names, uris, descriptions }: Overlap): HTMLElement {
  const sides = names.map((name, at) =>
    element(
      "div",
      {},
      element("strong", {}, fileLink(name, uris[at] ?? "")),
      element("p", {}, descriptions[at] ?? ""),
    ),
  );
  return element("li", { className: "overlap" }, ...sides);
}
