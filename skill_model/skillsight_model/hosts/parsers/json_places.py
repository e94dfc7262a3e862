"""Where the values of a JSON text stand. The text may be half typed."""

import re
from collections.abc import Iterator

from skillsight_model import limits
from skillsight_model.skills.document import Document
from skillsight_model.text import Span, line_at

Keys = tuple[str | int, ...]
"""The way to a value: a key for each object, and an index for each list."""

_TOKEN = re.compile(r'"(?:[^"\\\r\n]|\\.)*+"?|[{}\[\],:]|[^\s"{}\[\],:\ufeff]++')


def values(text: str) -> Iterator[tuple[Keys, Span]]:
    """The first token of each value, in order. It ends where the text is nested too deeply."""
    keys: list[str | int] = []
    wants_key = False
    for token in _TOKEN.finditer(text):
        word = token[0]
        if word in ("}", "]"):
            keys, wants_key = keys[:-1], False
        elif word == "," and keys:
            if isinstance(keys[-1], int):
                keys[-1] += 1
            else:
                wants_key = True
        elif word in (":", ","):
            wants_key = False
        elif wants_key:
            keys[-1] = word.strip('"')
        elif len(keys) > limits.NESTING_LEVELS:
            return
        else:
            yield tuple(keys), Span(*token.span())
            if word in ("{", "["):
                wants_key = word == "{"
                keys.append("" if wants_key else 0)


def span_at(document: Document, keys: Keys) -> Span:
    """A value or, if it is absent, the nearest one around it. A list or object gives one line."""
    spans = document.once(_spans, document.text)
    around = (keys[:length] for length in range(len(keys), -1, -1))
    span = next((spans[way] for way in around if way in spans), Span(0, 0))
    is_container = span.of(document.text) in ("{", "[", "")
    return Span(span.start, line_at(document.text, span.start).end) if is_container else span


def _spans(text: str) -> dict[Keys, Span]:
    return dict(values(text))
