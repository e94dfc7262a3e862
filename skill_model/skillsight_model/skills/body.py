"""The little that Skillsight needs of Markdown: where code is, and where links lead.

A full parser gives links no position and is too slow for thousands of files. Every pattern here
takes time in line with the text.
"""

import re
from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple
from urllib.parse import unquote

from skillsight_model.patterns import lazy_pattern
from skillsight_model.text import Span, line_at

# A pattern that starts with a literal is searched many times faster than one that starts with `x+`.
_BACKTICK_FENCE = lazy_pattern(r"````*")
_ANY_FENCE = lazy_pattern(r"````*|~~~~*")
_BEFORE_FENCE = lazy_pattern(r"[ \t>]*+(?:(?:[-*+]|\d+[.)])[ \t]++)?")
_BACKTICKS = lazy_pattern(r"``*")
_BLANK_LINE = lazy_pattern(r"\n[ \t]*\r?\n")
_COMMENT = lazy_pattern(r"<!--[^<>]*+(?<=--)>")
_SUBSCRIPT = lazy_pattern(r"\w\[\w+\]\(\Z", re.ASCII)
_LINK = lazy_pattern(
    r"""\]\([ \t]*+(?:<([^<>\n]{1,999}+)>|((?:[^\s()]|\([^\s()]*+\)){1,999}+))"""
    r"""(?:[ \t]++"[^"\n]{0,999}+")?[ \t]*+\)"""
)
_DEFINITION = lazy_pattern(
    r"\n {0,3}\[(?!\^)[^\]\n]{1,999}+\]:[ \t]*+<?([^\s<>]++)>?[ \t]*+(?=[\r\n\"]|\Z)"
)


class Body(NamedTuple):
    start: int
    blocks: list[Span]
    """Fenced code, fences included."""
    inline: list[Span]
    """Inline code, backticks included."""
    links: list[Span]
    """The targets of links and images outside code."""

    def in_block(self, offset: int) -> bool:
        return _covers(self.blocks, offset)

    def in_code(self, offset: int) -> bool:
        return _covers(self.blocks, offset) or _covers(self.inline, offset)


def scan_body(text: str, start: int) -> Body:
    blocks = list(_blocks(text, start))
    edges = [start, *(edge for block in blocks for edge in block), len(text)]
    prose = [Span(*pair) for pair in zip(edges[::2], edges[1::2], strict=True)]
    inline = [span for part in prose for span in _inline_code(text, part)]
    comments = [
        Span(*comment.span())
        for comment in _COMMENT.finditer(text, start)
        if not _covers(inline, comment.start()) and not _covers(blocks, comment.start())
    ]
    links = [
        link
        for part in prose
        for link in link_targets(text, part)
        if not (
            _covers(inline, link.start) or _covers(comments, link.start) or _is_call(text, link)
        )
    ]
    return Body(start, blocks, inline, sorted(links))


def _is_call(text: str, link: Span) -> bool:
    """As in `handlers[0](event.data)`, in code that is indented and not fenced."""
    return _SUBSCRIPT.search(text, max(0, link.start - 40), link.start) is not None


def link_targets(text: str, part: Span) -> Iterator[Span]:
    """All that looks like a link's target, in code too."""
    # Looking for one character is many times faster than any pattern, and brackets are few.
    first, last = text.find("]", *part), text.rfind("]", *part)
    if first < 0:
        return
    in_line = _LINK.finditer(text, first, text.rfind(")", *part) + 1)
    defined = _DEFINITION.finditer(text, *part) if text.find("]:", first, last + 2) >= 0 else ()
    for found in chain(in_line, defined):
        yield Span(*found.span(found.lastindex or 0))


def _covers(spans: list[Span], offset: int) -> bool:
    index = bisect_right(spans, offset, key=lambda span: span.start)
    return index > 0 and offset < spans[index - 1].end


def _blocks(text: str, offset: int) -> Iterator[Span]:
    start, fence = 0, ""
    runs = _ANY_FENCE if "~~~" in text else _BACKTICK_FENCE
    while run := runs.search(text, offset):
        line = line_at(text, run.start())
        offset, info = line.end, text[run.end() : line.end].strip()
        if not _BEFORE_FENCE.fullmatch(text, line.start, run.start()):
            continue
        if not fence and "`" not in info:
            start, fence = line.start, run[0]
        elif fence and run[0].startswith(fence) and not info:
            yield Span(start, line.end)
            fence = ""
    if fence:
        yield Span(start, len(text) + 1)  # Still open at the end, where the cursor may be.


def _inline_code(text: str, part: Span) -> Iterator[Span]:
    """Pair each run of backticks with the next of its length in the same paragraph."""
    runs = [Span(*run.span()) for run in _BACKTICKS.finditer(text, *part)]
    by_length: defaultdict[int, deque[Span]] = defaultdict(deque)
    for run in runs:
        by_length[run.end - run.start].append(run)
    done = paragraph_end = part.start
    for run in runs:
        later = by_length[run.end - run.start]
        later.popleft()
        if run.start < done or not later:
            continue
        if run.start >= paragraph_end:
            blank = _BLANK_LINE.search(text, run.end, part.end)
            paragraph_end = blank.start() if blank else part.end
        if later[0].end <= paragraph_end:
            done = later[0].end
            yield Span(run.start, done)


def local_target(link: str) -> str | None:
    """The relative path that a link names. None for a URL, an anchor or a placeholder."""
    path = re.split(r"[#?]", link, maxsplit=1)[0]
    if re.match(r"[\w+.-]+:|[/~@]|www\.", path) or re.search(r"[{}$<>*\[\]|…]|\.\.\.", path):
        return None
    # `[text](url)` and `[text](link)` are how authors show the syntax.
    path = unquote(re.sub(r"\\([_()&-])", r"\1", path))
    return path if ("." in path or "/" in path) and "\0" not in path else None
