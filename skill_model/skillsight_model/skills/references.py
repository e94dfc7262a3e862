"""`/name` and `$name` in a text. Whether a word names a skill is for the workspace to say."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from skillsight_model.text import Span

_CJK = r"\u3040-\u9fff\uac00-\ud7af"  # These scripts put no space before a word.
# What may not come before the sigil makes it a part of a path, a URL, a tag or a variable.
_SIGIL = rf"[/$](?<![^\W{_CJK}].)(?<![/.$\\~:@#%&=<>}}\])+-].)(?<!\]\(.)(?<!=[\"'].)"
_KEY_START = r"(?:project|home|config|builtin):"
_NAME = rf"{_KEY_START}[\w@~./-]++:[\w./-]*\w|\w[\w-]*+(?:[.:][\w-]++)*+"
_REFERENCE = re.compile(rf"{_SIGIL}({_NAME})(?!/)")
_BEGUN = re.compile(rf"{_SIGIL}({_KEY_START}[\w@~./:-]*+|[\w.:-]*+)\Z")
_LONGEST = 300


class Reference(NamedTuple):
    word: str
    span: Span
    """Of the word, without its sigil."""


def find_references(text: str) -> Iterator[Reference]:
    """In code blocks too."""
    for found in _REFERENCE.finditer(text):
        yield Reference(found[1], Span(*found.span(1)))


def can_be_written(name: str) -> bool:
    """Whether `/name` would be read as a reference to it."""
    return re.fullmatch(_NAME, name) is not None


def begun_reference(text: str, offset: int) -> Reference | None:
    """The reference that is being typed at an offset. Its word is what stands before that."""
    found = _BEGUN.search(text, max(0, offset - _LONGEST), offset)
    if not found or (found[0][0] == "$" and found[1][:1].isdigit()):
        return None
    rest = re.compile(r"[\w-]*").match(text, offset)
    end = rest.end() if rest else offset
    return None if text[end : end + 1] == "/" else Reference(found[1], Span(found.start(1), end))
