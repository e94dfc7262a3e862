"""Making skills, and putting them where agents look."""

from typing import Literal

from attrs import frozen

from skillsight_protocol.operation import Operation, RemotePolicy


@frozen
class NewParams:
    name: str
    description: str | None = None
    scope: Literal["project", "user"] = "project"


@frozen
class LinkParams:
    name: str
    """A name or a key."""
    host: str


@frozen
class Placed:
    uri: str
    """The SKILL.md."""
    uris: tuple[str, ...]
    """The links that were made."""
    hosts: tuple[str, ...]
    """The agents that now load it."""
    copy_uris: tuple[str, ...] = ()
    """The copies that were made, for agents that would drop a link."""
    notes: tuple[str, ...] = ()


@frozen
class OpenParams:
    name: str
    """A name or a key."""


@frozen
class Opened:
    uri: str


NEW = Operation(
    "skillsight.new",
    NewParams,
    Placed,
    RemotePolicy.REMOTE_ROUTED,
    "Scaffold a skill that every agent loads.",
)
LINK = Operation(
    "skillsight.link",
    LinkParams,
    Placed,
    RemotePolicy.REMOTE_ROUTED,
    "Link a skill into the root of an agent that cannot see it.",
)
OPEN = Operation(
    "skillsight.open",
    OpenParams,
    Opened,
    RemotePolicy.REMOTE_ROUTED,
    "Ask the editor to show a skill.",
)
START_CASES = Operation(
    "skillsight.startCases",
    OpenParams,
    Opened,
    RemotePolicy.REMOTE_ROUTED,
    "Give a skill a file for its trigger tests, and ask the editor to show that.",
)
