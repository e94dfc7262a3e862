"""`import`, and the `adapter` commands that run nothing."""

import os
import re
from argparse import Namespace
from collections.abc import Iterator
from functools import partial

from attrs import evolve

from skillsight import progress
from skillsight.cli.changes import consent_of, show_report, with_consent
from skillsight.cli.layout import Line, hanging
from skillsight.cli.output import Output, here
from skillsight.operations import adapter_syncs, adapters
from skillsight.operations.adapter_audits import change_lines
from skillsight.uris import to_uri
from skillsight_model.services.invocation import written
from skillsight_model.wording import counted
from skillsight_protocol import adapters as wire
from skillsight_protocol.changes import Preview

_GIT_URL = re.compile(r"[a-z+]+://|[\w.-]+@[\w.-]+:")
_VERDICT_WIDTH = 9
_AUDIT_STARTS = tuple(verdict.ljust(_VERDICT_WIDTH) for verdict in ("ok", "refused", ""))


def import_(arguments: Namespace, out: Output) -> int:
    was_audited = False

    def show_audit(preview: Preview, out: Output) -> None:
        nonlocal was_audited
        was_audited = True
        out.lines(_styled_audit(preview.text))

    request = partial(adapters.import_adapters, here())
    with progress.followed(out.note if out.is_terminal else lambda message: None):
        result = with_consent(request, params := _params(arguments), out, show=show_audit)
    if out.as_json:
        out.json(result)
    else:
        lines = result.text.splitlines()
        unsaid = [line for line in lines if not (was_audited and line.startswith(_AUDIT_STARTS))]
        out.lines(_styled_audit("\n".join(unsaid)))
    return int(not result.imported or bool(params.only and result.refused))


def _params(arguments: Namespace) -> wire.ImportParams:
    params = wire.ImportParams(
        only=tuple(arguments.only),
        all=arguments.all,
        dry_run=arguments.dry_run,
        confirmed=arguments.yes,
    )
    if _GIT_URL.match(arguments.source):
        url, _, ref = arguments.source.partition("#")
        return evolve(params, git=url, ref=arguments.ref or ref or None)
    path = os.path.abspath(arguments.source)
    return (
        evolve(params, git=path, ref=arguments.ref)
        if arguments.ref
        else evolve(params, uri=to_uri(path))
    )


def _styled_audit(text: str) -> Iterator[Line]:
    for line in text.splitlines():
        if line.startswith(_AUDIT_STARTS):
            verdict, rest = line[:_VERDICT_WIDTH], line[_VERDICT_WIDTH:]
            yield from hanging([(verdict, "green" if verdict.startswith("ok") else "red")], rest)
        else:
            yield from hanging([], line, "bold")


def search(arguments: Namespace, out: Output) -> int:
    result = adapters.list_adapters(here(), wire.AdaptersParams(" ".join(arguments.words)))
    if out.as_json:
        out.json(result)
    else:
        out.lines(line for adapter in result.adapters for line in _card(adapter))
        out.lines([[(f"{counted(len(result.adapters), 'adapter')}.", "bold")]])
    return 0


def _card(adapter: wire.Adapter) -> Iterator[Line]:
    yield from hanging([(f"{adapter.id}  ", "bold")], adapter.description)
    takes = (
        f"{slot.key}=…" if slot.required else f"[{slot.key}={written(slot.default)}]"
        for slot in adapter.slots
    )
    for label, text in (
        ("takes", " ".join(takes)),
        ("returns", ", ".join(adapter.columns)),
        ("reaches", ", ".join(adapter.hosts)),
        ("needs", adapter.needs),
    ):
        if text:
            yield from hanging([(f"  {label:<9}", "dim")], text)
    yield []


def sync(arguments: Namespace, out: Output) -> int:
    params = wire.SyncAdaptersParams(arguments.source, arguments.ref, **consent_of(arguments, out))
    request = partial(adapter_syncs.sync_adapters, here())
    result = with_consent(request, params, out, arguments.yes)
    show_report(result, out)
    return int(bool(result.failed))


def change(arguments: Namespace, out: Output) -> int:
    result = adapters.change_adapters(
        here(), wire.ChangeAdaptersParams(arguments.action, arguments.id)
    )
    if out.as_json:
        out.json(result)
    else:
        out.lines([[line] for line in change_lines(result)] or [["Undone. No adapter differs."]])
    return 0
