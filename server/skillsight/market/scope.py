"""Where skills are installed, in a project or at home, and what its lock owns there."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from skillsight.changes.disk_entries import is_there
from skillsight.changes.plans import may_write
from skillsight.market.folders import read_installed
from skillsight.workspace.disk import leads_outside, real_entry
from skillsight.workspace.installed import lock_path
from skillsight.workspace.links import is_link, link_text
from skillsight_model import limits
from skillsight_model.hosts import specification
from skillsight_model.hosts.skills_package import folder_name
from skillsight_model.market.files import Files
from skillsight_model.market.lock import Lock, read_lock
from skillsight_model.market.refusal import RefusedError
from skillsight_model.skills.roots import Level, Root
from skillsight_model.wording import code
from skillsight_model.workspace.layout import HostView, Layout
from skillsight_protocol.errors import ErrorCode, SkillsightError


class Surroundings(NamedTuple):
    """What stands under one skill's name. The paths have no link above their last part."""

    folder: Path
    """The skill's place in `.agents/skills`."""
    contents: dict[Path, Files]
    """The files of that folder and of its namesakes in other roots, except links to it."""
    links: list[Path]


class WayIn(NamedTuple):
    """Where an agent that does not read the shared root gets a link to the skill, or a copy."""

    path: Path
    agent: str
    """Its name."""
    is_copy: bool = False
    """Whether the agent would drop a link."""
    is_distant: bool = False
    """Whether the place is above the workspace folder, or in the home for a project's skill."""


class Scope:
    def __init__(self, layout: Layout, is_global: bool) -> None:
        self.layout, self.is_global = layout, is_global
        self.base = Path(layout.machine.home if is_global else layout.folders[0])
        path = str(self.base / specification.ECOSYSTEM.folder / "skills")
        self.root = next(root for root in layout.roots if root.path == path)
        if not self._may_write(path):
            message = f"{self.shown(Path(path))} is a link that leads out of the project."
            raise SkillsightError(ErrorCode.NEEDS_TRUST, message, "Run `skillsight trust`.")
        self.lock_path = lock_path(layout, self.base, is_global)

    def read_lock(self) -> Lock:
        path = self.lock_path
        try:
            if leads_outside(str(path), os.path.realpath(path), self.layout.projects):
                raise RefusedError("It is a link that leads out of the project.")
            data = _lock_bytes(path) if is_there(path) else None
            return read_lock(data, self.layout.machine, self.base, self.is_global)
        except RefusedError as error:
            message = f"{self.shown(path)} cannot be used, and was left as it is. {error}"
            raise SkillsightError(ErrorCode.INVALID_FILE, message, "Mend it first.") from error

    def shown(self, path: Path) -> str:
        return code(self.layout.show(str(path)), 200)

    def place(self, root: Root, name: str) -> Path:
        return Path(os.path.realpath(root.path), folder_name(name))

    def places_to_link(self, name: str, in_use_only: bool = True) -> list[Path]:
        return [way.path for way in self.ways_in(name, in_use_only)]

    def ways_in(self, name: str, in_use_only: bool = True) -> list[WayIn]:
        """Give the skill's place in a root of each agent that does not read the shared one."""
        folder = str(self.place(self.root, name))
        reached, ways = {os.path.realpath(self.root.path)}, []
        for view in self.layout.views[str(self.layout.folders[0])]:
            following = (root for root, (_, scan) in view.scans.items() if scan.follows(folder))
            is_reached = not reached.isdisjoint(map(os.path.realpath, following))
            if is_reached or (in_use_only and not view.in_use):
                continue
            if way := next(self._ways_for(view, name), None):
                ways.append(way)
                if not way.is_copy:
                    reached.add(str(way.path.parent))
        return ways

    def _ways_for(self, view: HostView, name: str) -> Iterator[WayIn]:
        """The best comes first. A distant root gets no copy, which the lock could not own."""
        folder, peers = self.place(self.root, name), self._peers()
        for root in (*peers, *self._distant_roots()):
            if root.owner != view.host.id or root.path not in view.scans:
                continue
            # Where git makes no links, it checks a linked root out as a file.
            if os.path.isfile(root.path):
                return
            path, is_copy = (
                self.place(root, name),
                not view.scans[root.path][1].follows(str(folder)),
            )
            if root in peers:
                yield WayIn(path, view.host.label, is_copy)
            elif not is_copy and (not is_there(path) or _leads_to(path, folder)):
                yield WayIn(path, view.host.label, is_distant=True)

    def surroundings(self, name: str) -> Surroundings:
        around = Surroundings(self.place(self.root, name), {}, [])
        known = {self.place(root, name) for root in self._peers()}
        # `skills` also makes links for agents that Skillsight does not know.
        roots = filter(self._may_write, map(str, self.base.glob(".*/skills/")))
        others = {Path(os.path.realpath(other_root), around.folder.name) for other_root in roots}
        others |= {self.place(root, name) for root in self._distant_roots()}
        for path in sorted(known | others):
            if path != around.folder and _leads_to(path, around.folder):
                around.links.append(path)
            elif path in known and is_there(path):
                around.contents[path] = read_installed(path)
        return around

    def label(self, copy: Path) -> str:
        """Write a copy's path as a lock's entry records it."""
        inside = copy.is_relative_to(self.base)
        return (copy.relative_to(self.base) if inside else copy).as_posix()

    def _may_write(self, root: str) -> bool:
        """A clone could bring a root that links to any folder, and a lock that claims it."""
        return may_write(self.layout, root, os.path.realpath(root))

    def _peers(self) -> list[Root]:
        """The roots in the same folder as ours, or at home all those of the home."""
        place = self.root.level, 0, self.root.start
        roots = (
            root for root in self.layout.roots if (root.level, root.distance, root.start) == place
        )
        return [root for root in roots if root.listed and self._may_write(root.path)]

    def _distant_roots(self) -> list[Root]:
        """For agents that read no root beside ours: those of the folders above, and the home's."""
        levels = () if self.is_global else (Level.PROJECT, Level.HOME)
        roots = (root for root in self.layout.roots if root.listed and root.level in levels)
        peers = self._peers()
        return [
            root
            for root in roots
            if root.start == self.root.start and root not in peers and self._may_write(root.path)
        ]


def _leads_to(link: Path, folder: Path) -> bool:
    if not is_link(link):
        return False
    return real_entry(os.path.normpath(link.parent / link_text(link))) == str(folder)


def _lock_bytes(path: Path) -> bytes:
    """At most one byte past the limit, which is enough for `read_lock` to refuse it."""
    if not path.is_file():  # Opening a pipe would wait for a writer.
        raise RefusedError("It is not a regular file.")
    with path.open("rb") as file:
        return file.read(limits.CATALOG_BYTES + 1)
