"""What agents make of front matter once their YAML parser has refused it."""

import json
import math
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise

from skillsight_model.hosts.host import Reading
from skillsight_model.hosts.parsers.front_matter import Fields
from skillsight_model.hosts.parsers.js_values import JsValue, core_value
from skillsight_model.rules import Effect, Fault
from skillsight_model.skills.skill import SkillFile
from skillsight_model.text import START, on_one_line
from skillsight_model.yaml_tree import Scalar

_BOOLEANS = {"true": True, "false": False}
_ITEM, _INDENT = "  - ", "  "
_UNINDENTED_FIELD = re.compile(r"(?m)^([\w-]++):([^\n]*+)((?:\n[ \t][^\n]*+|\n(?=\n))*+)", re.ASCII)


def repaired(
    file: SkillFile, error: Fault, read: Callable[[Fields], Reading], by_line: Fields
) -> Reading:
    """What `read` makes of the lines. `error` is blamed wherever that is not what was meant."""
    lines = read(by_line)
    meant = read(
        {
            key: core_value(field.node) if field.node else file.field_text(key)
            for key, field in file.document.front.fields.items()
        }
    )
    own = tuple(fault for fault in lines.faults if fault in meant.faults)
    if caused := [fault for fault in lines.faults if fault not in own]:
        return lines._replace(faults=(error.causing(caused[0].effect), *own))
    if own or _gist(lines) == _gist(meant):
        return lines
    return lines._replace(faults=(error.causing(Effect.MISREADS),))


def _gist(reading: Reading) -> Reading:
    return reading._replace(description=on_one_line(reading.description or ""), listed_as=None)


def split_at_colons(source: str) -> Iterator[tuple[str, str]]:
    """The key and the text of each line that has a colon, however far it is indented."""
    for line in source.split("\n"):
        key, colon, text = line.partition(":")
        if colon:
            yield key.strip(), text.strip()


def unquoted(text: str) -> str:
    return text[1:-1] if text.startswith(('"', "'")) and text.endswith(text[0]) else text


def with_json_values(source: str) -> Fields:
    """Every line by itself. A value is a boolean, a list or map in JSON, or else text."""
    return {key: _json_or_text(unquoted(text)) for key, text in split_at_colons(source)}


def _json_or_text(text: str) -> JsValue:
    if text.startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            value: JsValue = json.loads(text, parse_int=float)
            return value
    return _BOOLEANS.get(text, text)


def with_one_level(source: str) -> Fields:
    """Below a bare key, lines that are indented by two spaces are its list or its map.

    Only the type of such a map matters to an agent, so it is left empty.
    """
    lines = [line for line in source.split("\n") if line.strip()[:1] not in ("", "#")]
    fields: Fields = {}
    items: list[JsValue] = []
    bare_key, in_map = "", False
    for line, following in pairwise([*lines, ""]):
        in_map = in_map and line.startswith(_INDENT)
        if line.startswith(_ITEM):
            items.append(_number_or_text(line.removeprefix(_ITEM).strip()))
            if not following.startswith(_ITEM):
                fields[bare_key], bare_key, items = items, "", []
        elif not in_map and ":" in line:
            ((key, text),) = split_at_colons(line)
            if text:
                fields[key] = _number_or_text(text)
            elif following.startswith(_INDENT) and not following.startswith(_ITEM):
                fields[key], bare_key, in_map = {}, "", True
            else:
                bare_key = key
    return fields


def _number_or_text(text: str) -> JsValue:
    if len(text) > 1 and text[0] == text[-1] == '"':
        return text[1:-1].replace('\\"', '"').replace("\\\\", "\\")
    number = core_value(Scalar(START, text))
    if isinstance(number, float) and math.isfinite(number):
        return number
    return None if text == "null" else _BOOLEANS.get(text, text)


def as_written(source: str) -> dict[str, str]:
    """Each unindented key with the text after it or, if there is none, the lines below it."""
    texts = (
        (key, unquoted(inline.strip()) if inline.strip() else below.strip())
        for key, inline, below in _UNINDENTED_FIELD.findall(source)
    )
    return {key: text for key, text in texts if text}
