"""Which folders of a repository are the skills that it offers. The order is that of `skills`."""

import os
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from skillsight.workspace.disk import list_folder, read_document, this_machine
from skillsight_model.hosts import skills_package
from skillsight_model.hosts.fields import boolean
from skillsight_model.hosts.marketplace import plugin_skill_folders
from skillsight_model.hosts.parsers.settings_files import Table, table
from skillsight_model.json_data import JsonError, parse_json
from skillsight_model.machine import Place
from skillsight_model.market.refusal import RefusedError
from skillsight_model.skills.document import EMPTY, Document
from skillsight_model.skills.roots import SKILL_FILE
from skillsight_model.skills.skill import SkillFile
from skillsight_model.yaml_tree import Mapping

_DEEPEST = 6


class Header(NamedTuple):
    name: str
    description: str
    internal: bool
    """It is installed only when named."""


class SourceTree:
    """A checkout or a local folder. Nothing outside it is read, wherever its links lead."""

    def __init__(self, top: Path) -> None:
        self.top = top

    def holds(self, path: Path) -> bool:
        return os.path.exists(path) and Path(os.path.realpath(path)).is_relative_to(self.top)

    def json(self, path: Path) -> Any:
        """Parse a JSON file of the source. Returns None if there is no such file."""
        if not self.holds(path):
            return None
        document = read_document(str(path))
        if not isinstance(document, Document):
            raise RefusedError(f"It cannot be read, as {document.what}.")
        try:
            return parse_json(document.text.encode())
        except JsonError as error:
            raise RefusedError(str(error)) from error

    def describe(self, folder: Path, fallback_name: str) -> Header:
        read = read_document(str(folder / SKILL_FILE)) if self.holds(folder / SKILL_FILE) else None
        file = SkillFile("", "", read if isinstance(read, Document) else EMPTY)
        name, description = file.field_text("name"), file.field_text("description")
        return Header(name or fallback_name, description or "", _is_internal(file.document))

    def usual_skills(self, start: Path) -> list[Path]:
        if _is_skill(start) and self.holds(start):
            return [start]
        return list(map(Path, skills_package.in_usual_places(self, start)))

    def other_skills(self, start: Path) -> list[Path]:
        return list(
            map(Path, skills_package.without_installed(self, start, self.skills_below(start)))
        )

    def plugin_skills(self, plugin: Path, entry: Table) -> list[Path]:
        folders = plugin_skill_folders(Place(this_machine(), self.top, self), plugin, entry)
        return [skill for folder in folders for skill in self._skills_in(Path(folder), 1)]

    def skills_below(self, folder: PurePath) -> Iterator[Path]:
        return self._skills_in(Path(folder), _DEEPEST)

    def _skills_in(self, folder: Path, depth: int) -> Iterator[Path]:
        if self.holds(folder) and _is_skill(folder):
            yield folder
        elif depth:
            for name in self.subfolders(folder):
                if name not in skills_package.SKIPPED or _is_skill(folder / name):
                    yield from self._skills_in(folder / name, depth - 1)

    # The rest is how the model looks at the source.

    def exists(self, path: PurePath) -> bool:
        return self.holds(Path(path))

    def is_file(self, path: PurePath) -> bool:
        """A link that leads astray counts, so that its skill is refused by name."""
        return self.exists(path.parent) and os.path.lexists(path) and not os.path.isdir(path)

    def real(self, path: PurePath) -> PurePath:
        return Path(os.path.realpath(path))

    def text(self, path: PurePath) -> str | None:
        read = read_document(str(path)) if self.exists(path) else None
        return read.text if isinstance(read, Document) else None

    def table(self, path: PurePath) -> Table:
        try:
            return table(self.json(Path(path)))
        except RefusedError:
            return {}

    def subfolders(self, folder: PurePath) -> list[str]:
        entries = list_folder(str(folder)) if self.exists(folder) and os.path.isdir(folder) else {}
        return sorted(
            name for name, entry in entries.items() if entry.is_dir(follow_symlinks=False)
        )

    def folders(self, parent: PurePath, holding: str = "") -> list[str]:
        return [name for name in self.subfolders(parent) if self.exists(parent / name / holding)]


def _is_skill(folder: Path) -> bool:
    return os.path.lexists(folder / SKILL_FILE)


def _is_internal(document: Document) -> bool:
    metadata = document.front.fields.get("metadata")
    values = metadata.node.values if metadata and isinstance(metadata.node, Mapping) else {}
    return bool(boolean(values.get("internal")))
