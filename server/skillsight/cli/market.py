"""`search`, `install`, `outdated`, `update` and `uninstall`."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, TypeVar

from attrs import evolve

from skillsight import progress
from skillsight.cli.layout import Line, hanging, table
from skillsight.cli.output import Output, Piece, here
from skillsight.cli.questions import agrees, can_ask
from skillsight.market.summary import LABEL_WIDTH, nothing_locked
from skillsight.operations import market
from skillsight.operations.session import Session
from skillsight_protocol import market as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError

Params = TypeVar("Params", bound=wire.ChangeParams)

_STYLES = {"error": "bold red", "warning": "bold yellow", "scripts": "yellow", "hint": "cyan"}
_STATE_STYLES = {"outdated": "yellow", "missing": "red", "unknown": "dim", "current": "green"}


def search(arguments: Namespace, out: Output) -> int:
    with _followed(out):
        result = market.search(
            here(), wire.SearchParams(" ".join(arguments.arguments), arguments.limit)
        )
    if out.as_json:
        out.json(result)
        return 0
    _warn(result.refused, out)
    rows = [
        (each.id, "" if each.installs is None else f"{each.installs:,}", each.description)
        for each in result.skills
    ]
    if rows:
        out.lines(table([("SOURCE", "INSTALLS", "DESCRIPTION"), *rows]))
    out.note("`skillsight install SOURCE` shows one first." if rows else "No skill was found.")
    return 0


def install(arguments: Namespace, out: Output) -> int:
    if arguments.list:
        return _browse(arguments, out)
    params = wire.InstallParams(**_options(arguments, arguments.skill), source=arguments.source)
    return _change(market.install, params, arguments, out)


def update(arguments: Namespace, out: Output) -> int:
    params = wire.ChangeParams(**_options(arguments, arguments.arguments))
    return _change(market.update, params, arguments, out)


def uninstall(arguments: Namespace, out: Output) -> int:
    params = wire.ChangeParams(**_options(arguments, arguments.arguments))
    return _change(market.uninstall, params, arguments, out)


def outdated(arguments: Namespace, out: Output) -> int:
    with _followed(out):
        result = market.outdated(here(), wire.OutdatedParams(arguments.scope, arguments.offline))
    failed = [wire.Refusal(each.name, each.reason) for each in result.skills if each.reason]
    if out.as_json:
        out.json(result)
    elif result.skills:
        out.lines(table([("NAME", "STATE", "COMMIT", "SOURCE"), *map(_row, result.skills)]))
        _warn(failed, out)
    else:
        out.lines([[nothing_locked(arguments.scope == "user")]])
    return int(bool(failed))


def _row(skill: wire.Installed) -> list[Piece]:
    state = f"{skill.state}, edited" if skill.modified else skill.state
    commits = (skill.commit or "")[:7]
    if skill.state == "outdated" and skill.latest_commit:
        commits = f"{commits} → {skill.latest_commit[:7]}".lstrip()
    return [skill.name, (state, _STATE_STYLES[skill.state]), commits, skill.source]


def _browse(arguments: Namespace, out: Output) -> int:
    with _followed(out):
        result = market.browse(here(), wire.BrowseParams(arguments.source))
    if out.as_json:
        out.json(result)
    else:
        rows = [(each.name, each.kind, each.description) for each in result.skills]
        if rows:
            out.lines(table([("NAME", "KIND", "DESCRIPTION"), *rows]))
        else:
            out.note("It offers no skill.")
        _warn(result.refused, out)
    return 0


def _options(arguments: Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {
        "names": tuple(names),
        "scope": arguments.scope,
        "force": arguments.force,
        "dry_run": arguments.dry_run,
        "confirmed": arguments.yes,
    }


def _change(
    operation: Callable[[Session, Params], wire.ChangeResult],
    params: Params,
    arguments: Namespace,
    out: Output,
) -> int:
    session = here()
    with _followed(out):
        if out.as_json:
            out.json(result := operation(session, params))
            return _status(result)
        result = operation(session, evolve(params, dry_run=True))
        out.lines(_styled(result.text))
        sys.stdout.flush()  # What follows on stderr speaks of it.
        _offer_diff(result, arguments, out)
        if result.needs_confirmation and not params.dry_run:
            _require_yes(arguments, out)
            result = operation(session, evolve(params, confirmed=True, plan_id=result.plan_id))
            out.lines([[], *_styled(result.text)])
    return _status(result)


def _require_yes(arguments: Namespace, out: Output) -> None:
    if not arguments.yes and not can_ask(out):
        raise SkillsightError(ErrorCode.NEEDS_CONFIRMATION, "Nothing was changed.", "Pass `--yes`.")
    if not arguments.yes and not agrees("Go ahead?"):
        raise SkillsightError(ErrorCode.CANCELED, "Nothing was changed.")


def _offer_diff(result: wire.ChangeResult, arguments: Namespace, out: Output) -> None:
    if not (diff := "".join(each.diff for each in result.skills)):
        return
    asks = can_ask(out) and not arguments.yes
    if arguments.diff or (asks and agrees("Show the local changes?")):
        out.text(diff)
    elif not asks:
        out.note("`--diff` shows the local changes.")


def _styled(text: str) -> Iterable[Line]:
    for line in text.splitlines():
        label, rest = line[:LABEL_WIDTH], line[LABEL_WIDTH:]
        if line.startswith(" "):
            yield from hanging([(label, _STYLES.get(label.strip(), "dim"))], rest)
        else:
            yield [(line, "bold")]


def _status(result: wire.ChangeResult) -> int:
    return int(bool(result.refused) or any(each.action == "skip" for each in result.skills))


def _followed(out: Output) -> AbstractContextManager[None]:
    return nullcontext() if out.as_json else progress.followed(out.note)


def _warn(refusals: Iterable[wire.Refusal], out: Output) -> None:
    for each in refusals:
        out.note(f"warning: {each.name}: {each.reason}")
