"""How Codex's switches are written: rules in the user's own file, of which the last counts."""

from collections.abc import Iterator
from pathlib import PurePath

from skillsight_model.hosts.codex.config import user_file
from skillsight_model.hosts.host import Exposure
from skillsight_model.hosts.levers import (
    Extra,
    Lever,
    Reach,
    Switchable,
    Switchboard,
    SwitchFile,
    append,
    discard,
    drop,
    in_turn,
    put,
)
from skillsight_model.hosts.parsers import sidecar
from skillsight_model.hosts.parsers.settings_files import Table, strings, table
from skillsight_model.machine import Place
from skillsight_model.skills.roots import Level

_RULES = "skills", "config"
_IMPLICIT = "policy", "allow_implicit_invocation"


def switchboard(place: Place) -> Switchboard:
    path = user_file(place.machine)

    def names(rule: Table, key: str, value: str) -> bool:
        written = strings(rule.get(key))
        if key == "name":
            return value in map(str.strip, written)
        paths = (place.machine.resolve(text, path.parent) for text in written)
        return value in (str(place.files.real(path)) for path in paths)

    def rule_lever(reach: Reach, key: str, value: str) -> Lever:
        # An equal rule may stand before one that turns the skill on again.
        put_last = in_turn(
            discard(_RULES, lambda rule: table(rule).get(key) == value),
            append(_RULES, {key: value, "enabled": False}),
        )
        cleared = discard(
            _RULES, lambda rule: table(rule).get("enabled") is False and names(rule, key, value)
        )
        return Lever(SwitchFile(path, reach, "TOML"), {Exposure.OFF: put_last}, cleared)

    def levers(skill: Switchable) -> Iterator[Lever]:
        if not skill.plugin:  # The path of a plugin's skill changes with each version.
            is_ours = PurePath(skill.file.real).is_relative_to(place.project()[-1])
            in_project = is_ours and skill.location.root.level is Level.PROJECT
            reach = Reach.LOCAL if in_project else Reach.USER
            yield rule_lever(reach, "path", skill.file.real)
            yield _sidecar_lever(skill)
        yield rule_lever(Reach.USER, "name", skill.name)

    return levers


def _sidecar_lever(skill: Switchable) -> Lever:
    file = SwitchFile(PurePath(skill.file.folder, sidecar.FORMAT.names[0]), Reach.SKILL, "YAML")
    cleared = drop(_IMPLICIT, when=lambda value: value is False)
    return Lever(file, {Exposure.HIDDEN: put(_IMPLICIT, False)}, cleared, Extra.EDIT_SKILL)
