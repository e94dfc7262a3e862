"""Descriptions that are so alike that they give a model no ground to choose.

Two overlap if they share most of their words, and nothing sets them apart. The second condition
keeps out the skills that come from one template, such as one for each vendor or language.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from skillsight_model.status.words import GENERIC, is_term, stem, stems, words

Stems = frozenset[str]
Wording = tuple[str, ...]

_LEAST_SIMILARITY, _FEWEST_SHARED = 0.62, 4
_NEARLY_THE_SAME = 0.9
_MOST_CHARACTERS = 1536
_RAREST_WORDS, _NEIGHBOURS = 4, 6
"""Each description is held against a few others for each of its rarest words, and no more."""
_STILL_RARE = 4
"""A word that more descriptions have weighs less and less, and such a phrase is boilerplate."""
_SHORTEST_PART = 3


class Described:
    """A skill as a model meets it. All but its stems is worked out only for a likely pair."""

    def __init__(self, name: str, description: str, hosts: Collection[str]) -> None:
        self.hosts = frozenset(hosts)
        """The agents that offer it. Only skills that one model meets together can overlap."""
        self.name, self.text = name, description[:_MOST_CHARACTERS]
        self.wording = tuple(stems(self.text))
        self.stems = frozenset(self.wording)

    @cached_property
    def mentions(self) -> Counter[str]:
        return Counter(self.wording)

    @cached_property
    def phrases(self) -> set[Wording]:
        """Each three words in a row."""
        return set(zip(self.wording, self.wording[1:], self.wording[2:], strict=False))

    @cached_property
    def name_words(self) -> list[str]:
        return words(self.name.lower())

    @cached_property
    def subjects(self) -> Stems:
        """The words of its description that its name has too."""
        return frozenset(filter(self.is_named_for, self.stems - GENERIC))

    @cached_property
    def terms(self) -> Stems:
        """The products, formats and numbers that it names."""
        sentences = re.split(r"[.!?:;]\s+|\n", self.text)
        inner = (word for sentence in sentences for word in words(sentence)[1:])
        return self.stems.intersection(map(stem, filter(is_term, inner))) - GENERIC

    def is_named_for(self, word: str) -> bool:
        """A part counts, so that `Digital Ocean` is found in `digitalocean`."""
        is_part = len(word) >= _SHORTEST_PART and word in "".join(self.name_words)
        return is_part or word in map(stem, self.name_words)

    def own_words(self, other: "Described") -> set[str]:
        """The subjects that it stresses more than the other, and the terms that the other lacks."""
        stressed = {word for word in self.subjects if self.mentions[word] > other.mentions[word]}
        own = stressed | (self.terms - other.stems)
        return {word for word in own if not other.is_named_for(word)}


class Overlap(NamedTuple):
    first: int
    second: int
    """Both are places in the list that was searched."""
    similarity: float


def overlaps(skills: Sequence[Described], give_way: Callable[[], None]) -> list[Overlap]:
    """The most alike first. Of several that say the same, each is paired with the first alone."""
    saying: defaultdict[Wording, list[int]] = defaultdict(list)
    distinct, found = {}, []
    for index, skill in enumerate(skills):
        equals = (other for other in saying[skill.wording] if skills[other].hosts & skill.hosts)
        if (first := next(equals, None)) is not None:
            found.append(Overlap(first, index, 1.0))
        elif skill.wording:
            saying[skill.wording].append(index)
            distinct[index] = skill
    collection = _Collection(distinct.values())
    for first, second in _likely_pairs(distinct, collection.counts):
        give_way()
        one, other = skills[first], skills[second]
        if one.hosts & other.hosts and (similarity := collection.overlap(one, other)):
            found.append(Overlap(first, second, similarity))
    return sorted(found, key=lambda overlap: (-overlap.similarity, overlap))


class _Collection:
    """All descriptions together, which show what is rare and what is boilerplate."""

    def __init__(self, skills: Collection[Described]) -> None:
        self._skills = skills
        self.counts = Counter(word for skill in skills for word in skill.stems)
        self._weights = {
            word: 1 / (1 + math.log(max(1, count / _STILL_RARE)))
            for word, count in self.counts.items()
        }
        self._totals = {skill: self._weight(skill.stems) for skill in skills}

    def overlap(self, one: Described, other: Described) -> float:
        """The share of their words that both have, by weight. 0 if they do not overlap."""
        shared = one.stems & other.stems
        both, total = 2 * self._weight(shared), self._totals[one] + self._totals[other]
        if both < _LEAST_SIMILARITY * total or len(shared) < _FEWEST_SHARED:
            return 0
        if both < _NEARLY_THE_SAME * total:
            boilerplate = 2 * self._weight(shared & self._boilerplate(one, other))
            if both - boilerplate < _LEAST_SIMILARITY * (total - boilerplate):
                return 0
        return 0 if self._swap_one_word(one, other) or _are_set_apart(one, other) else both / total

    def _weight(self, stems: Stems) -> float:
        return math.fsum(map(self._weights.__getitem__, stems))

    @cached_property
    def _phrase_counts(self) -> Counter[Wording]:
        return Counter(phrase for skill in self._skills for phrase in skill.phrases)

    def _boilerplate(self, one: Described, other: Described) -> set[str]:
        """The words of the phrases that these two share with several others."""
        counts, shared = self._phrase_counts, one.phrases & other.phrases
        return {word for phrase in shared if counts[phrase] > _STILL_RARE for word in phrase}

    def _swap_one_word(self, one: Described, other: Described) -> bool:
        """Whether they fill one gap of a template, as a third description shows it to be."""
        ours, theirs = one.stems - other.stems - GENERIC, other.stems - one.stems - GENERIC
        shared = one.stems & other.stems
        return len(ours) == len(theirs) == 1 and all(self.counts[word] > 2 for word in shared)


def _likely_pairs(
    distinct: dict[int, Described], counts: Counter[str]
) -> Iterator[tuple[int, int]]:
    """Those that share one of their rarest words."""
    having: defaultdict[str, list[int]] = defaultdict(list)
    for index, skill in distinct.items():
        shared = sorted((counts[word], word) for word in skill.stems if counts[word] > 1)
        earlier = set()
        for _, word in shared[:_RAREST_WORDS]:
            earlier.update(having[word][-_NEIGHBOURS:])
            having[word].append(index)
        yield from ((other, index) for other in earlier)


def _are_set_apart(one: Described, other: Described) -> bool:
    if _are_of_one_family(one, other):
        return True
    ours, theirs = one.own_words(other), other.own_words(one)
    if ours and theirs:
        return True
    if not (ours or theirs):
        return False
    narrower, own, wider = (one, ours, other) if ours else (other, theirs, one)
    subjects = own & narrower.subjects
    is_for_a_product = bool(subjects & narrower.terms - wider.stems)
    is_a_variant = bool(subjects) and set(wider.name_words) < set(narrower.name_words)
    return is_for_a_product or is_a_variant or _are_siblings(one.name_words, other.name_words)


def _are_of_one_family(one: Described, other: Described) -> bool:
    """Whether the names begin alike, and the rest of one is a subject that the other's is not."""
    ours, theirs = (set(map(stem, skill.name_words[2:])) for skill in (one, other))
    if one.name_words[:2] != other.name_words[:2] or ours <= theirs or theirs <= ours:
        return False
    return bool((ours - theirs) & one.subjects or (theirs - ours) & other.subjects)


def _are_siblings(one: list[str], other: list[str]) -> bool:
    """Whether two names of a family differ in one word, as `queue-py` and `queue-ts`."""
    differ_in_one = len(one) == len(other) and sum(map(str.__ne__, one, other)) == 1
    return differ_in_one and (len(one) > 2 or one[0] == other[0])
