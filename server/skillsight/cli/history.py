"""`runs` and `jobs`."""

from argparse import Namespace
from collections.abc import Iterator
from datetime import datetime

from skillsight.cli.layout import Line, hanging, table
from skillsight.cli.output import Output, Piece, here, shown
from skillsight.operations import run_history
from skillsight.operations.jobs import change_job, list_jobs
from skillsight_model.services.invocation import written
from skillsight_model.wording import counted
from skillsight_protocol import runs as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError

_STYLES = {
    "success": "green",
    "active": "green",
    "running": "cyan",
    "pending": "cyan",
    "waiting": "yellow",
    "canceled": "dim",
}


def local_time(moment: str) -> str:
    return datetime.fromisoformat(moment).astimezone().strftime("%Y-%m-%d %H:%M")


def edition(run: wire.Run | wire.DryRun) -> str | None:
    if run.revision:
        return f"revision {run.revision}"
    return run.version and f"version {run.version}"


def run_summary(run: wire.Run) -> str:
    service = run.service and f"service {run.service}"
    what = ", ".join(filter(None, (run.target.id, edition(run), service, run.skill)))
    where = {"cloudRun": " in the cloud", "proxied": " through the gateway"}.get(run.kind, "")
    return f"Run {run.run_id}{where} ({what}): {run.status}. {run.reason or ''}".strip()


def question_text(question: wire.Question) -> str:
    shown = question.text.rstrip() if question.kind == "approval" else ""
    return f"{shown}\n{question.prompt}" if shown else question.prompt


def waiting_text(run: wire.Run, question: wire.Question) -> str:
    options = "--approve or --reject" if question.kind == "approval" else "--text TEXT"
    return (
        f"{question_text(question)}\nThe step {question.step} waits for `skillsight workflow "
        f"answer {run.run_id} --question {question.number}`, with {options}."
    )


def _step_lines(run: wire.Run) -> Iterator[Line]:
    rows: list[list[Piece]] = [
        [
            str(step.number),
            step.id,
            f"{step.type}, in {step.revision}" if step.revision != run.revision else step.type,
            (step.status, _STYLES.get(step.status, "red")),
            step.error or step.output,
        ]
        for step in run.steps
    ]
    yield from [[], *table([["#", "STEP", "TYPE", "STATUS", "RESULT"], *rows])] if rows else ()
    for question in run.questions:
        yield []
        yield [(waiting_text(run, question), "yellow")]


def _call(asked: wire.Run | wire.Job) -> str:
    return " ".join(
        [*(f"{slot.key}={written(slot.value)}" for slot in asked.slots), asked.text]
    ).strip()


def runs(arguments: Namespace, out: Output) -> int:
    if arguments.id == "cancel" and arguments.cancelled:
        result = wire.RunsResult(
            (run_history.cancel_run(here(), wire.RunIdParams(arguments.cancelled)),)
        )
    elif arguments.id == "cancel" or arguments.cancelled:
        raise SkillsightError(
            ErrorCode.INVALID_PARAMS,
            "It takes one id, or `cancel` and one id.",
            "See `skillsight runs --help`.",
        )
    else:
        result = run_history.list_runs(here(), wire.RunsParams(arguments.id, arguments.limit))
    if out.as_json:
        out.json(result)
    elif arguments.id:
        (run,) = result.runs
        out.lines(
            [
                [(run_summary(run), "bold")],
                *hanging(
                    [],
                    f"Started {local_time(run.started_at)} in {shown(run.workspace_uri)}. "
                    f"{_call(run)}",
                    "dim",
                ),
                *_step_lines(run),
            ]
        )
        out.text(f"\n{run.output.rstrip()}\n" if run.output and not arguments.cancelled else "")
    else:
        rows: list[list[Piece]] = [
            [
                run.run_id,
                local_time(run.started_at),
                f"{run.target.id}@{run.revision}" if run.revision else run.target.id,
                (run.status, _STYLES.get(run.status, "red")),
                f"It asks: {run.questions[0].prompt}"
                if run.questions
                else run.reason or run.output,
            ]
            for run in result.runs
        ]
        out.lines(
            table([["ID", "STARTED", "SKILL", "STATUS", "RESULT"], *rows])
            if rows
            else [["No runs yet."]]
        )
    return 0


def jobs(arguments: Namespace, out: Output) -> int:
    if arguments.action:
        result = change_job(here(), wire.JobParams(arguments.id, arguments.action))
    else:
        result = list_jobs(here(), wire.JobsParams())
    if out.as_json:
        out.json(result)
    else:
        out.lines(
            [
                *(line for job in result.jobs for line in (*job_lines(job), [])),
                [(f"{counted(len(result.jobs), 'job')}.", "bold")],
            ]
        )
        if result.note:
            out.note(result.note)
    return 0


def job_lines(job: wire.Job) -> Iterator[Line]:
    yield [
        (f"{job.job_id}  {job.target.id}  ", "bold"),
        (job.state, _STYLES.get(job.state, "yellow")),
    ]
    last = job.last_run
    for label, text in (
        ("slots", _call(job)),
        ("runs", job.target.kind == "workflow" and (job.revision or "the newest revision")),
        ("when", f"{job.schedule} ({job.time_zone}), in {shown(job.workspace_uri)}"),
        (
            "last",
            last
            and (
                f"{local_time(last.started_at)}, {last.status}, run {last.run_id}. "
                f"{last.reason or ''}"
            ),
        ),
        ("next", job.next_run_at and local_time(job.next_run_at)),
        ("paused", job.reason),
    ):
        if text:
            yield from hanging([(f"  {label:<8}", "dim")], text)
