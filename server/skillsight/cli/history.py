"""`runs` and `jobs`."""

from argparse import Namespace
from collections.abc import Iterator
from datetime import datetime

from skillsight.cli.layout import Line, hanging, table
from skillsight.cli.output import Output, Piece, here, shown
from skillsight.operations import history
from skillsight_model.services.invocation import written
from skillsight_model.wording import counted
from skillsight_protocol import runs as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError

_STYLES = {
    "success": "green",
    "active": "green",
    "running": "cyan",
    "pending": "cyan",
    "canceled": "dim",
}


def local_time(moment: str) -> str:
    return datetime.fromisoformat(moment).astimezone().strftime("%Y-%m-%d %H:%M")


def run_summary(run: wire.Run) -> str:
    what = ", ".join(
        filter(None, (run.target.id, run.version and f"version {run.version}", run.skill))
    )
    where = " in the cloud" if run.kind == "cloudRun" else ""
    return f"Run {run.run_id}{where} ({what}): {run.status}. {run.reason or ''}".strip()


def _call(asked: wire.Run | wire.Job) -> str:
    return " ".join(
        [*(f"{each.key}={written(each.value)}" for each in asked.slots), asked.text]
    ).strip()


def runs(arguments: Namespace, out: Output) -> int:
    if arguments.id == "cancel" and arguments.cancelled:
        result = wire.RunsResult(
            (history.cancel_run(here(), wire.RunIdParams(arguments.cancelled)),)
        )
    elif arguments.id == "cancel" or arguments.cancelled:
        raise SkillsightError(
            ErrorCode.INVALID_PARAMS,
            "It takes one id, or `cancel` and one id.",
            "See `skillsight runs --help`.",
        )
    else:
        result = history.list_runs(here(), wire.RunsParams(arguments.id, arguments.limit))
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
            ]
        )
        out.text(f"\n{run.output.rstrip()}\n" if run.output and not arguments.cancelled else "")
    else:
        rows: list[list[Piece]] = [
            [
                run.run_id,
                local_time(run.started_at),
                run.target.id,
                (run.status, _STYLES.get(run.status, "red")),
                run.reason or run.output,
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
        result = history.change_job(here(), wire.JobParams(arguments.id, arguments.action))
    else:
        result = history.list_jobs(here(), wire.JobsParams())
    if out.as_json:
        out.json(result)
    else:
        out.lines(
            [
                *(line for job in result.jobs for line in (*job_lines(job), [])),
                [(f"{counted(len(result.jobs), 'job')}.", "bold")],
            ]
        )
    return 0


def job_lines(job: wire.Job) -> Iterator[Line]:
    yield [
        (f"{job.job_id}  {job.target.id}  ", "bold"),
        (job.state, _STYLES.get(job.state, "yellow")),
    ]
    last = job.last_run
    for label, text in (
        ("slots", _call(job)),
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
