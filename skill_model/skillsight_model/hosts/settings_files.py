"""Reading agents' settings, of which anything may be missing or of the wrong type."""

import json
import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import PurePath
from typing import Any

from skillsight_model.hosts.host import Complaint
from skillsight_model.machine import Files
from skillsight_model.text import BOM, Lines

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


class SettingsFiles:
    """Reads tables, and notes each file that does not parse together with what follows from it."""

    def __init__(self, files: Files, consequence: str = "") -> None:
        self._files = files
        self._consequence = consequence
        self.complaints: list[Complaint] = []

    def table(self, path: PurePath, syntax: str = "JSON") -> Table:
        text = self._files.text(path)
        if text is None:
            return {}
        try:
            return table(_PARSERS[syntax](text.removeprefix(BOM)))
        except (ValueError, RecursionError) as error:
            self.complain(
                path, f"the file is not valid {syntax} ({error})", error_offset(text, error)
            )
            return {}

    def complain(self, path: PurePath, what: str, offset: int = 0) -> None:
        message = f"{what[0].upper()}{what[1:]}. {self._consequence}".strip()
        self.complaints.append(Complaint(str(path), self._files.text(path) or "", offset, message))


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
