"""Switching the mode, and overriding what is available in one."""

import os
from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from skillsight.operations.assistant import announce
from skillsight.operations.lookup import mode_of, unknown_skill
from skillsight.operations.session import Session, implements, require_known
from skillsight.uris import to_uri
from skillsight.workspace.disk import leads_outside, replace_file
from skillsight.workspace.workspace import user_settings_file
from skillsight_model.modes import GROUP_PREFIX, GROUPS, MODES
from skillsight_model.settings import PROJECT_FILE
from skillsight_model.text import BOM, newline_of
from skillsight_model.wording import code
from skillsight_model.workspace.standing import resolve
from skillsight_protocol import modes as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError

Table = MutableMapping[str, Any]


@implements(wire.MODES)
def modes(session: Session, params: wire.ModesParams) -> wire.ModesResult:
    settings = session.workspace.snapshot.layout.settings
    return wire.ModesResult(
        settings.mode_id,
        tuple(
            wire.Mode(
                mode.id,
                mode.summary,
                mode.groups,
                tuple(
                    wire.Override(target, each.availability.value, to_uri(each.file))
                    for target, each in mode.overrides.items()
                ),
            )
            for mode in settings.modes.values()
        ),
    )


@implements(wire.SET_MODE)
def set_mode(session: Session, params: wire.SetModeParams) -> wire.ModesResult:
    mode = mode_of(session.workspace.snapshot, params.mode)
    announce(session)
    if params.scope != "session":
        with _editing(session, params.scope) as settings:
            settings["mode"] = mode.id
            if mode.id not in MODES:  # The file that defines it may not apply where this one does.
                _table(_table(settings, "modes"), mode.id)
    session.workspace.set_mode(mode.id if params.scope == "session" else None)
    announce(session)
    return modes(session, wire.ModesParams())


@implements(wire.OVERRIDE)
def override(session: Session, params: wire.OverrideParams) -> wire.ModesResult:
    _, snapshot = announce(session)
    removing, target = params.availability == "default", params.target
    if target.startswith(GROUP_PREFIX):
        require_known(target, [GROUP_PREFIX + each for each in GROUPS], "a group")
    elif not removing:
        if (skill := resolve(snapshot, target)) is None:
            raise unknown_skill(snapshot, target)
        target = target if target == skill.name else skill.key
    with _editing(session, params.scope) as settings:
        overrides = _table(
            _table(settings, "modes"), params.mode or snapshot.layout.settings.mode_id
        )
        if not removing:
            overrides[target] = params.availability
        elif overrides.pop(target, None) is None:
            message = (
                f"The {params.scope}'s settings have no override for {code(target)} in this mode."
            )
            raise SkillsightError(
                ErrorCode.NOT_FOUND, message, "`skillsight mode` shows the overrides."
            )
    announce(session)
    return modes(session, wire.ModesParams())


def _table(parent: Table, key: str) -> Table:
    found = parent.setdefault(key, {})
    if not isinstance(found, MutableMapping):
        raise SkillsightError(
            ErrorCode.CONFLICT, f"{code(key)} in the settings is no table.", "Correct it first."
        )
    return found


@contextmanager
def _editing(session: Session, scope: str) -> Iterator[Table]:
    """A settings file as a table. It is written back with its comments and line ends."""
    import tomlkit
    from tomlkit.exceptions import TOMLKitError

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
        text = path.read_bytes().decode() if path.exists() else ""
        document = tomlkit.parse(text.removeprefix(BOM).replace("\r\n", "\n"))
    except (TOMLKitError, UnicodeDecodeError) as error:
        message = f"{shown} is not valid TOML ({error}), and was left as it is."
        raise SkillsightError(ErrorCode.CONFLICT, message, "Correct it first.") from error
    yield document
    written = BOM * text.startswith(BOM) + tomlkit.dumps(document).replace("\n", newline_of(text))
    replace_file(str(path), written.encode())
    session.workspace.refresh(())


def _project_file(start: Path, top: Path) -> Path:
    """The nearest one, which has the last word, or a new one at the repository's top."""
    folders = (each for each in (start, *start.parents) if each.is_relative_to(top))
    return next(
        (each / PROJECT_FILE for each in folders if (each / PROJECT_FILE).exists()),
        top / PROJECT_FILE,
    )
