"""What a publisher asks before a release: what a change does to each agent, and a skill's zip."""

from typing import Literal

from attrs import frozen

from skillsight_protocol.changes import HostEffect
from skillsight_protocol.checking import Finding
from skillsight_protocol.operation import Operation, RemotePolicy


@frozen(kw_only=True)
class DiffParams:
    revision: str
    """A git revision. `main...` is the commit at which HEAD left `main`."""
    host: str | None = None
    """The one agent to consider."""


@frozen(kw_only=True)
class SkillChange(HostEffect):
    """What differs for one name in one agent."""

    kind: Literal[
        "lost",
        "contested",
        "seen-less",
        "gained",
        "settled",
        "seen-more",
        "reworded",
        "still-unloaded",
    ]
    """The first three are harm."""
    published: bool
    """Whether it concerns those who install from the repository, not those who work in it."""
    folder: str
    """Where the agent is started, from the workspace folder."""
    reason: str
    """Why the agent does not simply load it now. Empty if it does, if it is reworded, or gone."""
    uri: str | None
    """The skill's file as it is now."""


@frozen(kw_only=True)
class ListingChange:
    """The characters that an agent's listing needs, to show every description in full."""

    host: str
    before: int
    after: int
    budget: int | None
    published: bool
    """Whether it is the listing of a user who has installed all that the repository publishes."""


@frozen(kw_only=True)
class DiffSection:
    title: str
    """An agent, with where it gets the skills from unless that is the workspace folder."""
    sentences: tuple[str, ...]
    """The title is their subject. Users' text in them is inline code."""


@frozen(kw_only=True)
class DiffResult:
    revision: str
    commit: str
    changes: tuple[SkillChange, ...]
    listings: tuple[ListingChange, ...]
    sections: tuple[DiffSection, ...]
    """The same in words."""
    notes: tuple[str, ...]
    """What the answer rests on or lacks."""


@frozen(kw_only=True)
class PackParams:
    skill: str | None = None
    """A name or a key."""
    uri: str | None = None
    """In its place, a skill's folder or its SKILL.md."""
    output_uri: str | None = None
    """The zip, or a folder for `NAME.zip`, by default the first workspace folder.

    A folder that is still to be made has a slash at its end.
    """


@frozen(kw_only=True)
class PackResult:
    name: str
    uri: str
    """The zip."""
    size: int
    sha256: str
    files: tuple[str, ...]
    """Their paths in the zip."""
    left_out: tuple[str, ...]
    """What git ignores, and caches, by their paths in the skill's folder."""
    findings: tuple[Finding, ...]
    """Warnings. With an error, no zip is written."""
    notes: tuple[str, ...]


DIFF = Operation(
    "skillsight/diff",
    DiffParams,
    DiffResult,
    RemotePolicy.REMOTE_ROUTED,
    "What differs for each agent between a git revision and the saved files.",
)
PACK = Operation(
    "skillsight.pack",
    PackParams,
    PackResult,
    RemotePolicy.REMOTE_ROUTED,
    "Write a skill as a zip for the upload to claude.ai. The same files give the same bytes.",
)
OPERATIONS = (DIFF, PACK)
