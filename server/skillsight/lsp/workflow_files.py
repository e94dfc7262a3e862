"""Which files are workflows. All that reads them is imported once there is one."""

import os
from typing import TYPE_CHECKING

from skillsight.lsp.editor import Editor
from skillsight_model.checks.check import is_checked
from skillsight_model.workflows.discovery import candidates, may_be_workflow, shippers
from skillsight_model.workspace.snapshot import Snapshot

if TYPE_CHECKING:
    from skillsight.lsp.workflows import Opened


async def workflow_view(editor: Editor, uri: str) -> "Opened | None":
    buffer = editor.buffers.get(uri)
    if not (buffer and may_be_workflow(buffer.path)):
        return None
    from skillsight.lsp.workflows import opened

    await editor.scanned.wait()
    return opened(editor, buffer)


def checked_paths(snapshot: Snapshot) -> dict[str, str]:
    """The project's files that may be workflows, by real path."""
    paths = (
        os.path.join(skill.file.folder, *name.split("/"))
        for skill in shippers(snapshot)
        if is_checked(snapshot, skill)
        for name in candidates(skill.file.bundled)
    )
    return {os.path.realpath(path): path for path in paths}
