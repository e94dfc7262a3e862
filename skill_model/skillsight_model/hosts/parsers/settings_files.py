"""Reading agents' settings, of which anything may be missing or of the wrong type."""

import json
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import PurePath
from typing import Any

from skillsight_model import limits
from skillsight_model.findings import Finding
from skillsight_model.machine import Files
from skillsight_model.rules import Severity, rule
from skillsight_model.skills.document import Document
from skillsight_model.text import BOM, Lines, Span, line_at
from skillsight_model.yaml_tree import YamlError

Table = dict[str, Any]


_STRING = r""""(?:[^"\\]|\\.)*+"?"""
_TOML_KEY_PART = r"""\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""


class PastLimitError(ValueError):
    """The text may be valid, but would take too long to parse. It says why, as a clause."""


def _without_comments(text: str) -> str:
    def blanked(token: re.Match[str]) -> str:
        return token[0] if token[0][0] == '"' else re.sub(".", " ", token[0])

    return re.sub(rf"(?s){_STRING}|//[^\n]*|/\*.*?(?:\*/|\Z)", blanked, text)


def _without_last_commas(text: str) -> str:
    return re.sub(rf"({_STRING}|[\[{{]\s*+,)|,(?=\s*+[\]}}])", r"\1", text)


def _json_with_comments(text: str) -> object:
    return json.loads(_without_comments(text))


@lru_cache(maxsize=32)  # Settings are read again at each change, and json5 is slow.
def _jsonc(text: str) -> object:
    """This also allows a comma at the end of a list or a table."""
    try:
        return json.loads(_without_last_commas(_without_comments(text)))
    except ValueError as error:
        if len(text) > limits.JSON5_CHARACTERS:
            size = f"{limits.JSON5_CHARACTERS // limits.KIB} KiB"
            what = f"it is not JSON with comments ({error}), and JSON5 is read only up to {size}"
            raise PastLimitError(what) from error
        import json5

        return json5.loads(text) if text.strip() else {}


def _toml(text: str) -> object:
    import tomllib

    # The time and memory that tomllib takes grow with the square of a dotted key's parts.
    if re.search(rf"(?:{_TOML_KEY_PART}){{{limits.NESTING_LEVELS}}}", text):
        raise PastLimitError(f"it has a key of more than {limits.NESTING_LEVELS} levels")
    return tomllib.loads(text)


def _yaml(text: str) -> object:
    from skillsight_model.hosts.parsers.pyyaml import python_value

    if isinstance(value := python_value(text), YamlError):
        raise ValueError(f"{value.problem}, line {text.count(chr(10), 0, value.offset) + 1}")
    return value


_PARSERS: dict[str, Callable[[str], object]] = {
    "JSON": json.loads,
    "JSON with comments": _json_with_comments,
    "JSONC": _jsonc,
    "TOML": _toml,
    "YAML": _yaml,
}


@rule("bad-setting")
def bad_setting(path: str, document: Document, offset: int, message: str) -> Finding:
    """A setting is unknown, has a bad value, or stands in a file that does not parse.

    This covers Skillsight's own settings and its `skillsight: ignore` comments, where the nearest
    valid name is given, and those settings files of the agents in use that bear on skills.
    """
    span = line_from(document.text, offset)
    return Finding(span, Severity.WARNING, message, path=path, document=document)


@rule("idle-setting")
def idle_setting(files: Files, path: PurePath, keys: Sequence[str], message: str) -> Finding:
    """A setting that is meant to turn a skill off or hide it has no effect.

    Claude Code applies `skillOverrides` to no plugin's skill. Codex reads `skills.config` from the
    user's own file only, and a `path` there must name the SKILL.md, not its folder.
    """
    document = Document(files.text(path) or "")
    span = line_from(document.text, key_offset(document.text, keys))
    return Finding(span, Severity.WARNING, message, path=str(path), document=document)


def parse_settings(text: str, syntax: str) -> object:
    """Raises a `ValueError` or a `RecursionError`. The result may be shared, so change a copy."""
    return _PARSERS[syntax](text)


def parse_table(text: str, syntax: str = "JSON") -> Table:
    """The settings in a variable. Empty if they do not parse."""
    try:
        return {} if text == "{}" else table(_PARSERS[syntax](text))
    except (ValueError, RecursionError):
        return {}


class SettingsFiles:
    """Reads tables, and notes each file that does not parse together with what follows from it."""

    def __init__(self, files: Files, consequence: str = "") -> None:
        self._files = files
        self._consequence = consequence
        self.findings: list[Finding] = []

    def table(self, path: PurePath, syntax: str = "JSON") -> Table:
        text = self._files.text(path)
        if text is None:
            return {}
        try:
            return table(_PARSERS[syntax](text.removeprefix(BOM)))
        except PastLimitError as error:
            message = f"The file's settings are left out of account, since {error}."
            offset = error_offset(text, error)
            self.findings.append(bad_setting(str(path), Document(text), offset, message))
            return {}
        except (ValueError, RecursionError) as error:
            self.report(
                path, f"the file is not valid {syntax} ({error})", error_offset(text, error)
            )
            return {}

    def report(self, path: PurePath, what: str, offset: int = 0) -> None:
        message = f"{what[0].upper()}{what[1:]}. {self._consequence}".strip()
        document = Document(self._files.text(path) or "")
        self.findings.append(bad_setting(str(path), document, offset, message))

    def report_key(self, path: PurePath, what: str, keys: Sequence[str]) -> None:
        self.report(path, what, key_offset(self._files.text(path) or "", keys))


def line_from(text: str, offset: int) -> Span:
    return Span(offset, line_at(text, offset).end)


def key_offset(text: str, keys: Sequence[str]) -> int:
    """Where the last of some nested keys is written, in JSON or TOML, as far as a search tells."""
    offset = 0
    for key in keys:
        written = re.compile(
            rf'"{re.escape(key)}"(?=\s*[:=.\]])|(?<!["\w-]){re.escape(key)}(?=\s*[=.\]])'
        )
        offset = match.start() if (match := written.search(text, offset)) else offset
    return offset


def error_offset(text: str, error: Exception) -> int:
    """The start of the line that a parser's message names."""
    found = re.search(r"(?:line |<string>:)(\d+)", str(error))
    return Lines(text).offset(int(found[1]) - 1, 0) if found else len(text.rstrip())


def table(value: object, *keys: str) -> Table:
    """The table at a path of keys; empty if there is none."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def tables(value: object) -> list[Table]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def is_usable(text: str) -> bool:
    """False if an escape has put into it what no path can hold: NUL, or half of a character."""
    return text.isprintable() or not re.search("[\0\ud800-\udc7f\udd00-\udfff]", text)


def strings(value: object) -> list[str]:
    """The strings of a list, or a lone string."""
    return [
        item
        for item in (value if isinstance(value, list) else [value])
        if isinstance(item, str) and is_usable(item)
    ]
