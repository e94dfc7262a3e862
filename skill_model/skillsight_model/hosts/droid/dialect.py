"""How Droid reads a SKILL.md. One field of the wrong type costs the whole skill."""

import re
from collections.abc import Callable
from functools import partial

from skillsight_model.faults import fields, files
from skillsight_model.hosts.host import Reading, Scan
from skillsight_model.hosts.parsers import line_by_line
from skillsight_model.hosts.parsers.front_matter import (
    BOOLEAN,
    Block,
    Fields,
    between,
    unread,
    wrong_type,
)
from skillsight_model.hosts.parsers.js_values import JsValue
from skillsight_model.rules import Effect, Fault
from skillsight_model.skills.roots import Location
from skillsight_model.skills.skill import SkillFile
from skillsight_model.text import on_one_line

_FENCES = re.compile(r"(?s)---\r?\n(.*?\n)---")
_NAME = re.compile(r"-*+[a-z0-9][a-z0-9-]*+")
_REQUIRED = ("name", "description")


def _is_text_or_texts(value: JsValue) -> bool:
    return all(isinstance(item, str) for item in (value if isinstance(value, list) else [value]))


_TYPES: dict[str, tuple[Callable[[JsValue], bool], tuple[str, ...]]] = {
    "text": (lambda value: isinstance(value, str), (*_REQUIRED, "license", "compatibility")),
    "a map": (lambda value: isinstance(value, dict), ("metadata",)),
    "text or a list of texts": (_is_text_or_texts, ("allowed-tools", "tools")),
    BOOLEAN: (
        lambda value: isinstance(value, bool),
        ("enabled", "user-invocable", "disable-model-invocation"),
    ),
}


def read(file: SkillFile, location: Location, scan: Scan) -> Reading:
    block = between(file.document, _FENCES)
    if isinstance(block, Fault):
        return unread(file, location, block)
    interpret = partial(_reading, block, location.folder_name)
    values = block.by_js_yaml_4()
    if isinstance(values, Fault):
        by_line = line_by_line.with_json_values(block.source)
        return line_by_line.repaired(file, values, interpret, by_line)
    return interpret(values)


def _reading(block: Block, folder: str, values: Fields) -> Reading:
    document, name, description = block.document, values.get("name"), values.get("description")
    faults = [fields.missing(document, key, folder) for key in _REQUIRED if values.get(key) is None]
    faults += [
        wrong_type(document, key, wanted)
        for wanted, (fits, keys) in _TYPES.items()
        for key in keys
        if key in values
        and not fits(values[key])
        and (key not in _REQUIRED or values[key] is not None)
    ]
    if not isinstance(name, str):
        return Reading(folder, faults=tuple(faults))
    if faults or not isinstance(description, str):
        return Reading(name, faults=tuple(faults), keeps_name=True)
    hidden = "`disable-model-invocation` is true" if values.get("disable-model-invocation") else ""
    if not _NAME.fullmatch(name):
        has_letter = re.search("[a-z0-9]", name.lower())
        effect = Effect.HIDES if has_letter else Effect.DROPS
        faults.append(fields.name_format(document, name).causing(effect))
        hidden = "its name has more than `a-z`, digits and hyphens"
    if not block.body:
        faults.append(files.empty_body(document).causing(Effect.HIDES))
        hidden = "its body is empty"
    if not description.strip():
        faults.append(fields.missing_description(document).causing(Effect.NO_DESCRIPTION))
    return Reading(
        name,
        description,
        tuple(faults),
        hidden,
        off="`enabled` is false" if values.get("enabled") is False else "",
        user_invocable=values.get("user-invocable") is not False,
        listed_as=on_one_line(description),
        keeps_name=True,
    )
