"""`show`, `listing`, `mode`, `new` and `link`."""

import os
import re
from argparse import Namespace
from functools import partial

from skillsight.cli.changes import approving, whole_question, with_consent
from skillsight.cli.layout import table
from skillsight.cli.output import Output, Piece, here, shown
from skillsight.cli.questions import agrees, can_ask
from skillsight.operations import assistant, authoring, modes
from skillsight.operations.session import Session
from skillsight.operations.skills import settings_problems
from skillsight_model.hosts import HOSTS
from skillsight_model.wording import code, counted, listed
from skillsight_protocol.assistant import ListingParams, LoadParams
from skillsight_protocol.authoring import LinkParams, NewParams, Placed
from skillsight_protocol.modes import ModesParams, ModesResult, OverrideParams, SetModeParams


def typed_line(words: list[str]) -> str:
    """Words as they would be typed after `/name`: one with a space in it needs quotes again."""
    return " ".join(
        word if re.fullmatch(r"""[^\s"']+""", word) else f"'{word}'" if '"' in word else f'"{word}"'
        for word in words
    )


def _here(out: Output) -> Session:
    """Settings that do not apply change what a model is shown, so they are never passed over."""
    session = here()
    for problem in settings_problems(session.workspace.snapshot):
        out.note(f"warning: {problem}")
    return session


def show(arguments: Namespace, out: Output) -> int:
    session, given = _here(out), typed_line(arguments.arguments)
    params = LoadParams(
        arguments.name, given, arguments.mode, arguments.host, confirmed=arguments.yes
    )
    result = assistant.load(session, params)
    # The skill is shown whether or not its workflows are mounted.
    asks = out.is_terminal and can_ask(out)
    if result.preview and asks and agrees(whole_question(result.preview)):
        approved = approving(params, result.preview)
        result = with_consent(partial(assistant.load, session), approved, out, show=None)
    if out.as_json:
        out.json(result)
    else:
        out.text(result.text if result.text.endswith("\n") else f"{result.text}\n")
        if result.call:
            out.note(f"Call it with {code(result.call, 200)}.")
        if result.state == "contested":
            out.note(f"warning: {result.reason}")
    return 0


def listing(arguments: Namespace, out: Output) -> int:
    params = ListingParams(arguments.mode, arguments.host, arguments.model)
    result = assistant.listing(_here(out), params)
    if out.as_json:
        out.json(result)
    elif result.host:
        out.text(result.text)
        room = f"of a budget of {result.budget:,}" if result.budget else "with no budget"
        out.note(
            f"{counted(len(result.skills), 'skill')} in {HOSTS[result.host.id].cited} "
            f"{result.host.version}: {result.characters:,} characters, {room}."
        )
        for note in result.notes:
            out.note(note)
    else:
        out.text(result.text)
        size = f"{result.characters:,} characters, about {result.estimated_tokens:,} tokens"
        out.note(f"{counted(len(result.skills), 'skill')} in the mode {result.mode}: {size}.")
    return 0


def mode(arguments: Namespace, out: Output) -> int:
    session, scope = _here(out), arguments.scope
    if arguments.overrides:
        for availability, target in arguments.overrides:
            result = modes.override(
                session, OverrideParams(target, availability, arguments.mode, scope)
            )
            (changed,) = (
                known for known in result.modes if known.id == (arguments.mode or result.mode)
            )
            for override in changed.overrides:
                if override.target == target and override.availability != availability:
                    file = shown(override.uri)
                    out.note(f"warning: {file} keeps {target} {override.availability} here.")
    elif arguments.mode:
        result = modes.set_mode(session, SetModeParams(arguments.mode, scope))
        if result.mode != arguments.mode:
            out.note(f"warning: This project's settings keep the mode at {result.mode} here.")
    else:
        result = modes.modes(session, ModesParams())
    if out.as_json:
        out.json(result)
    else:
        _print_modes(result, out)
    return 0


def _print_modes(result: ModesResult, out: Output) -> None:
    rows: list[list[Piece]] = [["", "MODE", "BUILT-INS ON", "FOR"]]
    for known in result.modes:
        mark, style = ("*", "green") if known.id == result.mode else ("", "")
        rows.append([(mark, style), (known.id, style), ", ".join(known.groups), known.summary])
    out.lines(table(rows))
    overrides = [
        [known.id, override.target, override.availability, shown(override.uri)]
        for known in result.modes
        for override in known.overrides
    ]
    if overrides:
        out.lines([[], *table([["MODE", "OVERRIDE", "IS", "IN"], *overrides])])


def new(arguments: Namespace, out: Output) -> int:
    result = authoring.new(
        _here(out), NewParams(arguments.name, arguments.description, arguments.scope)
    )
    return _print_placed(result, out, [f"Wrote {shown(result.uri)}"])


def link(arguments: Namespace, out: Output) -> int:
    return _print_placed(
        authoring.link(_here(out), LinkParams(arguments.name, arguments.host)), out, []
    )


def _print_placed(result: Placed, out: Output, lines: list[str]) -> int:
    if out.as_json:
        out.json(result)
        return 0
    lines += [f"Linked {shown(uri)} to {os.path.dirname(shown(result.uri))}" for uri in result.uris]
    lines += [f"Copied it to {shown(uri)}" for uri in result.copy_uris]
    lines += result.notes
    loading = [HOSTS[host].cited for host in result.hosts]
    lines.append(
        f"Loaded by {listed(loading)}." if loading else "No agent loads it. See `skillsight why`."
    )
    out.lines([line] for line in lines)
    return 0
