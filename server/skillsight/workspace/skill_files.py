"""From what a walk found to a skill's files. A file that has not changed is not read again."""

import os
from collections.abc import Collection, Sequence
from pathlib import PurePath

from skillsight.path_wording import slashed
from skillsight.workspace.disk import (
    DiskFiles,
    Signature,
    leads_outside,
    read_document,
    read_guarded,
    signature,
)
from skillsight.workspace.walk import Sighting
from skillsight_model.faults import files as faults
from skillsight_model.hosts import COMPANION_NAMES
from skillsight_model.hosts.owning_plugin import MANIFESTS, plugin_name
from skillsight_model.rules import Fault
from skillsight_model.skills.document import EMPTY, Document
from skillsight_model.skills.roots import RootKind
from skillsight_model.skills.skill import Companion, SkillFile


class SkillReader:
    def __init__(self) -> None:
        self.manifests = DiskFiles(())
        """The plugin manifests that were looked for above skills."""
        self._plugins: dict[str, str | None] = {}
        self._documents: dict[str, tuple[Signature, Document | Fault]] = {}

    def copy(self) -> "SkillReader":
        """A reader that knows the same texts, and whose later work does not touch this one."""
        reader = SkillReader()
        reader._documents = dict(self._documents)
        return reader

    def forget_plugins(self, projects: Sequence[str]) -> None:
        self.manifests, self._plugins = DiskFiles(projects), {}

    def forget(self, paths: Collection[str]) -> None:
        for path in paths:
            self._documents.pop(path, None)

    def read(self, sightings: Sequence[Sighting], projects: Sequence[str]) -> SkillFile:
        """All of `sightings` lead to one real file."""
        # Through a link to the file alone, the files beside it are not seen.
        sighting = sightings[0]
        if len(sightings) > 1:
            sighting = min(
                sightings, key=lambda seen: (seen.location.linked_file, seen.location.path)
            )
        location, real = sighting.location, sighting.location.real
        folder, _, _ = real.rpartition(os.sep)  # `os.path` would take a tenth of the whole scan.
        above, _, folder_name = folder.rpartition(os.sep)
        fault, document, size = sighting.fault, EMPTY, 0
        if location.path != real and all(
            leads_outside(seen.location.path, real, projects) for seen in sightings
        ):
            fault = fault or faults.outside_link(slashed(real))
        if (command := location.root.command) and command.text:
            document = Document(command.text)
        elif not fault:
            read, size = self._read(real)
            fault, document = (None, read) if isinstance(read, Document) else (read, EMPTY)
        plugin = None
        if location.root.kind is RootKind.SKILLS or len(sightings) > 1:
            own = (
                plugin_name(DiskFiles(projects), PurePath(folder))
                if not sighting.bundled.isdisjoint(MANIFESTS)
                else None
            )
            plugin = own or self._plugin_above(above)
        return SkillFile(
            real,
            folder_name,
            document,
            size,
            fault,
            _companions(sighting, projects),
            plugin,
            os.path.dirname(location.path) if location.via_link else folder,
            sighting.bundled,
            sighting.large_links,
        )

    def _read(self, path: str) -> tuple[Document | Fault, int]:
        try:
            status = os.stat(path)
        except OSError:
            return read_document(path), 0
        version = signature(status)
        if path not in self._documents or self._documents[path][0] != version:
            self._documents[path] = version, read_document(path, status)
        return self._documents[path][1], status.st_size

    def _plugin_above(self, folder: str) -> str | None:
        if folder not in self._plugins:
            parent = os.path.dirname(folder)
            own = plugin_name(self.manifests, PurePath(folder))
            self._plugins[folder] = own or (
                self._plugin_above(parent) if parent != folder else None
            )
        return self._plugins[folder]


def _companions(sighting: Sighting, projects: Sequence[str]) -> tuple[Companion, ...]:
    is_walked = sighting.location.folder != "."
    if is_walked and sighting.bundled.isdisjoint(COMPANION_NAMES):
        return ()
    names = (name for name in COMPANION_NAMES if name in sighting.bundled or not is_walked)
    return tuple(filter(None, (_companion(sighting, name, projects) for name in names)))


def _companion(sighting: Sighting, name: str, projects: Sequence[str]) -> Companion | None:
    path = os.path.join(os.path.dirname(sighting.location.path), *name.split("/"))
    if not os.path.exists(path):
        return None
    read = read_guarded(path, projects)
    if isinstance(read, Document):
        return Companion(name, path, read)
    return Companion(name, path, EMPTY, read)
