"""Front matter as its author meant it: every field that can be made out, with its place.

No agent is this lenient. What each of them makes of the same text is in `hosts`.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from skillsight_model import limits
from skillsight_model.patterns import lazy_pattern
from skillsight_model.text import Span, line_at, on_one_line
from skillsight_model.yaml_parser import parse_yaml
from skillsight_model.yaml_tree import (
    Mapping,
    Node,
    Scalar,
    Tree,
    YamlError,
    scalar_text,
)

_OPENING = lazy_pattern(
    r"\ufeff*+(?P<lead>(?:\s*+<!--.*?-->)?\s*+)(?P<fence>-{3,}+[^\r\n]{0,40}+)(?:\r\n|\r|\n|\Z)",
    re.DOTALL,
)
_CLOSING = lazy_pattern(r"---(?<=[\r\n]---)[^\r\n]*")
_INDENTED_CLOSING = lazy_pattern(r"(?<=[\r\n])[ \t]++---[ \t]*+(?![^\r\n])")
WIDE_COLONS = "\uff1a\ufe55\ufe13"
"""What input methods for Chinese and Japanese type for `:`."""
_KEY = (
    rf"(?<=[\r\n])(\w[\w.-]*+(?=:[^/])|\w[\w. -]*+(?=:\s)|[a-z][a-z_-]*+(?=[{WIDE_COLONS}]))"
    rf"[:{WIDE_COLONS}][ \t\u3000]*"
)
_NAME_FIRST = lazy_pattern(r"---\r?\nname: ([\w-]++)\r?\n(?=[a-z])")
_NAME_AGAIN = lazy_pattern(r"name(?![a-z])")
_FIELD_FIRST = lazy_pattern(r"\s*+[\w-]++:")
_BLANK_LINE = lazy_pattern(r"\n[ \t]*\r?\n")
_TRAILING_COMMENT = lazy_pattern(r"#.*|\s*")


class Field(NamedTuple):
    key: str
    key_span: Span
    span: Span
    """The value as written."""
    node: Node | None
    """None if the field is not YAML by itself; `error` then says why."""
    error: YamlError | None = None


class FrontMatter(NamedTuple):
    opening: Span | None
    closing: Span | None
    span: Span
    """What lies between the fences."""
    end: int
    """Where the body starts."""
    fields: dict[str, Field]
    tree: Tree | None = None
    error: YamlError | None = None


def read_front_matter(text: str, parse: Callable[[str, int], Tree | YamlError]) -> FrontMatter:
    opened = _OPENING.match(text)
    # Dashes that follow other text and precede no field are a horizontal rule.
    if not opened or (opened["lead"] and not _FIELD_FIRST.match(text, opened.end())):
        return FrontMatter(None, None, Span(0, 0), 0, {})
    opening, start = Span(*opened.span("fence")), opened.end()
    closed = _CLOSING.search(text, start) or _INDENTED_CLOSING.search(text, start)
    if closed:
        closing, span, end = Span(*closed.span()), Span(start, closed.start()), closed.end()
    else:
        blank = _BLANK_LINE.search(text, start)
        end = blank.start() + 1 if blank else len(text)
        closing, span = None, Span(start, end)

    source = span.of(text)
    if len(source.encode(errors="replace")) > limits.FRONT_MATTER_BYTES:
        error = YamlError(start, f"more than {limits.FRONT_MATTER_BYTES // limits.KIB} KiB", True)
        return FrontMatter(opening, closing, span, end, {}, error=error)
    parsed = parse(source, start)
    if isinstance(parsed, Tree):
        if parsed.root is None or isinstance(parsed.root, Mapping):
            fields = {field.key: field for field in _fields(text, parsed.root)}
            return FrontMatter(opening, closing, span, end, fields, parsed)
        parsed = YamlError(parsed.root.span.start, "no `key: value` lines")
    salvaged = {} if parsed.over_limit else {field.key: field for field in _salvage(text, span)}
    return FrontMatter(opening, closing, span, end, salvaged, error=parsed)


def is_surely_named(text: str, name: str) -> bool:
    """Whether `name` can be nothing else, told without parsing, so that start-up need not parse."""
    found = _NAME_FIRST.match(text)
    if not found or found[1] != name:
        return False
    rest = text[found.end() : text.find("\n---", found.end())]
    return not _NAME_AGAIN.search(rest) and "\\" not in rest  # A later key wins, even if escaped.


def _fields(text: str, mapping: Mapping | None) -> Iterator[Field]:
    for key, value in mapping.pairs if mapping else ():
        if isinstance(key, Scalar):
            start, end = value.span
            if start < key.span.end:  # An alias has the span of its anchor.
                start, end = key.span.end + 1, line_at(text, key.span.end).end
                start = end - len(text[start:end].lstrip())
            span = Span(start, start + len(text[start:end].rstrip()))
            yield Field(key.text, key.span, value.span if span == value.span else span, value)


def _salvage(text: str, span: Span) -> Iterator[Field]:
    """Read broken front matter one field at a time, so that a bad line costs only itself."""
    keys = list(re.compile(_KEY).finditer(text, *span))
    ends = [key.start() for key in keys[1:]] + [span.end]
    for key, end in zip(keys, ends, strict=False):
        parsed = parse_yaml(text[key.start() : end], key.start())
        is_wide = text[key.end(1)] in WIDE_COLONS  # YAML would look for a `: ` further on.
        if isinstance(parsed, Tree) and isinstance(parsed.root, Mapping) and not is_wide:
            yield from _fields(text, parsed.root)
            continue
        lines = text[key.end() : end].split("\n")
        while len(lines) > 1 and _TRAILING_COMMENT.fullmatch(lines[-1]):
            lines.pop()
        written = "\n".join(lines).rstrip()
        value = Span(key.end() + len(written) - len(written.lstrip()), key.end() + len(written))
        error = parsed if isinstance(parsed, YamlError) else YamlError(key.end(), "no `: `")
        yield Field(key[1].rstrip(), Span(*key.span(1)), value, None, error)


def meant_text(text: str, field: Field | None) -> str | None:
    """A field's text on one line, also where only quotes are missing. None if it has none."""
    if field is None:
        return None
    value = field.span.of(text) if field.error else scalar_text(field.node)
    return on_one_line(value or "") or None
