"""Editing a plugin's manifest or a marketplace."""

from pathlib import Path

from skillsight.workspace.clone import DiskClone
from skillsight.workspace.disk import DiskFiles
from skillsight.workspace.repository import repository_top
from skillsight_model.editing.completion import Choices
from skillsight_model.editing.manifests import complete_path
from skillsight_model.hosts.table import folder_of_manifest
from skillsight_model.workspace.snapshot import Snapshot


def complete_manifest(snapshot: Snapshot, real: str, text: str, offset: int) -> Choices | None:
    if not (folder := folder_of_manifest(real)):
        return None
    clone = DiskClone(repository_top(folder) or folder, snapshot, DiskFiles(()))
    return complete_path(snapshot.layout.machine, clone, Path(real), Path(folder), text, offset)
