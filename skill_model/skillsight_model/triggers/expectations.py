"""From the cases in files to what is expected of one skill."""

from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import NamedTuple

from skillsight_model.skills.skill import Skill, stem
from skillsight_model.text import START, Span
from skillsight_model.triggers.cases import Case, CaseFile


class Expectation(NamedTuple):
    skill: Skill | None
    """None for a request that is only tried, to see who takes it."""
    query: str
    should_trigger: bool | None
    instead: str = ""
    """Another skill that should take the request."""
    file: CaseFile | None = None
    span: Span = START

    @property
    def id(self) -> str:
        parts = self.skill and self.skill.key, self.query, self.should_trigger, self.instead
        return sha256(ascii(parts).encode()).hexdigest()[:16]


def expectations(
    skill: Skill, own: Iterable[CaseFile], shared: Iterable[CaseFile]
) -> list[Expectation]:
    """Each request once. The first file that has it decides."""
    names = skill.stems()
    cases = [(file, case) for file in own for case in file.cases]
    cases += [(file, case) for file in shared for case in _concerning(names, file)]
    found: dict[str, Expectation] = {}
    for file, case in cases:
        instead = "" if stem(case.expected) in names else case.expected
        should_trigger = not instead and case.should_trigger is not False
        expected = Expectation(skill, case.query, should_trigger, instead, file, case.span)
        found.setdefault(case.query, expected)
    return list(found.values())


def names_no_skill(file: CaseFile) -> bool:
    return not any(case.skill or case.expected for case in file.cases)


def _concerning(names: set[str], file: CaseFile) -> Iterator[Case]:
    """A request that no skill should take is a test of each skill that the file names."""
    named = [stem(case.skill or case.expected) for case in file.cases]
    if not names.isdisjoint(named):
        for case, name in zip(file.cases, named, strict=True):
            if name in names or not (name or case.should_trigger):
                yield case
