"""From what a walk found to a skill's files. A file that has not changed is not read again."""

import os
from collections.abc import Collection, Sequence
from pathlib import PurePath

from skillsight.workspace.disk import DiskFiles, leads_outside, read_document, read_guarded
from skillsight.workspace.walk import Found
from skillsight_model.faults import files as faults
from skillsight_model.hosts.settings_files import SettingsFiles, strings
from skillsight_model.rules import Fault
from skillsight_model.skills.document import EMPTY, Document
from skillsight_model.skills.roots import RootKind
from skillsight_model.skills.sidecar import MISNAMED_SIDECAR, SIDECAR, Sidecar, read_sidecar
from skillsight_model.skills.skill import SERVICE_FILE, ServiceFile, SkillFile

_MANIFESTS = tuple(f".{each}-plugin/plugin.json" for each in ("codex", "claude", "cursor"))


class SkillReader:
    def __init__(self) -> None:
        self.manifests = DiskFiles()
        """The plugin manifests that were looked for above skills."""
        self._plugins: dict[str, str | None] = {}
        self._documents: dict[str, tuple[object, Document | Fault]] = {}

    def rests_on(self, paths: Collection[str]) -> bool:
        """Whether one of these paths is a manifest above skills, or its folder."""
        return any(each in paths or os.path.dirname(each) in paths for each in self.manifests.asked)

    def forget(self, paths: Collection[str]) -> None:
        for path in paths:
            self._documents.pop(path, None)

    def read(self, finds: Sequence[Found], projects: Sequence[str]) -> SkillFile:
        """All of `finds` lead to one real file."""
        # Through a link to the file alone, the files beside it are not seen.
        found = finds[0]
        if len(finds) > 1:
            found = min(finds, key=lambda each: (each.location.linked_file, each.location.path))
        location, real = found.location, found.location.real
        folder, _, _ = real.rpartition(os.sep)  # `os.path` would take a tenth of the whole scan.
        above, _, folder_name = folder.rpartition(os.sep)
        fault, document, size = found.fault, EMPTY, 0
        if location.via_link and all(
            leads_outside(each.location.path, real, projects) for each in finds
        ):
            fault = fault or faults.outside_link(real)
        if not fault:
            read, size = self._read(real)
            fault, document = (None, read) if isinstance(read, Document) else (read, EMPTY)
        plugin = None
        if location.root.kind is RootKind.SKILLS or len(finds) > 1:
            own = (
                _plugin_in(folder, DiskFiles())
                if not found.bundled.isdisjoint(_MANIFESTS)
                else None
            )
            plugin = own or self._plugin_above(above)
        sidecar = None
        if beside := _beside(found, SIDECAR, projects) or _beside(
            found, MISNAMED_SIDECAR, projects
        ):
            path, text, unread = beside
            sidecar = Sidecar(path, text, unread.cause) if unread else read_sidecar(path, text)
        service = _beside(found, SERVICE_FILE, projects)
        return SkillFile(
            real,
            folder_name,
            document,
            size,
            fault,
            sidecar,
            plugin,
            os.path.dirname(location.path) if location.via_link else folder,
            found.bundled,
            ServiceFile(*service) if service else None,
        )

    def _read(self, path: str) -> tuple[Document | Fault, int]:
        try:
            status = os.stat(path)
        except OSError:
            return read_document(path), 0
        signature = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        if path not in self._documents or self._documents[path][0] != signature:
            self._documents[path] = signature, read_document(path, status)
        return self._documents[path][1], status.st_size

    def _plugin_above(self, folder: str) -> str | None:
        if folder not in self._plugins:
            parent = os.path.dirname(folder)
            own = _plugin_in(folder, self.manifests)
            self._plugins[folder] = own or (
                self._plugin_above(parent) if parent != folder else None
            )
        return self._plugins[folder]


def _beside(
    found: Found, name: str, projects: Sequence[str]
) -> tuple[str, Document, Fault | None] | None:
    """One of the files in a skill's folder that say more about it."""
    if name not in found.bundled and found.location.folder != ".":
        return None
    path = os.path.join(os.path.dirname(found.location.path), *name.split("/"))
    if not os.path.exists(path):
        return None
    read = read_guarded(path, projects)
    return (path, read, None) if isinstance(read, Document) else (path, EMPTY, read)


def _plugin_in(folder: str, files: DiskFiles) -> str | None:
    for path in (PurePath(folder, name) for name in _MANIFESTS):
        if files.exists(path):
            reader = SettingsFiles(files)
            names = strings(reader.table(path).get("name"))
            return (
                None if reader.complaints else next(filter(None, names), os.path.basename(folder))
            )
    return None
