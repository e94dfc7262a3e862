"""How Gemini reads a SKILL.md: as YAML and, failing that, line by line."""

import re

from skillsight_model.faults import fences, fields, files
from skillsight_model.hosts.host import Reading, Scan
from skillsight_model.hosts.parsers.js_values import js_yaml_4_value
from skillsight_model.hosts.parsers.js_yaml_4 import parse_as_js_yaml_4
from skillsight_model.hosts.parsers.repeated_keys import fields_or_fault
from skillsight_model.rules import Effect, Fault
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import Location
from skillsight_model.skills.skill import SkillFile

_OPENING = re.compile(r"\ufeff{0,2}---[ \t]*\r?\n")
_CLOSING = re.compile(r"\n---[ \t]*(?:\r?\n|\Z)")
_UNSAFE_IN_NAME = re.compile(r'[:\\/<>*?"|]')
_OWN_KEY = r"(?i)([ \t]*)(name|description)[ \t]*:(.*)"
_REQUIRED = ("name", "description")


def read(file: SkillFile, location: Location, scan: Scan) -> Reading:
    document = file.document
    texts = _texts(document, location.folder_name)
    if isinstance(texts, Fault):
        return Reading(file.field_text("name") or location.folder_name, faults=(texts,))
    name, description = _UNSAFE_IN_NAME.sub("-", texts["name"]), texts["description"]
    if description.strip():
        return Reading(name, description)
    empty = fields.missing_description(document).causing(Effect.NO_DESCRIPTION)
    return Reading(name, description, (empty,))


def _texts(document: Document, folder: str) -> dict[str, str] | Fault:
    text = document.text
    if document.garbled and "\0" in text:
        # It decodes UTF-16 and UTF-32 by their byte order marks, which Skillsight does not.
        return files.not_utf8(document).causing(Effect.UNKNOWN)
    opened = _OPENING.match(text)
    closed = opened and _CLOSING.search(text, opened.end())
    if not opened or not closed:
        return fences.not_found(document)
    source = text[opened.end() : closed.start() + 1]
    nodes = fields_or_fault(document, parse_as_js_yaml_4(document, source, opened.end()))
    if not isinstance(nodes, Fault):
        name, description = (js_yaml_4_value(nodes.get(key)) for key in _REQUIRED)
        if isinstance(name, str) and isinstance(description, str):
            return {"name": name, "description": description}
    texts = _line_by_line(source)
    for key in _REQUIRED:
        if key not in texts:
            return fields.missing(document, key, folder)
    return texts


def _line_by_line(source: str) -> dict[str, str]:
    """The last `name` and `description` in any case and at any depth, with wrapped lines joined."""
    texts, lines = {}, re.split(r"\r?\n", source)
    for index, line in enumerate(lines):
        if field := re.match(_OWN_KEY, line):
            key, parts = field[2].lower(), [field[3].strip()]
            if key == "description":
                parts = [] if re.fullmatch(r"[>|][-+]?", parts[0]) else parts
                parts += _wrapped(lines, index + 1, len(field[1]))
            texts[key] = _unquoted(" ".join(filter(None, parts)))
    return texts


def _wrapped(lines: list[str], first: int, indent: int) -> list[str]:
    """The lines up to a blank one, a comment, or a key that is indented no further."""
    ends = re.compile(rf"[ \t]*(?:#|$)|[ \t]{{0,{indent}}}[a-zA-Z0-9_-]+[ \t]*:")
    last = first
    while last < len(lines) and not (ends.match(lines[last]) or re.match(_OWN_KEY, lines[last])):
        last += 1
    return [line.strip() for line in lines[first:last]]


def _unquoted(value: str) -> str:
    quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'"
    return value[1:-1] if quoted else value
