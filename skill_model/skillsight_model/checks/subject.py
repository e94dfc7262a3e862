"""What a rule gets to look at: a skill, and the agents that count for it."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from skillsight_model import limits
from skillsight_model.hosts.host import Host, Setup
from skillsight_model.rules import rule
from skillsight_model.skills.document import Document
from skillsight_model.skills.skill import Skill
from skillsight_model.wording import listed
from skillsight_model.workspace.layout import HostView
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import State, Verdict, if_installed, verdict

if TYPE_CHECKING:
    from skillsight_model.skills.scripts import Script

ReadScript = Callable[[str], "Script | None"]
Item = TypeVar("Item")

lint = rule  # Release 0.1 documented this name.


class Reader(NamedTuple):
    """An agent that counts for the skill, and meets it."""

    host: Host
    verdict: Verdict
    owns: bool
    """Whether the skill lies in a root of this agent's."""
    in_use: bool
    view: HostView

    @property
    def setup(self) -> Setup:
        return self.view.setup

    @property
    def matters(self) -> bool:
        """Whether the user is known to have this agent. Any other reader is only presumed."""
        return self.owns or self.in_use


def no_script(path: str) -> None:
    """For a skill whose files are not on the disk."""


class Subject(NamedTuple):
    snapshot: Snapshot
    skill: Skill
    readers: tuple[Reader, ...]
    exists: Callable[[str], bool]
    """Whether a path outside the skill's folder is there."""
    only: str | None = None
    """The one agent that the user asked about."""
    is_published: bool = False
    """Whether no agent's scan can reach the skill, which is written for whoever installs it."""
    with_listings: bool = True
    """Whether to report on the agents' whole listings, which takes every skill to be read."""
    is_shown: Callable[[Skill], bool] | None = None
    """Whether the user gets another skill's findings along with this one's."""
    read_script: ReadScript = no_script
    """What is known of the file at a path, as one that is to be run."""
    on_too_many: Callable[[], object] = lambda: None
    """Called when a rule leaves places unexamined."""

    @property
    def document(self) -> Document:
        return self.skill.document

    def loading(self) -> list[Reader]:
        """The readers that get as far as the skill's text."""
        return [reader for reader in self.readers if reader.verdict.state is not State.DROPPED]

    def examined(self, places: Iterable[Item]) -> list[Item]:
        """As many commands, paths or variables as a rule may look at."""
        first = list(islice(places, limits.PLACES_OF_A_KIND + 1))
        if len(first) > limits.PLACES_OF_A_KIND:
            self.on_too_many()
        return first[: limits.PLACES_OF_A_KIND]


def subject_of(
    snapshot: Snapshot, skill: Skill, exists: Callable[[str], bool], only: str | None = None
) -> Subject:
    """`only` names the one agent to consider."""
    published = skill.loose or not snapshot.layout.is_scanned(skill.locations)
    if published and skill.file.is_broken_link:  # No agent looks there, and none can install it.
        return Subject(snapshot, skill, (), exists)
    readers, owners = [], skill.owners
    for view in [snapshot.view(only, skill)] if only else snapshot.all_views(skill):
        is_met = published or view.reaches(skill)
        if not (is_met and (only or view.counts_for(skill))):
            continue
        host = view.host
        if judged := if_installed(host, skill) if published else verdict(snapshot, view, skill):
            in_use = view.in_use or bool(only)
            readers.append(Reader(host, judged, host.id in owners, in_use, view))
    return Subject(snapshot, skill, tuple(readers), exists, only, published)


def host_ids(readers: Iterable[Reader]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(reader.host.id for reader in readers))


def agents_with_verb(readers: list[Reader], verb: str) -> str:
    """The start of a sentence, such as `Codex drops` or `Codex and OpenCode drop`."""
    names = listed(reader.host.cited for reader in readers)
    return f"{names} {verb}{'s' if len(readers) == 1 else ''}"
