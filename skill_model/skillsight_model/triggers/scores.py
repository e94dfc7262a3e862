"""From the agent's picks to a case's outcome and a skill's score."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from skillsight_model.skills.skill import stem
from skillsight_model.triggers.expectations import Expectation

Outcome = Literal["passed", "failed", "error"]
_Z = 1.96


class Answers(NamedTuple):
    """What an agent made of one request."""

    picked: tuple[str | None, ...] = ()
    """One for each run that ended."""
    wanted: int = 1
    """How many runs were asked for."""
    error: str = ""
    conditions: str = ""
    """Stands for the listing, the agent and the model."""
    asked: float = 0


class Judged(NamedTuple):
    expectation: Expectation
    name: str
    """The skill's, as the agent knows it."""
    answers: Answers
    instead: str = ""
    """The skill that should take the request in its place, if the agent has that one."""

    @property
    def picked(self) -> tuple[str | None, ...]:
        return self.answers.picked[: self.answers.wanted]

    @property
    def fires(self) -> int:
        return self.picked.count(self.name)

    @property
    def outcome(self) -> Outcome | None:
        """None until all its runs are made. A tie is a failure, whichever way the case goes."""
        if self.answers.error:
            return "error"
        runs = len(self.picked)
        if runs < self.answers.wanted:
            return None
        if self.expectation.should_trigger is None:
            return "passed"
        if self.instead:
            right = sum(stem(name or "") == stem(self.instead) for name in self.picked)
        else:
            right = self.fires if self.expectation.should_trigger else runs - self.fires
        return "passed" if 2 * right > runs else "failed"


class Rate(NamedTuple):
    fires: int
    runs: int
    low: float
    high: float


class Score(NamedTuple):
    outcomes: Counter[Outcome | None]
    hits: Rate
    false_fires: Rate
    missed_to: list[tuple[str | None, int]]
    """Who took the runs that the skill should have had, the most first. None stands for nobody."""


def score(cases: Sequence[Judged]) -> Score:
    """A case that ended in an error counts in no rate."""
    decided = [case for case in cases if case.outcome in ("passed", "failed")]
    wanted = [case for case in decided if case.expectation.should_trigger]
    unwanted = [case for case in decided if not case.expectation.should_trigger]
    takers = Counter(name for case in wanted for name in case.picked if name != case.name)
    outcomes = Counter(case.outcome for case in cases)
    return Score(outcomes, _rate(wanted), _rate(unwanted), takers.most_common())


def _rate(cases: Sequence[Judged]) -> Rate:
    """Wilson's interval. Runs of one request are much alike, so it counts requests, not runs."""
    if not cases:
        return Rate(0, 0, 0, 1)
    fires, runs = sum(case.fires for case in cases), sum(len(case.picked) for case in cases)
    share, weight = fires / runs, _Z**2 / len(cases)
    middle = (share + weight / 2) / (1 + weight)
    spread = math.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    return Rate(fires, runs, round(max(0, middle - spread), 3), round(min(1, middle + spread), 3))
