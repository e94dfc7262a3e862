"""Every Markdown file that may refer to a skill. It is read only when someone searches."""

import os
from collections.abc import Iterator
from contextlib import suppress

from skillsight.workspace.disk import list_folder
from skillsight.workspace.ignore import project_files
from skillsight_model.skills.roots import Level
from skillsight_model.skills.skill import SERVICE_FILE
from skillsight_model.workspace.snapshot import Snapshot

SUFFIXES = (".md", ".mdc", ".mdx", ".markdown")


def markdown_files(snapshot: Snapshot) -> Iterator[str]:
    """Those of the skills, wherever they are, then the rest of the project's. Some come twice."""
    for skill in snapshot.skills.values():
        if skill.location.root.level is not Level.BUILTIN and not skill.file.fault:
            yield skill.path
            yield from (file.path for file in skill.file.companions if file.name != SERVICE_FILE)
            for name in skill.file.bundled:
                if name.endswith(SUFFIXES) and "node_modules/" not in name:
                    yield os.path.join(skill.file.folder, *name.split("/"))
    # Instruction files such as CLAUDE.md lie beside an agent's root at home, or may be git-ignored.
    homes = (
        os.path.dirname(root.path)
        for root in snapshot.layout.roots
        if root.row and root.level is not Level.PROJECT
    )
    for folder in {*homes, *map(str, snapshot.layout.folders)}:
        with suppress(OSError):
            yield from (
                entry.path for name, entry in list_folder(folder).items() if name.endswith(SUFFIXES)
            )
    for top in dict.fromkeys(snapshot.layout.projects):
        yield from (path for path in project_files(top) if path.endswith(SUFFIXES))
