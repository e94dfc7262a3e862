"""Every Markdown file that may refer to a skill. It is read only when someone searches."""

import os
from collections.abc import Iterator
from contextlib import suppress

from skillsight.workspace import ignore
from skillsight.workspace.walk import list_folder
from skillsight_model import limits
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
        yield from _walk(top)


def _walk(top: str) -> Iterator[str]:
    pending, visited = [(top, ignore.Ignores())], 0
    while pending and visited <= limits.ROOT_ENTRIES:
        folder, ignores = pending.pop()
        with suppress(OSError):
            entries = list_folder(folder)
            visited += len(entries)
            if ".git" in entries and folder != top:
                continue
            ignores = ignores.entering(folder, entries)
            for name, entry in entries.items():
                is_folder = entry.is_dir(follow_symlinks=False)
                if name == ".git" or ignores.skips(entry.path, is_folder):
                    continue
                if is_folder:
                    pending.append((entry.path, ignores))
                elif name.endswith(SUFFIXES):
                    yield entry.path
