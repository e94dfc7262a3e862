"""`search`, `install`, `outdated`, `update` and `uninstall`."""

import sys
from argparse import Namespace
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any, TypeVar

from skillsight import progress
from skillsight.cli.changes import consent_of, styled, with_consent
from skillsight.cli.layout import table
from skillsight.cli.output import Output, Piece, here
from skillsight.cli.questions import agrees, can_ask
from skillsight.operations import market
from skillsight.operations.session import Handler
from skillsight_protocol import market as wire
from skillsight_protocol.changes import Preview

Params = TypeVar("Params", bound=wire.ChangeParams)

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
        (hit.id, "" if hit.installs is None else f"{hit.installs:,}", hit.description)
        for hit in result.skills
    ]
    if rows:
        out.lines(table([("SOURCE", "INSTALLS", "DESCRIPTION"), *rows]))
    out.note("`skillsight install SOURCE` shows one first." if rows else "No skill was found.")
    return 0


def install(arguments: Namespace, out: Output) -> int:
    if arguments.list:
        return _browse(arguments, out)
    params = wire.InstallParams(
        **_options(arguments, arguments.skill, out), source=arguments.source
    )
    return _change(market.install, params, arguments, out)


def update(arguments: Namespace, out: Output) -> int:
    params = wire.ChangeParams(**_options(arguments, arguments.arguments, out))
    return _change(market.update, params, arguments, out)


def uninstall(arguments: Namespace, out: Output) -> int:
    params = wire.ChangeParams(**_options(arguments, arguments.arguments, out))
    return _change(market.uninstall, params, arguments, out)


def outdated(arguments: Namespace, out: Output) -> int:
    with _followed(out):
        result = market.outdated(here(), wire.OutdatedParams(arguments.scope, arguments.offline))
    failed = [wire.Refusal(skill.name, skill.reason) for skill in result.skills if skill.reason]
    if out.as_json:
        out.json(result)
    elif result.skills:
        out.lines(table([("NAME", "STATE", "COMMIT", "SOURCE"), *map(_row, result.skills)]))
        _warn(failed, out)
    if result.text and not out.as_json:
        out.lines([[result.text]])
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
        rows = [(offer.name, offer.kind, offer.description) for offer in result.skills]
        if rows:
            out.lines(table([("NAME", "KIND", "DESCRIPTION"), *rows]))
        else:
            out.note("It offers no skill.")
        _warn(result.refused, out)
    return 0


def _options(arguments: Namespace, names: Iterable[str], out: Output) -> dict[str, Any]:
    options = {"names": tuple(names), "scope": arguments.scope, "force": arguments.force}
    return options | consent_of(arguments, out)


def _change(
    operation: Handler[Params, wire.ChangeResult], params: Params, arguments: Namespace, out: Output
) -> int:
    was_previewed = False

    def show(preview: Preview, out: Output) -> None:
        nonlocal was_previewed
        was_previewed = True
        _show_with_diff(preview.text, preview.diff, arguments, out)

    with _followed(out):
        result = with_consent(partial(operation, here()), params, out, arguments.yes, show)
    if out.as_json:
        out.json(result)
    elif was_previewed:
        out.lines([[], *styled(result.text)])
    else:
        local_changes = "".join(change.diff for change in result.skills)
        diff = result.preview.diff if result.preview else local_changes
        _show_with_diff(result.text, diff, arguments, out)
    return _status(result)


def _show_with_diff(text: str, diff: str, arguments: Namespace, out: Output) -> None:
    """A skill's diff may be long, so it is shown only when it is wanted."""
    out.lines(styled(text))
    sys.stdout.flush()  # What follows on stderr speaks of it.
    asks = can_ask(out) and not arguments.yes
    if diff and (arguments.diff or (asks and agrees("Show the diff?"))):
        out.text(diff)
    elif diff and not asks:
        out.note("`--diff` shows how the files differ.")


def _status(result: wire.ChangeResult) -> int:
    return int(bool(result.refused) or any(change.action == "skip" for change in result.skills))


def _followed(out: Output) -> AbstractContextManager[None]:
    return nullcontext() if out.as_json else progress.followed(out.note)


def _warn(refusals: Iterable[wire.Refusal], out: Output) -> None:
    for refusal in refusals:
        out.note(f"warning: {refusal.name}: {refusal.reason}")
