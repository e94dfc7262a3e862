"""The files that define subagents: the project's own, and those of the plugins it publishes."""

import os
from collections.abc import Iterator
from contextlib import suppress

from skillsight.workspace.disk import list_folder
from skillsight_model.checks.calls.subagents import Subagent
from skillsight_model.workspace.layout import HostView
from skillsight_model.workspace.snapshot import Snapshot


def find_subagents(snapshot: Snapshot) -> dict[str, Subagent]:
    """By real path."""
    layout, found = snapshot.layout, dict[str, Subagent]()
    views = (view for folder in layout.folders for view in layout.views[str(folder)])
    for view in (view for view in views if view.counts_for(None)):
        own = dict.fromkeys(filter(layout.in_project, view.setup.subagent_folders), False)
        for folder, is_published in (
            dict.fromkeys(_in_plugins(snapshot, view), True) | own
        ).items():
            for path in _markdown_in(folder):
                found.setdefault(os.path.realpath(path), Subagent(path, view, is_published))
    return found


def _in_plugins(snapshot: Snapshot, view: HostView) -> Iterator[str]:
    name = view.host.plugin_subagents
    for channel in snapshot.published.channels if snapshot.published and name else ():
        if channel.host.id == view.host.id:
            loading = (parcel for parcel in channel.parcels if not parcel.gate)
            yield from (str(parcel.folder / name) for parcel in loading if parcel.is_fully_known)


def _markdown_in(folder: str) -> list[str]:
    with suppress(OSError):
        paths = (entry.path for name, entry in list_folder(folder).items() if name.endswith(".md"))
        return sorted(paths)
    return []
