"""What an ecosystem's module has to say about its agent. The rest of the model only reads this."""

import re
from collections.abc import Callable
from enum import Enum, StrEnum
from pathlib import PurePath
from typing import NamedTuple

from skillsight_model.hosts.arguments import Call
from skillsight_model.machine import Machine, Place
from skillsight_model.rules import Fault
from skillsight_model.skills.roots import Level, Location, Root
from skillsight_model.skills.skill import SkillFile

ANY_DEPTH = range(1_000_000)
ONE_FOLDER = range(1, 2)


class Evidence(StrEnum):
    OBSERVED = "observed"
    SOURCE = "source"
    DOCUMENTATION = "documentation"


class Scan(NamedTuple):
    """How an agent searches one root."""

    root: str
    depths: range = ANY_DEPTH
    """How many folders below the root it finds a skill."""
    hidden_folders: bool = True
    linked_files: bool = True
    reserved: frozenset[str] = frozenset()
    """Folders that it does not enter, in lower case."""
    max_folders: int | None = None
    namespace: str = ""
    """The plugin whose name goes before each skill's."""


class Exposure(Enum):
    ON = "on"
    NAME_ONLY = "name-only"
    HIDDEN = "hidden"
    """The user can call it; the model does not see it."""
    OFF = "off"


class Switch(NamedTuple):
    """A setting for the skills of one name or path. Of several that match, the last counts."""

    file: str
    exposure: Exposure
    name: re.Pattern[str] | None = None
    path: str | None = None


class Complaint(NamedTuple):
    """Something wrong in a settings file, an agent's or our own."""

    path: str
    text: str
    offset: int
    message: str


class Setup(NamedTuple):
    """Where an agent looks when it starts in one place."""

    scans: tuple[Scan, ...]
    """Strongest first."""
    roots: tuple[Root, ...] = ()
    """Those of the scanned roots that are not `<ecosystem>/skills` in a project or the home."""
    switches: tuple[Switch, ...] = ()
    unread: tuple[tuple[str, str], ...] = ()
    """Roots that it would read but for a variable, each with the variable's name."""
    complaints: tuple[Complaint, ...] = ()
    listing_characters: int | None = None
    """How much of all names and descriptions the model is shown."""
    entry_characters: int | None = None


class Reading(NamedTuple):
    """What an agent makes of one file."""

    name: str
    description: str | None = None
    faults: tuple[Fault, ...] = ()
    hidden: str = ""
    """Why the model does not see it."""
    off: str = ""
    """Why the file itself keeps the agent from loading it."""
    user_invocable: bool = True
    listed_as: str | None = None
    """The text of its entry in the model's listing, where that is not the description."""


class Clash(NamedTuple):
    """What an agent does with two skills of one name."""

    ranked: bool
    """Whether the copy in the stronger root wins."""
    rule: str
    """The rule in a user's words, to follow the agent's name."""
    hurts_equal_copies: bool = False
    builtins: frozenset[str] = frozenset()
    """Names of built-in skills that a user's skill does not replace…"""
    builtins_meet: frozenset[Level] = frozenset()
    """…if it lies at one of these levels."""


class Answer:
    """Takes an agent's stdout as it comes, and gives the answer in it. This one is plain text."""

    failure = ""
    """What it said went wrong."""

    def feed(self, text: str) -> str:
        return text

    def close(self) -> str:
        return ""


class Host(NamedTuple):
    id: str
    label: str
    version: str
    evidence: Evidence
    setup: Callable[[Place], Setup]
    read: Callable[[SkillFile, Location, Scan], Reading]
    clash: Clash
    fields: frozenset[str]
    """The front-matter keys that it acts on."""
    reads_sidecar: bool = False
    how_to_hide: str = ""
    """How to keep a skill from its model, if `disable-model-invocation` does not."""
    below_start: str = ""
    """What it does later with a root below the start folder, if anything."""
    max_bytes: int | None = None
    fill: Callable[[Call], str] | None = None
    """The body with a call's arguments in it. None where that is unknown."""
    send: Callable[[Call], str] | None = None
    """All that it hands the model when the user calls a skill."""
    command: tuple[str, ...] = ()
    """How to have it answer a prompt on stdin, with its permission checks as the user set them."""
    answer: Callable[[], Answer] = Answer
    placeholder: re.Pattern[str] | None = None
    """What it takes for a numbered argument in the body."""
    inline_command: re.Pattern[str] | None = None
    """What it runs in a shell before the model sees the body."""

    @property
    def observed(self) -> bool:
        return self.evidence is Evidence.OBSERVED

    @property
    def cited(self) -> str:
        """Its name, with the ground for what is said of it unless that was seen."""
        return self.label if self.observed else f"{self.label} (by its {self.evidence})"


class Ecosystem(NamedTuple):
    source: str
    label: str
    folder: str
    """The folder in a project or home whose `skills` is its root."""
    host: Host | None = None
    homes: Callable[[Machine], tuple[PurePath, ...]] = lambda machine: ()
    """Other folders whose presence shows that the agent is in use."""
