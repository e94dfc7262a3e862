"""How Cline reads a SKILL.md. It needs a body, and front matter only in a plugin."""

import re
from collections.abc import Iterator

from skillsight_model.faults import fields, files
from skillsight_model.hosts import specification
from skillsight_model.hosts.fields import SPECIFIED
from skillsight_model.hosts.host import Reading, Scan
from skillsight_model.hosts.parsers.front_matter import (
    BOOLEAN,
    Block,
    Fields,
    between,
    text_of,
    unread,
    wrong_type,
)
from skillsight_model.hosts.parsers.npm_yaml import parse_as_npm_yaml
from skillsight_model.rules import Effect, Fault
from skillsight_model.skills.roots import Location
from skillsight_model.skills.skill import SkillFile
from skillsight_model.text import BOM
from skillsight_model.yaml_tree import Mapping, Tree

_FENCES = re.compile(r"(?s)\ufeff?---\r?\n(.*?\n)---")
_TYPES = {"name": str, "description": str, "disabled": bool, "enabled": bool}


def read(file: SkillFile, location: Location, scan: Scan) -> Reading:
    document = file.document
    block = between(document, _FENCES)
    if isinstance(block, Fault):
        has_text = document.text.removeprefix(BOM).strip() and not scan.namespace
        fault = block.causing(Effect.LOSES_FIELDS) if has_text else block
        return Reading(location.folder_name, faults=(fault,))
    values = block.by_npm_yaml()
    if isinstance(values, Fault):
        if block.body and not scan.namespace and _is_yaml_without_fields(block):
            return Reading(location.folder_name, faults=(values.causing(Effect.LOSES_FIELDS),))
        return unread(file, location, values)
    name = text_of(values.get("name")) or location.folder_name
    description = text_of(values.get("description")) or None
    if scan.namespace:
        faults = _plugin_faults(file, location, values)
        return Reading(f"{scan.namespace}:{name}", description, tuple(faults))
    return Reading(
        name, description, tuple(_faults(block, values)), off=_off(values), keeps_name=True
    )


def _is_yaml_without_fields(block: Block) -> bool:
    parsed = parse_as_npm_yaml(block.document, block.source, block.offset)
    return isinstance(parsed, Tree) and not isinstance(parsed.root, Mapping)


def _faults(block: Block, values: Fields) -> Iterator[Fault]:
    if not block.body:
        yield files.empty_body(block.document)
    for key, wanted in _TYPES.items():
        is_read = key != "enabled" or values.get("disabled") is None
        if is_read and not isinstance(values.get(key), wanted | None):
            yield wrong_type(block.document, key, "text" if wanted is str else BOOLEAN)


def _off(values: Fields) -> str:
    if values.get("disabled") is None:
        return "`enabled` is false" if values.get("enabled") is False else ""
    return "`disabled` is true" if values["disabled"] else ""


def _plugin_faults(file: SkillFile, location: Location, values: Fields) -> Iterator[Fault]:
    """A plugin's skill must keep to the letter of the specification."""
    document = file.document
    yield from specification.breaches(file, location)
    for key, value in values.items():
        if key not in SPECIFIED:
            yield fields.unsupported_feature(document.span_of(key), key)
        elif key != "metadata" and not isinstance(value, str):
            yield wrong_type(document, key)
        elif key == "metadata" and not _maps_to_text(value):
            yield wrong_type(document, key, "a map of texts")


def _maps_to_text(value: object) -> bool:
    return isinstance(value, dict) and all(isinstance(text, str) for text in value.values())
