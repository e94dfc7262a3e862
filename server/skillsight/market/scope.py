"""Where skills are installed, in a project or at home, and what its lock owns there."""

import os
from pathlib import Path
from typing import NamedTuple

from skillsight.market.folders import is_there, read_installed
from skillsight.workspace.disk import leads_outside, real_entry
from skillsight_model.hosts import specification
from skillsight_model.market.files import Files
from skillsight_model.market.lock import Lock, read_lock
from skillsight_model.market.package import folder_name
from skillsight_model.market.refusal import RefusedError
from skillsight_model.skills.roots import Root
from skillsight_model.wording import code
from skillsight_model.workspace.layout import Layout
from skillsight_protocol.errors import ErrorCode, SkillsightError


class Surroundings(NamedTuple):
    """What stands under one skill's name. The paths have no link above their last part."""

    folder: Path
    """Its place in `.agents/skills`."""
    contents: dict[Path, Files]
    """Of that folder, if it is there, and of all else of that name but links to it."""
    links: list[Path]


class Scope:
    def __init__(self, layout: Layout, is_global: bool) -> None:
        self.layout, self.is_global = layout, is_global
        self.base = Path(layout.machine.home if is_global else layout.folders[0])
        path = str(self.base / specification.ECOSYSTEM.folder / "skills")
        self.root = next(each for each in layout.roots if each.path == path)
        if not is_global:
            self.lock_path = self.base / "skills-lock.json"
        elif state := layout.machine.variable_path("XDG_STATE_HOME"):
            self.lock_path = Path(state, "skills", ".skill-lock.json")
        else:
            self.lock_path = self.base / specification.ECOSYSTEM.folder / ".skill-lock.json"

    def read_lock(self) -> Lock:
        path = self.lock_path
        try:
            if leads_outside(str(path), os.path.realpath(path), self.layout.projects):
                raise RefusedError("It is a link that leads out of the project.")
            data = path.read_bytes() if is_there(path) else None
            return read_lock(data, self.layout.machine, self.base, self.is_global)
        except RefusedError as error:
            message = f"{self.shown(path)} cannot be used, and was left as it is. {error}"
            raise SkillsightError(ErrorCode.INVALID_FILE, message, "Mend it first.") from error

    def shown(self, path: Path) -> str:
        return code(self.layout.show(str(path)), 200)

    def place(self, root: Root, name: str) -> Path:
        return Path(os.path.realpath(root.path), folder_name(name))

    def roots_to_link(self) -> list[Root]:
        """The own root of each agent in use that does not read ours."""
        reached, roots = {os.path.realpath(self.root.path)}, []
        for view in self.layout.views[str(self.layout.folders[0])]:
            if view.in_use and reached.isdisjoint(map(os.path.realpath, view.scans)):
                own = (x for x in self._peers() if x.owner == view.host.id and x.path in view.scans)
                if root := next(own, None):
                    roots.append(root)
                    reached.add(os.path.realpath(root.path))
        return roots

    def surroundings(self, name: str) -> Surroundings:
        found = Surroundings(self.place(self.root, name), {}, [])
        known = {self.place(each, name) for each in self._peers()}
        # `skills` also makes links for agents that Skillsight does not know.
        others = {each.resolve() / found.folder.name for each in self.base.glob(".*/skills/")}
        for path in sorted(known | others):
            if path != found.folder and _leads_to(path, found.folder):
                found.links.append(path)
            elif path in known and is_there(path):
                found.contents[path] = read_installed(path)
        return found

    def label(self, copy: Path) -> str:
        """How an entry records a copy."""
        inside = copy.is_relative_to(self.base)
        return (copy.relative_to(self.base) if inside else copy).as_posix()

    def _peers(self) -> list[Root]:
        ours = self.root
        return [
            each
            for each in self.layout.roots
            if each.listed
            and (each.level, each.distance, each.start) == (ours.level, 0, ours.start)
        ]


def _leads_to(link: Path, folder: Path) -> bool:
    if not link.is_symlink():
        return False
    return real_entry(os.path.normpath(link.parent / os.readlink(link))) == str(folder)
