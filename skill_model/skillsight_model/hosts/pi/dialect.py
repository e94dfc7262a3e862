"""How Pi reads a skill's file. It repairs nothing, and needs only a description."""

import re
from pathlib import PurePosixPath

from skillsight_model.faults import fences, fields
from skillsight_model.hosts.fields import boolean
from skillsight_model.hosts.host import Reading, Scan
from skillsight_model.hosts.parsers.js_values import core_value
from skillsight_model.hosts.parsers.npm_yaml import parse_as_npm_yaml
from skillsight_model.hosts.parsers.repeated_keys import fields_or_fault
from skillsight_model.rules import Effect, Fault
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import Location
from skillsight_model.skills.skill import SkillFile
from skillsight_model.text import BOM
from skillsight_model.yaml_tree import Node

_CLOSING = re.compile(r"[\r\n]---")
_FLAG = "disable-model-invocation"


def read(file: SkillFile, location: Location, scan: Scan) -> Reading:
    document, folder = file.document, _holding_folder(location)
    nodes = _front_matter(document)
    if isinstance(nodes, Fault):
        return Reading(file.field_text("name") or folder, faults=(nodes,))
    name, description, flag = (core_value(nodes.get(key)) for key in ("name", "description", _FLAG))
    name = name if isinstance(name, str) and name else folder
    if not isinstance(description, str | None):
        fault = fields.wrong_type(document, "description", nodes["description"])
        return Reading(name, faults=(fault,))
    if not description or not description.strip():
        return Reading(name, faults=(fields.missing_description(document),))
    faults = []
    if flag is not True and boolean(nodes.get(_FLAG)):
        faults.append(fields.not_boolean(document, _FLAG, True).causing(Effect.IGNORES_VALUE))
    hidden = f"`{_FLAG}` is true" if flag is True else ""
    return Reading(name, description, tuple(faults), hidden)


def _holding_folder(location: Location) -> str:
    """For a loose file this is not the `folder_name`, which is then the file's own."""
    if location.misnamed:
        return PurePosixPath(location.path.replace("\\", "/")).parent.name
    return location.folder_name


def _front_matter(document: Document) -> dict[str, Node] | Fault:
    """From the character after the first three dashes to the next line that starts with three."""
    text = document.text
    fence = int(text.startswith(BOM))
    closed = _CLOSING.search(text, fence + 3) if text.startswith("---", fence) else None
    if not closed:
        return fences.not_found(document)
    start = fence + (5 if text.startswith("\r\n", fence + 3) else 4)
    parsed = parse_as_npm_yaml(document, text[start : closed.start() + 1], start)
    nodes = fields_or_fault(document, parsed)
    if isinstance(nodes, Fault) and not (fences.is_tidy(document) or document.front.error):
        return fences.not_found(document)
    return nodes
