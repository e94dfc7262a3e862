"""How Qwen Code reads a SKILL.md: as YAML and, failing that, line by line."""

import re
from collections.abc import Iterator
from functools import partial

from skillsight_model.faults import fields, files
from skillsight_model.hosts.host import Reading, Scan
from skillsight_model.hosts.parsers import line_by_line
from skillsight_model.hosts.parsers.front_matter import Fields, between, unread, wrong_type
from skillsight_model.hosts.parsers.js_values import JsValue, js_string
from skillsight_model.rules import Fault
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import Location
from skillsight_model.skills.skill import SkillFile

_FENCES = re.compile(r"(?s)\ufeff?---(?:\r\n?+|\n)(.*?[\r\n])---(?![^\r\n])")
_NAME = re.compile(r"[\w:.-]+")
_LEFT_BY_AN_INSTALL = re.compile(r"\.(?:backup|installing)-\d+-\d+$")
_OUTSIDE_PROJECT = re.compile(r"^(?:[/\\]|[A-Za-z]:)|(?:^|[/\\])\.\.(?:[/\\]|$)")
_TYPES = {
    "name": (object, "text"),
    "description": (object, "text"),
    "model": (str, "text"),
    "paths": (list, "a list of texts"),
    "allowedTools": (list, "a list of texts"),
}


def read(file: SkillFile, location: Location, scan: Scan) -> Reading:
    document, folder = file.document, location.folder_name
    if _LEFT_BY_AN_INSTALL.search(folder):
        return Reading(folder, faults=(files.skipped_folder(folder),))
    block = between(document, _FENCES)
    if isinstance(block, Fault):
        return unread(file, location, block)
    interpret = partial(_reading, document, folder, scan.namespace)
    values = block.by_npm_yaml()
    if isinstance(values, Fault):
        by_line = line_by_line.with_one_level(block.with_line_feeds)
        return line_by_line.repaired(file, values, interpret, by_line)
    return interpret(values)


def _reading(document: Document, folder: str, extension: str, values: Fields) -> Reading:
    name, description = _text(values.get("name")), _text(values.get("description"))
    faults = list(_type_faults(document, values))
    if not name:
        faults.append(fields.missing_name(document, folder))
    elif not _NAME.fullmatch(name) and not _has_map(values["name"]):
        faults.append(fields.name_format(document, name))
    if not description.strip():
        faults.append(fields.missing_description(document))
    hidden = ""
    if _is_word(values.get("disable-model-invocation"), "true"):
        hidden = "`disable-model-invocation` is true"
    elif _globs(values):
        hidden = "it waits for a file that matches `paths`"
    when = values.get("when_to_use")
    has_when = bool(when) and isinstance(when, str)
    first_line, _, more_lines = description.partition("\n")
    return Reading(
        f"{extension}:{name or folder}" if extension else name or folder,
        description or None,
        tuple(faults),
        hidden,
        user_invocable=not _is_word(values.get("user-invocable"), "false"),
        listed_as=f"{description} — {when}" if has_when else None,
        brief=first_line.strip() if has_when or more_lines.strip() else "",
    )


def _text(value: JsValue) -> str:
    if isinstance(value, list):
        return ",".join(_text(item) for item in value if item is not None)
    return "" if value is None else js_string(value)


def _has_map(value: JsValue) -> bool:
    """It makes text of any other value."""
    return isinstance(value, dict) or (isinstance(value, list) and any(map(_has_map, value)))


def _is_word(value: JsValue, word: str) -> bool:
    """As a boolean or in quotes."""
    return isinstance(value, bool | str) and js_string(value) == word


def _globs(values: Fields) -> list[str]:
    paths = values.get("paths")
    texts = map(_text, paths if isinstance(paths, list) else [])
    return [text.strip() for text in texts if text.strip()]


def _type_faults(document: Document, values: Fields) -> Iterator[Fault]:
    for key, (wanted, in_words) in _TYPES.items():
        if not isinstance(values.get(key), wanted | None) or _has_map(values.get(key)):
            yield wrong_type(document, key, in_words)
    if outside := next(filter(_OUTSIDE_PROJECT.search, _globs(values)), None):
        yield fields.unsupported_feature(document.span_of("paths"), f"paths: {outside}")
