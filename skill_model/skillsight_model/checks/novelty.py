"""Which of today's findings an earlier commit did not have, though lines and files have moved."""

import re
from collections import Counter, deque
from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from skillsight_model.rules import Severity

_QUOTED = r"`[^`]*`"
_OTHERS = r"(\d[\d,]*) more (?:like it|finding)"
_MOST_PAIRS = 40_000
_LEAST_SIMILARITY = 0.5


class Occurrence(NamedTuple):
    """A finding without its position."""

    path: str
    code: str
    severity: Severity
    hosts: frozenset[str]
    message: str
    marked: str
    """The text that it points at, on its first line."""
    line: str
    neighbours: tuple[str, ...]
    """The lines around that one."""


def _others(found: Occurrence) -> int:
    """How many more places a finding stands for."""
    counted = re.search(_OTHERS, found.message)
    return int(counted[1].replace(",", "")) if counted else 0


def _without_figures(found: Occurrence) -> str:
    """A description that was too long is the same finding at another length."""
    return re.sub(rf"({_QUOTED})|\d[\d,]*", r"\1", found.message)


_LIKENESSES: tuple[Callable[[Occurrence], Hashable], ...] = (
    lambda found: (found.message, found.line, found.neighbours),
    lambda found: (found.message, found.line),
    lambda found: found.message,
    _without_figures,
    # Fewer agents are hit, or the cure has changed.
    lambda found: (found.marked, tuple(re.findall(_QUOTED, found.message)[:1])),
)
"""What two findings of one rule in one file share if they are the same. The surest comes first."""


def new_among(now: Sequence[Occurrence], before: Sequence[Occurrence]) -> list[int]:
    """The indexes of the new ones. Each old finding excuses one, unless that has become worse."""
    new, unused = dict(enumerate(now)), dict(enumerate(before))
    for likeness in _LIKENESSES:
        waiting: dict[Hashable, deque[int]] = {}
        for index, old in unused.items():
            waiting.setdefault((old.path, old.code, likeness(old)), deque()).append(index)
        for index, found in list(new.items()):
            alike = waiting.get((found.path, found.code, likeness(found)))
            if alike and not _is_worse(found, unused[alike[0]]):
                del new[index], unused[alike.popleft()]
    # Once the first of several places is mended, the finding speaks of the next.
    most = {(old.path, old.code): old for old in sorted(unused.values(), key=_others)}
    for index, found in list(new.items()):
        larger = most.get((found.path, found.code))
        if larger and _others(found) < _others(larger) and not _is_worse(found, larger):
            del new[index], most[found.path, found.code]
    return list(new)


def _is_worse(found: Occurrence, old: Occurrence) -> bool:
    gravest_first = list(Severity)
    is_graver = gravest_first.index(found.severity) < gravest_first.index(old.severity)
    return is_graver or not found.hosts <= old.hosts or _others(found) > _others(old)


def moves(gone: Mapping[str, str], arrived: Mapping[str, str]) -> dict[str, str]:
    """From old path to new, given the texts. As for git, a file keeps half its content or more."""
    by_text: dict[str, list[str]] = {}
    for path in sorted(arrived, reverse=True):
        by_text.setdefault(arrived[path], []).append(path)
    moved = {
        path: by_text[text].pop()
        for path, text in sorted(gone.items())
        if text and by_text.get(text)
    }
    taken = set(moved.values())
    old = {path: _weights(text) for path, text in gone.items() if path not in moved}
    new = {path: _weights(text) for path, text in arrived.items() if path not in taken}
    pairs = product(old, new) if len(old) * len(new) <= _MOST_PAIRS else ()
    scored = sorted(((_similarity(old[a], new[b]), a, b) for a, b in pairs), reverse=True)
    for similarity, source, target in scored:
        if similarity >= _LEAST_SIMILARITY and source not in moved and target not in taken:
            moved[source] = target
            taken.add(target)
    return moved


def _weights(text: str) -> Counter[str]:
    return Counter({line: len(line) for line in map(str.strip, text.splitlines())})


def _similarity(one: Counter[str], other: Counter[str]) -> float:
    return sum(map(len, one.keys() & other.keys())) / max(one.total(), other.total(), 1)
