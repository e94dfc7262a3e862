"""Spans, edits and positions. Offsets count code points; only `Lines` knows other units."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from typing import Literal, NamedTuple

Encoding = Literal["utf-8", "utf-16", "utf-32"]

ScriptRepair = Literal["run bit", "line ends", "byte order mark"]

BOM = "\ufeff"
# Editors break lines at these three only. `str.splitlines` knows eight more.
LINE_BREAK = re.compile(r"\r\n|\r|\n")
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Span(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def touches(self, offset: int) -> bool:
        return self.start <= offset <= self.end


START = Span(0, 0)


class Edit(NamedTuple):
    span: Span
    text: str


class Fix(NamedTuple):
    """Edits to one file. A safe fix has only one reasonable outcome, so `--fix` applies it."""

    title: str
    edits: tuple[Edit, ...]
    safe: bool
    script: tuple[str, ScriptRepair] | None = None
    """In place of edits: the path of a script that the file calls, and what to mend in that."""


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Apply edits that do not overlap."""
    parts, kept = [], 0
    for span, replacement in sorted(edits):
        parts += [text[kept : span.start], replacement]
        kept = span.end
    return "".join([*parts, text[kept:]])


def line_at(text: str, offset: int) -> Span:
    """The line around an offset, without its line break."""
    start = text.rfind("\n", 0, offset) + 1
    start = max(start, text.rfind("\r", start, offset) + 1)
    found = LINE_BREAK.search(text, offset)
    return Span(start, found.start() if found else len(text))


def on_one_line(text: str) -> str:
    """With single spaces. The same object if nothing changes, so that it is not held twice."""
    if text.isprintable() and "  " not in text:  # Of all blanks, only the space is printable.
        return text.strip()
    line = " ".join(text.split())
    return text if line == text else line


def newline_of(text: str) -> str:
    """The line break that new lines should have in this text."""
    found = LINE_BREAK.search(text)
    return found[0] if found else "\n"


class Lines:
    """Converts between offsets and zero-based (line, column) positions."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._starts = [0, *(found.end() for found in LINE_BREAK.finditer(text))]

    def position(self, offset: int, encoding: Encoding = "utf-32") -> tuple[int, int]:
        line = bisect_right(self._starts, offset) - 1
        codec, width = _CODECS[encoding]
        before = self._text[self._starts[line] : offset]
        return line, len(before.encode(codec, "replace")) // width

    def offset(self, line: int, column: int, encoding: Encoding = "utf-32") -> int:
        """The offset of a position. One past the end of its line stands for that end."""
        if line >= len(self._starts):
            return len(self._text)
        codec, width = _CODECS[encoding]
        span = line_at(self._text, self._starts[line])
        before = span.of(self._text).encode(codec, "replace")[: column * width]
        return span.start + len(before.decode(codec, "ignore"))
