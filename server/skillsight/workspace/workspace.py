"""A workspace over time: it holds the current snapshot, and builds the next from what changed."""

import os
import threading
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from platformdirs import user_config_path

from skillsight.workspace.bundle_hashes import with_twins_hashed
from skillsight.workspace.disk import DiskFiles, this_machine
from skillsight.workspace.paths import Changes, lineage
from skillsight.workspace.repository import repository_top
from skillsight.workspace.repository_search import Survey
from skillsight.workspace.scan import RootScan
from skillsight.workspace.skill_files import SkillReader
from skillsight.workspace.usage import UsageReader
from skillsight.workspace.walk import ROOT_ENDINGS, Sighting, Turnover, Walker
from skillsight.workspace.watched_paths import Interests, gather
from skillsight_model.hosts.table import PUBLISHING_MARKS
from skillsight_model.machine import Place, is_within
from skillsight_model.skills.roots import SKILL_FILE
from skillsight_model.skills.skill import Skill, assemble
from skillsight_model.workspace.layout import Layout, lay_out, loose_root
from skillsight_model.workspace.snapshot import Snapshot

if TYPE_CHECKING:
    from skillsight_model.hosts.publishing import Publication

_PUBLISHING_MARKS = {mark for marks in PUBLISHING_MARKS.values() for mark in marks}
BUILTINS = Path(__file__).resolve().parents[1] / "builtin_skills"


def user_settings_file() -> Path:
    return user_config_path("skillsight", appauthor=False) / "config.toml"


class Workspace:
    """Safe to share between threads: changes take turns, and readers just take `snapshot`."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._lock = threading.RLock()
        self._machine = this_machine()
        self._folders = [folder.resolve() for folder in folders]
        self._reader = SkillReader()
        self._files = DiskFiles(())
        self._publishing_files = DiskFiles(())
        self._usage = UsageReader()
        self._rooted: list[RootScan] = []
        self._surveys: dict[tuple[str, str | None], Survey] = {}
        self._named_projects: set[str] = set()
        self._named_starts: set[str] = set()
        self._asked_hosts: set[str] = set()
        self._near_misses = False
        self._sightings: dict[str, list[Sighting]] = {}
        self._mode: str | None = None
        self._snapshot: Snapshot | None = None
        self._is_whole = False
        """Whether the scans agree with the snapshot. A refresh that fails leaves them between."""
        self.give_way: Callable[[], None] = lambda: None
        """Called between the small steps of a refresh."""
        self.on_refresh: Callable[[], None] = lambda: None

    @property
    def snapshot(self) -> Snapshot:
        if self._snapshot:
            return self._snapshot
        with self._lock:  # Another thread may be making the first one.
            return self._snapshot or self.refresh(())

    @property
    def usage_paths(self) -> set[str]:
        """Where the agents count the use of skills."""
        return self._usage.paths

    @property
    def settings_paths(self) -> set[str]:
        """The settings, manifests and marks that were looked for."""
        return {*self._files.asked, *self._reader.manifests.asked}

    def set_folders(self, folders: Sequence[Path]) -> None:
        with self._lock:
            self._folders = [folder.resolve() for folder in folders]
            self._surveys.clear()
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
                self._surveys.setdefault((str(folder), None), Survey(loose_root(folder, folder)))
            return self.refresh(())

    def with_published(self) -> Snapshot:
        """A survey, unless the workspace is a folder such as the home that publishes nothing."""
        snapshot = self.snapshot
        if all((str(folder), None) in self._surveys for folder in self._folders):
            return snapshot
        folder, signs = self._folders[0], (*_PUBLISHING_MARKS, "skills", SKILL_FILE)
        may_publish = snapshot.layout.in_repository or any(
            (folder / sign).exists() for sign in signs
        )
        return self.survey() if may_publish and folder != self._machine.home else snapshot

    def with_near_misses(self, *host_ids: str) -> Snapshot:
        """A snapshot apart, for one answer: a survey, and all that agents just fail to reach."""
        wider = Workspace(self._folders)
        with self._lock:
            wider._reader, wider._mode = self._reader.copy(), self._mode
            wider._named_starts = set(self._named_starts)
            wider._named_projects = set(self._named_projects)
            wider._surveys = {key: Survey(old.root, key[1]) for key, old in self._surveys.items()}
        wider._near_misses, wider._asked_hosts = True, set(host_ids)
        return wider.survey()

    def include(self, paths: Iterable[str]) -> Snapshot:
        """Also take in the skills at these paths, wherever they are."""
        with self._lock:
            layout = self._lay_out()
            for path in paths:
                self._include(path, layout)
            return self.refresh(())

    def _include(self, path: str, layout: Layout) -> None:
        home = str(self._machine.home)
        if root := next((step for step in lineage(path) if step.endswith(ROOT_ENDINGS)), None):
            if (folder := _holder(root)) == home:
                return
            self._named_starts.add(folder)
        elif any(is_within(path, root.path) for root in layout.roots):
            return
        else:
            folder = path if os.path.isdir(path) else os.path.dirname(path)
            parent, name = os.path.split(folder)
            survey = Survey(loose_root(PurePath(parent), self._folders[0]), name)
            self._surveys.setdefault((parent, name), survey)
        if not layout.in_project(folder):  # It may be somebody's clone too.
            real = os.path.realpath(folder)
            self._named_projects.add(top if (top := repository_top(real)) and top != home else real)

    def reload(self) -> Snapshot:
        """Read every file again, whatever its time and size say."""
        with self._lock:
            self._reader = SkillReader()
            return self.refresh(None)

    def refresh(self, changed: Collection[str] | None, reread: bool = True) -> Snapshot:
        """Swap in the snapshot that follows from changes at these real paths; None for any.

        Without `reread` the paths only may have changed, and a file's time and size are believed.
        """
        with self._lock:
            changes = Changes(changed, reread) if changed is not None and self._is_whole else None
            previous, self._is_whole = self._snapshot, False
            self._reader.forget(changed if changed and reread else ())
            snapshot = self._next_snapshot(changes)
            watched = DiskFiles(())
            snapshot = snapshot.with_published(self._publication(snapshot, watched))
            self._publishing_files = watched
            self._snapshot = snapshot = snapshot.with_usage(self._usage.read(snapshot.layout))
            self._is_whole = True
            # An editor asks again when it hears of one, so a mere look must not count.
            if changed is None or changed or snapshot is not previous:
                self.on_refresh()
            return snapshot

    def is_indifferent_to(self, changed: str) -> bool:
        """Whether a change at this real path is one that it watches for, and can do without."""
        with self._lock:
            holder = os.path.join(os.path.dirname(changed), SKILL_FILE)
            is_of_a_skill = changed in self._sightings or holder in self._sightings
            is_same = self._publishing_files.mentions_the_same(changed)
            return self._is_whole and is_same and not is_of_a_skill

    def interests(self, also: Iterable[str] = ()) -> Interests:
        """What the snapshot rests on, and these paths."""
        with self._lock:
            publishing = self._publishing_files
            asked = (*self.settings_paths, *publishing.asked, *self._usage.paths, *also)
            listed = (*self._files.listed, *publishing.listed)
            return gather(asked, listed, self._rooted, list(self._surveys.values()))

    def with_unsaved_manifests(self, texts: Mapping[str, str]) -> Snapshot:
        """A snapshot apart, in which the files at these real paths have these texts.

        It waits for no refresh.
        """
        snapshot = self.snapshot
        return snapshot.with_published(self._publication(snapshot, DiskFiles(()), texts))

    def _publication(
        self, snapshot: Snapshot, watched: DiskFiles, unsaved: Mapping[str, str] | None = None
    ) -> "Publication | None":
        """Only a surveyed project with a manifest, or with a skill in no root, may publish."""
        surveys = list(self._surveys.values())
        branches = [branch for survey in surveys for branch in list(survey.branches.values())]
        searched = {survey.top for survey in surveys}
        tops = {
            top: top in searched
            for top in sorted({self._published_top(folder) for folder in searched if folder})
            if branches
            or unsaved
            or any(watched.exists(Path(top, mark)) for mark in _PUBLISHING_MARKS)
        }
        if not tops:
            return None
        from skillsight.workspace.clone import publication

        links = [link for branch in branches for link in branch.links]
        return publication(snapshot, tops, watched, links, self._asked_hosts, unsaved)

    def _published_top(self, folder: str) -> str:
        """What users would fetch to get a folder: its repository, or else its workspace folder."""
        around = (str(own) for own in self._folders if is_within(folder, str(own)))
        tops = (repository_top(folder), *around)
        return next((top for top in tops if top and top != str(self._machine.home)), folder)

    def _next_snapshot(self, changes: Changes | None) -> Snapshot:
        walker, surveys = Walker(self._guarded(), self.give_way), self._surveys.values()
        turnovers = [survey.update(changes, walker) for survey in surveys]
        layout, snapshot = self._lay_out(), self._snapshot
        if changes is None or snapshot is None or layout != snapshot.layout:
            # Every location names its root, so new roots mean new skills. Their texts are kept.
            snapshot, self._sightings = Snapshot(layout), {}
            self._rooted = [RootScan(root) for root in layout.roots]
            self._reader.forget_plugins(layout.guarded)
            turnovers = [Turnover([], list(survey.branches.values())) for survey in surveys]
        turnovers += [scan.update(changes, walker) for scan in self._rooted]
        touched = self._take_in(turnovers)
        if changes and changes.paths and self._reader.manifests.is_outdated():
            self._reader.forget_plugins(layout.guarded)
            touched.update(self._sightings)
        skills = {
            real: skill
            for real in sorted(touched)  # The disk's caches, and the processor's, like this order.
            if (skill := self._skill(real, snapshot)) is not snapshot.skills.get(real)
        }
        scans: list[RootScan | Survey] = [*self._rooted, *surveys]
        cut_short = frozenset(scan.root.path for scan in scans if scan.cut_short)
        if skills or cut_short != snapshot.cut_short:
            snapshot = snapshot.changed(skills, cut_short)
        return with_twins_hashed(snapshot, touched)

    def _guarded(self) -> list[str]:
        """The projects whose links need trust: all from which skills are read."""
        tops = [repository_top(str(folder)) or str(folder) for folder in self._folders]
        places = (Place(self._machine, Path(top), DiskFiles(tops)) for top in tops)
        others = [place.main_checkout() for place in places]
        if self._near_misses:
            others += (folder for folder in Path(tops[0]).parents if (folder / ".git").exists())
        # A home that is a repository would make every link into the home count as inside.
        beside = (str(top) for top in others if top and not self._machine.home.is_relative_to(top))
        return [*tops, *beside, *sorted(self._named_projects)]

    def _lay_out(self) -> Layout:
        files = self._files = DiskFiles(self._guarded())
        surveyed = (survey.starts() for survey in self._surveys.values())
        starts = [Path(start) for start in sorted(self._named_starts.union(*surveyed))]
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
        return layout._replace(unreadable=tuple(files.unreadable), guarded=tuple(files.projects))

    def _take_in(self, turnovers: list[Turnover]) -> set[str]:
        """Update the sightings, and return the real paths of the skills that they concern."""
        dropped = [
            sighting for old, _ in turnovers for branch in old for sighting in branch.sightings
        ]
        walked = [
            sighting for _, new in turnovers for branch in new for sighting in branch.sightings
        ]
        for sighting in dropped:
            self._sightings[sighting.location.real].remove(sighting)
        for sighting in walked:
            self._sightings.setdefault(sighting.location.real, []).append(sighting)
        return {sighting.location.real for sighting in (*dropped, *walked)}

    def _skill(self, real: str, snapshot: Snapshot) -> Skill | None:
        """The snapshot's own object if nothing about the skill has changed."""
        if not (sightings := self._sightings.get(real)):
            self._sightings.pop(real, None)
            self._reader.forget([real])
            return None
        self.give_way()
        file = self._reader.read(sightings, snapshot.layout.guarded)
        skill, old = (
            assemble(file, [sighting.location for sighting in sightings]),
            snapshot.skills.get(real),
        )
        return old if old and (old.file, old.locations) == (file, skill.locations) else skill


def _holder(root: str) -> str:
    return os.path.dirname(os.path.dirname(root))
