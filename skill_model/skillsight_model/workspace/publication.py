"""The ways of installing from a repository, and the files that each of them comes upon."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import PurePath
from typing import Protocol

from skillsight_model.hosts import skills_package
from skillsight_model.hosts.host import ROOT_ITSELF, Gate, Scan
from skillsight_model.hosts.parsers.settings_files import Table
from skillsight_model.hosts.plugins import plugin_root
from skillsight_model.hosts.publishing import Channel, Parcel, Publisher, publisher_of
from skillsight_model.hosts.table import PUBLISHING_MARKS
from skillsight_model.machine import Files, Machine, Place, is_within
from skillsight_model.rules import Effect
from skillsight_model.skills.roots import SKILL_FILE, Level, Location, Root, RootKind
from skillsight_model.skills.samples import is_sample_path
from skillsight_model.skills.skill import SkillFile

_DEEPEST = 12
"""How many folders below a plugin's root a skill is sought, where the agent sets no limit."""


class Clone(Files, Protocol):
    """A repository as its users fetch it: without what git ignores, or what lies outside it."""

    top: PurePath
    start: str
    """The workspace folder from which the agents look at its skills."""
    links: Mapping[str, str | None]
    """The symbolic links among its skills, each with its real target if the clone has that."""

    def entries(self, folder: PurePath) -> Sequence[str]:
        """Sorted, with the links that lead nowhere."""

    def subfolders(self, folder: PurePath) -> Sequence[str]: ...

    def table(self, path: PurePath) -> Table: ...

    def mentions(self, path: PurePath, pattern: str) -> bool:
        """Unlike `text`, it lets the rest of the file change without consequence."""

    def skills_below(self, folder: PurePath) -> Iterable[PurePath]: ...

    def skill_file(self, path: PurePath) -> SkillFile: ...


def channels_of(
    machine: Machine, clone: Clone, folders: Sequence[PurePath], borrowers: Collection[str]
) -> list[Channel]:
    """`folders` may hold manifests, outermost first.

    `borrowers` are the agents to follow even through manifests that were written for another.
    """
    place = Place(machine, clone.top, clone)
    channels = [
        _filled(place, clone, channel)
        for host_id in PUBLISHING_MARKS
        for channel in _of_agent(place, host_id, folders, host_id in borrowers)
    ]
    package = _of_skills_package(clone)
    has_plugins = any(not channel.is_borrowed for channel in channels)
    return [*channels, package] if has_plugins or _is_meant(clone, package) else []


def _is_meant(clone: Clone, package: Channel) -> bool:
    """Whether a repository has skills for `npx skills`, and not just for its own use or tests."""
    offered = (parcel.folder for parcel in package.parcels)
    return any(
        not skills_package.in_agent_root(folder, clone.top)
        and not is_sample_path(folder.relative_to(clone.top).parts[:-1])
        for folder in (clone.skills_below(clone.top) if package.is_advertised else offered)
    )


def is_for_own_use(channel: Channel, parcel: Parcel) -> bool:
    """`npx skills` also offers the skills with which people work on the repository."""
    return not channel.is_plugin and skills_package.in_agent_root(parcel.folder, channel.top)


def _of_agent(
    place: Place, host_id: str, folders: Sequence[PurePath], borrows: bool
) -> Iterator[Channel]:
    marks = (folder / mark for folder in folders for mark in PUBLISHING_MARKS[host_id])
    marked = list(filter(place.files.exists, marks))
    if not (marked or borrows):
        return
    publisher = publisher_of(host_id)
    own = {path for path in marked if publisher.is_meant(place, path)}
    for channel in _channels(place, publisher, folders) if own or borrows else ():
        files = {channel.manifest, *(parcel.manifest for parcel in channel.parcels)}
        homes = {channel.top, *(parcel.folder for parcel in channel.parcels)}
        marks = (home / mark for home in homes for mark in PUBLISHING_MARKS[host_id])
        if not (own.isdisjoint(files) and own.isdisjoint(marks)):
            yield channel
        elif borrows:
            yield channel._replace(is_borrowed=True)


def _channels(place: Place, publisher: Publisher, folders: Sequence[PurePath]) -> Iterator[Channel]:
    """Each marketplace, and each plugin that none of them lists."""
    markets: list[Channel] = []
    listed: set[PurePath] = set()
    for folder in folders:
        path = _first_file(place, folder, publisher.marketplaces)
        if path and publisher.from_marketplace:
            markets.append(market := publisher.from_marketplace(place, folder, path))
            listed.update(place.files.real(parcel.folder) for parcel in market.parcels)
            yield market
        if folder in listed or not _first_file(place, folder, publisher.manifests):
            continue
        lone = publisher.from_plugin(place, folder)
        above = [market for market in markets if folder.is_relative_to(market.top)]
        names = {parcel.name for parcel in lone.parcels}
        if not above or any(names & market.elsewhere for market in above):
            yield lone
        elif above[-1].refusal:
            yield lone._replace(refusal=above[-1].refusal)
        else:
            yield lone._replace(missing_from=above[-1].manifest)


def _first_file(place: Place, folder: PurePath, names: Iterable[str]) -> PurePath | None:
    """One that is too large to read counts as absent, and is reported as that."""
    path = next(filter(place.files.is_file, (folder / name for name in names)), None)
    return path if path and place.files.text(path) is not None else None


def _filled(place: Place, clone: Clone, channel: Channel) -> Channel:
    parcels = []
    for parcel in channel.parcels:
        by_real: dict[str, list[Location]] = {}
        broken: list[str] = []
        for root, scan in parcel.searched:
            own = root._replace(level=Level.PROJECT, start=clone.start)
            for location in _locations(place, clone, own, scan, broken):
                by_real.setdefault(location.real, []).append(location)
        contents = tuple(
            (clone.skill_file(place.machine.path(real)), tuple(locations))
            for real, locations in by_real.items()
        )
        parcel = parcel._replace(contents=contents, broken_links=tuple(broken))
        parcels.append(parcel._replace(gate=parcel.gate or _gate(place, clone, channel, parcel)))
    return channel._replace(parcels=tuple(parcels))


def _gate(place: Place, clone: Clone, channel: Channel, parcel: Parcel) -> Gate | None:
    if channel.refusal:
        return channel.refusal
    if channel.missing_from:
        reason = f"Its plugin is in no entry of {place.quote(channel.missing_from)}."
        return Gate(reason, "Add an entry for the plugin.")
    if not channel.needs_whole_links:
        return None
    folder = str(parcel.folder)
    dangling = (link for link, target in clone.links.items() if target is None)
    for link in (*parcel.broken_links, *(link for link in dangling if is_within(link, folder))):
        reason = (
            f"The link {place.quote(place.machine.path(link))} leads to nothing in the repository, "
            f"so {channel.host.label} cannot install the plugin."
        )
        return Gate(reason, "Put the file itself there.")
    return None


def _locations(
    place: Place, clone: Clone, root: Root, scan: Scan, broken: list[str]
) -> Iterator[Location]:
    """The files that a scan may take for skills. Links that lead nowhere go to `broken`."""
    top, is_commands = place.machine.path(root.path), root.kind is RootKind.COMMANDS
    deepest = min(scan.depths.stop - 1, _DEEPEST)
    if is_commands and (root.command or (top.suffix == ".md" and clone.is_file(top))):
        name = root.command.name if root.command else top.stem
        yield Location(root, root.path, str(clone.real(top)), ".", name, top.name)
        return
    pending: list[tuple[tuple[str, ...], bool]] = [((), False)]
    entered = set()
    while pending:
        parts, is_nested = pending.pop()
        folder = top.joinpath(*parts)
        is_skill = clone.is_file(folder / SKILL_FILE)
        if is_skill and len(parts) in scan.depths:
            yield _location(clone, root, folder / SKILL_FILE, parts, is_nested)
        if len(parts) >= deepest or (real := clone.real(folder)) in entered:
            continue
        entered.add(real)
        for name in reversed(clone.entries(folder)):
            path, below = folder / name, (*parts, name)
            if not clone.exists(path):
                broken += [] if is_skill or is_nested else [str(path)]
            elif not clone.is_file(path):
                pending.append((below, is_nested or is_skill))
            elif is_commands and path.suffix == ".md" and not is_skill:
                yield _location(clone, root, path, (*parts, path.stem), is_nested)


def _location(
    clone: Clone, root: Root, path: PurePath, parts: tuple[str, ...], is_nested: bool
) -> Location:
    real = clone.real(path)
    return Location(
        root,
        str(path),
        str(real),
        "/".join(parts) or ".",
        parts[-1] if parts else path.parent.name,
        path.name,
        via_link=real != path,
        nested=is_nested,
    )


def _of_skills_package(clone: Clone) -> Channel:
    host = skills_package.HOST

    def parcel(folder: PurePath) -> Parcel:
        root = plugin_root(host.id, clone.top, folder)._replace(
            level=Level.PROJECT, start=clone.start
        )
        file = clone.skill_file(path := folder / SKILL_FILE)
        contents = ((file, (_location(clone, root, path, (), False),)),)
        searched = ((root, Scan(root.path, ROOT_ITSELF)),)
        return Parcel(folder.name, folder, None, searched, contents=contents)

    def is_usable(folder: PurePath) -> bool:
        ((file, (location,)),) = parcel(folder).contents
        reading = host.read(file, location, Scan(""))
        return not (reading.off or any(fault.effect is Effect.DROPS for fault in reading.faults))

    found = skills_package.find_skills(clone, clone.top, is_usable)
    is_advertised = clone.mentions(clone.top / "README.md", skills_package.CALL)
    parcels = tuple(map(parcel, found))
    return Channel(host, clone.top, None, parcels, is_advertised=is_advertised)
