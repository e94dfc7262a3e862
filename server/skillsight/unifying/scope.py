"""What `unify` works on: the project's roots or those at home, and the skills in them."""

import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from skillsight.changes.linking import takes_links
from skillsight.workspace.ignore import Ignores, inherited_by
from skillsight_model.hosts.host import Gate
from skillsight_model.skills.roots import Location, Root
from skillsight_model.skills.skill import Skill
from skillsight_model.workspace.layout import HostView, Layout
from skillsight_model.workspace.rehearsal import Place
from skillsight_model.workspace.unseen import is_own_folder, own_roots


class Family(NamedTuple):
    """The skills of one name, in the roots that lie side by side in one folder."""

    name: str
    distance: int
    """How far above the workspace folder these roots lie."""
    paths: list[str]
    """Of their locations."""


class Scope:
    def __init__(self, layout: Layout, at_home: bool) -> None:
        self.layout, self.at_home = layout, at_home
        self.roots = own_roots(layout, at_home)
        self.real_roots = {root.path: Path(os.path.realpath(root.path)) for root in layout.roots}
        self.takes_links = cache(takes_links)
        self._ignores_in = cache(self._read_ignores_in)

    def families(self, skills: Iterable[Skill]) -> list[Family]:
        paths: dict[tuple[str, int], list[str]] = {}
        for skill in skills:
            for location in self.locations(skill):
                name = skill.file.field_text("name") or location.folder_name
                paths.setdefault((name, location.root.distance), []).append(location.path)
        return [Family(*key, sorted(paths[key])) for key in sorted(paths)]

    def locations(self, skill: Skill) -> list[Location]:
        """A folder that holds the root itself can be neither linked into it nor copied."""
        return [
            at
            for at in skill.locations
            if at.root in self.roots and is_own_folder(skill, at)
            if not self.real_roots[at.root.path].is_relative_to(folder_of(skill))
        ]

    def real_locations(self, skill: Skill) -> list[Location]:
        """Those at which its folder itself stands, and no link to it."""
        return [
            at
            for at in self.locations(skill)
            if self.real_roots[at.root.path] / at.folder == folder_of(skill)
        ]

    def place(self, root: Root, folder: str) -> Place:
        real = self.real_roots[root.path]
        same = (other for other in self.layout.roots if self.real_roots[other.path] == real)
        return Place(tuple(same), folder, real / folder)

    def holds(self, real: Path) -> bool:
        """A link between a project and what lies outside it would not hold for teammates."""
        return self.at_home or self.layout.in_project(str(real))

    def is_ignored(self, folder: Path) -> bool:
        """Whether git keeps a folder of the project from teammates."""
        if self.at_home or not self.layout.in_repository or not self.holds(folder):
            return False
        return self._ignores_in(folder) is None

    def _read_ignores_in(self, folder: Path) -> Ignores | None:
        """None for a folder that is itself ignored."""
        if str(folder) in self.layout.projects:
            inherited: Ignores | None = inherited_by(str(folder))
        else:
            above = self._ignores_in(folder.parent)
            inherited = above and above.entering(str(folder), folder.name)
        return inherited and inherited.with_file_in(str(folder))

    def gate(self, view: HostView) -> Gate | None:
        """What stops an agent in all these roots alike, as a lack of trust does."""
        gates = [view.scans[root.path][1].gate for root in self.roots if root.path in view.scans]
        return gates[0] if gates and all(gates) else None

    def without_gates(self) -> Layout:
        """No link opens such a gate, and a teammate or CI has to get the same plan without it."""

        def opened(view: HostView) -> HostView:
            if not (gate := self.gate(view)):
                return view
            scans = {
                path: (rank, scan._replace(gate=None) if scan.gate == gate else scan)
                for path, (rank, scan) in view.scans.items()
            }
            return view._replace(scans=scans)

        views = {start: tuple(map(opened, views)) for start, views in self.layout.views.items()}
        return self.layout._replace(views=views)


def folder_of(skill: Skill) -> Path:
    return Path(skill.file.real).parent
