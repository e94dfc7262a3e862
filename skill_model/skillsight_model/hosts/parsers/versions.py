"""Semantic versions, and npm's ranges of them, as plugins use both."""

import operator
import re
from typing import NamedTuple

_VERSION = re.compile(r"(\d{1,18})\.(\d{1,18})\.(\d{1,18})(?:-([\w.-]+))?(?:\+[\w.-]+)?", re.ASCII)
_BOUND = re.compile(r"([<>]?=?|[~^])\s*v?((?:\d{1,18}|[xX*])(?:\.(?:\d{1,18}|[xX*])){0,2})\S*")
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Version(NamedTuple):
    """Tuples of these fields sort as the versions do."""

    numbers: tuple[int, ...]
    released: bool
    prerelease: tuple[tuple[bool, int, str], ...]


def parse_version(text: str) -> Version | None:
    if not (match := _VERSION.fullmatch(text)):
        return None
    words = match[4].split(".") if match[4] else []
    # A numeric word sorts before any other, and a longer number after a shorter one.
    ranks = tuple((not word.isdigit(), len(word) * word.isdigit(), word) for word in words)
    return Version(tuple(map(int, match.group(1, 2, 3))), not words, ranks)


def satisfies(version: Version, written_range: str) -> bool:
    """A prerelease counts only for a range that names one, and then as its release."""
    for alternative in written_range.split("||"):
        bounds = re.sub(r"^\s*(\S+) +- +", r">=\1 <=", alternative)
        if (version.released or "-" in bounds) and all(
            _within(version.numbers, *bound) for bound in _BOUND.findall(bounds)
        ):
            return True
    return False


def _within(numbers: tuple[int, ...], sign: str, written: str) -> bool:
    """Only as many numbers are compared as the bound gives."""
    bound = tuple(map(int, re.findall(r"\d+", re.split("[xX*]", written)[0])))
    if sign in _COMPARISONS:
        return bool(_COMPARISONS[sign](numbers[: len(bound)], bound))
    first_nonzero = next((place for place, number in enumerate(bound, 1) if number), len(bound))
    fixed = {"^": first_nonzero, "~": min(2, len(bound))}.get(sign, len(bound))
    return numbers >= bound and numbers[:fixed] == bound[:fixed]
