"""A workspace over time: it holds the current snapshot, and builds the next from what changed."""

import os
import threading
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path, PurePath
from typing import NamedTuple

from platformdirs import user_config_path

from skillsight.workspace.disk import DiskFiles, this_machine
from skillsight.workspace.scan import RootScan, lineage
from skillsight.workspace.skill_files import SkillReader
from skillsight.workspace.walk import Found
from skillsight_model.hosts import PROJECT_ROOTS
from skillsight_model.machine import Place, is_within
from skillsight_model.skills.skill import Skill, assemble
from skillsight_model.workspace.layout import Layout, lay_out, loose_root
from skillsight_model.workspace.snapshot import Snapshot

BUILTINS = Path(__file__).resolve().parents[1] / "builtin_skills"
_ROOT_ENDINGS = tuple(os.path.normpath(f"/{root}") for root in PROJECT_ROOTS)


def user_settings_file() -> Path:
    return user_config_path("skillsight", appauthor=False) / "config.toml"


class Interests(NamedTuple):
    """What the snapshot rests on."""

    paths: set[str]
    """Files whose text counts, and paths whose presence does."""
    trees: set[str]
    """Real folders in which everything counts."""


class Workspace:
    """Safe to share between threads: changes take turns, and readers just take `snapshot`."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._lock = threading.RLock()
        self._machine = this_machine()
        self._folders = [folder.resolve() for folder in folders]
        self._reader = SkillReader()
        self._files = DiskFiles()
        self._rooted: list[RootScan] = []
        self._loose: dict[tuple[str, frozenset[str]], RootScan] = {}
        self._named_starts: set[str] = set()
        self._asked_hosts: set[str] = set()
        self._near_misses = False
        self._finds: dict[str, list[Found]] = {}
        self._mode: str | None = None
        self._snapshot: Snapshot | None = None
        self.give_way: Callable[[], None] = lambda: None
        """Called between the small steps of a refresh."""
        self.on_refresh: Callable[[], None] = lambda: None

    @property
    def snapshot(self) -> Snapshot:
        return self._snapshot or self.refresh(())

    def set_folders(self, folders: Sequence[Path]) -> None:
        with self._lock:
            self._folders = [folder.resolve() for folder in folders]
            self._loose.clear()
            self.reload()
            self.survey()

    def set_mode(self, mode: str | None) -> Snapshot:
        """Use this mode from now on; with None, the one in the settings."""
        with self._lock:
            self._mode = mode
            return self.refresh(())

    def with_hosts(self, *host_ids: str | None) -> Snapshot:
        """Also lay out these agents, which may not be in use. That does not make them count."""
        with self._lock:
            asked = {host_id for host_id in host_ids if host_id} - self._asked_hosts
            self._asked_hosts |= asked
            return self.refresh(()) if asked else self.snapshot

    def survey(self) -> Snapshot:
        """Also take in the skills in no root, and the roots below the workspace folders."""
        with self._lock:
            for folder in self._folders:
                self._loose.setdefault(
                    (str(folder), frozenset()), RootScan(loose_root(folder, folder))
                )
            return self.refresh(())

    def with_near_misses(self, *host_ids: str) -> Snapshot:
        """A snapshot apart, for one answer: a survey, and all that agents just fail to reach."""
        wider = Workspace(self._folders)
        with self._lock:
            wider._reader, wider._mode = self._reader.copy(), self._mode
            wider._named_starts = set(self._named_starts)
            wider._loose = {key: RootScan(scan.root, key[1]) for key, scan in self._loose.items()}
        wider._near_misses, wider._asked_hosts = True, set(host_ids)
        return wider.survey()

    def include(self, paths: Iterable[str]) -> Snapshot:
        """Also take in the skills at these paths, wherever they are."""
        with self._lock:
            roots = [root.path for root in self._lay_out().roots]
            named: dict[str, set[str]] = {}
            for path in paths:
                if root := next(
                    (each for each in lineage(path) if each.endswith(_ROOT_ENDINGS)), None
                ):
                    self._named_starts |= {_holder(root)} - {str(self._machine.home)}
                elif not any(is_within(path, root) for root in roots):
                    folder = path if os.path.isdir(path) else os.path.dirname(path)
                    named.setdefault(os.path.dirname(folder), set()).add(os.path.basename(folder))
            for parent, names in named.items():
                scan = RootScan(loose_root(PurePath(parent), self._folders[0]), frozenset(names))
                self._loose.setdefault((parent, frozenset(names)), scan)
            return self.refresh(())

    def reload(self) -> Snapshot:
        """Trust nothing that was read before."""
        with self._lock:
            self._reader = SkillReader()
            return self.refresh(None)

    def refresh(self, changed: Collection[str] | None, reread: bool = True) -> Snapshot:
        """Swap in the snapshot that follows from changes at these real paths; None for any.

        Without `reread` the paths only may have changed, and a file's time and size are believed.
        """
        with self._lock:
            if reread and changed and self._reader.rests_on(changed):
                return self.reload()
            self._reader.forget(changed if changed and reread else ())
            touched = self._update(self._loose.values(), changed)
            layout = self._lay_out()
            snapshot = self._snapshot
            if snapshot is None or changed is None or layout != snapshot.layout:
                snapshot = self._start_over(layout)
                touched = set(self._finds)
            touched |= self._update(self._rooted, changed)
            skills = {real: self._skill(real, snapshot) for real in touched}
            skills = {
                real: skill
                for real, skill in skills.items()
                if skill is not snapshot.skills.get(real)
            }
            scans = (*self._rooted, *self._loose.values())
            cut_short = frozenset(scan.root.path for scan in scans if scan.cut_short)
            if skills or cut_short != snapshot.cut_short:
                snapshot = snapshot.changed(skills, cut_short)
            self._snapshot = snapshot
            self.on_refresh()
            return snapshot

    def interests(self) -> Interests:
        with self._lock:
            paths = {*self._files.asked, *self._reader.manifests.asked}
            paths.update(str(folder / ".gitignore") for folder in self._folders)
            trees: set[str] = set()
            for scan in (*self._rooted, *self._loose.values()):
                trees.update(scan.targets())
            for scan in self._rooted:
                paths.add(scan.root.path)
                trees.add(scan.real or scan.root.path)
            # A whole repository is too much to watch. Its folders of skills are not.
            for branch in (
                each for scan in self._loose.values() for each in scan.branches.values()
            ):
                if reals := [each.location.real for each in branch.found]:
                    common = os.path.commonpath(reals)
                    trees.add(
                        os.path.dirname(common)
                        if len(reals) == 1 and branch.found[0].location.parts
                        else common
                    )
            return Interests(paths, trees)

    def _lay_out(self) -> Layout:
        files = self._files = DiskFiles()
        files.projects = [
            str(Place(self._machine, each, files).project()[-1]) for each in self._folders
        ]
        found = (each.starts for scan in self._loose.values() for each in scan.branches.values())
        starts = [Path(start) for start in sorted(self._named_starts.union(*found))]
        layout = lay_out(
            self._machine,
            files,
            self._folders,
            user_settings_file(),
            starts,
            BUILTINS,
            self._asked_hosts,
            self._near_misses,
        )
        if self._mode and self._mode in layout.settings.modes:
            layout = layout._replace(settings=layout.settings._replace(mode_id=self._mode))
        return layout._replace(unreadable=tuple(files.unreadable))

    def _start_over(self, layout: Layout) -> Snapshot:
        """Every location names its root, so new roots mean new skills. Their texts are kept."""
        self._rooted = [RootScan(root) for root in layout.roots]
        self._finds = {}
        for branch in (each for scan in self._loose.values() for each in scan.branches.values()):
            for found in branch.found:
                self._finds.setdefault(found.location.real, []).append(found)
        return Snapshot(layout)

    def _update(self, scans: Iterable[RootScan], changed: Collection[str] | None) -> set[str]:
        touched: set[str] = set()
        for old, new in (pair for scan in scans for pair in scan.update(changed)):
            self.give_way()
            for found in old:
                self._finds[found.location.real].remove(found)
            for found in new:
                self._finds.setdefault(found.location.real, []).append(found)
            touched.update(found.location.real for found in (*old, *new))
        return touched

    def _skill(self, real: str, snapshot: Snapshot) -> Skill | None:
        """The snapshot's own object if nothing about the skill has changed."""
        if not (finds := self._finds.get(real)):
            self._finds.pop(real, None)
            self._reader.forget([real])
            return None
        self.give_way()
        file = self._reader.read(finds, snapshot.layout.projects)
        skill, old = assemble(file, [each.location for each in finds]), snapshot.skills.get(real)
        return old if old and (old.file, old.locations) == (file, skill.locations) else skill


def _holder(root: str) -> str:
    return os.path.dirname(os.path.dirname(root))
