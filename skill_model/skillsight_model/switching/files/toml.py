"""Editing a list of tables in TOML. tomlkit alone would move tables and lose comments."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import reduce
from operator import getitem
from typing import Any

import tomlkit

from skillsight_model.hosts.parsers.settings_files import Table
from skillsight_model.switching.files.members import Turnover, turnover
from skillsight_model.text import newline_of

_STRING = r'''"""[\s\S]*?"{3,5}|\'\'\'[\s\S]*?'{3,5}|"(?:[^"\\\n]|\\.)*"|'[^'\n]*\''''
_CODE = re.compile(rf"(?:{_STRING}|[^#\r\n])*")
_LINE = re.compile(rf"(?=[\s\S]){_CODE.pattern}[^\n]*\n?")
"""A line, which a string may carry on over several."""


def with_values(text: str, old: Table, new: Table) -> str:
    is_unended = bool(text) and not text.endswith("\n")
    text += newline_of(text) * is_unended
    for keys, before, after in _changed_lists(old, new):
        change, lines = turnover(before, after), _LINE.findall(text)
        added = [after[int(index)] for index in change.added]
        headers = [index for index, line in enumerate(lines) if _opens(line, keys)]
        if len(headers) == len(before) and _takes_header(text, keys):
            text = _appended(_without(lines, headers, change), keys, added)
        else:
            text = _edited_inline(text, keys, change, added)
    return text.removesuffix(newline_of(text)) if is_unended else text


def _changed_lists(old: Any, new: Any) -> Iterator[tuple[tuple[str, ...], list[Any], list[Any]]]:
    if isinstance(old, list) or isinstance(new, list):
        yield (), old or [], new or []
        return
    old, new = old or {}, new or {}
    for key in (key for key in {**old, **new} if old.get(key) != new.get(key)):
        for keys, before, after in _changed_lists(old.get(key), new.get(key)):
            yield (key, *keys), before, after


def _opens(line: str, keys: Sequence[str]) -> bool:
    path = r"\s*\.\s*".join(rf"""["']?{re.escape(key)}["']?""" for key in keys)
    return bool(re.match(rf"\s*\[\[\s*{path}\s*\]\]", line))


def _takes_header(text: str, keys: Sequence[str]) -> bool:
    """It does not if the list, or a table above it, is written in brackets."""
    try:
        tomllib.loads(f"{text}\n[[{'.'.join(keys)}]]")
    except ValueError:
        return False
    return True


def _without(lines: list[str], headers: list[int], change: Turnover) -> str:
    """A table goes with the blank line before it. Its comments stay."""
    doomed, kept, is_going = {headers[int(index)] for index in change.removed}, list[str](), False
    for index, line in enumerate(lines):
        if line.lstrip().startswith("["):
            is_going = index in doomed
            if is_going and kept and not kept[-1].strip():
                kept.pop()
        comment = _CODE.sub("", line, count=1)
        if not is_going or not line.removesuffix(comment).strip():
            kept.append(line)
        elif comment.strip():
            kept.append(comment)
    return "".join(kept)


def _appended(text: str, keys: Sequence[str], tables: list[Table]) -> str:
    if not tables:
        return text
    newline = newline_of(text)
    written = "\n".join(f"[[{'.'.join(keys)}]]\n{tomlkit.dumps(table)}" for table in tables)
    return text + newline * bool(text) + written.replace("\n", newline)


def _edited_inline(text: str, keys: Sequence[str], change: Turnover, added: list[Table]) -> str:
    has_crlf = newline_of(text) == "\r\n"
    document = tomlkit.parse(text.replace("\r\n", "\n") if has_crlf else text)
    holder: Any = reduce(getitem, keys[:-1], document)
    items = holder.setdefault(keys[-1], tomlkit.array())
    for index in reversed(change.removed):
        del items[index]
    for table in added:
        (inline := tomlkit.inline_table()).update(table)
        items.append(inline)
    return tomlkit.dumps(document).replace("\n", "\r\n" if has_crlf else "\n")
