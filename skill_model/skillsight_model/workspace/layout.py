"""The roots of a workspace in their order, and each agent's setup in it. No skill is read yet."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from skillsight_model.findings import Finding
from skillsight_model.hosts import ECOSYSTEMS, HOSTS, LATER_ECOSYSTEMS, RESIDENT_HOSTS
from skillsight_model.hosts.host import Ecosystem, Host, Scan, Setup
from skillsight_model.machine import Files, Machine, Place, is_within, relative
from skillsight_model.settings import Settings, read_settings
from skillsight_model.skills.roots import Level, Location, Root, RootKind, Spare
from skillsight_model.skills.skill import Skill

_LEVELS = list(Level)
_PRESUMED = frozenset(host.id for host in RESIDENT_HOSTS if host.presumed)


class HostView(NamedTuple):
    """One agent, started in one folder."""

    host: Host
    start: str
    key: str
    """Stands for those two wherever an answer is remembered."""
    setup: Setup
    scans: dict[str, tuple[int, Scan]]
    """By root: its place in the agent's own order, and how the agent searches it."""
    in_use: bool
    presumed: bool = False
    """Whether it counts for a skill that has no owner, though it is not in use."""

    def reaches(self, skill: Skill) -> bool:
        """Whether the skill lies under one of the agent's roots."""
        return not self.scans.keys().isdisjoint(skill.roots)

    def counts_for(self, skill: Skill | None) -> bool:
        """Whether the agent is judged, named and sets severities. None stands for a new skill."""
        if self.in_use or skill is None:
            return self.in_use or self.presumed
        return self.host.id in skill.owners or (self.presumed and skill.ownerless)

    def with_setup(self, setup: Setup) -> "HostView":
        return self._replace(setup=setup, scans=scans_by_root(setup))


class Layout(NamedTuple):
    machine: Machine
    folders: tuple[PurePath, ...]
    """The workspace folders."""
    projects: tuple[str, ...]
    """For each of them, the top of its repository."""
    roots: tuple[Root, ...]
    """Strongest first."""
    views: dict[str, tuple[HostView, ...]]
    """By start folder. An agent that is not there, not in use and not asked for has no view."""
    settings: Settings
    unreadable: tuple[Finding, ...] = ()
    """Settings files that are there but could not be read."""
    main_checkout: PurePath | None = None
    """Set if the first workspace folder lies in a linked worktree."""
    in_repository: bool = False
    """Whether the first workspace folder lies in a repository."""
    guarded: tuple[str, ...] = ()
    """The projects whose links need trust: those of the folders, and of paths that were named."""

    def settings_findings(self) -> list[Finding]:
        """What is wrong in our settings, and in those of the agents in use."""
        views = (view for folder in self.folders for view in self.views[str(folder)] if view.in_use)
        theirs = (finding for view in views for finding in view.setup.findings)
        return list(dict.fromkeys((*self.unreadable, *self.settings.findings, *theirs)))

    def is_scanned(self, locations: Iterable[Location]) -> bool:
        """Whether one of these lies in a root that agents read, unlike a root of our settings."""
        return any(
            location.root.row or location.root.path in view.scans
            for location in locations
            for view in self.views[location.root.start]
        )

    def in_project(self, path: str) -> bool:
        return any(is_within(path, top) for top in self.projects)

    def show(self, path: str) -> str:
        """A path as its user would write it."""
        is_near = self.in_project(path) or any(is_within(path, top) for top in self._surroundings())
        return self.machine.shorten(self.machine.path(path), self.folders[0], is_near)

    def _surroundings(self) -> Iterator[str]:
        """The main checkout and the starts above the project, short of those that hold the home."""
        above = (start for start in self.views if is_within(self.projects[0], start))
        for folder in filter(None, (self.main_checkout, *above)):
            if not self.machine.home.is_relative_to(folder):
                yield str(folder)


def lay_out(
    machine: Machine,
    files: Files,
    folders: Sequence[PurePath],
    user_file: PurePath,
    other_starts: Sequence[PurePath] = (),
    builtins: PurePath | None = None,
    asked_hosts: Collection[str] = (),
    near_misses: bool = False,
) -> Layout:
    """`other_starts` hold roots outside the workspace view, such as a package's own `.claude`.

    `asked_hosts` get a view even if nobody uses them. `near_misses` adds the roots that agents do
    not read though a user may think so.
    """
    if near_misses:
        other_starts = (*other_starts, *_neighbours(Place(machine, folders[0], files)))
    places = [Place(machine, start, files) for start in dict.fromkeys((*folders, *other_starts))]
    settings = read_settings(places[0], user_file)
    views = {str(place.start): tuple(_views(place, settings, asked_hosts)) for place in places}
    if near_misses:
        first = str(places[0].start)
        views[first] = tuple(_with_near_misses(view, places[0]) for view in views[first])
    roots: dict[str, Root] = {}
    main_checkout = places[0].main_checkout()
    for place in places:
        for root in _roots(place, views[str(place.start)], settings, folders):
            if near_misses and place.start == main_checkout:
                root = root._replace(spare=Spare.LEFT_OVER)
            # Of two roots with one path, the first that is in the workspace view counts.
            if root.path not in roots or root.listed > roots[root.path].listed:
                roots[root.path] = root
    if builtins:
        start = str(folders[0])
        roots[str(builtins)] = Root(
            str(builtins), Level.BUILTIN, "skillsight", source="skillsight", start=start
        )
    ranked = rank_roots(roots.values(), settings.root_order, [str(place.start) for place in places])
    projects = tuple(str(place.project()[-1]) for place in places if place.start in folders)
    return Layout(
        machine,
        tuple(folders),
        projects,
        ranked,
        views,
        settings,
        main_checkout=main_checkout,
        in_repository=bool(places[0].repository()),
    )


def loose_root(folder: PurePath, start: PurePath) -> Root:
    root_id = f"loose@{relative(folder, start)}"
    return Root(str(folder), Level.PROJECT, root_id, RootKind.LOOSE, False, start=str(start))


def _views(place: Place, settings: Settings, asked_hosts: Collection[str]) -> Iterator[HostView]:
    """An agent that is there but not in use has a view too: it may own roots of the workspace."""
    marked = {ecosystem.source for ecosystem in ECOSYSTEMS if _has_left_a_mark(ecosystem, place)}
    for host_id in HOSTS:
        in_use = host_id in (marked if settings.hosts is None else settings.hosts)
        presumed = host_id in _PRESUMED and settings.hosts is None
        if in_use or presumed or host_id in marked or host_id in asked_hosts:
            host = HOSTS[host_id]
            setup = host.setup(place)
            start, key = str(place.start), f"{host_id} in {place.start}"
            yield HostView(host, start, key, setup, scans_by_root(setup), in_use, presumed)


def scans_by_root(setup: Setup) -> dict[str, tuple[int, Scan]]:
    """Of two scans of one root, the stronger counts."""
    return {scan.root: (rank, scan) for rank, scan in reversed(list(enumerate(setup.scans)))}


def _with_near_misses(view: HostView, place: Place) -> HostView:
    misses = list(view.host.near_misses(place))
    setup = view.setup._replace(
        roots=(*view.setup.roots, *(root for root, _ in misses)),
        scans=(*view.setup.scans, *(scan for _, scan in misses)),
    )
    return view.with_setup(setup)


def _neighbours(place: Place) -> Iterator[PurePath]:
    """The folders with agents' files above the project, and the main checkout of a worktree."""
    for folder in filter(None, (*place.project()[-1].parents, place.main_checkout())):
        marks = (folder / ecosystem.folder for ecosystem in ECOSYSTEMS)
        if folder != place.machine.home and any(map(place.files.exists, marks)):
            yield folder


def _has_left_a_mark(ecosystem: Ecosystem, place: Place) -> bool:
    """A root of its own is a mark too."""
    home = place.machine.home
    in_project = {*ecosystem.marks, *ecosystem.project_roots}
    paths = (
        *(folder / mark for folder in place.project() for mark in _outermost(in_project)),
        *(home / mark for mark in _outermost({*ecosystem.marks, *ecosystem.home_roots})),
        *ecosystem.homes(place.machine),
    )
    return any(map(place.files.exists, paths))


def _outermost(marks: set[str]) -> list[str]:
    return sorted(mark for mark in marks if mark.partition("/")[0] not in marks - {mark})


def _own_roots(place: Place, ecosystem: Ecosystem) -> Iterator[Root]:
    for folder, level, written in (
        *((place.machine.home, Level.HOME, root) for root in ecosystem.home_roots),
        *((top, Level.PROJECT, root) for top in place.climb() for root in ecosystem.project_roots),
    ):
        root_id = written.partition("/")[0].lstrip(".")
        yield _stamped(Root(str(folder / written), level, root_id), ecosystem)


def _candidates(place: Place, views: tuple[HostView, ...], settings: Settings) -> list[Root]:
    """The ecosystems' roots, those that the agents' setups add, and those of our own settings."""
    ecosystems = {ecosystem.source: ecosystem for ecosystem in ECOSYSTEMS}
    roots = [root for ecosystem in ECOSYSTEMS for root in _own_roots(place, ecosystem)]
    roots += [
        _stamped(root, ecosystems[view.host.id]) for view in views for root in view.setup.roots
    ]
    configured = list(map(str, settings.roots))
    # A configured root stays that, so that the keys of its skills do not change.
    new_rows = {ecosystem.folder for ecosystem in LATER_ECOSYSTEMS}
    return [
        *(root for root in roots if not (root.path in configured and root.row in new_rows)),
        *(Root(path, Level.CONFIG, "path", source="configured") for path in configured),
    ]


def _roots(
    place: Place, views: tuple[HostView, ...], settings: Settings, folders: Sequence[PurePath]
) -> Iterator[Root]:
    machine, project = place.machine, place.project()
    for root in _candidates(place, views, settings):
        path = machine.path(root.path)
        if root.level is Level.PROJECT:
            is_plain = path.parent in project and not path.parent.name.startswith(".")
            holder = path.parent if is_plain else path.parent.parent
            where = "" if holder == folders[0] else f"@{relative(holder, folders[0])}"
            root = root._replace(
                id=root.id + where,
                listed=root.listed and holder in project,
                distance=len(place.start.parts) - len(holder.parts),
            )
        elif root.id == "path":
            inside = path.is_relative_to(project[-1])
            root = root._replace(id=f"path@{machine.shorten(path, folders[0], inside)}")
        scans = [view.scans[root.path][1] for view in views if root.path in view.scans]
        if root.listed or scans:
            yield root._replace(
                start=str(place.start),
                listed=root.listed and place.start in folders,
                loose_markdown=any(1 in scan.loose_files for scan in scans),
            )


def _stamped(root: Root, ecosystem: Ecosystem) -> Root:
    host_id = ecosystem.host.id if ecosystem.host else ecosystem.source
    owner = host_id if host_id in HOSTS else None
    row = "" if root.id == "path" else root.row or ecosystem.folder
    return root._replace(source=ecosystem.source, owner=owner, row=row)


def rank_roots(
    roots: Iterable[Root], order: Sequence[str], starts: Sequence[str]
) -> tuple[Root, ...]:
    """By level, then nearness, then the table's order. Configured paths follow the table."""

    def strength(root: Root) -> tuple[int, int, int, int]:
        position = order.index(root.row) if root.row else len(order)
        return _LEVELS.index(root.level), root.distance, starts.index(root.start), position

    return tuple(root._replace(rank=rank) for rank, root in enumerate(sorted(roots, key=strength)))
