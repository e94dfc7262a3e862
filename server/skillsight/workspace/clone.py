"""A repository as its users fetch it, and what it publishes. Only a publisher imports this."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path, PurePath

from skillsight.workspace.disk import DiskFiles, list_folder, read_document
from skillsight.workspace.ignore import IGNORE_FILE, Ignores, inherited_by
from skillsight.workspace.paths import add_lineages, lineage
from skillsight_model.checks.check import failure
from skillsight_model.hosts.parsers.settings_files import Table, bad_setting, parse_table
from skillsight_model.hosts.publishing import Publication
from skillsight_model.hosts.table import folder_of_manifest
from skillsight_model.machine import is_within
from skillsight_model.skills.document import EMPTY, Document
from skillsight_model.skills.roots import SKILL_FILE
from skillsight_model.skills.samples import is_sample_path
from skillsight_model.skills.skill import SkillFile
from skillsight_model.text import BOM
from skillsight_model.wording import sentence
from skillsight_model.workspace.publication import channels_of
from skillsight_model.workspace.snapshot import Snapshot


class DiskClone:
    """The model's `Clone`. Nothing outside the top is read, wherever a link leads."""

    def __init__(
        self,
        top: str,
        snapshot: Snapshot,
        watched: DiskFiles,
        links: Iterable[str] = (),
        unsaved: Mapping[str, str] | None = None,
        is_surveyed: bool = False,
    ) -> None:
        """What is looked at is noted in `watched`. `unsaved` has texts by their real paths."""
        self.top: PurePath = Path(top)
        self.start = str(snapshot.layout.folders[0])
        self._top, self._skills, self._watched = top, snapshot.skills, watched
        self._unsaved = unsaved or {}
        self._is_surveyed = is_surveyed
        self._texts: dict[str, str | None] = {}
        self._reals: dict[str, str | None] = {top: top}
        self._rules: dict[str, Ignores | None] = {top: inherited_by(top).with_file_in(top)}
        watched.exists(self.top / IGNORE_FILE)
        self.links: Mapping[str, str | None] = {
            link: self._real(link) for link in links if is_within(link, top) and self._has(link)
        }

    def exists(self, path: PurePath) -> bool:
        return self._looked_up(path) is not None

    def is_file(self, path: PurePath) -> bool:
        return (real := self._looked_up(path)) is not None and real not in self._rules

    def real(self, path: PurePath) -> PurePath:
        real = self._looked_up(path)
        return path if real in (None, str(path)) else Path(real or "")

    def text(self, path: PurePath) -> str | None:
        if (real := self._looked_up(path)) is None:
            return None
        if real in self._unsaved and real not in self._texts:
            # Most editors keep a file's byte-order mark to themselves, and write it back.
            saved = read_document(real)
            mark = BOM if isinstance(saved, Document) and saved.text.startswith(BOM) else ""
            typed = self._unsaved[real]
            self._texts[real] = typed if typed.startswith(BOM) else mark + typed
        if real not in self._texts:
            read = read_document(real)
            self._texts[real] = read.text if isinstance(read, Document) else None
            if not isinstance(read, Document) and path.suffix == ".json":
                message = f"{sentence(read.what)} What it publishes is left out of account."
                self._watched.unreadable.append(bad_setting(str(path), EMPTY, 0, message))
        return self._texts[real]

    def table(self, path: PurePath) -> Table:
        return parse_table(self.text(path) or "{}")

    def mentions(self, path: PurePath, pattern: str) -> bool:
        text = self.text(path)
        is_found = bool(re.search(pattern, text or ""))
        if text is not None and self.real(path) == path:
            self._watched.mentions[str(path)] = pattern, is_found
        return is_found

    def entries(self, folder: PurePath) -> list[str]:
        if real := self._looked_up(folder):
            self._watched.listed.add(real)
        return [entry.name for entry in self._listing(folder)]

    def folders(self, parent: PurePath, holding: str = "") -> list[str]:
        inside = ((name, parent / name) for name in self.entries(parent))
        return [
            name
            for name, path in inside
            if self._real(str(path)) in self._rules and self.exists(path / holding)
        ]

    def subfolders(self, folder: PurePath) -> list[str]:
        """After a survey of the whole repository, only those that lead to a skill."""
        if not self._is_surveyed:
            return [entry.name for entry in self._listing(folder) if entry.path in self._rules]
        return sorted(self._ways_to_skills.get(self._real(str(folder)) or "", ()))

    def skills_below(self, folder: PurePath) -> Iterator[PurePath]:
        return (Path(path) for path in self._skill_folders if is_within(path, str(folder)))

    @cached_property
    def _skill_folders(self) -> set[str]:
        """The real ones that the snapshot knows, which spares a second walk."""
        locations = (location for skill in self._skills.values() for location in skill.locations)
        paths = (location.path for location in locations if location.file_name == SKILL_FILE)
        folders = (self._real(os.path.dirname(path)) for path in paths if self._real(path))
        return set(filter(None, folders))

    @cached_property
    def _ways_to_skills(self) -> dict[str, set[str]]:
        ways: dict[str, set[str]] = {}
        for step in add_lineages(set(), self._skill_folders):
            parent, name = os.path.split(step)
            ways.setdefault(parent, set()).add(name)
        return ways

    def lacking(self) -> Iterator[str]:
        """The skills in no root that a user has named, although git ignores them."""
        paths = (skill.path for skill in self._skills.values() if skill.loose)
        return (path for path in paths if is_within(path, self._top) and not self._real(path))

    def skill_file(self, path: PurePath) -> SkillFile:
        real = self._looked_up(path) or str(path)
        if (skill := self._skills.get(real)) and not skill.file.fault:
            return skill.file
        self._watched.exists(path)
        folder, read = os.path.dirname(real), read_document(real) if self.exists(path) else EMPTY
        file = SkillFile(real, os.path.basename(folder), EMPTY, folder=folder)
        if isinstance(read, Document):
            return file._replace(document=read, size=len(read.text))
        return file._replace(fault=read)

    def _looked_up(self, path: PurePath) -> str | None:
        real = self._real(name := str(path))
        if not name.endswith(SKILL_FILE) and is_within(name, self._top):
            self._watched.asked[name] = real is not None
        return real

    def _listing(self, folder: PurePath) -> list[os.DirEntry[str]]:
        try:
            entries = list_folder(real) if (real := self._real(str(folder))) else {}
        except OSError:
            return []
        return [entry for _, entry in sorted(entries.items()) if self._has(entry.path)]

    def _has(self, entry: str) -> bool:
        """Whether git would hand out this entry of a real folder. A link need not lead anywhere."""
        if self._real(entry):
            return True
        rules = self._rules.get(os.path.dirname(entry))
        return bool(rules and os.path.islink(entry) and not rules.skips_file(entry))

    def _real(self, path: str) -> str | None:
        """None if a clone has nothing there. Each real folder that it has gets its `_rules`."""
        if path not in self._reals and is_within(path, self._top):
            unknown = []
            for step in lineage(path):
                if step in self._reals:
                    break
                unknown.append(step)
            for step in reversed(unknown):
                parent, name = os.path.split(step)
                self._reals[step] = None  # A link that comes back here leads nowhere.
                self._reals[step] = self._entry(self._reals[parent], name)
        return self._reals.get(path)

    def _entry(self, folder: str | None, name: str) -> str | None:
        if (
            folder is None
            or name == ".git"
            or "\0" in name
            or not (rules := self._rules.get(folder))
        ):
            return None
        path = os.path.join(folder, name)
        if os.path.islink(path):
            return None if rules.skips_file(path) else self._target(path)
        if not os.path.isdir(path):
            is_there = path in self._unsaved or os.path.exists(path)
            return path if is_there and not rules.skips_file(path) else None
        if not (below := rules.below(path)):
            return None
        has_rules = os.path.exists(os.path.join(path, IGNORE_FILE))
        self._rules[path] = below.with_file_in(path) if has_rules else below
        return path

    def _target(self, link: str) -> str | None:
        """An absolute link leads to its author's disk, and to nothing on a user's."""
        try:
            if os.path.isabs(os.readlink(link)):
                return None
            return self._real(os.path.realpath(link, strict=True))
        except OSError:
            return None


def publication(
    snapshot: Snapshot,
    tops: Mapping[str, bool],
    watched: DiskFiles,
    links: Collection[str],
    asked_hosts: Collection[str] = (),
    unsaved: Mapping[str, str] | None = None,
) -> Publication | None:
    """What some repositories publish. `tops` says for each whether all of it has been surveyed.

    `links` are the symbolic links that the survey met.
    """
    layout, channels, targets = snapshot.layout, [], dict[str, str | None]()
    ignored: set[str] = set()
    borrowers = {*asked_hosts, *(layout.settings.hosts or ())}
    for top, is_surveyed in tops.items():
        clone = DiskClone(top, snapshot, watched, links, unsaved, is_surveyed)
        folders = _folders_above(snapshot, top, unsaved or ())
        try:
            channels += channels_of(layout.machine, clone, folders, borrowers)
        except Exception as error:  # A bug costs what is published, and not the whole workspace.
            watched.unreadable.append(failure("its model of installing", error)._replace(path=top))
        targets.update(clone.links)
        ignored.update(clone.lacking())
    if not (channels or watched.unreadable):
        return None
    return Publication(
        tuple(channels),
        tuple(sorted(targets.items())),
        tuple(watched.unreadable),
        frozenset(ignored),
    )


def _folders_above(snapshot: Snapshot, top: str, manifests: Iterable[str]) -> list[PurePath]:
    """Where a manifest may bear on a skill: the top, and the folders above skills in no root."""
    starts = set(filter(None, map(folder_of_manifest, manifests)))
    for skill in snapshot.skills.values():
        if skill.loose and not skill.location.nested:
            folder = os.path.dirname(skill.path)
            has_manifest = any(name.endswith(".json") for name in skill.file.bundled)
            starts.add(folder if has_manifest else os.path.dirname(folder))
    folders = {step for start in starts for step in lineage(start) if is_within(step, top)}
    ways = {folder: folder[len(top) :].split(os.sep)[1:] for folder in folders - {top}}
    kept = (
        folder
        for folder, way in ways.items()
        if not (way[-1].startswith(".") or is_sample_path(way))
    )
    return [Path(top), *sorted(map(Path, kept))]
