"""Which folders of a repository are the skills that it offers. The order is that of `skills`."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from skillsight.workspace.disk import read_document
from skillsight_model.hosts.fields import boolean
from skillsight_model.hosts.parsers.settings_files import table
from skillsight_model.json_data import JsonError, parse_json
from skillsight_model.market.marketplace import PLUGIN_FILE, skill_folders
from skillsight_model.market.package import folder_name
from skillsight_model.market.refusal import RefusedError
from skillsight_model.skills.document import EMPTY, Document
from skillsight_model.skills.roots import SKILL_FILE
from skillsight_model.skills.skill import SkillFile
from skillsight_model.yaml_tree import Mapping

_SKIPPED = frozenset({".git", "node_modules", "dist", "build", "__pycache__"})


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
        folders = [*self.skills_in(start, 1), *self.skills_in(start / "skills", 4)]
        installed = self._installed(start)
        for root in sorted(start.glob(".*/skills")):
            folders += (
                folder for folder in self.skills_in(root, 3) if folder.name not in installed
            )
        return folders + self.plugin_skills(start, ())

    def other_skills(self, start: Path) -> list[Path]:
        installed = self._installed(start)
        return [folder for folder in self.skills_in(start, 6) if folder.name not in installed]

    def plugin_skills(self, plugin: Path, named: Iterable[str]) -> list[Path]:
        """Plugins may share a folder, so one whose marketplace names its skills has just those."""
        if not (folders := list(named)):
            folders = [""] if _is_skill(plugin) else ["skills"]
            with suppress(RefusedError):  # The usual folder is still there to look in.
                folders += skill_folders(self.json(plugin / PLUGIN_FILE))
        return [skill for place in folders for skill in self.skills_in(plugin / place, 1)]

    def skills_in(self, folder: Path, depth: int) -> Iterator[Path]:
        if not (self.holds(folder) and folder.is_dir()):
            return
        if _is_skill(folder):
            yield folder
        elif depth:
            for child in sorted(folder.iterdir()):
                if child.name not in _SKIPPED and not child.is_symlink():
                    yield from self.skills_in(child, depth - 1)

    def _installed(self, start: Path) -> set[str]:
        """What the repository has itself installed from elsewhere is not its to offer."""
        try:
            return set(map(folder_name, table(self.json(start / "skills-lock.json"), "skills")))
        except RefusedError:
            return set()


def _is_skill(folder: Path) -> bool:
    return os.path.lexists(folder / SKILL_FILE)


def _is_internal(document: Document) -> bool:
    metadata = document.front.fields.get("metadata")
    values = metadata.node.values if metadata and isinstance(metadata.node, Mapping) else {}
    return bool(boolean(values.get("internal")))
