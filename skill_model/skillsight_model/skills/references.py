"""`/name`, `$name` and `/skill:name` in a text. The workspace says whether a word is a skill's."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from skillsight_model.patterns import lazy_pattern
from skillsight_model.text import Span

# What may not come before the sigil makes it a part of a path, a URL, a tag or a variable.
_SIGIL = r"[/$](?<![/.$\\~:@#%&=<>}\])+-].)(?<!\]\(.)(?<!=[\"'].)"
_INFIX = r"(?:(?<=/)skill:)?"
_KEY_START = r"(?:project|home|config|builtin):"
_NAME = rf"{_KEY_START}[\w@~./-]++:[\w./-]*\w|\w[\w-]*+(?:[.:][\w-]++)*+"
_REFERENCE = lazy_pattern(rf"{_SIGIL}{_INFIX}({_NAME})(?!/)")
_BEGUN = lazy_pattern(rf"{_SIGIL}{_INFIX}({_KEY_START}[\w@~./:-]*+|[\w.:-]*+)\Z")
_LONGEST = 300


class Reference(NamedTuple):
    word: str
    span: Span
    """Of the word, without its sigil."""


def sigil_of(text: str, word: Span) -> int:
    """Where the reference to a word starts."""
    return word.start - (len("/skill:") if text[word.start - 1] == ":" else 1)


def find_references(text: str) -> list[Reference]:
    """Every reference in a text, in order, those in code blocks included."""
    in_order = sorted(_matches(text), key=re.Match.start)
    return [Reference(found[1], Span(*found.span(1))) for found in in_order]


def referred_words(text: str) -> set[str]:
    """The references' words alone, which take half the time."""
    return {found[1] for found in _matches(text)}


def _matches(text: str) -> Iterator[re.Match[str]]:
    for sigil in "/$":  # Looking for one character is many times faster than for either of two.
        at = text.find(sigil)
        while at >= 0:
            is_free = text[at - 1] == " " or not _follows_word(text, at)
            if found := is_free and _REFERENCE.match(text, at):
                yield found
            at = text.find(sigil, found.end() if found else at + 1)


def _follows_word(text: str, at: int) -> bool:
    """Chinese, Japanese and Korean put no space before a word, so they do not count."""
    before = text[at - 1 : at]
    is_unspaced = "\u3040" <= before <= "\u9fff" or "\uac00" <= before <= "\ud7af"
    return (before.isalnum() or before == "_") and not is_unspaced


def can_be_written(name: str) -> bool:
    """Whether `/name` would be read as a reference to it."""
    return re.fullmatch(_NAME, name) is not None


def begun_reference(text: str, offset: int) -> Reference | None:
    """The reference that is being typed at an offset. Its word is what stands before that."""
    found = _BEGUN.search(text, max(0, offset - _LONGEST), offset)
    while found and _follows_word(text, found.start()):
        found = _BEGUN.search(text, found.start() + 1, offset)
    if not found or (found[0][0] == "$" and found[1][:1].isdigit()):
        return None
    rest = re.compile(r"[\w-]*").match(text, offset)
    end = rest.end() if rest else offset
    return None if text[end : end + 1] == "/" else Reference(found[1], Span(found.start(1), end))
