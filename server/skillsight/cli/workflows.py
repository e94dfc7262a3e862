"""The `workflow` commands that show or change the catalog."""

import os
from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

from attrs import evolve

from skillsight.cli.changes import with_consent
from skillsight.cli.history import local_time
from skillsight.cli.layout import Line, hanging, table
from skillsight.cli.output import Output, Piece, here, shown
from skillsight.operations import workflow_mounts, workflows
from skillsight.uris import to_uri
from skillsight_model.workflows.revisions import command
from skillsight_protocol import workflows as wire

T = TypeVar("T")


def _report(out: Output, result: T, lines: Callable[[T], Iterator[Line]]) -> int:
    if out.as_json:
        out.json(result)
    else:
        out.lines(lines(result))
    return 0


def mount(arguments: Namespace, out: Output) -> int:
    session, name = here(), arguments.skill
    is_path = name.startswith(".") or (os.sep in name and os.path.exists(name))
    params = (
        wire.MountParams(uri=to_uri(os.path.abspath(name))) if is_path else wire.MountParams(name)
    )
    params = evolve(params, dry_run=arguments.dry_run, confirmed=arguments.yes)
    result = with_consent(partial(workflow_mounts.mount, session), params, out, show=None)
    _report(out, result, lambda done: _mount_lines(done, arguments.dry_run))
    return int(bool(result.refused))


def _mount_lines(result: wire.MountResult, is_dry: bool) -> Iterator[Line]:
    for mounted in result.mounted:
        done = "would be mounted" if is_dry else "mounted"
        state = f"{done}, in place of {mounted.previous}" if mounted.previous else done
        yield [
            (f"{mounted.id}  {mounted.revision}  ", "bold"),
            state if mounted.changed else "unchanged",
        ]
        for line in mounted.diff.split("\n")[:-1] if is_dry else ():
            yield [(line, {"+": "green", "-": "red"}.get(line[:1], ""))]
        for note in mounted.warnings:
            yield from hanging([(f"  line {note.line}  ", "yellow")], note.message)
        for drift in mounted.drift:
            yield from hanging([("  drift  ", "yellow")], drift.message)
    for refused in result.refused:
        yield [(f"{shown(refused.uri)}  ", "bold"), ("refused", "red")]
        for note in refused.problems:
            yield from hanging([(f"  line {note.line}  ", "red")], note.message)


def list_workflows(arguments: Namespace, out: Output) -> int:
    return _report(out, workflows.workflows(here(), wire.WorkflowsParams()), _list_lines)


def _list_lines(result: wire.WorkflowsResult) -> Iterator[Line]:
    rows: list[list[Piece]] = [
        [
            workflow.id,
            workflow.revision,
            workflow.skill,
            ("drift" * bool(workflow.drift), "yellow"),
            workflow.description,
        ]
        for workflow in result.workflows
    ]
    yield from table([["ID", "REVISION", "SKILL", "", "DESCRIPTION"], *rows]) if rows else ()
    yield from _unmounted_lines(result)


def _unmounted_lines(result: wire.WorkflowsResult) -> Iterator[Line]:
    if not result.workflows:
        yield ["No workflow is mounted in this workspace."]
    for shipped in result.unmounted:
        yield [(f"{shipped.id} is not mounted: {command('mount', shipped.skill)}", "dim")]


def status(arguments: Namespace, out: Output) -> int:
    return _report(
        out, workflows.workflows(here(), wire.WorkflowsParams(arguments.id)), _status_lines
    )


def _status_lines(result: wire.WorkflowsResult) -> Iterator[Line]:
    for index, workflow in enumerate(result.workflows):
        newest, *older = (
            f"{past.revision}, mounted {local_time(past.mounted_at)}" for past in workflow.revisions
        )
        yield from [[]] * bool(index)
        yield [(workflow.id, "bold"), f"  from {workflow.skill}"]
        for label, text in (
            (
                "file",
                f"{workflow.file_revision}, {shown(workflow.uri)}" if workflow.uri else "none",
            ),
            ("newest", newest),
            *(("older", text) for text in older),
            *(("service", _service_text(service)) for service in workflow.services),
            *(("drift", drift.message) for drift in workflow.drift),
        ):
            yield from hanging([(f"  {label:<9}", "yellow" if label == "drift" else "dim")], text)
    yield from _unmounted_lines(result)


def _service_text(service: wire.WorkflowService) -> str:
    text = f"{service.name} runs {service.workflow} at {service.revision}"
    if service.exposed_at is None:
        return f"{text}; not exposed"
    return f"{text}; exposed as {service.slug} since {local_time(service.exposed_at)}"


def _service_lines(service: wire.WorkflowService) -> Iterator[Line]:
    yield [f"The service {_service_text(service)}."]


def unmount(arguments: Namespace, out: Output) -> int:
    return _report(out, workflows.unmount(here(), wire.UnmountParams(arguments.id)), _list_lines)


def bind(arguments: Namespace, out: Output) -> int:
    params = wire.BindParams(arguments.id, arguments.revision, arguments.service)
    return _report(out, workflows.bind(here(), params), _service_lines)


def unbind(arguments: Namespace, out: Output) -> int:
    return _report(
        out, workflows.unbind(here(), wire.UnbindParams(arguments.service)), _status_lines
    )


def expose(arguments: Namespace, out: Output) -> int:
    params = wire.ExposeParams(arguments.service, arguments.slug)
    return _report(out, workflows.expose(here(), params), _service_lines)
