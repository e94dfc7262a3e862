"""Finding the files and links that may depend on a skill's name."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from skillsight.workspace import ignore
from skillsight.workspace.disk import list_folder, real_entry
from skillsight.workspace.links import is_folder_entry, is_link, is_link_entry
from skillsight.workspace.markdown_files import SUFFIXES
from skillsight.workspace.repository import Repository
from skillsight_model import limits
from skillsight_model.renaming.settings import override_files
from skillsight_model.renaming.target import Target
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import Level

_SNIFFED_BYTES = 8000
_USERS_LEVELS = (Level.HOME, Level.CONFIG)


class SearchResult(NamedTuple):
    texts: dict[str, Document]
    """The text files that hold the old name, by real path."""
    links: list[str]
    """All symbolic links that were met, with no link above their last part."""
    unread: list[str]
    """The files and folders that could not be searched."""


def search(target: Target) -> SearchResult:
    result = SearchResult({}, [], [])
    words = [word.casefold() for word in target.words]
    for path in dict.fromkeys(_candidates(target, result.unread)):
        if is_link(path):
            result.links.append(path)
        elif os.path.isfile(path):
            data = _text_bytes(path)
            if data is None:
                result.unread.append(path)
            elif path == target.skill.file.real or _holds_any(data, words):
                result.texts[path] = Document.decode(data)
    return result


def _holds_any(data: bytes, words: list[str]) -> bool:
    text = data.decode(errors="replace").casefold()
    return any(word in text for word in words)


def _text_bytes(path: str) -> bytes | None:
    """The content of a file, or nothing if it is binary. None if it is too large or unreadable."""
    with suppress(OSError), open(path, "rb") as file:
        start = file.read(_SNIFFED_BYTES)
        if b"\0" in start:
            return b""
        data = start + file.read(limits.FILE_BYTES)
        return data if len(data) <= limits.FILE_BYTES else None
    return None


def _candidates(target: Target, unread: list[str]) -> Iterator[str]:
    yield from _walk(target.folder, unread)
    yield from map(os.path.realpath, override_files(target))
    yield from _in_projects(target, unread)
    yield from _at_home(target, unread)
    for location in target.skill.locations:
        yield real_entry(os.path.dirname(location.path))
        yield real_entry(location.path)


def _in_projects(target: Target, unread: list[str]) -> Iterator[str]:
    for top in target.projects:
        yield from _walk(top, unread, ignore.inherited_by(top))
        yield from _entries(top)
        yield Repository(top).exclude_file
    # Git often ignores an agent's folder, its local settings, and a `CLAUDE.local.md` beside it.
    roots = (root for root in target.layout.roots if root.level is Level.PROJECT and root.row)
    for folder in {os.path.realpath(os.path.dirname(root.path)) for root in roots}:
        if target.in_project(os.path.dirname(folder)):
            yield from _walk(folder, unread)
            yield from _entries(os.path.dirname(folder))


def _at_home(target: Target, unread: list[str]) -> Iterator[str]:
    """For a project's skill, only the links to it and the settings that name it matter here."""
    for root in target.layout.roots:
        if root.listed and root.level in _USERS_LEVELS:
            yield from _entries(os.path.realpath(root.path))
            yield from _settings_at_home(target, os.path.dirname(root.path)) if root.row else ()
    for other in () if target.is_project_skill else target.snapshot.skills.values():
        if other.listed and other.location.root.level in _USERS_LEVELS:
            yield from _walk(os.path.dirname(other.file.real), unread)


def _settings_at_home(target: Target, folder: str) -> Iterator[str]:
    """An agent's folder at home also holds its logins and transcripts, which are never opened."""
    hosts = (view.host for view in target.snapshot.all_views())
    patterns = {
        file for host in hosts for setting in host.naming.settings for file in setting.files
    }
    if not target.is_project_skill:
        patterns |= {f"{below}*{suffix}" for below in ("", "commands/**/") for suffix in SUFFIXES}
    for pattern in sorted(patterns):
        yield from (os.path.realpath(path) for path in Path(folder).glob(pattern))


def _entries(folder: str) -> Iterator[str]:
    with suppress(OSError):
        yield from (entry.path for entry in list_folder(folder).values())


def _walk(top: str, unread: list[str], of_git: ignore.Ignores | None = None) -> Iterator[str]:
    """Yield the files and links below a folder, but not those of dependencies or other clones."""
    pending, visited = [(top, of_git or ignore.Ignores())], 0
    while pending:
        folder, ignores = pending.pop()
        if visited > limits.ROOT_ENTRIES:
            unread.append(folder)
            continue
        try:
            entries = list_folder(folder)
        except OSError:
            unread += [folder] if os.path.isdir(folder) else []
            continue
        visited += len(entries)
        if ".git" in entries and folder != top:
            continue
        if of_git and ignore.IGNORE_FILE in entries:
            ignores = ignores.with_file_in(folder)
        for name, entry in entries.items():
            if is_folder_entry(entry):
                if inherited := ignores.entering(entry.path, name):
                    pending.append((entry.path, inherited))
            elif name != ".git" and (is_link_entry(entry) or not ignores.skips_file(entry.path)):
                yield entry.path
