"""How Hermes reads a SKILL.md: with PyYAML and, failing that, line by line."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any

from skillsight_model.faults import fields, files
from skillsight_model.hosts.host import Reading, Scan
from skillsight_model.hosts.parsers import line_by_line
from skillsight_model.hosts.parsers.front_matter import between
from skillsight_model.hosts.parsers.pyyaml import python_value
from skillsight_model.rules import Effect, Fault
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import Location
from skillsight_model.skills.skill import SkillFile
from skillsight_model.yaml_tree import YamlError

_FENCES = re.compile(r"(?s)\ufeff?---(.*?)(?:\r\n?|\n)---[^\S\r\n]*+[\r\n]")
_SUPPORT_FOLDERS = frozenset({"references", "templates", "assets", "scripts"})


def read(file: SkillFile, location: Location, scan: Scan) -> Reading:
    document = file.document
    if not document.utf8:
        return Reading(location.folder_name, faults=(files.not_utf8(document),))
    if location.nested and (support := _SUPPORT_FOLDERS.intersection(location.parts[1:])):
        return Reading(location.folder_name, faults=(files.skipped_folder(min(support)),))
    values, fault = front_matter(document)
    interpret = partial(_reading, document, location)
    if fault and values:
        return line_by_line.repaired(file, fault, interpret, values)
    reading = interpret(values)
    return reading._replace(faults=(fault.causing(Effect.LOSES_FIELDS),)) if fault else reading


def front_matter(document: Document) -> tuple[dict[str, Any], Fault | None]:
    """The fields that Hermes finds, and why not by YAML if it did not."""
    block = between(document, _FENCES)
    if isinstance(block, Fault):
        return {}, block
    source = block.with_line_feeds
    values = python_value(source, block.offset)
    if isinstance(values, dict | None):
        return values or {}, None
    if isinstance(values, YamlError):
        return dict(line_by_line.split_at_colons(source)), block.refusal(values)
    return {}, block.refusal(YamlError(block.offset, "no `key: value` lines"))


def _reading(document: Document, location: Location, values: Mapping[str, object]) -> Reading:
    description = str(values.get("description") or "").strip().strip("'\"")
    faults = (
        ()
        if description
        else (fields.missing_description(document).causing(Effect.NO_DESCRIPTION),)
    )
    return Reading(str(values.get("name", location.folder_name)), description or None, faults)
