"""Faults that keep an agent from finding the front matter, or its end."""

import re

from skillsight_model.faults.files import link_as_text
from skillsight_model.patterns import lazy_pattern
from skillsight_model.rules import Fault, rule
from skillsight_model.skills.document import Document
from skillsight_model.text import BOM, LINE_BREAK, Edit, Fix, Span, line_at, newline_of
from skillsight_model.wording import code

_LINK_TARGET = lazy_pattern(r"[^\s#]*/[^\s]*\.md")


def not_found(document: Document) -> Fault:
    """Why an agent that can skip a byte order mark sees no front matter."""
    if _LINK_TARGET.fullmatch(document.text):
        return link_as_text(document.text)
    return bad_fence(document) if document.front.opening else missing_front_matter(document)


def is_tidy(document: Document) -> bool:
    """Whether the fences are as the specification asks, but for a byte order mark."""
    return document.front.opening is not None and _untidy(document) is None


@rule("byte-order-mark")
def byte_order_mark() -> Fault:
    """The file starts with a byte order mark.

    Some Windows editors put these three invisible bytes before the first `---`. Codex and others
    then see no front matter, and OpenCode no longer repairs YAML. The fix removes the mark.
    """
    fix = Fix("Remove the byte order mark", (Edit(Span(0, 1), ""),), safe=True)
    return Fault(Span(0, 1), "the file starts with a byte order mark", "save it without one", fix)


@rule("missing-front-matter")
def missing_front_matter(document: Document) -> Fault:
    """The file has no front matter.

    Codex and OpenCode drop it. Claude Code loads it and takes the first line as the description,
    which seldom tells the model when to use the skill.
    """
    cure = "start it with `name` and `description` between two `---` lines"
    return Fault(line_at(document.text, 0), "the file has no front matter", cure)


@rule("bad-fence")
def bad_fence(document: Document) -> Fault:
    """The `---` lines around the front matter are misplaced, misspelt or missing.

    The first line of the file must be `---`, and so must the line that ends the fields. Each agent
    forgives something else: an indented fence, `---yaml`, `----`, a missing end. Qwen Code, Cline
    and Droid do not even forgive a blank after the first. The fix is safe except where it has to
    guess where the fields end.
    """
    first = line_at(document.text, 0)
    fault = _untidy(document) or _trailing_blanks(document)
    return fault or Fault(first, "the front matter is empty", "add its fields")


def _trailing_blanks(document: Document) -> Fault | None:
    """Most agents forgive these, so they count only where one has found no front matter."""
    fences = filter(None, (document.front.opening, document.front.closing))
    if padded := [fence for fence in fences if fence.of(document.text) != "---"]:
        fix = Fix("Remove the blanks", tuple(Edit(fence, "---") for fence in padded), safe=True)
        return Fault(padded[0], "blanks follow a `---`", "remove them", fix)
    return None


def _untidy(document: Document) -> Fault | None:
    text, front = document.text, document.front
    assert front.opening
    start, newline = int(text.startswith(BOM)), newline_of(text)
    if newline == "\r":
        edits = tuple(
            Edit(Span(*at.span()), "\n") for at in LINE_BREAK.finditer(text, 0, front.end + 1)
        )
        fix = Fix("End these lines with line feeds", edits, safe=True)
        return Fault(front.opening, "lines end in a bare carriage return", "use LF or CRLF", fix)
    if lead := text[start : front.opening.start]:
        edits = (Edit(Span(start, front.opening.start), ""),)
        if comment := lead.replace(BOM, "").strip():
            edits += (Edit(Span(front.end, front.end), newline + comment),)
        fix = Fix("Start the file with the front matter", edits, safe=bool(front.closing))
        what = "a comment comes" if comment else "white space comes"
        return Fault(front.opening, f"{what} before the first `---`", "start the file with it", fix)
    if front.closing is None:
        fence = "---" + newline if text[: front.end].endswith("\n") else newline + "---"
        fix = Fix("Close the front matter", (Edit(Span(front.end, front.end), fence),), safe=False)
        return Fault(front.opening, "the front matter is never closed", "end it with `---`", fix)
    for fence_span in (front.opening, front.closing):
        if (written := fence_span.of(text).rstrip()) != "---":
            plain = re.fullmatch(r"\s*-+\s*(ya?ml)?", written) is not None
            fix = Fix("Write the fence as ---", (Edit(fence_span, "---"),), safe=plain)
            what = "is indented" if written.strip() == "---" else f"is written {code(written)}"
            return Fault(fence_span, f"a fence {what}", "make the line exactly `---`", fix)
    return None


@rule("dashes-in-front-matter")
def dashes_in_front_matter(offset: int) -> Fault:
    """Three dashes inside the front matter end it early.

    Claude Code stops at the next `---` anywhere, even in the middle of a quoted value. Codex stops
    at a line of `---`, even an indented one in a block. The rest of that value and every later
    field are lost, `disable-model-invocation` among them.
    """
    span = Span(offset, offset + 3)
    fix = Fix("Replace the dashes with —", (Edit(span, "—"),), safe=False)
    return Fault(span, "`---` stands inside the front matter", "write `--` or `—` instead", fix)


def early_end(document: Document, end: int) -> Fault | None:
    """The fault of an agent that stops reading at `end`, if a field goes on past it."""
    if any(field.span.end > end for field in document.front.fields.values()):
        return dashes_in_front_matter(document.text.index("---", end))
    return None
