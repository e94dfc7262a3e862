"""`eval`: whether the user's own agent picks a skill for the requests that it should."""

import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from skillsight.cli.changes import show_preview, with_consent
from skillsight.cli.junit import junit
from skillsight.cli.layout import Line, hanging
from skillsight.cli.output import Output, here, shown
from skillsight.operations.triggers import evaluate
from skillsight.progress import followed
from skillsight_model.text import on_one_line
from skillsight_model.wording import counted
from skillsight_protocol.errors import ErrorCode, SkillsightError
from skillsight_protocol.triggers import EvalParams, EvalResult, TestedSkill, TriggerCase

_STYLES = {"passed": "green", "failed": "bold red", "error": "bold yellow", None: "dim"}
_QUERY_CHARACTERS = 160
_LOGGED_STEPS = 10


def run_tests(arguments: Namespace, out: Output) -> int:
    is_text = arguments.format == "text"
    params = EvalParams(
        names=tuple(arguments.arguments),
        host=arguments.host,
        model=arguments.model,
        runs=arguments.runs,
        jobs=arguments.jobs,
        query=arguments.query,
        description=arguments.description,
        fresh=arguments.fresh,
        dry_run=arguments.dry_run,
        confirmed=arguments.yes and not is_text,
    )
    try:
        with _Progress() as tell, followed(tell):
            request = partial(evaluate, here())
            result = with_consent(
                request, params, out, arguments.yes, show_preview if is_text else None
            )
    except KeyboardInterrupt:
        out.note(
            "Cancelled. The runs that were done are kept, and the same command goes on from there."
        )
        raise
    except SkillsightError as error:
        if error.code is ErrorCode.CANCELED:
            raise SkillsightError(error.code, "Nothing was run.") from None
        raise
    if out.as_json:
        out.json(result)
    elif is_text:
        out.lines(_report(result, arguments.dry_run))
    else:
        print(junit(result))
    return 0 if result.passed else 1


class _Progress:
    """On a terminal it rewrites one line. A log gets a line now and then."""

    def __init__(self) -> None:
        self._steps, self._width = 0, 0

    def __enter__(self) -> "_Progress":
        return self

    def __call__(self, message: str) -> None:
        if sys.stderr.isatty():
            self._width = len(message)
            print(f"\r{message}", end="", file=sys.stderr, flush=True)
        elif self._steps % _LOGGED_STEPS == 0:
            print(message, file=sys.stderr, flush=True)
        self._steps += 1

    def __exit__(self, *failure: object) -> None:
        if self._width:
            print(f"\r{' ' * self._width}\r", end="", file=sys.stderr, flush=True)


def _report(result: EvalResult, is_dry: bool) -> Iterator[Line]:
    for place, (skill, cases) in enumerate(result.by_skill()):
        if place or result.made_runs:
            yield []
        if skill:
            yield from _skill_lines(skill, cases)
        if not (skill and skill.blocked):
            yield from _case_lines(cases)
    if result.problems:
        yield []
    for problem in result.problems:
        where = f"{shown(problem.uri)}:{problem.line}:{problem.column}"
        yield [(where, "bold"), f": {problem.severity}: {problem.message}"]
    yield []
    summary = result.preview.text if result.preview else _summary(result, is_dry)
    told = " ".join(skill.score.text for skill in result.skills if skill.score)
    notes = (note for note in result.notes if note not in told)
    for text in filter(None, (summary, result.stopped, *notes)):
        yield from hanging([], text)


def _skill_lines(skill: TestedSkill, cases: Sequence[TriggerCase]) -> Iterator[Line]:
    yield [(skill.name, "bold"), "  ", (shown(skill.uri), "dim")]
    wanted = sum(bool(case.should_trigger) for case in cases)
    counts = f"{counted(len(cases), 'case')}, of which {wanted:,} should trigger it."
    if skill.blocked:
        yield from hanging(["  ", ("not run  ", _STYLES["error"])], skill.blocked)
    texts = [skill.score.text if skill.score else counts, skill.change, *skill.notes]
    for text in filter(None, texts):
        yield from hanging(["  "], text)


def _case_lines(cases: Sequence[TriggerCase]) -> Iterator[Line]:
    """Those of files only if they did not pass. A failure that many share is told once."""
    errors = Counter(case.message for case in cases if case.outcome == "error")
    for case in cases:
        if case.uri and (case.outcome in ("passed", None) or errors[case.message] > 1):
            continue
        query = on_one_line(case.query)
        query = query if len(query) <= _QUERY_CHARACTERS else f"{query[: _QUERY_CHARACTERS - 1]}…"
        yield from hanging(["  ", (f"{case.outcome or 'not run':9}", _STYLES[case.outcome])], query)
        place = f" {shown(case.uri)}:{case.line}" if case.uri else ""
        if case.message:
            yield from hanging([" " * 11], f"{case.message}{place}", "dim")
    for message, count in errors.items():
        if count > 1:
            yield from hanging(
                ["  ", ("error    ", _STYLES["error"])], f"{count:,} cases. {message}"
            )


def _summary(result: EvalResult, is_dry: bool) -> str:
    if is_dry:
        return "It would make no run."
    counts = Counter(case.outcome for case in result.cases)
    return (
        f"{counts['passed']:,} passed, {counts['failed']:,} failed, "
        f"{counted(counts['error'], 'error')}. {counted(result.made_runs, 'run')} made, "
        f"{result.reused_runs:,} reused."
    )
