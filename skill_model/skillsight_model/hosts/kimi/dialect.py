"""How Kimi Code reads a skill's file. It repairs nothing, but a loose file needs no fields."""

import re

from skillsight_model.faults import fences, fields, files
from skillsight_model.hosts.host import Reading, Scan
from skillsight_model.hosts.parsers.front_matter import (
    BOOLEAN,
    Fields,
    between,
    not_text,
    text_of,
    unread,
    wrong_type,
)
from skillsight_model.hosts.parsers.js_values import js_string
from skillsight_model.rules import Effect, Fault
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import Location
from skillsight_model.skills.skill import SkillFile

_FENCE = r"[^\S\n]*+---[^\S\n]*+"
_OPENING = re.compile(rf"\ufeff*+{_FENCE}(?:\n|\Z)")
_FENCES = re.compile(rf"(?s)\ufeff*+{_FENCE}\n\s*?(?=\S)(.*?)(?<=\n){_FENCE}(?:\n|\Z)")
_FLAGS = ("disable-model-invocation", "disable_model_invocation", "disableModelInvocation")
_HIDING_TYPES = ("flow", "reference")
_FIRST_LINE_CHARACTERS = 240


def read(file: SkillFile, location: Location, scan: Scan) -> Reading:
    document, folder = file.document, location.folder_name
    # It takes a hidden folder for a skill, but does not search one for skills.
    for group in location.parts[:-1]:
        if group.startswith(".") or group == "node_modules":
            return Reading(folder, faults=(files.skipped_folder(group),))
    if location.misnamed and not _OPENING.match(document.text):
        return Reading(folder, _first_line(document.text))
    block = between(document, _FENCES)
    if isinstance(block, Fault):
        return unread(file, location, block)
    if isinstance(values := block.by_js_yaml_4(), Fault):
        return unread(file, location, values)
    required = () if location.misnamed else ("name", "description")
    faults = list(filter(None, (not_text(document, key, values, folder) for key in required)))
    if cut := fences.early_end(document, block.offset + len(block.source)):
        faults = [cut.causing(Effect.DROPS if faults else Effect.CUTS_FIELDS)]
    name = text_of(values.get("name")) or folder
    description = text_of(values.get("description")) or _first_line(block.body)
    return _restricted(Reading(name, description, tuple(faults)), document, values)


def _first_line(body: str) -> str:
    line = body.strip().partition("\n")[0].strip() or "No description provided."
    return f"{line[: _FIRST_LINE_CHARACTERS - 1]}…" if len(line) > _FIRST_LINE_CHARACTERS else line


def _restricted(reading: Reading, document: Document, values: Fields) -> Reading:
    """With what its `type` and its flag keep it from."""
    kind = text_of(values.get("type", "prompt"))
    if kind not in ("prompt", "inline", *_HIDING_TYPES):
        fault = fields.unsupported_feature(
            document.span_of("type"), f"type: {js_string(values['type'])}"
        )
        return reading._replace(faults=(*reading.faults, fault))
    if kind in _HIDING_TYPES:
        reading = reading._replace(hidden=f"its `type` is `{kind}`", user_invocable=kind == "flow")
    flag = next((key for key in reversed(values) if key in _FLAGS), None)
    if flag and not isinstance(values[flag], bool):
        fault = wrong_type(document, flag, BOOLEAN).causing(Effect.EMPTIES_MENU)
        return reading._replace(faults=(*reading.faults, fault), user_invocable=False)
    return reading._replace(hidden=f"`{flag}` is true") if flag and values[flag] else reading
