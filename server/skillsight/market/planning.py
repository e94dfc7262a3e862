"""Working out what a command would change. Nothing here writes."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from skillsight.market.fetching import Fetcher, Refusals, if_possible, refusing
from skillsight.market.folders import fingerprint, fingerprint_at
from skillsight.market.holdings import Holding, holding, local_changes
from skillsight.market.offers import is_same_name
from skillsight.market.scope import Scope, Surroundings
from skillsight_model.market import sources
from skillsight_model.market.addresses import without_credentials
from skillsight_model.market.files import lfs_pointers
from skillsight_model.market.lock import Entry
from skillsight_model.market.package import Package
from skillsight_model.market.sources import Source
from skillsight_model.wording import code, nearest
from skillsight_protocol.errors import ErrorCode, SkillsightError
from skillsight_protocol.market import Action


class Spot(NamedTuple):
    """A path that a step fills or clears."""

    path: Path
    found: str | None
    """The fingerprint of what is there now."""
    is_link: bool = False
    backed_up: bool = False


class Step(NamedTuple):
    """All that happens to one skill. It happens whole or not at all."""

    name: str
    action: Action
    folder: Path
    entry: Entry | None
    """What the lock has now."""
    package: Package | None = None
    spots: tuple[Spot, ...] = ()
    copies: tuple[Path, ...] = ()
    """Those that it already has."""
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
        self.steps: list[Step] = []
        self.refusals: Refusals = {}

    def install(self, source: Source, names: Sequence[str]) -> None:
        names = [*names, source.skill] if source.skill else names
        for offer in self._fetcher.choose(source, names, self.refusals):
            with refusing(offer.name, self.refusals):
                package = self._fetcher.package(offer)
                self._admit(package)
                step = self._put(package, self.lock.find(package.name))
                self.steps.append(self._saving_last_copy(step))

    def restore(self, names: Sequence[str]) -> None:
        for entry in self._entries(names):
            with refusing(entry.name, self.refusals):
                package = self._intact(entry) or self._fetcher.locked(self.lock, entry)
                if package is None:
                    message = "Its source no longer has the version that is locked."
                    hint = f"{code(f'skillsight update {entry.name}', 200)} takes the current one."
                    raise SkillsightError(ErrorCode.CONFLICT, message, hint)
                self.steps.append(self._put(package, entry)._replace(keeps_entry=True))

    def update(self, names: Sequence[str]) -> None:
        for entry in self._entries(names):
            with refusing(entry.name, self.refusals):
                step = self._put(self._fetcher.latest(self.lock, entry), entry, updating=True)
                if step.action == "skip" and step.keeps_entry:
                    step = step._replace(action="keep")  # There is nothing new to miss.
                self.steps.append(step)

    def uninstall(self, names: Sequence[str]) -> None:
        for entry in self._entries(names):
            with refusing(entry.name, self.refusals):
                self.steps.append(self._remove(entry))

    def _remove(self, entry: Entry) -> Step:
        around = self._scope.surroundings(entry.name)
        held = self._holding(entry, around, None)
        links = [Spot(each, fingerprint_at(each), is_link=True) for each in around.links]
        spots = (*links, *_replacing(held, list(held.folders)))
        step = Step(entry.name, "remove", around.folder, entry, spots=spots)
        return self._saving_last_copy(self._guarded(step, around, held))

    def _saving_last_copy(self, step: Step) -> Step:
        """A local source may be gone, or be the installed folder itself."""
        folders = [each.path for each in step.spots if each.found and not each.is_link]
        if not (folders and step.entry and step.entry.text("sourceType") == sources.LOCAL):
            return step
        latest = if_possible(self._fetcher.latest, self.lock, step.entry)
        if latest and _origin(latest) not in folders:
            return step
        return step._replace(
            spots=tuple(each._replace(backed_up=each.path in folders) for each in step.spots),
            notes=(*step.notes, "Its source has no other copy of it, so a backup is kept."),
        )

    def _holding(
        self, entry: Entry, around: Surroundings, latest: Package | None, updating: bool = False
    ) -> Holding:
        locked = partial(if_possible, self._fetcher.locked, self.lock, entry)
        return holding(self._scope, entry, around, latest, locked, claims_only_copy=updating)

    def _intact(self, entry: Entry) -> Package | None:
        """The installed folder, if it is the locked version. It then takes no connection."""
        around = self._scope.surroundings(entry.name)
        files = around.contents.get(around.folder)
        if files is None or not entry.vouches_for(files):
            return None
        source = self.lock.source_of(entry)
        return Package(entry.name, source, files, files, entry.text("commit"))

    def _entries(self, names: Sequence[str]) -> list[Entry]:
        known = {each.name: each for each in self.lock.entries()}
        for name in (each for each in names if not self._entry(each)):
            near = nearest(name, known, edits=2)
            other = "without" if self._scope.is_global else "with"
            self.refusals[name] = SkillsightError(
                ErrorCode.NOT_FOUND,
                f"It is not in {self._scope.shown(self._scope.lock_path)}, so it is left alone.",
                f"Did you mean {code(near)}?" if near else f"Was it installed {other} `--global`?",
            )
        found = {each.name: each for each in map(self._entry, names) if each}
        return list((found if names else known).values())

    def _entry(self, name: str) -> Entry | None:
        entry = self.lock.find(name)
        return entry if entry and is_same_name(entry.name, name) else None

    def _admit(self, package: Package) -> None:
        """Refuse what would take another skill's place."""
        folder = self._scope.place(self._scope.root, package.name)
        entry, shown = self.lock.find(package.name), self._scope.shown(folder)
        rivals = [each.name for each in self.steps if each.folder == folder]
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

    def _put(self, package: Package, entry: Entry | None, updating: bool = False) -> Step:
        around = self._scope.surroundings(package.name)
        folder = around.folder
        if entry:
            held = self._holding(entry, around, package, updating)
        else:
            held = self._adopted(around, package)
        is_current = bool(entry and entry.is_current(package))
        stale = [
            path
            for path, files in held.folders.items()
            if not (is_current and package.is_installed_as(files))
        ]
        spots = _replacing(held, stale)
        if spots or not (updating and held.folders):  # An update alone puts back no link.
            spots += self._lacking(around, package.name)
        keeps_entry = bool(is_current and entry and self.lock.has_place(entry, package))
        action: Action = "update" if entry and (stale or not keeps_entry) else "install"
        step = Step(
            package.name,
            action if spots or not keeps_entry else "keep",
            folder,
            entry,
            package,
            tuple(spots),
            copies=tuple(each for each in held.folders if each != folder),
            notes=tuple(self._remarks(package, entry, held)),
            keeps_entry=keeps_entry,
        )
        return self._guarded(step, around, held)

    def _remarks(self, package: Package, entry: Entry | None, held: Holding) -> Iterator[str]:
        source = package.source
        if without_credentials(source.url) != source.url:
            yield "The lock does not keep the credential in its URL."
        if pointers := lfs_pointers(package.files):
            yield f"Git LFS is not used, so these are only pointers: {', '.join(pointers)}."
        if entry is None and held.folders:
            yield "The same files are already there. From now on the lock owns their folder."
        before = entry.text("skillPath") if entry and source.is_git else None
        if before and before != source.skill_path:
            yield f"Its source has it at {code(source.skill_path, 200)}, not {code(before, 200)}."

    def _lacking(self, around: Surroundings, name: str) -> list[Spot]:
        links = self._scope.places_to_link(name)
        spots = [Spot(around.folder, None), *(Spot(each, None, is_link=True) for each in links)]
        return [each for each in spots if each.path not in (*around.links, *around.contents)]

    def _adopted(self, around: Surroundings, package: Package) -> Holding:
        """A folder that no lock owns is taken on only if nothing in it would be lost."""
        files = around.contents.get(around.folder)
        if files is not None and not package.is_installed_as(files):
            message = f"{self._scope.shown(around.folder)} is already there, and not in the lock."
            raise SkillsightError(ErrorCode.CONFLICT, message, "Rename or remove it first.")
        return Holding({} if files is None else {around.folder: files}, [])

    def _guarded(self, step: Step, around: Surroundings, held: Holding) -> Step:
        """The step with all that local changes and others' folders mean for it."""
        notes = list(step.notes)
        notes += [
            f"{self._scope.shown(each)} is not the lock's, and stays as it is."
            for each in around.contents
            if each not in held.folders
        ]
        if not held.edited:
            return step._replace(notes=tuple(notes))
        if step.entry and not step.entry.own and step.folder not in held.folders:
            shown = self._scope.shown(held.edited[0])
            notes.append(f"{shown} is taken for the lock's, since `skills` puts a copy there.")
        latest = step.package
        if step.entry and not held.original:
            latest = latest or if_possible(self._fetcher.latest, self.lock, step.entry)
            notes.append(_without_original(step.entry, latest))
        text = local_changes(self._scope, held, latest)
        step = step._replace(modified=True, diff=text, notes=tuple(notes))
        return step if self._force else step._replace(action="skip", spots=())


def _without_original(entry: Entry, latest: Package | None) -> str:
    note = "Its source did not give the locked version, so "
    note += "the diff is from the latest." if latest else "there is no diff."
    if not entry.installed_hash:
        note += " It may be untouched, but the lock does not show that."
    return note


def _origin(local: Package) -> Path:
    return Path(local.source.url, local.source.path).resolve()


def _replacing(held: Holding, paths: Sequence[Path]) -> list[Spot]:
    return [Spot(x, fingerprint(held.folders[x]), backed_up=x in held.edited) for x in paths]
