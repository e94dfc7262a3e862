"""Finding skills by a part of their name, in a time that hardly depends on how many there are."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import accumulate

from skillsight_model.skills.skill import Skill
from skillsight_model.workspace.snapshot import Snapshot

_ALPHABET = "abcdefghijklmnopqrstuvwxyz0123456789-_"


class _Index:
    """Sorted texts, and all of them as one string, which is searched at the speed of `find`."""

    def __init__(self, snapshot: Snapshot, text_of: Callable[[Skill], str]) -> None:
        listed = (skill for skill in snapshot.skills.values() if skill.listed)
        pairs = sorted(
            ((text_of(skill).casefold(), skill) for skill in listed), key=lambda pair: pair[0]
        )
        self.texts = [text for text, _ in pairs]
        self.skills = [skill for _, skill in pairs]
        self.joined = "\0".join(self.texts)
        self.ends = list(accumulate(len(text) + 1 for text in self.texts))

    def matching(self, part: str) -> Iterator[Skill]:
        for index in range(bisect_left(self.texts, part), len(self.texts)):
            if not self.texts[index].startswith(part):
                break
            yield self.skills[index]
        start = 0
        while part and (offset := self.joined.find(part, start)) >= 0:
            index = bisect_right(self.ends, offset)
            if not self.texts[index].startswith(part):
                yield self.skills[index]
            start = self.ends[index]


def matching(snapshot: Snapshot, part: str) -> Iterator[Skill]:
    """Skills whose name starts with `part`, then those that hold it. With a colon, keys too."""
    by_name = snapshot.once("names", lambda: _Index(snapshot, lambda skill: skill.name))
    yield from by_name.matching(part.casefold())
    if ":" in part:
        by_key = snapshot.once("keys", lambda: _Index(snapshot, lambda skill: skill.key))
        yield from by_key.matching(part.casefold())


@lru_cache(maxsize=32)
def one_slip_from(word: str) -> frozenset[str]:
    """Make every word that has one letter dropped, added, changed or swapped, to look it up."""
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    return frozenset(
        [head + tail[1:] for head, tail in cuts]
        + [head + tail[1:2] + tail[:1] + tail[2:] for head, tail in cuts]
        + [
            head + new + rest
            for head, tail in cuts
            for rest in (tail, tail[1:])
            for new in _ALPHABET
        ]
    )
