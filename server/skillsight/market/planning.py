"""Working out what a command would change. Nothing here writes."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from skillsight.market.fetching import Fetcher, if_possible
from skillsight.market.folders import fingerprint, fingerprint_at
from skillsight.market.offers import is_same_name
from skillsight.market.ownership import (
    ELSEWHERE,
    OwnedFolders,
    lies_elsewhere,
    local_changes,
    owned_folders,
)
from skillsight.market.refusals import Refusals, refusing
from skillsight.market.scope import Scope, Surroundings, WayIn
from skillsight_model.market import sources
from skillsight_model.market.addresses import without_credentials
from skillsight_model.market.files import lfs_pointers
from skillsight_model.market.lock import Entry
from skillsight_model.market.package import Package
from skillsight_model.market.sources import Source
from skillsight_model.wording import code, nearest
from skillsight_model.workspace.cures import why_copied
from skillsight_protocol.errors import ErrorCode, SkillsightError
from skillsight_protocol.market import Action


class Spot(NamedTuple):
    """A path that a plan fills or clears."""

    path: Path
    fingerprint: str | None
    """None if nothing is there now."""
    is_link: bool = False
    backed_up: bool = False
    note: str = ""
    """Why an agent gets something other than a link beside the shared root."""


class SkillPlan(NamedTuple):
    """All that happens to one skill. It happens whole or not at all."""

    name: str
    action: Action
    folder: Path
    entry: Entry | None
    """The lock's present entry for the skill."""
    package: Package | None = None
    spots: tuple[Spot, ...] = ()
    copies: tuple[Path, ...] = ()
    """The copies in agents' own roots that the skill already has."""
    modified: bool = False
    diff: str = ""
    notes: tuple[str, ...] = ()
    keeps_entry: bool = False

    @property
    def writes(self) -> bool:
        return self.action not in ("keep", "skip")


class Planner:
    def __init__(self, scope: Scope, fetcher: Fetcher, force: bool = False) -> None:
        self._scope, self._fetcher, self._force = scope, fetcher, force
        self.lock = scope.read_lock()
        self.plans: list[SkillPlan] = []
        self.refusals: Refusals = {}

    def install(self, source: Source, names: Sequence[str]) -> None:
        names = [*names, source.skill] if source.skill else names
        for offer in self._fetcher.choose(source, names, self.refusals):
            with refusing(offer.name, self.refusals):
                package = self._fetcher.package(offer)
                self._admit(package)
                plan = self._put(package, self.lock.find(package.name))
                self.plans.append(self._saving_last_copy(plan))

    def restore(self, names: Sequence[str]) -> None:
        for entry in self._entries_here(names):
            with refusing(entry.name, self.refusals):
                package = self._intact(entry) or self._fetcher.locked(self.lock, entry)
                if package is None:
                    message = "Its source no longer has the version that is locked."
                    hint = f"{code(f'skillsight update {entry.name}', 200)} takes the current one."
                    raise SkillsightError(ErrorCode.CONFLICT, message, hint)
                self.plans.append(self._put(package, entry)._replace(keeps_entry=True))

    def update(self, names: Sequence[str]) -> None:
        for entry in self._entries_here(names):
            with refusing(entry.name, self.refusals):
                plan = self._put(self._fetcher.latest(self.lock, entry), entry, updating=True)
                if plan.action == "skip" and plan.keeps_entry:
                    plan = plan._replace(action="keep")  # There is nothing new to miss.
                self.plans.append(plan)

    def uninstall(self, names: Sequence[str]) -> None:
        for entry in self._entries(names):
            with refusing(entry.name, self.refusals):
                self.plans.append(self._remove(entry))

    def _remove(self, entry: Entry) -> SkillPlan:
        around = self._scope.surroundings(entry.name)
        owned = self._owned_folders(entry, around, None)
        links = [Spot(link, fingerprint_at(link), is_link=True) for link in around.links]
        spots = (*links, *_replacing(owned, list(owned.folders)))
        plan = SkillPlan(entry.name, "remove", around.folder, entry, spots=spots)
        return self._saving_last_copy(self._guarded(plan, around, owned))

    def _saving_last_copy(self, plan: SkillPlan) -> SkillPlan:
        """Back up a skill whose local source is gone, or is the installed folder itself."""
        folders = [spot.path for spot in plan.spots if spot.fingerprint and not spot.is_link]
        if not (folders and plan.entry and plan.entry.text("sourceType") == sources.LOCAL):
            return plan
        latest = if_possible(self._fetcher.latest, self.lock, plan.entry)
        if latest and _origin(latest) not in folders:
            return plan
        return plan._replace(
            spots=tuple(spot._replace(backed_up=spot.path in folders) for spot in plan.spots),
            notes=(*plan.notes, "Its source has no other copy of it, so a backup is kept."),
        )

    def _owned_folders(
        self, entry: Entry, around: Surroundings, latest: Package | None, updating: bool = False
    ) -> OwnedFolders:
        locked = partial(if_possible, self._fetcher.locked, self.lock, entry)
        return owned_folders(self._scope, entry, around, latest, locked, claims_only_copy=updating)

    def _intact(self, entry: Entry) -> Package | None:
        """The installed folder, if it is the locked version. It then takes no connection."""
        around = self._scope.surroundings(entry.name)
        files = around.contents.get(around.folder)
        if files is None or not entry.vouches_for(files):
            return None
        source = self.lock.source_of(entry)
        return Package(entry.name, source, files, files, entry.text("commit"))

    def _entries(self, names: Sequence[str]) -> list[Entry]:
        known = {entry.name: entry for entry in self.lock.entries()}
        for name in (name for name in names if not self._entry(name)):
            near = nearest(name, known, edits=2)
            other = "without" if self._scope.is_global else "with"
            self.refusals[name] = SkillsightError(
                ErrorCode.NOT_FOUND,
                f"It is not in {self._scope.shown(self._scope.lock_path)}, so it is left alone.",
                f"Did you mean {code(near)}?" if near else f"Was it installed {other} `--global`?",
            )
        named = {entry.name: entry for entry in map(self._entry, names) if entry}
        return list((named if names else known).values())

    def _entries_here(self, names: Sequence[str]) -> Iterator[Entry]:
        """Those that belong in a project are kept as they are, with a note."""
        for entry in self._entries(names):
            around = self._scope.surroundings(entry.name)
            if lies_elsewhere(entry, around):
                plan = SkillPlan(entry.name, "keep", around.folder, entry, notes=(ELSEWHERE,))
                self.plans.append(plan)
            else:
                yield entry

    def _entry(self, name: str) -> Entry | None:
        entry = self.lock.find(name)
        return entry if entry and is_same_name(entry.name, name) else None

    def _admit(self, package: Package) -> None:
        """Refuse what would take another skill's place."""
        folder = self._scope.place(self._scope.root, package.name)
        entry, shown = self.lock.find(package.name), self._scope.shown(folder)
        rivals = [planned.name for planned in self.plans if planned.folder == folder]
        rivals += [entry.name] if entry and not is_same_name(entry.name, package.name) else []
        if rivals:
            message = f"Its folder, {shown}, is that of {code(rivals[0])} too."
            raise SkillsightError(ErrorCode.CONFLICT, message, "Install only one of them.")
        if package.source.kind == sources.LOCAL and folder.is_relative_to(_origin(package)):
            message = f"It would be installed into itself, at {shown}."
            raise SkillsightError(ErrorCode.CONFLICT, message, "Install it from another project.")
        if entry and not self._force and not self.lock.has_source(entry, package):
            message = f"{shown} is installed from {code(self.lock.source_of(entry).address, 200)}."
            raise SkillsightError(ErrorCode.CONFLICT, message, "`--force` replaces it.")

    def _put(self, package: Package, entry: Entry | None, updating: bool = False) -> SkillPlan:
        around = self._scope.surroundings(package.name)
        folder = around.folder
        if entry:
            owned = self._owned_folders(entry, around, package, updating)
        else:
            owned = self._adopted(around, package)
        is_current = bool(entry and entry.is_current(package))
        stale = [
            path
            for path, files in owned.folders.items()
            if not (is_current and package.is_installed_as(files))
        ]
        spots = _replacing(owned, stale)
        if spots or not (updating and owned.folders):  # An update alone puts back no link.
            spots += self._lacking(around, package.name)
        keeps_entry = bool(is_current and entry and self.lock.has_place(entry, package))
        action: Action = "update" if entry and (stale or not keeps_entry) else "install"
        plan = SkillPlan(
            package.name,
            action if spots or not keeps_entry else "keep",
            folder,
            entry,
            package,
            tuple(spots),
            copies=tuple(copy for copy in owned.folders if copy != folder),
            notes=(
                *self._remarks(package, entry, owned),
                *filter(None, (spot.note for spot in spots)),
            ),
            keeps_entry=keeps_entry,
        )
        return self._guarded(plan, around, owned)

    def _remarks(self, package: Package, entry: Entry | None, owned: OwnedFolders) -> Iterator[str]:
        source = package.source
        if without_credentials(source.url) != source.url:
            yield "The lock does not keep the credential in its URL."
        if pointers := lfs_pointers(package.files):
            yield f"Git LFS is not used, so these are only pointers: {', '.join(pointers)}."
        if links := package.broken_links:
            yield f"These links lead to nothing, and are left out: {', '.join(links)}."
        if entry and entry.text("pinnedRef") and source.ref == entry.text("pinnedRef"):
            yield f"`gh skill` has pinned it to {code(source.ref or '')}, so it stays there."
        if entry is None and owned.folders:
            yield "The same files are already there. From now on the lock owns their folder."
        before = entry.text("skillPath") if entry and source.is_git else None
        if before and before != source.skill_path:
            yield f"Its source has it at {code(source.skill_path, 200)}, not {code(before, 200)}."

    def _lacking(self, around: Surroundings, name: str) -> list[Spot]:
        spots = [Spot(around.folder, None)]
        for way in self._scope.ways_in(name):
            spots.append(Spot(way.path, None, is_link=not way.is_copy, note=_why_there(way)))
        return [spot for spot in spots if spot.path not in (*around.links, *around.contents)]

    def _adopted(self, around: Surroundings, package: Package) -> OwnedFolders:
        """A folder that no lock owns is taken on only if nothing in it would be lost."""
        files = around.contents.get(around.folder)
        if files is not None and not package.is_installed_as(files):
            message = f"{self._scope.shown(around.folder)} is already there, and not in the lock."
            raise SkillsightError(ErrorCode.CONFLICT, message, "Rename or remove it first.")
        return OwnedFolders({} if files is None else {around.folder: files}, [])

    def _guarded(self, plan: SkillPlan, around: Surroundings, owned: OwnedFolders) -> SkillPlan:
        """Note the folders that are not the lock's, and skip an edited skill unless forced."""
        notes = list(plan.notes)
        notes += [
            f"{self._scope.shown(other)} is not the lock's, and stays as it is."
            for other in around.contents
            if other not in owned.folders
        ]
        if not owned.edited:
            return plan._replace(notes=tuple(notes))
        if plan.entry and not plan.entry.own and plan.folder not in owned.folders:
            shown = self._scope.shown(owned.edited[0])
            notes.append(f"{shown} is taken for the lock's, since `skills` puts a copy there.")
        latest = plan.package
        if plan.entry and not owned.original:
            latest = latest or if_possible(self._fetcher.latest, self.lock, plan.entry)
            notes.append(_without_original(plan.entry, latest))
        text = local_changes(self._scope, owned, latest)
        plan = plan._replace(modified=True, diff=text, notes=tuple(notes))
        return plan if self._force else plan._replace(action="skip", spots=())


def _without_original(entry: Entry, latest: Package | None) -> str:
    note = "Its source did not give the locked version, so "
    note += "the diff is from the latest." if latest else "there is no diff."
    if not entry.installed_hash:
        note += " It may be untouched, but the lock does not show that."
    return note


def _origin(local: Package) -> Path:
    return Path(local.source.url, local.source.path).resolve()


def _replacing(owned: OwnedFolders, paths: Sequence[Path]) -> list[Spot]:
    return [
        Spot(path, fingerprint(owned.folders[path]), backed_up=path in owned.edited)
        for path in paths
    ]


def _why_there(way: WayIn) -> str:
    if way.is_copy:
        return why_copied(way.agent)
    if way.is_distant:
        return f"{way.agent} reads no root in this folder, so its link serves it elsewhere too."
    return ""
