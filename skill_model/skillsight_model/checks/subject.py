"""What a rule gets to look at, and how it is declared."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from skillsight_model.hosts.host import Host
from skillsight_model.rules import Remark, Severity, register
from skillsight_model.skills.document import Document
from skillsight_model.skills.skill import Skill
from skillsight_model.wording import listed
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import State, Verdict, if_installed, verdict


class Reader(NamedTuple):
    """An agent that meets the skill."""

    host: Host
    verdict: Verdict
    owns: bool
    """Whether the skill lies in a root of this agent's."""
    in_use: bool

    @property
    def matters(self) -> bool:
        return self.owns or self.in_use


class Subject(NamedTuple):
    snapshot: Snapshot
    skill: Skill
    readers: tuple[Reader, ...]
    ownerless: bool
    """Whether the specification, not one agent, sets the standard for it."""
    exists: Callable[[str], bool]
    """Whether a path outside the skill's folder is there."""

    @property
    def document(self) -> Document:
        return self.skill.document

    def loading(self) -> list[Reader]:
        """The readers that get as far as the skill's text."""
        return [each for each in self.readers if each.verdict.state is not State.DROPPED]


def subject_of(
    snapshot: Snapshot, skill: Skill, exists: Callable[[str], bool], only: str | None = None
) -> Subject:
    """`only` names the one agent to consider."""
    owners = {at.root.owner for at in skill.locations} - {None}
    ownerless = not owners or any(not at.root.owner and not at.via_link for at in skill.locations)
    views = snapshot.views(skill)
    # A skill that no agent's scan can reach is written for whoever installs it.
    published = skill.loose or not any(
        at.root.path in view.scans for at in skill.locations for view in views
    )
    readers = []
    for view in views:
        host, owns = view.host, view.host.id in owners
        in_use = host.id == only if only else view.in_use
        # What was never seen to happen is no reason to trouble those who do not use that agent.
        if (in_use or (not only and (owns or host.observed))) and (
            found := if_installed(host, skill) if published else verdict(snapshot, view, skill)
        ):
            readers.append(Reader(host, found, owns, in_use))
    return Subject(snapshot, skill, tuple(readers), ownerless, exists)


Lint = Callable[[Subject], Iterator[Remark]]
LINTS: dict[str, Lint] = {}


def lint(code: str) -> Callable[[Lint], Lint]:
    """Declare a rule that runs on every skill that could be read."""

    def declare(function: Lint) -> Lint:
        register(code, function.__doc__)
        LINTS[code] = function
        return function

    return declare


def ids(readers: Iterable[Reader]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(reader.host.id for reader in readers))


def they(readers: list[Reader], verb: str) -> str:
    """`Codex drops`, or `Codex and OpenCode drop`."""
    return f"{listed(each.host.cited for each in readers)} {verb}{'s' if len(readers) == 1 else ''}"


def warning_if_it_matters(subject: Subject, readers: Iterable[Reader]) -> Severity:
    felt = any(subject.ownerless or reader.matters for reader in readers)
    return Severity.WARNING if felt else Severity.HINT
