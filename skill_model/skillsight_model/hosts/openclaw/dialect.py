"""How OpenClaw reads a SKILL.md. Every value becomes text, and it mends a description's line."""

import json
import re

from skillsight_model.faults import fields
from skillsight_model.hosts.fields import boolean_word
from skillsight_model.hosts.host import Reading, Scan
from skillsight_model.hosts.parsers import line_by_line
from skillsight_model.hosts.parsers.front_matter import Block, between, unread
from skillsight_model.hosts.parsers.js_values import JsValue, js_string
from skillsight_model.rules import Fault
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import Location
from skillsight_model.skills.skill import SkillFile

_FENCES = re.compile(
    r"(?s)\ufeff?---[^\S\r\n]*+(?:\r\n?+|\n)(.*?)(?<=[\r\n])---[^\S\r\n]*+(?![^\r\n])"
)
_PROSE_LINE = re.compile(
    r"(?m)^(description|(?:summary|read_when)(?=:.*\S.*: )):[ \t]*+(?![|>][-+\d]{0,2}[ \t]*$)(\S.*)"
)


def read(file: SkillFile, location: Location, scan: Scan) -> Reading:
    texts = front_matter(file.document)
    if isinstance(texts, Fault):
        return unread(file, location, texts)
    description = texts.get("description", "").strip()
    is_hidden = boolean_word(texts.get("disable-model-invocation", ""))
    return Reading(
        texts.get("name", "").strip() or location.folder_name,
        description or None,
        () if description else (fields.missing_description(file.document),),
        "`disable-model-invocation` is true" if is_hidden else "",
        user_invocable=boolean_word(texts.get("user-invocable", "")) is not False,
        keeps_name=bool(description),
    )


def front_matter(document: Document) -> dict[str, str] | Fault:
    block = between(document, _FENCES)
    if isinstance(block, Fault):
        return block
    values = block.by_npm_yaml()
    if isinstance(values, Fault):
        error, values = values, _with_prose_quoted(block).by_npm_yaml()
        if isinstance(values, Fault):
            return error
    written = line_by_line.as_written(block.with_line_feeds)
    return written | {
        key: _text(value)
        for key, value in values.items()
        if value is not None and not _stays_as_written(key, value, block)
    }


def _with_prose_quoted(block: Block) -> Block:
    def quoted_if_broken(line: re.Match[str]) -> str:
        if not isinstance(block._replace(source=line[0]).by_npm_yaml(), Fault):
            return line[0]
        text = line_by_line.unquoted(line[2].strip())
        return f"{line[1]}: {json.dumps(text, ensure_ascii=False)}"

    return block._replace(source=_PROSE_LINE.sub(quoted_if_broken, block.with_line_feeds))


def _stays_as_written(key: str, value: JsValue, block: Block) -> bool:
    """A list or a map does if the line of its key has a second colon."""
    return isinstance(value, list | dict) and bool(
        re.search(rf"(?m)^{re.escape(key)}:.*:", block.source)
    )


def _text(value: JsValue) -> str:
    return _json(value) if isinstance(value, list | dict) else js_string(value).strip()


def _json(value: JsValue) -> str:
    if isinstance(value, list):
        return f"[{','.join(map(_json, value))}]"
    if isinstance(value, dict):
        return f"{{{','.join(f'{_json(key)}:{_json(item)}' for key, item in value.items())}}}"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else js_string(value)
