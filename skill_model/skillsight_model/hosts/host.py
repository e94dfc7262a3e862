"""What an ecosystem's module has to say about its agent. The rest of the model only reads this."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Enum, StrEnum
from functools import cached_property
from pathlib import PurePath
from typing import Literal, NamedTuple, Protocol

from skillsight_model.findings import Finding
from skillsight_model.hosts.arguments import Call
from skillsight_model.hosts.listing import Commands, Listing
from skillsight_model.hosts.mentions import FindNames, Naming
from skillsight_model.hosts.usage import UsageRecord
from skillsight_model.machine import Machine, Place, is_within
from skillsight_model.patterns import lazy_pattern
from skillsight_model.rules import AnyRule, Fault
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import Level, Location, Root
from skillsight_model.skills.skill import Companion, SkillFile
from skillsight_model.text import Span

ANY_DEPTH = range(1_000_000)
ONE_FOLDER = range(1, 2)
ROOT_ITSELF = range(1)
NOWHERE = range(0)

Site = Literal["body", "hook", "plugin's body", "plugin's hook"]
"""Where a variable stands, in a skill that an agent has from a root or from a plugin."""
Holds = Literal["skill", "plugin", "project", ""]
"""The folder that a variable holds. Empty for anything else."""
_NAME = r"[A-Z_]{0,20}(?:SKILL_DIR|PLUGIN_ROOT|PLUGIN_DATA|PROJECT_DIR|SESSION_ID)"
VARIABLE = lazy_pattern(
    rf"\$(?:\{{(?:{_NAME}|CLAUDE_EFFORT|extensionPath)\}}|{_NAME}\b)|\{{baseDir\}}"
)
"""It finds every agent's variables, and those that authors take for some agent's."""


class Evidence(StrEnum):
    OBSERVED = "observed"
    SOURCE = "source"
    DOCUMENTATION = "documentation"


class Gate(NamedTuple):
    """What stops many skills at once, such as a plugin that is off or a folder without trust."""

    reason: str
    cure: str
    """Both are whole sentences."""
    state: Literal["dropped", "disabled", "unknown"] = "dropped"
    """The state of a skill that is not loaded for this reason."""
    final: bool = False
    """Whether it holds even if a weaker root also leads to the file."""
    until_trusted: bool = False
    """Whether it opens once the user trusts the folder. The folder's settings then count too."""


class Sieve(Protocol):
    """Says why an agent passes over single skills. Setups are compared, so make it a tuple."""

    def gate_for(self, location: Location) -> Gate | None: ...


class Requirements(Protocol):
    """Holds what a skill asks for against the machine. Setups are compared, so make it a tuple."""

    def unmet(self, file: SkillFile) -> str:
        """Why the agent leaves the skill out, as a clause. Empty if it does not."""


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
    gate: Gate | None = None
    """Why it loads nothing from this root."""
    switchable: bool = True
    """Whether switches reach the skills here."""
    confined_to: str = ""
    """The real folder that a link may not leave."""
    inside_skills: bool = True
    """Whether a file inside another skill's folder is a candidate at all."""
    loose_files: range = NOWHERE
    """How many folders below the root a Markdown file of any name is a skill."""
    sieve: Sieve | None = None
    bundle: str = ""
    """The plugin or extension that the root is of, where that gives names no prefix."""
    dialect: str = ""
    """Which way of reading a file applies here, for an agent that has several."""
    link_targets: tuple[str, ...] = ()
    """Further real folders that a link may lead into, in spite of `confined_to`."""
    max_skills: int | None = None
    """How many skills it loads from the root, in the order of their folders."""
    yields: str = ""
    """The rule by which a skill here loses to the second name of one whose root has no such rule.

    It is in a user's words, to follow the agent's name.
    """

    def follows(self, real: str) -> bool:
        """Whether it takes a link to this real path."""
        bounds = (self.confined_to, *self.link_targets)
        return not self.confined_to or any(is_within(real, folder) for folder in bounds)


Searched = tuple[Root, Scan]


class Exposure(Enum):
    ON = "on"
    NAME_ONLY = "name-only"
    HIDDEN = "hidden"
    """The user can call it; the model does not see it."""
    OFF = "off"


class Exactly(NamedTuple):
    """One name, in place of a pattern. It needs no compiling, and can be looked up."""

    text: str

    def fullmatch(self, name: str) -> bool:
        return name == self.text


class Switch(NamedTuple):
    """A setting for the skills of one name or path. Of several that match, the last counts."""

    file: str
    exposure: Exposure
    name: re.Pattern[str] | Exactly | None = None
    path: str | None = None
    idle: str = ""
    """Why it has no effect, as a clause."""
    setting: str = ""
    """Its key in the file, where a user could not guess that."""


class CommandRules(NamedTuple):
    """What an agent's settings say about shell commands, in its own notation."""

    allowed: tuple[str, ...] = ()
    stopped: tuple[str, ...] = ()
    """Those that deny a command, or want the user asked."""
    has_more_folders: bool = False
    """Whether commands may read in some folder outside the project."""


class Switches(tuple[Switch, ...]):
    """Weakest first. With the unused skills hidden, there is one for nearly every skill."""

    def concerning(self, words: Iterable[str]) -> list[Switch]:
        """Those that may match one of these names or paths, strongest first."""
        places = {place for word in (None, *words) for place in self._places.get(word, ())}
        return [self[place] for place in sorted(places, reverse=True)]

    @cached_property
    def _places(self) -> dict[str | None, list[int]]:
        """By name or path. Those with a pattern come under None."""
        places: dict[str | None, list[int]] = {}
        for place, switch in enumerate(self):
            word = switch.name.text if isinstance(switch.name, Exactly) else switch.path
            places.setdefault(word, []).append(place)
        return places


class Setup(NamedTuple):
    """Where an agent looks when it starts in one place."""

    scans: tuple[Scan, ...]
    """Strongest first."""
    roots: tuple[Root, ...] = ()
    """Those of the scanned roots that are not `<ecosystem>/skills` in a project or the home."""
    switches: Switches = Switches()
    unread: tuple[tuple[str, str], ...] = ()
    """Roots that it would read but for a variable, each with the variable's name."""
    findings: tuple[Finding, ...] = ()
    """What is wrong in its settings files."""
    listing: Listing | None = None
    """How it tells its model of the skills. None where that is unknown."""
    commands: Commands = Commands()
    withheld: Gate | None = None
    """Why its model is shown no skill at all."""
    builtins: bool = True
    """Whether its own built-in skills are loaded."""
    requirements: Requirements | None = None
    command_rules: CommandRules = CommandRules()
    subagent_folders: tuple[str, ...] = ()
    """The folders that are there, and in which each Markdown file defines a subagent."""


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
    second_name: str = ""
    """Another name that it answers to, which the listing shows too."""
    brief: str = ""
    """What a crowded listing keeps of it, where that is less than all."""
    keeps_name: bool = False
    """Whether it shadows its namesakes even though it is turned off or dropped."""


class Order(Enum):
    """Which of two namesakes in one root wins, by the order of their paths."""

    EARLIER = "earlier"
    EARLIER_AS_TEXT = "earlier as text"
    """Whole paths are compared, not folder by folder, so `a-b/` comes before `a/`."""
    LATER = "later"
    UNKNOWN = "unknown"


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
    within_root: Order = Order.EARLIER
    ignores_case: bool = False
    tells_bundles_apart: bool = False
    """Whether namesakes in several plugins all load, each as `plugin:name`."""
    lists_runner_up: bool = False
    """Whether a winner that hides from the model leaves its line to a copy that it shadows."""


class Answer:
    """Takes an agent's stdout as it comes, and gives the answer in it. This one is plain text."""

    failure = ""
    """What it said went wrong."""

    def feed(self, text: str) -> str:
        return text

    def close(self) -> str:
        return ""


class CompanionFormat(NamedTuple):
    """A file beside a SKILL.md, in which an agent looks for more about the skill."""

    names: tuple[str, ...]
    """Its path from the skill's folder, then the misspellings of that which should be reported."""
    faults: Callable[[Companion], list[Fault]]
    hides: Callable[[SkillFile], bool]
    """Whether a skill's file of this format keeps the skill from the model."""

    def find(self, file: SkillFile) -> Companion | None:
        return next(filter(None, map(file.companion, self.names)), None)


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
    companion: CompanionFormat | None = None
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
    has_trial: bool = False
    """Whether its package has a module `trial`, by which it can be asked what it picks."""
    placeholder: re.Pattern[str] | None = None
    """What it takes for a numbered argument in the body."""
    inline_command: re.Pattern[str] | None = None
    """What it runs in a shell before the model sees the body."""
    manifests: tuple[str, ...] = ()
    """The files that make their folder a plugin, for a skill in or below it, wherever it lies."""
    rules: tuple[AnyRule, ...] = ()
    """The rules that only this agent's module raises."""
    naming: Naming = Naming()
    """Where its own files name a skill, and the variables with which they start a path."""
    usage: UsageRecord | None = None
    presumed: bool = False
    """Whether it counts for a skill that has no owner, as long as there is no `hosts` setting."""
    near_misses: Callable[[Place], Iterable[Searched]] = lambda place: ()
    """Where it does not look though a user may think so. Only `why` searches there."""
    switchboard: str = ""
    """The module that says how its switches are written. It is imported only to write one."""
    switch_rule: str = ""
    """Why a switch misses a skill that it names in another way, as a clause."""
    call: str = "/{}"
    """What a user types to call a skill, with `{}` for its name. Empty if that is not known."""
    call_in_bundle: str = ""
    """The same for a skill of a bundle, where it differs. The first `{}` is the bundle."""
    switches_to: tuple[Exposure, ...] = (Exposure.OFF,)
    """What its own settings can make of one skill, if it has switches at all."""
    hide_code: Callable[[str], str] | None = None
    """A text of the same length, with blanks for the code in which it looks for no command."""
    command_block: re.Pattern[str] | None = None
    """A fenced block that it runs like an inline command."""
    refusal: Callable[[Document, Span, CommandRules, bool], Fault | None] = lambda *_: None
    """Why it will not run the inline command there. The flag is for a skill outside the project."""
    variables: Mapping[Site, Mapping[str, Holds]] = {"body": {}}
    """What it replaces at each site. Of a site that is left out, that is not known."""
    preloads: FindNames = lambda document: ()
    """Finds the skills that a subagent's file asks for."""
    plugin_subagents: str = ""
    """The folder in which a plugin brings subagents."""

    def inline_commands(self, text: str, start: int = 0) -> Iterator[re.Match[str]]:
        """The commands that it would run. Each match's first group spans the command."""
        if self.inline_command and "!`" in text:
            searched = self.hide_code(text) if self.hide_code else text
            yield from self.inline_command.finditer(searched, start)

    @property
    def observed(self) -> bool:
        return self.evidence is Evidence.OBSERVED

    @property
    def cited(self) -> str:
        """Its name, with the ground for what is said of it unless that was seen."""
        return self.label if self.observed else f"{self.label} (by its {self.evidence})"


class Ecosystem:
    """Where an agent keeps its own skills, and how to tell that someone uses it."""

    def __init__(
        self,
        source: str,
        label: str,
        folder: str,
        host: Host | None = None,
        homes: Callable[[Machine], tuple[PurePath, ...]] = lambda machine: (),
        *,
        project_roots: tuple[str, ...] | None = None,
        home_roots: tuple[str, ...] | None = None,
        marks: tuple[str, ...] | None = None,
    ) -> None:
        """Most agents have one folder for everything, so the last three default to `folder`."""
        self.source, self.label, self.host = source, label, host
        self.folder = folder
        """Its row in the `root_order` setting."""
        self.project_roots = (f"{folder}/skills",) if project_roots is None else project_roots
        """Its roots in a project's folder, each two folders deep. The first names their keys."""
        self.home_roots = (f"{folder}/skills",) if home_roots is None else home_roots
        """Its roots in the home. The first folder of each names its keys."""
        self.marks = (folder,) if marks is None else marks
        """Paths in a project's folder or the home that only a user of this agent has."""
        self.homes = homes
        """Marks whose place depends on the platform or on a variable."""
