"""Which files are workflows. All that reads them is imported once there is one."""

import os
from typing import TYPE_CHECKING

from skillsight.lsp.buffers import Buffer
from skillsight.lsp.editor import Editor
from skillsight_model.checks.check import is_checked
from skillsight_model.findings import Finding
from skillsight_model.workflows.shipping import candidates, may_be_workflow, shippers
from skillsight_model.workspace.snapshot import Snapshot

if TYPE_CHECKING:
    from skillsight.lsp.workflows import Opened
    from skillsight.workflows.checking import Survey


async def workflow_view(editor: Editor, uri: str) -> "Opened | None":
    buffer = editor.buffers.get(uri)
    if not (buffer and may_be_workflow(buffer.path)):
        return None
    from skillsight.lsp.workflows import opened
    from skillsight.workflows.checking import Survey

    await editor.scanned.wait()
    return opened(Survey(editor.snapshot), buffer)


def checked_paths(snapshot: Snapshot) -> dict[str, str]:
    """The project's files that may be workflows, by real path."""
    paths = (
        os.path.join(skill.file.folder, *name.split("/"))
        for skill in shippers(snapshot)
        if is_checked(snapshot, skill)
        for name in candidates(skill.file.bundled)
    )
    return {os.path.realpath(each): each for each in paths}


class WorkflowFindings:
    """They rest on other skills' files and on the catalog, so any change makes them all due."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._paths: dict[str, str] = {}
        self._survey: Survey | None = None
        self._is_stale = False

    def renew(self, paths: dict[str, str]) -> list[str]:
        """Returns the real paths that are due."""
        opened = (each.real for each in self._editor.buffers.values() if may_be_workflow(each.path))
        before, self._paths, self._is_stale = self._paths, paths, True
        return [*before, *paths, *opened]

    def of(self, real: str, buffer: Buffer | None) -> list[Finding]:
        path = buffer.path if buffer else self._paths.get(real, "")
        if not may_be_workflow(path):
            return []
        from skillsight.lsp.workflows import findings, refresh_lenses
        from skillsight.workflows.checking import Survey

        before, snapshot = self._survey, self._editor.snapshot
        if self._survey is None or self._is_stale or self._survey.snapshot is not snapshot:
            self._survey, self._is_stale = Survey(snapshot), False
            if before and before.catalog != self._survey.catalog:
                refresh_lenses(self._editor)
        return findings(self._survey, path, buffer)
