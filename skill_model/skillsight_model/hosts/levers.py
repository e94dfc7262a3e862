"""How an agent says where and how its switches are written.

An agent's `switchboard` module gives the *levers* for a skill: each is one place in one file at
which that skill can be switched. A lever changes the file's parsed values. Keeping the file's text,
choosing among levers and testing that one has worked are the same for all agents.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum, StrEnum
from pathlib import PurePath
from typing import Any, NamedTuple

from skillsight_model.hosts.host import Exposure
from skillsight_model.hosts.parsers.settings_files import Table, table
from skillsight_model.skills.roots import Location
from skillsight_model.skills.skill import SkillFile

FRONT_MATTER = "front matter"
"""The syntax of a SKILL.md."""

Change = Callable[[Table], None]
"""Changes a file's values in place. It raises a `ValueError` if one of them is in the way."""


class Reach(StrEnum):
    """For whom and where a switch holds."""

    LOCAL = "local"
    """For the user, in this project."""
    PROJECT = "project"
    """For everyone who has the project."""
    USER = "user"
    """For the user, in all projects."""
    SKILL = "skill"
    """Wherever the skill goes, as it is written into the skill's own files."""


class Extra(Enum):
    """What a lever does beyond an agent's setting for one skill. The user has to ask for it."""

    WHOLE_PLUGIN = "plugin"
    EDIT_SKILL = "edit-skill"


class SwitchFile(NamedTuple):
    path: PurePath
    reach: Reach
    syntax: str = "JSON"
    blank: str = ""
    """The text that a new file starts from, if the agent wants more than an empty one."""


class Lever(NamedTuple):
    file: SwitchFile
    positions: Mapping[Exposure, Change]
    """How each exposure is written. `ON` is for overruling a setting that cannot be cleared."""
    clear: Change = lambda values: None
    """Takes out whatever the file says there about this one skill."""
    extra: Extra | None = None
    note: str = ""
    """What else its user should know, as a sentence."""


class Switchable(NamedTuple):
    """A skill as one agent has it."""

    name: str
    location: Location
    file: SkillFile
    plugin: str
    """The id of the plugin that brings it, as in the key of its root. Empty if there is none."""


Switchboard = Callable[[Switchable], Iterable[Lever]]
"""Of the levers with one reach, the preferred one comes first."""


def section(values: Table, keys: Sequence[str]) -> Table:
    """The table at a path of keys, which is made if it is missing."""
    for key in keys:
        if values.get(key) is None:
            values[key] = {}
        if not isinstance(values := values[key], dict):
            raise ValueError(f"`{key}` holds no table")
    return values


def put(keys: Sequence[str], value: object) -> Change:
    return lambda values: section(values, keys[:-1]).update({keys[-1]: value})


def drop(keys: Sequence[str], when: Callable[[Any], bool] = lambda value: True) -> Change:
    """The tables that this leaves empty go too."""

    def change(values: Table) -> None:
        holder = table(values, *keys[:-1])
        if keys[-1] in holder and when(holder[keys[-1]]):
            del holder[keys[-1]]
            if len(keys) > 1 and not holder:
                drop(keys[:-1])(values)

    return change


def append(keys: Sequence[str], item: object) -> Change:
    """A lone text in place of the list becomes its first item."""

    def change(values: Table) -> None:
        holder = section(values, keys[:-1])
        items = holder.get(keys[-1]) or []
        items = [items] if isinstance(items, str) else items
        if not isinstance(items, list):
            raise ValueError(f"`{keys[-1]}` holds no list")
        holder[keys[-1]] = items if item in items else [*items, item]

    return change


def discard(keys: Sequence[str], is_meant: Callable[[Any], bool]) -> Change:
    """A list that this leaves empty goes too."""

    def change(values: Table) -> None:
        holder = table(values, *keys[:-1])
        written = holder.get(keys[-1], [])
        items = written if isinstance(written, list) else [written]
        if (kept := [item for item in items if not is_meant(item)]) != items:
            holder[keys[-1]] = kept
            drop(keys, when=lambda left: not left)(values)

    return change


def in_turn(*changes: Change) -> Change:
    def change(values: Table) -> None:
        for step in changes:
            step(values)

    return change


def is_one_of(*names: str, fold: Callable[[str], str] = str) -> Callable[[object], bool]:
    """A test for the items of a list. `fold` is `str.lower` for an agent that ignores case."""
    return lambda item: isinstance(item, str) and fold(item.strip()) in map(fold, names)


def name_list(file: SwitchFile, setting: str, name: str, fold: Callable[[str], str] = str) -> Lever:
    """The commonest lever: a list of the skills that are off. `setting` has dots between keys."""
    keys = setting.split(".")
    return Lever(
        file, {Exposure.OFF: append(keys, name)}, discard(keys, is_one_of(name, fold=fold))
    )


def field_lever(skill: Switchable, key: str, exposure: Exposure) -> Lever:
    """A flag in the skill's own front matter."""
    file = SwitchFile(PurePath(skill.file.real), Reach.SKILL, FRONT_MATTER)
    cleared = drop([key], when=lambda value: value is True)
    return Lever(file, {exposure: put([key], True)}, cleared, Extra.EDIT_SKILL)


def plugin_lever(file: SwitchFile, plugin: str, off: Change, on: Change) -> Lever:
    note = f"This switches all of the plugin `{plugin}`, with any commands, hooks and servers."
    return Lever(file, {Exposure.OFF: off, Exposure.ON: on}, extra=Extra.WHOLE_PLUGIN, note=note)
