"""Switching the mode, and overriding what is available in one."""

import os
from collections.abc import MutableMapping, Sequence
from functools import reduce
from pathlib import Path
from typing import Any

from skillsight.changes.plans import plan_change
from skillsight.changes.steps import Write
from skillsight.operations.assistant import announce
from skillsight.operations.changing import carry_out
from skillsight.operations.lookup import mode_of, unknown_skill
from skillsight.operations.session import Session, implements, require_known
from skillsight.uris import to_uri
from skillsight.workspace.disk import leads_outside
from skillsight.workspace.workspace import user_settings_file
from skillsight_model.modes import GROUP_PREFIX, GROUPS, MODES, Mode
from skillsight_model.settings import PROJECT_FILE
from skillsight_model.text import BOM, newline_of
from skillsight_model.wording import code, nearest
from skillsight_model.workspace.view import resolve
from skillsight_protocol import modes as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError

_Setting = tuple[tuple[str, ...], object]
"""The keys that lead to a value, and the value."""


@implements(wire.MODES)
def modes(session: Session, params: wire.ModesParams) -> wire.ModesResult:
    settings = session.workspace.snapshot.layout.settings
    return wire.ModesResult(settings.mode_id, tuple(map(_to_wire, settings.modes.values())))


def _to_wire(mode: Mode) -> wire.Mode:
    overrides = (
        wire.Override(target, override.availability.value, to_uri(override.file))
        for target, override in mode.overrides.items()
    )
    return wire.Mode(mode.id, mode.summary, mode.groups, tuple(overrides))


@implements(wire.SET_MODE)
def set_mode(session: Session, params: wire.SetModeParams) -> wire.ModesResult:
    mode = mode_of(session.workspace.snapshot, params.mode)
    announce(session)
    if params.scope != "session":
        # The file that defines a user's mode may not apply everywhere that this one does.
        definition: list[_Setting] = [] if mode.id in MODES else [(("modes", mode.id), {})]
        title = f"Switch the mode to {code(mode.id)}"
        write_settings(session, title, params.scope, [(("mode",), mode.id), *definition])
    session.workspace.set_mode(mode.id if params.scope == "session" else None)
    announce(session)
    return modes(session, wire.ModesParams())


@implements(wire.OVERRIDE)
def override(session: Session, params: wire.OverrideParams) -> wire.ModesResult:
    _, snapshot = announce(session)
    removing, target = params.availability == "default", params.target
    known = snapshot.layout.settings.modes
    if params.mode and params.mode not in known and nearest(params.mode, known, edits=1):
        require_known(params.mode, known, "a mode")  # More likely a slip than a new mode.
    if target.startswith(GROUP_PREFIX):
        require_known(target, [GROUP_PREFIX + group for group in GROUPS], "a group")
    elif not removing:
        if (skill := resolve(snapshot, target)) is None:
            raise unknown_skill(snapshot, target)
        target = target if target == skill.name else skill.key
    mode_id = params.mode or snapshot.layout.settings.mode_id
    title = f"Set {code(target)} to {params.availability} in the mode {code(mode_id)}"
    setting = ("modes", mode_id, target), None if removing else params.availability
    write_settings(session, title, params.scope, [setting])
    return modes(session, wire.ModesParams())


def write_settings(session: Session, title: str, scope: str, settings: Sequence[_Setting]) -> None:
    """Change a settings file, and keep its comments and line ends."""
    layout = session.workspace.snapshot.layout
    path = (
        user_settings_file()
        if scope == "user"
        else _project_file(Path(layout.folders[0]), Path(layout.projects[0]))
    )
    shown = code(layout.show(str(path)), 200)
    if leads_outside(str(path), os.path.realpath(path), layout.projects):
        raise SkillsightError(
            ErrorCode.FORBIDDEN, f"{shown} is a link out of the project.", "Remove the link."
        )
    try:
        before = path.read_bytes().decode() if path.exists() else ""
        text = before.removeprefix(BOM).replace("\r\n", "\n")
        for keys, value in settings:
            _require_utf8(keys, value)
            text = _with_value(text, keys, value)
    except KeyError as error:
        message = f"{shown} has no override for {code(error.args[0])} in this mode."
        hint = "`skillsight mode` shows the overrides."
        raise SkillsightError(ErrorCode.NOT_FOUND, message, hint) from error
    except ValueError as error:
        message = f"{shown} cannot be changed ({error}), and was left as it is."
        raise SkillsightError(ErrorCode.CONFLICT, message, "Correct it first.") from error
    after = BOM * before.startswith(BOM) + text.replace("\n", newline_of(before))
    carry_out(session, plan_change(layout, title, [Write(path, after.encode())]))


def _require_utf8(keys: tuple[str, ...], value: object) -> None:
    for word in (*keys, str(value)):
        try:
            word.encode()
        except UnicodeEncodeError:
            message = f"{code(word)} is not UTF-8, so no settings file can name it."
            hint = "Rename the skill's folder, or give the skill a `name` and use that."
            raise SkillsightError(ErrorCode.INVALID_PARAMS, message, hint) from None


def _with_value(text: str, keys: tuple[str, ...], value: object) -> str:
    """None removes the key, and an empty table only makes sure that there is one."""
    import tomlkit  # The server starts without it.

    table: Any = (document := tomlkit.parse(text))
    *above, last = keys
    while above and above[0] in table:
        if not isinstance(table := table[(key := above.pop(0))], MutableMapping):
            raise ValueError(f"`{key}` is no table")
    if value is None:
        if above or table.pop(last, None) is None:
            raise KeyError(last)
    elif above or value != {} or last not in table:
        # In one assignment: among interleaved tables, tomlkit loses later changes to a new one.
        first, *below = (*above, last)
        table[first] = reduce(lambda inner, key: {key: inner}, reversed(below), value)
    return tomlkit.dumps(document)


def _project_file(start: Path, top: Path) -> Path:
    """The nearest one, which has the last word, or a new one at the repository's top."""
    folders = (folder for folder in (start, *start.parents) if folder.is_relative_to(top))
    files = (folder / PROJECT_FILE for folder in folders)
    return next((file for file in files if file.exists()), top / PROJECT_FILE)
