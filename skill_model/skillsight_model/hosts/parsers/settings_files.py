"""Reading agents' settings, of which anything may be missing or of the wrong type."""

import json
import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import PurePath
from typing import Any

from skillsight_model.findings import Finding
from skillsight_model.machine import Files
from skillsight_model.rules import Severity, rule
from skillsight_model.skills.document import Document
from skillsight_model.text import BOM, Lines, Span, line_at

Table = dict[str, Any]


@lru_cache(maxsize=32)  # Settings are read again at each change, and json5 is slow.
def _jsonc(text: str) -> object:
    import json5

    return json5.loads(text) if text.strip() else {}


def _toml(text: str) -> object:
    import tomllib

    return tomllib.loads(text)


_PARSERS: dict[str, Callable[[str], object]] = {
    "JSON": json.loads,
    "JSONC": _jsonc,
    "TOML": _toml,
}


@rule("bad-setting")
def bad_setting(path: str, document: Document, offset: int, message: str) -> Finding:
    """A setting is unknown, has a bad value, or stands in a file that does not parse.

    This covers Skillsight's own settings and its `skillsight: ignore` comments, where the nearest
    valid name is given, and those settings files of the agents in use that bear on skills.
    """
    span = Span(offset, line_at(document.text, offset).end)
    return Finding(span, Severity.WARNING, message, path=path, document=document)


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
        except (ValueError, RecursionError) as error:
            self.report(
                path, f"the file is not valid {syntax} ({error})", error_offset(text, error)
            )
            return {}

    def report(self, path: PurePath, what: str, offset: int = 0) -> None:
        message = f"{what[0].upper()}{what[1:]}. {self._consequence}".strip()
        document = Document(self._files.text(path) or "")
        self.findings.append(bad_setting(str(path), document, offset, message))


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


def strings(value: object) -> list[str]:
    """The strings of a list, or a lone string."""
    return [
        item
        for item in (value if isinstance(value, list) else [value])
        if isinstance(item, str) and "\0" not in item
    ]
