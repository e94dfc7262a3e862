"""Editing JSON and YAML. A collection is written in brackets or, in YAML only, as a block."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from skillsight_model.hosts.parsers import json_tree
from skillsight_model.switching.files.members import Key, Turnover, is_same, turnover
from skillsight_model.text import LINE_BREAK, Edit, Span, apply_edits, line_at, newline_of
from skillsight_model.yaml_parser import parse_yaml
from skillsight_model.yaml_tree import Mapping, Node, Scalar, Sequence, Tree

_GONE = "\0"
"""Stands for removed text until the lines that hold nothing else have been taken out."""
_BREAK = LINE_BREAK.pattern
_YAML_COMMENT = r"(?<!\S)#[^\r\n]*"
_PLAIN_WORD = r"(?i)(?!(?:y|n|yes|no|on|off|true|false|null)$)[a-z][a-z0-9_-]*"


class _Member(NamedTuple):
    key: Key
    span: Span
    value: Node


class TreeText:
    """A file's text, which has to parse as the `old` value that its methods are given."""

    def __init__(self, text: str, is_yaml: bool) -> None:
        self._text, self._is_yaml, self._newline = text, is_yaml, newline_of(text)
        self._comment = _YAML_COMMENT if is_yaml else json_tree.COMMENT
        first_indented = re.search(r"[\r\n]([ \t]+)[\w\"']", text)
        self._step = first_indented[1] if first_indented else "  "
        self._is_spread = bool(LINE_BREAK.search(text.strip()))
        self._root = _yaml_tree(text) if is_yaml else json_tree.json_tree(text)

    def without_removed(self, old: Any, new: Any) -> str:
        """The text without the members that `new` lacks. Their comments stay."""
        edits = self._removals(self._root, old, new) if self._root else ()
        marked = apply_edits(self._text, edits)
        emptied = rf"[ \t]*{_GONE}[ \t{_GONE}]*"
        marked = re.sub(rf"(?:(?:{_BREAK}){emptied})+\Z", "", marked)  # The last line has no break.
        marked = re.sub(rf"(?<![^\r\n]){emptied}(?:{_BREAK})", _GONE, marked)
        return re.sub(rf"(?<=[\[{{])\s*{_GONE}[\s{_GONE}]*(?=[\]}}])|{_GONE}", "", marked)

    def with_added(self, old: Any, new: Any) -> str:
        """The text with the members that `old` lacks, and with the values that differ."""
        if self._root is None:
            ending = self._newline * (self._text[-1:] not in ("", "\n", "\r"))
            lines = self._block_lines(new) if self._is_yaml else [self._as_json(new, "")]
            return self._text + ending + "".join(line + self._newline for line in lines)
        joined: dict[Span, str] = {}  # Blocks end together, and the inner one has to go on first.
        for span, text in self._additions(self._root, old, new):
            joined[span] = joined.get(span, "") + text
        return apply_edits(self._text, map(Edit._make, joined.items()))

    def _removals(self, node: Node, old: Any, new: Any) -> Iterator[Edit]:
        if is_same(old, new) or not _are_alike(old, new):
            return
        members, change = self._members(node), _turnover(old, new)
        removed = set(change.removed)
        yield from (self._erasure(node, member.span) for member in members if member.key in removed)
        staying = [member for member in members if member.key not in removed]
        for member in members if self._has_brackets(node) else ():
            is_last = staying[-1:] == [member] and not self._comma_after(members[-1])
            if (member.key in removed or is_last) and (comma := self._comma_after(member)):
                yield Edit(comma, _GONE)
        for value, old_key, new_key in _kept(members, change):
            yield from self._removals(value, old[old_key], new[new_key])

    def _erasure(self, holder: Node, span: Span) -> Edit:
        if isinstance(holder, Sequence) and not self._has_brackets(holder):
            span = Span(self._text.rindex("-", 0, span.start), span.end)
        pieces = rf"({self._comment}|\s*[\r\n]\s*)|(?:{json_tree.STRING}|.)"
        return Edit(span, re.sub(pieces, lambda piece: piece[1] or _GONE, span.of(self._text)))

    def _comma_after(self, member: _Member) -> Span | None:
        """With the blanks between it and a member on the same line."""
        comma = re.compile(rf"(?:\s|{self._comment})*+(,(?:[ \t]+(?=[^\s/#\]}}]))?)")
        found = comma.match(self._text, member.span.end)
        return Span(*found.span(1)) if found else None

    def _additions(self, node: Node, old: Any, new: Any) -> Iterator[Edit]:
        if is_same(old, new):
            return
        if not _are_alike(old, new):
            yield self._replacement(node, new)
            return
        members, change = self._members(node), _turnover(old, new)
        for value, old_key, new_key in _kept(members, change):
            yield from self._additions(value, old[old_key], new[new_key])
        if change.added:
            added = {key: new[key] for key in change.added}
            more = added if isinstance(new, dict) else list(added.values())
            extend = self._in_brackets if self._has_brackets(node) else self._in_block
            yield extend(node, members, more)

    def _replacement(self, node: Node, new: Any) -> Edit:
        indent = self._indent_at(node.span.start)
        if not self._is_yaml:
            return Edit(node.span, self._as_json(new, indent if self._is_spread else None))
        if node.span.start < node.span.end:
            return Edit(node.span, _as_yaml(new))
        if isinstance(new, dict | list):
            return self._lines_after(node.span.end, indent + self._step, self._block_lines(new))
        return Edit(node.span, f" {_as_yaml(new)}")

    def _in_block(self, node: Node, members: list[_Member], more: Any) -> Edit:
        column = node.span.start - line_at(self._text, node.span.start).start
        end = len(self._text[: node.span.end].rstrip())  # A block of text ends past its last line.
        return self._lines_after(end, " " * column, self._block_lines(more))

    def _lines_after(self, offset: int, indent: str, lines: list[str]) -> Edit:
        end, newline = line_at(self._text, offset).end, self._newline_after(offset)
        return Edit(Span(end, end), "".join(f"{newline}{indent}{line}" for line in lines))

    def _block_lines(self, value: Any) -> list[str]:
        if isinstance(value, list):
            return [f"- {_as_yaml(item)}" for item in value]
        lines = []
        for key, inner in value.items():
            if isinstance(inner, dict | list) and inner:
                lines.append(f"{_as_yaml(key)}:")
                lines += (self._step + line for line in self._block_lines(inner))
            else:
                lines.append(f"{_as_yaml(key)}: {_as_yaml(inner)}")
        return lines

    def _in_brackets(self, node: Node, members: list[_Member], more: Any) -> Edit:
        """New members get a line each if the last one has its own, or if there is none."""
        text, closer = self._text, node.span.end - 1
        tail = len(text[:closer].rstrip())
        if not members:
            if self._is_yaml or not (self._is_spread or node is self._root):
                start = node.span.start + 1
                return Edit(Span(start, start), self._as_json(more, None)[1:-1])
            spread = self._as_json(more, self._indent_at(node.span.start))
            return Edit(Span(tail, closer), spread[1:-1])
        last = members[-1].span
        indent = self._indent_at(last.start)
        if line_at(text, last.start).start + len(indent) < last.start:
            return Edit(Span(last.end, last.end), f", {self._as_json(more, None)[1:-1]}")
        own_lines = LINE_BREAK.split(self._as_json(more, ""))[1:-1]
        lead = self._newline_after(tail) + indent
        lines = "".join(lead + line.removeprefix(self._step) for line in own_lines)
        between = text[last.end : tail]
        joined = f"{between}{lines}," if self._comma_after(members[-1]) else f",{between}{lines}"
        return Edit(Span(last.end, tail), joined)

    def _as_json(self, value: Any, indent: str | None) -> str:
        """On one line, or spread over several as from a line with this indent."""
        written = json.dumps(
            value, ensure_ascii=False, indent=None if indent is None else self._step
        )
        return written.replace("\n", f"{self._newline}{indent}")

    def _newline_after(self, offset: int) -> str:
        """In a file with mixed line ends, the line before an insertion keeps its own."""
        found = LINE_BREAK.search(self._text, offset)
        return found[0] if found else self._newline

    def _indent_at(self, offset: int) -> str:
        line = line_at(self._text, offset).of(self._text)
        return line[: len(line) - len(line.lstrip())]

    def _has_brackets(self, node: Node) -> bool:
        return self._text[node.span.start] in "[{"

    def _members(self, node: Node) -> list[_Member]:
        if isinstance(node, Scalar):
            raise ValueError("a value with a tag")
        if isinstance(node, Mapping):
            return [
                _Member(key.text, Span(key.span.start, value.span.end), value)
                for key, value in node.pairs
                if isinstance(key, Scalar)
            ]
        return [_Member(index, item.span, item) for index, item in enumerate(node.items)]


def _yaml_tree(text: str) -> Node | None:
    return tree.root if isinstance(tree := parse_yaml(text), Tree) else None


def _are_alike(old: Any, new: Any) -> bool:
    return isinstance(old, dict | list) and type(old) is type(new)


def _turnover(old: Any, new: Any) -> Turnover:
    """In a list that keeps its length, an item that differs is edited where it stands."""
    if isinstance(old, list) and len(old) == len(new):
        return Turnover([], [(index, index) for index in range(len(old))], [])
    return turnover(old, new)


def _kept(members: list[_Member], change: Turnover) -> Iterator[tuple[Node, Key, Key]]:
    """Of two members with one key, the last counts."""
    values = {member.key: member.value for member in members}
    return ((values[old], old, new) for old, new in change.kept if old in values)


def _as_yaml(value: Any) -> str:
    is_plain = isinstance(value, str) and re.fullmatch(_PLAIN_WORD, value)
    return value if is_plain else json.dumps(value, ensure_ascii=False)
