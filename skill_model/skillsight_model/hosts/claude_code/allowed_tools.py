"""Permission rules such as `Bash(git *)`: reading them, and adding some to `allowed-tools`."""

import re
from collections.abc import Iterable

from skillsight_model.skills.document import Document
from skillsight_model.text import Edit, Fix, Span, line_at, newline_of
from skillsight_model.wording import listed
from skillsight_model.yaml_tree import Scalar, Sequence, quote, scalar_text

_FIELD = "allowed-tools"
_LIST_SYNTAX = r"""^\[|\]$|(?<![^\s,\[])["']|["'](?![^\s,\]])"""


def allowed_tools(document: Document) -> list[str]:
    """The field's texts, of which each may hold several rules."""
    if not (field := document.front.fields.get(_FIELD)):
        return []
    if field.node is None:  # It is no YAML, and Claude Code repairs it.
        return [re.sub(_LIST_SYNTAX, "", field.span.of(document.text))]
    items = field.node.items if isinstance(field.node, Sequence) else [field.node]
    return [scalar_text(item) or "" for item in items]


def patterns_for(tools: str, rules: Iterable[str]) -> list[str]:
    """What stands in the parentheses of each rule for these tools. A bare tool's name gives `*`."""
    rule = rf"(?s)(?<![^\s,])(?:{tools})(?:\((.{{0,1000}}?)\))?(?![^\s,])"
    found = (pattern for text in rules for pattern in re.findall(rule, text))
    return [
        re.sub(r"\*+", "*", re.sub(r"[ \t]+", " ", pattern).strip()) or "*" for pattern in found
    ]


def allowing(document: Document, rules: list[str]) -> Fix | None:
    """It grants something, so it is never safe."""
    edit = _addition(document, rules)
    return Fix(f"Allow {listed(rules)}", (edit,), safe=False) if edit else None


def _addition(document: Document, rules: list[str]) -> Edit | None:
    text, closing, newline = document.text, document.front.closing, newline_of(document.text)
    if not (field := document.front.fields.get(_FIELD)):
        line = f"{_FIELD}: {_as_yaml(', '.join(rules))}{newline}"
        return Edit(Span(closing.start, closing.start), line) if closing else None
    if isinstance(field.node, Scalar) and field.node.text and field.node.style not in ("|", ">"):
        return Edit(field.span, _as_yaml(", ".join([field.node.text, *rules])))
    if not (isinstance(field.node, Sequence) and field.node.items):
        return None
    last = field.node.items[-1].span
    if text[field.span.start] == "[":
        return Edit(Span(last.end, last.end), "".join(f", {quote(rule)}" for rule in rules))
    dash, end = text[line_at(text, last.start).start : last.start], line_at(text, last.end).end
    return Edit(Span(end, end), "".join(f"{newline}{dash}{_as_yaml(rule)}" for rule in rules))


def _as_yaml(value: str) -> str:
    return quote(value) if re.search(r"^\W|: | #|\n", value) else value
