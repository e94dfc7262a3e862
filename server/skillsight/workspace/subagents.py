"""The files that define subagents: the project's own, and those of the plugins it publishes."""

import os
from collections.abc import Iterator
from contextlib import suppress

from skillsight.workspace.disk import list_folder
from skillsight.workspace.paths import lineage
from skillsight_model.checks.calls.subagents import Subagent
from skillsight_model.skills.samples import is_sample
from skillsight_model.workspace.snapshot import Snapshot

_MOST_FILES = 2000


def find_subagents(snapshot: Snapshot) -> dict[str, Subagent]:
    """By real path."""
    layout, found = snapshot.layout, dict[str, Subagent]()
    views = (view for folder in layout.folders for view in layout.views[str(folder)])
    for view in (view for view in views if view.counts_for(None)):
        folders = dict.fromkeys(filter(layout.in_project, view.setup.subagent_folders), "")
        if view.host.plugin_subagents:
            manifest, name = view.host.plugin_subagents
            folders |= {os.path.join(top, name): top for top in _plugins(snapshot, manifest)}
        for folder, plugin in folders.items():
            for path in _markdown_in(folder):
                found.setdefault(os.path.realpath(path), Subagent(path, view, plugin))
    return found


def _plugins(snapshot: Snapshot, manifest: str) -> Iterator[str]:
    layout = snapshot.layout
    tops = list(map(str, layout.folders))
    holders = {
        os.path.dirname(skill.file.real)
        for skill in snapshot.skills.values()
        if skill.file.plugin and not any(is_sample(skill, top) for top in tops)
    }
    for folder in sorted({*tops, *(above for holder in holders for above in lineage(holder))}):
        if layout.in_project(folder) and os.path.exists(os.path.join(folder, manifest)):
            yield folder


def _markdown_in(folder: str) -> list[str]:
    with suppress(OSError):
        paths = (entry.path for name, entry in list_folder(folder).items() if name.endswith(".md"))
        return sorted(paths)[:_MOST_FILES]
    return []
