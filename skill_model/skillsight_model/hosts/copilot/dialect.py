"""How Copilot reads a skill or a command. It repairs nothing, and checks each field's type."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from skillsight_model.faults import fences, fields
from skillsight_model.hosts.fields import boolean
from skillsight_model.hosts.host import Reading, Scan
from skillsight_model.hosts.parsers.js_values import JsValue, core_value
from skillsight_model.hosts.parsers.repeated_keys import fields_or_fault
from skillsight_model.rules import Effect, Fault
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import Location, RootKind
from skillsight_model.skills.skill import SkillFile
from skillsight_model.yaml_tree import Mapping, Node, Scalar, Tree

_OPENING = re.compile(r"\ufeff?---[^\S\n]*\n")
_CLOSING = re.compile(r"\n---[^\S\n]*(?:\n|\Z)")
_NAME = re.compile(r"[a-zA-Z0-9][a-zA-Z0-9._:\- ]*")
_TEXTS = ("name", "description", "argument-hint")
_FLAGS = ("disable-model-invocation", "user-invocable")
FIELDS = frozenset({*_TEXTS, *_FLAGS, "allowed-tools"})
_DESCRIPTION_UNITS = 1024
_LINES_FOR_DESCRIPTION = 3


class _Parts(NamedTuple):
    nodes: dict[str, Node]
    body_start: int
    fault: Fault | None = None
    """Set if the front matter is YAML, but holds no fields."""


def read(file: SkillFile, location: Location, scan: Scan) -> Reading:
    document, is_command = file.document, location.root.kind is RootKind.COMMANDS
    parts = _split(document, is_command)
    if isinstance(parts, Fault):
        return Reading(file.field_text("name") or location.folder_name, faults=(parts,))
    nodes, body_start, fieldless = parts
    values = {key: _value(node) for key, node in nodes.items() if key in FIELDS}
    faults = list(_type_faults(document, location.folder_name, nodes, values))
    name, description = values.get("name"), values.get("description")
    name = name.strip() if isinstance(name, str) else location.folder_name
    faults += _name_faults(document, name)
    if not isinstance(description, str):
        description = _first_lines(document.text[body_start:])
        if fieldless:
            faults.append(fieldless)
        elif not (faults or is_command):
            faults.append(fields.missing_description(document).causing(Effect.TAKES_FIRST_LINES))
    elif (length := len(description.encode("utf-16-le", "replace")) // 2) > _DESCRIPTION_UNITS:
        faults.append(fields.too_long(document, "description", length, _DESCRIPTION_UNITS))
    elif not description.strip():
        faults.append(fields.missing_description(document).causing(Effect.NO_DESCRIPTION))
    hidden = values.get("disable-model-invocation") is True
    return Reading(
        "-".join(name.split()),
        description,
        tuple(faults),
        hidden="`disable-model-invocation` is true" if hidden else "",
        user_invocable=values.get("user-invocable") is not False,
    )


def _split(document: Document, is_command: bool) -> _Parts | Fault:
    """Only a command may do without front matter."""
    text = document.text
    opened = _OPENING.match(text)
    closed = opened and _CLOSING.search(text, opened.end() - 1)
    if not opened or not closed:
        return _Parts({}, 0) if is_command and not opened else fences.not_found(document)
    source = text[opened.end() : closed.start() + 1]
    if "|" in source or ">" in source:
        source = source.removesuffix("\n").removesuffix("\r")  # A block at the end loses its break.
    parsed = document.yaml(source, opened.end())
    nodes = fields_or_fault(document, parsed)
    if not isinstance(nodes, Fault):
        return _Parts(nodes, closed.end())
    if isinstance(parsed, Tree) and not isinstance(parsed.root, Mapping):
        return _Parts({}, closed.end(), nodes.causing(Effect.LOSES_FIELDS))
    return nodes


def _value(node: Node) -> JsValue:
    """Its parser differs from YAML 1.2 in that `012` is text and `0b11` a number."""
    if isinstance(node, Scalar) and node.implicit and node.text.startswith("0"):
        if re.fullmatch(r"0[0-9]+", node.text):
            return node.text
        if re.fullmatch(r"0b[01]{1,64}", node.text):
            return float(int(node.text, 0))
    return core_value(node)


def _type_faults(
    document: Document, folder: str, nodes: dict[str, Node], values: dict[str, JsValue]
) -> Iterator[Fault]:
    for key, value in values.items():
        if key in _FLAGS:
            if not isinstance(value, bool):
                yield fields.not_boolean(document, key, boolean(nodes[key]))
        elif key == "allowed-tools":
            tools = value if isinstance(value, list) else [value]
            if not all(isinstance(tool, str) for tool in tools):
                yield fields.wrong_type(document, key, nodes[key], "text or a list of texts")
        elif value is None and key != "argument-hint":
            yield fields.missing(document, key, folder)
        elif not isinstance(value, str | None):
            yield fields.wrong_type(document, key, nodes[key])


def _name_faults(document: Document, name: str) -> Iterator[Fault]:
    if not _NAME.fullmatch(name):
        yield fields.name_format(document, name)
    elif len(name) > fields.NAME_CHARACTERS:
        yield fields.too_long(document, "name", len(name), fields.NAME_CHARACTERS)


def _first_lines(body: str) -> str:
    lines = (line.strip() for line in body.split("\n"))
    prose = (line for line in lines if line and not line.startswith("#"))
    units = " ".join(islice(prose, _LINES_FOR_DESCRIPTION)).encode("utf-16-le", "replace")
    return units[: 2 * _DESCRIPTION_UNITS].decode("utf-16-le", "ignore")
