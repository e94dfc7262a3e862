"""Fitting text to the terminal."""

import shutil
import textwrap
from collections.abc import Iterator, Sequence
from unicodedata import combining, east_asian_width

from skillsight.cli.output import Piece
from skillsight_model.text import on_one_line

Line = list[Piece]

_SECOND_CELL = "\uffff"
"""It follows each wide character while text is wrapped, as `textwrap` counts characters."""


def page_width() -> int:
    return max(40, min(shutil.get_terminal_size((100, 24)).columns, 120))


def cells(text: str) -> int:
    """How many columns a text takes."""
    return sum(
        0 if combining(char) else 2 if east_asian_width(char) in "WF" else 1 for char in text
    )


def hanging(head: Line, text: str, style: str = "") -> Iterator[Line]:
    """Text that wraps beside a head."""
    indent = sum(cells(piece if isinstance(piece, str) else piece[0]) for piece in head)
    if not text.isascii():
        text = "".join(char + _SECOND_CELL * (cells(char) - 1) for char in text)
    wrapped = textwrap.wrap(
        text, max(20, page_width() - indent), break_long_words=False, break_on_hyphens=False
    )
    for index, line in enumerate(wrapped or [""]):
        yield [*(head if index == 0 else [" " * indent]), (line.replace(_SECOND_CELL, ""), style)]


def table(rows: Sequence[Sequence[Piece]], cut: bool = True) -> Iterator[Line]:
    """Columns, with the first row as the head. With `cut`, the last column ends with the page."""
    styled = [[(cell, "") if isinstance(cell, str) else cell for cell in row] for row in rows]
    flat = [[(on_one_line(text), style) for text, style in row] for row in styled]
    widths = [max(cells(text) for text, _ in column) + 2 for column in zip(*flat, strict=True)][:-1]
    room = max(40, page_width() - sum(widths))
    for index, (*columns, (last, last_style)) in enumerate(flat):
        padded = [
            (text + " " * (width - cells(text)), style)
            for (text, style), width in zip(columns, widths, strict=True)
        ]
        padded.append(
            (last if len(last) <= room or not cut else f"{last[: room - 1]}…", last_style)
        )
        yield [(text, "bold" if index == 0 else style) for text, style in padded]
