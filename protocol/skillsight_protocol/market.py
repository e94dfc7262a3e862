"""Finding, installing, updating and removing skills."""

from typing import Any, Literal

from attrs import frozen

from skillsight_protocol.changes import Preview
from skillsight_protocol.checking import Finding
from skillsight_protocol.operation import Operation, RemotePolicy

Scope = Literal["project", "user"]
Action = Literal["install", "update", "remove", "keep", "skip"]
Freshness = Literal["current", "outdated", "missing", "unknown"]


@frozen
class Refusal:
    name: str
    """Of the skill, plugin or market."""
    reason: str


@frozen
class SearchParams:
    query: str = ""
    """Without one, whatever the markets put first."""
    limit: int = 20
    """For each market."""


@frozen
class Hit:
    id: str
    """The `source` that installs it."""
    name: str
    description: str
    market: str
    installs: int | None


@frozen
class SearchResult:
    skills: tuple[Hit, ...]
    refused: tuple[Refusal, ...]
    """The markets that failed. If all do, the search does."""


@frozen
class BrowseParams:
    source: str | None = None
    """As `skills add` takes it."""
    uri: str | None = None
    """A folder, in place of `source`."""


@frozen
class Offer:
    name: str
    """For `names` in `skillsight.install`."""
    description: str
    kind: Literal["skill", "plugin"]
    """A plugin stands for its skills, which lie in another repository."""


@frozen
class BrowseResult:
    skills: tuple[Offer, ...]
    refused: tuple[Refusal, ...]


@frozen
class ChangeParams:
    names: tuple[str, ...] = ()
    """Without any, all. `skillsight.uninstall` needs one."""
    scope: Scope = "project"
    force: bool = False
    """Go ahead in spite of local changes, and keep a backup of them."""
    dry_run: bool = False
    """Give the preview, and write nothing."""
    confirmed: bool = False
    plan_id: str | None = None
    """A preview's token. Exactly what that showed is done, or the call fails with `conflict`."""


@frozen
class InstallParams(ChangeParams):
    source: str | None = None
    """As `skills add` takes it. Without one, the lock is restored."""
    uri: str | None = None
    """A folder, in place of `source`."""


@frozen
class Link:
    uri: str
    copied: bool
    """Whether it is a copy, as where links cannot be made."""


@frozen
class Namesake:
    key: str
    uri: str


@frozen
class Change:
    name: str
    action: Action
    """`keep`: there is nothing to do. `skip`: local changes are in the way."""
    uri: str
    """The skill's folder."""
    source: str
    commit: str | None
    modified: bool
    """Whether it has local changes."""
    diff: str
    """Those changes."""
    backup_uri: str | None = None
    files: tuple[str, ...] = ()
    """What is written, relative to the folder."""
    size: int = 0
    """In bytes."""
    scripts: tuple[str, ...] = ()
    """Those of the files that are programs."""
    links: tuple[Link, ...] = ()
    """What is made or removed in the agents' own folders."""
    findings: tuple[Finding, ...] = ()
    shadows: tuple[Namesake, ...] = ()
    shadowed_by: Namesake | None = None
    hosts: tuple[str, ...] = ()
    """The agents that load it afterwards."""
    notes: tuple[str, ...] = ()
    """What else the user should know, such as why an agent in use does not load it."""
    warnings: tuple[str, ...] = ()
    """Of the skills that call one which is removed."""


@frozen
class ChangeResult:
    skills: tuple[Change, ...]
    refused: tuple[Refusal, ...]
    """If all are refused, the call fails."""
    plan_id: str
    needs_confirmation: bool
    """Whether this is a preview with something to do."""
    lock_uri: str
    text: str
    """All of it but the diffs, as plain text to put to the user."""
    preview: Preview | None = None
    """If there is something to approve, or local changes that `force` would pass."""


@frozen
class OutdatedParams:
    scope: Scope = "project"
    offline: bool = False
    """Only list the lock. What is installed is then `unknown`, and `modified` goes by the hash."""


@frozen
class Installed:
    name: str
    uri: str
    """The skill's folder."""
    source: str
    state: Freshness
    modified: bool
    commit: str | None
    latest_commit: str | None
    reason: str | None
    """Why its source could not be asked."""


@frozen
class OutdatedResult:
    skills: tuple[Installed, ...]
    """All that the lock has."""
    text: str = ""
    """If it has nothing, a sentence that says so."""


SEARCH = Operation(
    "skillsight.search",
    SearchParams,
    SearchResult,
    RemotePolicy.REMOTE_ROUTED,
    "Ask the configured markets for skills.",
)
BROWSE = Operation(
    "skillsight.browse",
    BrowseParams,
    BrowseResult,
    RemotePolicy.REMOTE_ROUTED,
    "The skills that a source has.",
)
INSTALL = Operation(
    "skillsight.install",
    InstallParams,
    ChangeResult,
    RemotePolicy.REMOTE_ROUTED,
    "Install skills from a source, or restore those in the lock.",
)
OUTDATED = Operation(
    "skillsight.outdated",
    OutdatedParams,
    OutdatedResult,
    RemotePolicy.REMOTE_ROUTED,
    "Compare the installed skills with their sources.",
)
UPDATE = Operation(
    "skillsight.update",
    ChangeParams,
    ChangeResult,
    RemotePolicy.REMOTE_ROUTED,
    "Bring installed skills up to date.",
)
UNINSTALL = Operation(
    "skillsight.uninstall",
    ChangeParams,
    ChangeResult,
    RemotePolicy.REMOTE_ROUTED,
    "Remove installed skills, with their links.",
)
OPERATIONS: tuple[Operation[Any, Any], ...] = (SEARCH, BROWSE, INSTALL, OUTDATED, UPDATE, UNINSTALL)
