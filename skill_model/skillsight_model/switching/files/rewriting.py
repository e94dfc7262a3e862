"""Changing the values of a file in any of the syntaxes that agents' switches are written in."""

from copy import deepcopy

from skillsight_model import limits
from skillsight_model.hosts.levers import FRONT_MATTER, Change
from skillsight_model.hosts.parsers.settings_files import PastLimitError, Table, parse_settings
from skillsight_model.switching.files import front_matter
from skillsight_model.switching.files.members import is_same
from skillsight_model.switching.files.trees import TreeText
from skillsight_model.text import BOM


def rewritten(text: str, syntax: str, change: Change) -> str:
    """Raises a `ValueError`, with a clause, rather than give a text with any other values."""
    try:
        return BOM * text.startswith(BOM) + _rewritten(text.removeprefix(BOM), syntax, change)
    except RecursionError:
        raise ValueError(f"it has more than {limits.NESTING_LEVELS} levels") from None


def _rewritten(text: str, syntax: str, change: Change) -> str:
    new = deepcopy(old := _values(text, syntax))
    change(new)
    if is_same(old, new):
        return text
    text = _with_values(text, syntax, old, new)
    try:
        is_as_meant = _filled(_values(text.encode().decode(), syntax)) == _filled(new)
    except UnicodeEncodeError:
        raise ValueError("the skill's name or path is not UTF-8") from None
    except ValueError:
        is_as_meant = False
    if not is_as_meant:
        raise ValueError("it is written in a way that Skillsight cannot edit safely")
    return text


def _values(text: str, syntax: str) -> Table:
    if syntax == FRONT_MATTER:
        return front_matter.flags_of(text)
    try:
        values = parse_settings(text, syntax) if text.strip() else {}
    except PastLimitError:
        raise
    except ValueError as error:
        raise ValueError(f"it is not valid {syntax} ({error})") from error
    if values is None and syntax == "YAML":
        return {}
    if not isinstance(values, dict):
        raise ValueError("it holds no table of settings")
    return values


def _with_values(text: str, syntax: str, old: Table, new: Table) -> str:
    if syntax == FRONT_MATTER:
        return front_matter.with_flags(text, old, new)
    if syntax == "TOML":
        from skillsight_model.switching.files import toml  # tomlkit is slow to import.

        return toml.with_values(text, old, new)
    shorter = TreeText(text, syntax == "YAML").without_removed(old, new)
    return TreeText(shorter, syntax == "YAML").with_added(_values(shorter, syntax), new)


def _filled(value: object) -> object:
    """Without empty tables and lists, which a header in TOML may keep in being."""
    if not isinstance(value, dict):
        return value
    members = ((key, _filled(inner)) for key, inner in value.items())
    return {key: inner for key, inner in members if inner not in ({}, [])}
