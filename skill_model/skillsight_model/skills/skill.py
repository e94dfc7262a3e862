"""A skill is one real file, however many links lead to it."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from skillsight_model import limits
from skillsight_model.faults.files import past_file_limit
from skillsight_model.rules import Fault
from skillsight_model.skills.document import EMPTY, Document
from skillsight_model.skills.front_matter import is_surely_named, meant_text
from skillsight_model.skills.roots import Level, Location, RootKind
from skillsight_model.skills.sidecar import Sidecar, read_sidecar
from skillsight_model.text import Span, on_one_line

SERVICE_FILE = "service.yaml"


class ServiceFile(NamedTuple):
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
    sidecar: Sidecar | None = None
    plugin: str | None = None
    """The name in the nearest plugin manifest at or above the real folder."""
    folder: str = ""
    """The folder that its relative paths count from."""
    bundled: frozenset[str] = frozenset()
    """The other files in that folder, relative to it, with forward slashes."""
    service: ServiceFile | None = None

    def field_text(self, key: str) -> str | None:
        return meant_text(self.document.text, self.document.front.fields.get(key))


class Skill:
    """Never changes, and is equal only to itself."""

    __slots__ = ("document", "file", "listed", "location", "locations", "memo", "name")

    def __init__(self, file: SkillFile, locations: tuple[Location, ...], name: str) -> None:
        """The strongest location comes first."""
        self.file, self.document, self.name = file, file.document, name
        self.locations, self.location = locations, locations[0]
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
    def path(self) -> str:
        """Where its author edits it: a location that is no link, if its level has one."""
        if not self.location.via_link:
            return self.location.path
        level = self.location.root.level
        direct = (each for each in self.locations if not each.via_link and each.root.level is level)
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

    def stems(self) -> set[str]:
        """The last part of every name that some agent may know it by."""
        folders = [at.folder_name for at in self.locations]
        return set(map(stem, {self.name, self.file.real_folder_name, *folders}))

    def with_text(self, path: str, text: str) -> "Skill":
        """The skill as it would be if the one of its files that is at `path` held this text."""
        file, document = self.file, Document(text)
        if file.sidecar and file.sidecar.path == path:
            file = file._replace(sidecar=read_sidecar(path, document))
        elif path.endswith(SERVICE_FILE):
            file = file._replace(service=ServiceFile(path, document))
        elif (size := len(text.encode(errors="replace"))) > limits.FILE_BYTES:
            file = file._replace(document=EMPTY, size=size, fault=past_file_limit())
        else:
            file = file._replace(document=document, size=size)
        return assemble(file, self.locations)


def stem(name: str) -> str:
    """A name without the prefix that a plugin or a command's folder gives it."""
    return on_one_line(name.rpartition(":")[2])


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
        each
        for each in ordered
        if each.root.level is Level.BUILTIN and each.root.owner and not each.via_link
    ]
    return builtin or [each for each in ordered if each.root.kind is not RootKind.LOOSE] or ordered


def _listed(location: Location) -> bool:
    return location.root.listed and not location.nested


def _strength(location: Location) -> tuple[bool, bool, int, str]:
    return not _listed(location), location.misnamed, location.root.rank, location.folder
