"""A skill is one real file, however many links lead to it."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from skillsight_model import limits
from skillsight_model.patterns import lazy_pattern
from skillsight_model.rules import Fault
from skillsight_model.skills.document import EMPTY, Document
from skillsight_model.skills.front_matter import is_surely_named
from skillsight_model.skills.roots import Level, Location, RootKind
from skillsight_model.text import Span, on_one_line

SERVICE_FILE = "service.yaml"
_LITTER = r"(?:^|/)(?:__pycache__/|\.DS_Store$|Thumbs\.db$)"
_PLAIN_NAME = lazy_pattern(r"[a-z0-9-]*")


class Companion(NamedTuple):
    """A file beside a SKILL.md that says more about the skill, to an agent or to Skillsight."""

    name: str
    """Its path from the skill's folder, with forward slashes."""
    path: str
    document: Document
    fault: Fault | None = None
    """Why it was not read."""


class SkillFile(NamedTuple):
    real: str
    real_folder_name: str
    document: Document
    size: int = 0
    fault: Fault | None = None
    """Why the file was not read. `document` is then empty."""
    companions: tuple[Companion, ...] = ()
    plugin: str | None = None
    """The name in the nearest plugin manifest at or above the real folder."""
    folder: str = ""
    """The folder that its relative paths count from."""
    bundled: frozenset[str] = frozenset()
    """The other files in that folder, relative to it, with forward slashes."""
    large_links: tuple[tuple[str, int], ...] = ()
    """Each link in that folder that leads into a large tree, with the entries behind it."""
    hashes: frozenset[tuple[str, str]] = frozenset()
    """A hash of each `authored` file, taken only if nothing else tells it from a namesake."""

    @property
    def authored(self) -> frozenset[str]:
        """The bundled files, without those that Python and file managers leave behind."""
        return frozenset(name for name in self.bundled if not re.search(_LITTER, name))

    @property
    def is_broken_link(self) -> bool:
        return bool(self.fault and self.fault.code in ("dangling-link", "link-as-text"))

    @property
    def service(self) -> Companion | None:
        return self.companion(SERVICE_FILE) if self.companions else None

    def companion(self, name: str) -> Companion | None:
        return next((companion for companion in self.companions if companion.name == name), None)

    def field_text(self, key: str) -> str | None:
        return self.document.field_text(key)


class Skill:
    """Never changes, and is equal only to itself."""

    __slots__ = ("document", "file", "listed", "location", "locations", "memo", "name", "roots")

    def __init__(self, file: SkillFile, locations: tuple[Location, ...], name: str) -> None:
        """The strongest location comes first."""
        self.file, self.document, self.name = file, file.document, name
        self.locations, self.location = locations, locations[0]
        self.roots = _root_paths(*(location.root.path for location in locations))
        self.listed = _listed(self.location)
        """Whether the workspace view includes it."""
        self.memo: dict[Any, Any] = {}
        """What queries have worked out from this skill alone."""

    @property
    def key(self) -> str:
        return self.location.key

    @property
    def loose(self) -> bool:
        return self.location.root.kind is RootKind.LOOSE

    @property
    def owners(self) -> set[str]:
        """The ids of the agents in whose own roots it lies."""
        return {location.root.owner for location in self.locations if location.root.owner}

    @property
    def ownerless(self) -> bool:
        """Whether the specification, and not one agent, sets the standard for it."""
        unowned = [location for location in self.locations if not location.root.owner]
        return len(unowned) == len(self.locations) or not all(at.via_link for at in unowned)

    @property
    def path(self) -> str:
        """Where its author edits it: a location that is no link, if its level has one."""
        if not self.location.via_link:
            return self.location.path
        level = self.location.root.level
        direct = (at for at in self.locations if not at.via_link and at.root.level is level)
        return next(direct, self.location).path

    @property
    def group(self) -> str | None:
        """For one of our built-in skills, the group that it belongs to."""
        return (
            self.location.parts[0]
            if self.listed and self.location.root.level is Level.BUILTIN
            else None
        )

    @property
    def name_span(self) -> Span:
        return self.document.span_of("name")

    def same_folder(self, other: "Skill") -> bool:
        """Whether two copies are known to be equal, with all their bundled files."""
        ours, theirs = self.file, other.file
        if not self.document.same_text(other.document):
            return False
        return ours.real == theirs.real or (
            (names := ours.authored) == theirs.authored
            and len(ours.hashes) == len(names)
            and ours.hashes == theirs.hashes
        )

    def with_companion(self, companion: Companion) -> "Skill":
        """The skill as it would be with this file beside it, in place of any of that name."""
        others = (other for other in self.file.companions if other.name != companion.name)
        return Skill(self.file._replace(companions=(*others, companion)), self.locations, self.name)

    def stems(self) -> set[str]:
        """The last part of every name that some agent may know it by."""
        folders = [at.folder_name for at in self.locations]
        names = {self.name, self.file.real_folder_name, *folders}
        return {stem(spelling) for name in names for spelling in _spellings(name)}

    def with_text(self, path: str, text: str) -> "Skill":
        """The skill as it would be if the one of its files that is at `path` held this text."""
        file, document = self.file, Document(text)
        if edited := next((other for other in file.companions if other.path == path), None):
            return self.with_companion(Companion(edited.name, path, document))
        if (size := len(text.encode(errors="replace"))) > limits.FILE_BYTES:
            file = file._replace(document=EMPTY, size=size)
        else:
            file = file._replace(document=document, size=size)
        return assemble(file, self.locations)


@lru_cache(maxsize=64)  # The skills of one root share the tuple.
def _root_paths(*paths: str) -> tuple[str, ...]:
    return paths


@lru_cache(maxsize=64)  # Each agent and each rule asks it of one skill in turn.
def stem(name: str) -> str:
    """A name without the prefix that a plugin or a command's folder gives it."""
    return on_one_line(name.rpartition(":")[2])


def _spellings(name: str) -> tuple[str, ...]:
    """Some agents ignore case, or put hyphens for blanks or for what no file name may hold."""
    if _PLAIN_NAME.fullmatch(name):
        return (name,)
    return name, name.lower(), "-".join(name.split()), re.sub(r'[:\\/<>*?"|]', "-", name)


def assemble(file: SkillFile, locations: Iterable[Location]) -> Skill:
    kept = list(locations)
    kept = kept if len(kept) == 1 else _strongest_first(kept)
    name = kept[0].folder_name
    if kept[0].root.kind is not RootKind.COMMANDS and not is_surely_named(file.document.text, name):
        name = file.field_text("name") or name
    return Skill(file, tuple(kept), name)


def _strongest_first(locations: list[Location]) -> list[Location]:
    ordered = sorted(locations, key=_strength)
    # An agent may unpack its built-ins inside the user's root. They are still not the user's.
    builtin = [
        location
        for location in ordered
        if location.root.level is Level.BUILTIN and location.root.owner and not location.via_link
    ]
    return (
        builtin
        or [location for location in ordered if location.root.kind is not RootKind.LOOSE]
        or ordered
    )


def _listed(location: Location) -> bool:
    return location.root.listed and not location.nested


def _strength(location: Location) -> tuple[bool, bool, int, str]:
    return not _listed(location), location.misnamed, location.root.rank, location.folder
