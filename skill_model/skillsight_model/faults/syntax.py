"""Front matter that is not valid YAML: what is wrong with it, and how to mend it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from skillsight_model.faults.fields import as_glob_list
from skillsight_model.patterns import lazy_pattern
from skillsight_model.rules import Fault, rule
from skillsight_model.skills.document import Document
from skillsight_model.skills.front_matter import WIDE_COLONS, Field
from skillsight_model.text import Edit, Fix, Span, apply_edits, line_at
from skillsight_model.wording import code, listed
from skillsight_model.yaml_parser import parse_yaml
from skillsight_model.yaml_tree import (
    UNPRINTABLE,
    Mapping,
    Node,
    Scalar,
    Sequence,
    Tree,
    YamlError,
    quote,
)

_PROSE_KEYS = frozenset({"name", "description", "when_to_use", "argument-hint", "compatibility"})
_TABS = lazy_pattern(r"(?<=\n) *\t[ \t]*")
_TAB_WIDTHS = (2, 4, 8)
_NESTED_VALUE = lazy_pattern(r"(?<=\n)([ \t]*+)(?:(?:- +)?[\w.-]+: +|- +)([^\r\n]*\S)")
_COMMENT = lazy_pattern(r"\s#\s")
# A wrapped line that is more likely a field indented by mistake than a sentence with a colon.
_INDENTED_FIELD = lazy_pattern(r"\n[ \t]+([a-z][\w-]*|\w+[-_][\w-]+):\s")
_BLOCK_HEADER = lazy_pattern(r"[|>][-+\d]*[ \t]*(?:#.*)?\r?\n")


class _Mend(NamedTuple):
    what: str
    cure: str
    edits: tuple[Edit, ...] = ()
    safe: bool = False


@rule("invalid-yaml")
def invalid_yaml(document: Document, seen: YamlError) -> Fault:
    """The front matter is not valid YAML.

    Most often a value holds `: `, or starts with `[`, `` ` ``, `@` or `*`, and has no quotes. Many
    agents then try a repair of their own, so the skill works for its author and not for a
    colleague. Where the repair fails, Codex and OpenCode drop the skill, and Claude Code loads it
    without any of its fields, `disable-model-invocation` included.
    Copilot, Pi, Cline and Kimi Code repair nothing. Qwen Code, Droid and Hermes read each line by
    itself, which cuts a wrapped description.

    The fix adds the quotes, a plain colon and the space after it, or spaces for tabs. It is safe
    unless the text has two readings, as when it starts with a quote that never ends, or when its
    nesting depends on the width of a tab.
    """
    text, front = document.text, document.front
    broken = [field for field in front.fields.values() if field.error]
    if not broken:
        error = front.error or seen
        what = f"the front matter has a YAML error ({error.problem})"
        offset = min(error.offset, len(text))
        return Fault(line_at(text, offset), what, "correct this line, or put its value in quotes")

    mends = [_mend(text, field) for field in broken]
    what = f"the front matter is not valid YAML: {mends[0].what}"
    if others := [code(field.key) for field in broken[1:4]]:
        what += f" (see also {listed(others)})"
    edits = tuple(edit for mend in mends for edit in mend.edits)
    title = mends[0].cure.capitalize() if len(mends) == 1 else "Mend the YAML"
    fix = Fix(title, edits, all(mend.safe for mend in mends)) if edits else None
    return Fault(document.span_of(broken[0].key), what, mends[0].cure, fix)


def _mend(text: str, field: Field) -> _Mend:
    """The first way of mending a field after which it parses."""
    assert field.error
    whole = Span(field.key_span.start, field.span.end)
    for mend in (_plain_colon, _add_space, _expand_tabs, _quote_nested, _unindent, _quote_value):
        found = mend(text, field)
        if (
            found
            and found.edits
            and _parses(apply_edits(text[: whole.end], found.edits)[whole.start :])
        ):
            return found
    what = f"{code(field.key)} cannot be read ({field.error.problem})"
    return _Mend(what, "check its quotes and indentation")


def _parses(source: str) -> bool:
    parsed = parse_yaml(source)
    return isinstance(parsed, Tree) and isinstance(parsed.root, Mapping)


def _add_space(text: str, field: Field) -> _Mend | None:
    gap, key = Span(field.key_span.end + 1, field.span.start), code(f"{field.key}:")
    if gap.of(text).strip("\xa0"):
        return None
    what = f"a no-break space follows {key}" if gap.of(text) else f"no space follows {key}"
    return _Mend(what, "put a plain space there", (Edit(gap, " "),), safe=True)


def _plain_colon(text: str, field: Field) -> _Mend | None:
    colon = Span(field.key_span.end, field.span.start)
    if colon.of(text)[:1] not in WIDE_COLONS:
        return None
    what = f"{code(field.key)} is followed by the full-width colon `{text[colon.start]}`"
    edits = [Edit(colon, ":" + colon.of(text)[1:] if "\n" in colon.of(text) else ": ")]
    if "\n" not in colon.of(text) and not _parses(f"key: {field.span.of(text)}"):
        edits.append(Edit(field.span, quote(field.span.of(text))))
    return _Mend(what, "write a plain `:` and a space", tuple(edits), safe=len(edits) == 1)


def _expand_tabs(text: str, field: Field) -> _Mend:
    """It is safe only if the field means the same however wide its author saw a tab."""
    tabs = list(_TABS.finditer(text, field.key_span.end, field.span.end))
    by_meaning: dict[object, tuple[Edit, ...]] = {}
    for width in _TAB_WIDTHS if tabs else ():
        edits = tuple(Edit(Span(*tab.span()), tab[0].expandtabs(width)) for tab in tabs)
        parsed = parse_yaml(apply_edits(text[: field.span.end], edits)[field.key_span.start :])
        if isinstance(parsed, Tree):
            by_meaning.setdefault(_meaning(parsed.root), edits)
    what = f"{code(field.key)} is indented with tabs"
    edits = next(iter(by_meaning.values()), ())
    return _Mend(what, "indent with spaces", edits, safe=len(by_meaning) == 1)


def _meaning(node: Node | None) -> object:
    """A node's values and their nesting, without their places."""
    if isinstance(node, Mapping):
        return "map", *((_meaning(key), _meaning(value)) for key, value in node.pairs)
    if isinstance(node, Sequence):
        return "list", *map(_meaning, node.items)
    return node.text if node else None


def _quote_nested(text: str, field: Field) -> _Mend | None:
    if field.key in _PROSE_KEYS or "\n" not in text[field.key_span.end : field.span.start]:
        return None
    bad = [span for span in _nested_values(text, field) if not _parses(f"key: {span.of(text)}")]
    if not bad:
        return None
    what = f"a value under {code(field.key)} {_trouble(bad[0].of(text))}"
    edits = tuple(Edit(span, quote(span.of(text))) for span in bad)
    safe = all(text[span.start] not in "\"'[{" for span in bad)
    return _Mend(what, "put the value in quotes", edits, safe)


def _nested_values(text: str, field: Field) -> Iterator[Span]:
    """Without their comments, and not the lines of a block, which may be a script."""
    block_indent = None
    for line in _NESTED_VALUE.finditer(text, field.key_span.end, field.span.end):
        if block_indent is None or len(line[1]) <= block_indent:
            block_indent = len(line[1]) if _BLOCK_HEADER.match(f"{line[2]}\n") else None
            yield Span(line.start(2), line.start(2) + len(_COMMENT.split(line[2])[0].rstrip()))


def _unindent(text: str, field: Field) -> _Mend | None:
    stray = _INDENTED_FIELD.search(text, *field.span)
    if (
        not stray
        or "\n" in text[field.key_span.end : field.span.start]
        or text[field.span.start] in "|>"
    ):
        return None
    what = f"{code(stray[1])} is indented, and so continues {code(field.key)}"
    edit = Edit(Span(stray.start() + 1, stray.start(1)), "")
    return _Mend(what, "remove the indentation, or quote the whole value", (edit,))


def _quote_value(text: str, field: Field) -> _Mend | None:
    value, prose = field.span.of(text), field.key in _PROSE_KEYS
    below = "\n" in text[field.key_span.end : field.span.start]
    if (
        not value
        or _BLOCK_HEADER.match(value)
        or (below and not prose)
        or re.search(r"\n\S", value)
    ):
        return None
    if not prose:
        value = _COMMENT.split(value)[0].rstrip() if "\n" not in value else value
    # `"a" and b` is a sentence. `"a "b" c"` and `"a` are quoting gone wrong.
    half_quoted = value[0] in "\"'" and (value[-1] == value[0] or value.count(value[0]) % 2)
    structured = value.startswith(("- ", "> ", "| ")) or (value[0] in "[{" and not prose)
    doubtful = half_quoted or structured or _COMMENT.search(value) or _INDENTED_FIELD.search(value)
    written = as_glob_list(value) if field.key == "paths" and not doubtful else quote(value)
    edit = Edit(field.span._replace(end=field.span.start + len(value)), written)
    return _Mend(
        f"{code(field.key)} {_trouble(value)}", "put the value in quotes", (edit,), not doubtful
    )


def _trouble(value: str) -> str:
    if odd := re.search(f"{UNPRINTABLE}|[\x85\u2028\u2029]", value):
        return f"holds the control character U+{ord(odd[0]):04X}"
    if value[0] in "\"'":
        return "has a stray quote or backslash"
    if value[0] in "[]{},`@*&!%|>" or value[:2] in ("- ", "? "):
        return f"starts with {code(value[0])}"
    if re.search(r":\s", value):
        return "holds `: `"
    return "ends in `:`" if value.endswith(":") else "goes on after ` #`"


@rule("duplicate-key")
def duplicate_key(document: Document, key: Scalar) -> Fault:
    """A key is set twice.

    OpenCode, Copilot, Pi, OpenClaw, Cline, Kilo and Kimi Code drop the skill. Codex does if the key
    is one that it reads. Claude Code takes the last value.

    The fix removes a line that repeats an earlier one word for word.
    """
    text, fix = document.text, None
    # An agent may have met the key in its repair of the text, where offsets differ.
    if key.span.of(text).strip("\"'") != key.text:
        return Fault(document.span_of(key.text), f"{code(key.text)} is set twice", "keep one")
    line = line_at(text, key.span.start)
    field = document.front.fields.get(key.text)
    if field and field.key_span == key.span and field.span.end <= line.end:
        repeated = re.compile(rf"\n{re.escape(line.of(text))}\r?\n(?![\s-])")
        if repeated.search(text, 0, line.start):
            whole = Span(line.start, text.find("\n", line.end) + 1 or len(text))
            fix = Fix("Remove the repeated line", (Edit(whole, ""),), safe=True)
    return Fault(key.span, f"{code(key.text)} is set twice", "keep one", fix)
