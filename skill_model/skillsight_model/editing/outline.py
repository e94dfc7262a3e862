"""The headings of a body, as a tree."""

import re
from typing import NamedTuple

from skillsight_model.skills.document import Document
from skillsight_model.text import Span

_HEADING = re.compile(r"(?m)^(#{1,6})[ \t]+(\S[^\r\n]*)")


class Section(NamedTuple):
    title: str
    heading: Span
    whole: Span
    children: list["Section"]


def sections(document: Document) -> list[Section]:
    text, body = document.text, document.body
    headings = [
        title for title in _HEADING.finditer(text, body.start) if not body.in_block(title.start())
    ]
    # Built from the end: a heading takes the deeper ones that follow it as its children.
    following: list[tuple[int, Section]] = []
    for heading in reversed(headings):
        level, children = len(heading[1]), []
        while following and following[-1][0] > level:
            children.append(following.pop()[1])
        end = following[-1][1].whole.start if following else len(text)
        section = Section(
            heading[2].rstrip(), Span(*heading.span()), Span(heading.start(), end), children
        )
        following.append((level, section))
    return [section for _, section in reversed(following)]
