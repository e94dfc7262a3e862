"""Outcomes and scores in words."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import comb

from skillsight_model.triggers.scores import Judged, Rate, Score
from skillsight_model.wording import code, counted, first_few

_NAMED_TAKERS = 5
_UNLIKELY = 0.05


def case_message(case: Judged) -> str:
    if case.outcome in (None, "error"):
        return case.answers.error
    picks = f"It picked {_takers(Counter(case.picked).most_common())}."
    if case.outcome == "passed":
        return picks
    if case.instead:
        return f"It should go to {code(case.instead)}. {picks}"
    return f"{'Missed' if case.expectation.should_trigger else 'False fire'}. {picks}"


def label(agent: str, score: Score, is_current: bool) -> str:
    counts = score.outcomes
    parts = [f"{counts['passed']:,} of {counts.total():,} passed"]
    parts += [counted(counts["error"], "error")] if counts["error"] else []
    parts += [f"{counts[None]:,} not run"] if counts[None] else []
    return f"{agent}: {', '.join(parts)}{'' if is_current else ' (out of date)'}"


def rates(score: Score) -> list[str]:
    """Sentences."""
    lines = [
        f"{what}: {rate.fires:,} of {counted(rate.runs, 'run')}, {_share(rate)}."
        for what, rate in (("Hits", score.hits), ("False fires", score.false_fires))
        if rate.runs
    ]
    return [*lines, f"Misses went to {_takers(score.missed_to)}."] if score.missed_to else lines


def change(before: Sequence[Judged], after: Sequence[Judged], since: str) -> str:
    """Case by case, in the same order. Empty if no case has an outcome in both."""
    pairs = Counter(
        (old.outcome, new.outcome)
        for old, new in zip(before, after, strict=True)
        if {old.outcome, new.outcome} <= {"passed", "failed"}
    )
    better, worse = pairs["failed", "passed"], pairs["passed", "failed"]
    if not pairs:
        return ""
    if not (better or worse):
        return f"No case fares differently than {since}."
    passed = sum(case.outcome == "passed" for case in before)
    doubt = " So few could be chance." if _sign_test(better, worse) > _UNLIKELY else ""
    moves = f"{counted(better, 'case')} got better and {worse:,} got worse"
    return f"{moves} than {since}, where {passed:,} passed.{doubt}"


def _sign_test(better: int, worse: int) -> float:
    """How often a fair coin gives a split that is at least as uneven."""
    changed = better + worse
    ways = sum(comb(changed, count) for count in range(min(better, worse) + 1))
    return float(2 * ways / 2**changed)


def _share(rate: Rate) -> str:
    return f"{rate.fires / rate.runs:.0%} (95% interval {rate.low:.0%} to {rate.high:.0%})"


def _takers(counts: Iterable[tuple[str | None, int]]) -> str:
    takers = [
        f"{code(name) if name else 'no skill'} in {counted(runs, 'run')}" for name, runs in counts
    ]
    return first_few(takers, _NAMED_TAKERS)
