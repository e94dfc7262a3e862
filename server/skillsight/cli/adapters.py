"""`import`, and the `adapter` commands that run nothing."""

import os
import re
from argparse import Namespace
from collections.abc import Iterator

from attrs import evolve

from skillsight import progress
from skillsight.cli.layout import Line, hanging
from skillsight.cli.output import Output, here
from skillsight.cli.questions import agrees, can_ask
from skillsight.operations import adapters
from skillsight.uris import to_uri
from skillsight_model.services.invocation import written
from skillsight_model.wording import counted
from skillsight_protocol import adapters as wire

_GIT_URL = re.compile(r"[a-z+]+://|[\w.-]+@[\w.-]+:")


def import_(arguments: Namespace, out: Output) -> int:
    session, params = here(), _params(arguments)
    with progress.followed(out.note if out.is_terminal else lambda message: None):
        if audits := params.all and not (params.confirmed or params.dry_run or out.as_json):
            audit = adapters.import_adapters(session, evolve(params, dry_run=True))
            out.lines([*_audit(audit), *_summary(audit)])
            if can_ask(out) and (audit.imported or audit.removed):
                if not agrees("Import them?" if audit.imported else "Remove them?"):
                    return 1
                params = evolve(params, confirmed=True, digest=audit.digest)
        result = adapters.import_adapters(session, params)
    if out.as_json:
        out.json(result)
    else:
        out.lines([*(() if audits else _audit(result)), *_summary(result)])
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


def _audit(result: wire.ImportResult) -> Iterator[Line]:
    for each in result.imported:
        head: Line = [("ok       ", "green"), (f"{each.id}  ", "bold")]
        yield from hanging(head, f"Reaches {', '.join(each.hosts)}. Needs {each.needs}.")
    for one in result.refused:
        place = ":".join(str(part) for part in (one.file, one.line) if part)
        yield [("refused  ", "red"), (f"{one.id}  ", "bold"), (place, "dim")]
        yield from hanging([" " * 9], one.reason)


def _summary(result: wire.ImportResult) -> Iterator[Line]:
    yield from _changes(result, would=result.dry_run)
    verb = "would be imported" if result.dry_run else "imported"
    yield [
        (
            f"{counted(len(result.imported), 'adapter')} {verb}, {len(result.refused)} refused.",
            "bold",
        )
    ]


def _changes(found: wire.Changes, would: bool = False) -> Iterator[Line]:
    for word, ids in (
        ("added", found.added),
        ("changed", found.changed),
        ("removed", found.removed),
    ):
        if ids:
            yield from hanging(
                [f"To be {word}: " if would else f"{word.title()}: "], ", ".join(ids)
            )


def search(arguments: Namespace, out: Output) -> int:
    result = adapters.list_adapters(here(), wire.AdaptersParams(" ".join(arguments.words)))
    if out.as_json:
        out.json(result)
    else:
        out.lines(line for each in result.adapters for line in _card(each))
        out.lines([[(f"{counted(len(result.adapters), 'adapter')}.", "bold")]])
    return 0


def _card(adapter: wire.Adapter) -> Iterator[Line]:
    yield from hanging([(f"{adapter.id}  ", "bold")], adapter.description)
    takes = (
        f"{each.key}=…" if each.required else f"[{each.key}={written(each.default)}]"
        for each in adapter.slots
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


def change(arguments: Namespace, out: Output) -> int:
    result = adapters.change_adapters(
        here(), wire.ChangeAdaptersParams(arguments.action, arguments.id)
    )
    if out.as_json:
        out.json(result)
    else:
        out.lines([*_changes(result)] or [["Undone. No adapter differs."]])
    return 0
