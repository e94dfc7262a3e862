"""The skills under test: their cases, how each stands in the agent, and its last result."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from skillsight.store.trigger_answers import Stored, stored_answers
from skillsight.triggers.case_files import CaseFiles
from skillsight.triggers.examinee import Examinee
from skillsight_model.skills.skill import Skill, stem
from skillsight_model.triggers.cases import CaseFile
from skillsight_model.triggers.expectations import Expectation
from skillsight_model.triggers.guests import guests_with
from skillsight_model.triggers.lineups import Lineup, Offer
from skillsight_model.triggers.scores import Answers, Judged
from skillsight_model.wording import counted


class Subject(NamedTuple):
    skill: Skill | None
    """None for a request that is tried on no skill in particular."""
    files: Sequence[CaseFile]
    expectations: Sequence[Expectation]
    lineup: Lineup
    offer: Offer
    conditions: str
    notes: tuple[str, ...] = ()

    def judge(self, expectation: Expectation, answers: Answers) -> Judged:
        instead = expectation.instead
        is_there = instead and stem(instead) in map(stem, self.lineup.paths)
        return Judged(expectation, self.offer.name, answers, instead if is_there else "")


class Subjects:
    def __init__(self, examinee: Examinee) -> None:
        self.examinee, self.case_files = examinee, CaseFiles(examinee.snapshot)
        self._lineup = cache(examinee.lineup)

    def of(
        self, skill: Skill | None, query: str | None = None, reworded: Skill | None = None
    ) -> Subject:
        """A `query` takes the place of the skill's cases."""
        examinee, trial = self.examinee, self.examinee.trial
        lineup = self._lineup(guests_with(examinee.snapshot, examinee.view, skill), reworded)
        offer = lineup.offer(skill) if skill else Offer("")
        files, cases = self.case_files.of(skill) if skill and query is None else ([], [])
        cases += [] if query is None else [Expectation(skill, query, True if skill else None)]
        names = [name for name in lineup.paths if any(name in case.query for case in cases)]
        kept = [
            case
            for case in cases
            if not (trial and any(trial.injects(case.query, name) for name in names))
        ]
        notes: tuple[str, ...] = ()
        if calls := len(cases) - len(kept):
            notes = (
                f"A call by name leaves no choice, so it leaves out {counted(calls, 'request')}.",
            )
        return Subject(skill, files, kept, lineup, offer, examinee.conditions(lineup), notes)

    def with_cases(self, skills: Iterable[Skill]) -> list[Subject]:
        """Of several copies of a skill, one that the agent does not load yields to one it does."""
        found = [self.of(skill) for skill in skills if self.case_files.of(skill)[0]]
        offered = {it.skill.name for it in found if it.skill and not it.offer.blocked}
        return [
            it for it in found if it.skill and not (it.offer.blocked and it.skill.name in offered)
        ]

    def under(self, conditions: str, query: str) -> Answers | None:
        rows = self._stored.get(query, ())
        return next((row.answers for row in rows if row.answers.conditions == conditions), None)

    def last_reported(self, query: str) -> Answers:
        rows = self._stored.get(query, ())
        return next((row.answers for row in rows if row.reported), Answers())

    def last_results(self, subject: Subject) -> list[Judged]:
        """Answers under today's conditions, or else the latest."""
        return [
            subject.judge(
                case, self.under(subject.conditions, case.query) or self.last_reported(case.query)
            )
            for case in subject.expectations
        ]

    @cached_property
    def _stored(self) -> dict[str, list[Stored]]:
        return stored_answers(self.examinee.workspace, self.examinee.id)
