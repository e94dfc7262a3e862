"""What an assistant sees: the listing, its changes, a loaded skill and its files."""

from typing import Literal

from attrs import frozen

from skillsight_protocol.changes import Preview
from skillsight_protocol.operation import Notification, Operation, RemotePolicy
from skillsight_protocol.skills import Host


@frozen
class ListingParams:
    mode: str | None = None
    """By default the current one. It has no bearing on an agent's listing."""
    host: str | None = None
    """An agent, for what its model is shown in place of Skillsight's own listing."""
    model: str | None = None
    """The model that this agent runs. By default the `models` setting, else the agent's own."""


@frozen
class Entry:
    name: str
    description: str
    key: str
    uri: str
    model_sees: str | None = None
    """In an agent's listing: `full`, `cut`, `name` or `nothing`. `description` is what is left."""


@frozen
class ListingResult:
    mode: str
    revision: int | None
    """The last `skillsight/listingChanged` that it includes. Null for any other listing."""
    skills: tuple[Entry, ...]
    text: str
    """The listing as a model should get it. Empty if there is no skill.

    An agent's has only the entries, and for its built-in skills only the length of the description.
    """
    characters: int
    """For an agent: as it counts them against its budget, with its built-in skills."""
    estimated_tokens: int
    """At four characters each."""
    host: Host | None = None
    budget: int | None = None
    """The characters that the agent has room for. Null if it has no limit."""
    wanted_characters: int | None = None
    """The budget that would hold all its skills."""
    model: str | None = None
    """The model that the budget assumes. Null if the budget does not follow the model."""
    notes: tuple[str, ...] = ()
    """What was assumed, what is lost, and the cure."""


@frozen
class ListingChanged:
    revision: int
    """One more than the last. A client that finds a gap asks for the whole listing."""
    mode: str
    added: tuple[Entry, ...]
    changed: tuple[Entry, ...]
    removed: tuple[Entry, ...]
    reminder: str
    """The change as a model should get it."""


@frozen
class LoadParams:
    name: str
    """A name or a key."""
    arguments: str = ""
    mode: str | None = None
    host: str | None = None
    """An agent, for a preview of what it would send."""
    caller: Literal["user", "model"] = "user"
    """A model is refused a skill that only a user may call."""
    confirmed: bool = False
    """The user approves what a result's `confirm` showed, so it is mounted. A model cannot."""
    token: str | None = None
    """A preview's. With it, `confirmed` holds for exactly what that showed."""


@frozen
class SkillWorkflow:
    id: str
    revision: str | None
    """The one that runs. Null if none is mounted."""
    state: Literal["mounted", "changed", "unmounted", "refused"]
    """Of its file."""


@frozen
class LoadResult:
    name: str
    key: str
    source: str
    uri: str
    base_uri: str
    """The folder that relative paths count from."""
    files: tuple[str, ...]
    """The first 200 bundled files, relative to that folder."""
    mode: str | None
    state: str
    """Its availability in the mode, or its state in the agent."""
    reason: str
    body: str
    """With the arguments filled in. No inline command is run."""
    text: str
    """All of this as a model should get it."""
    workflows: tuple[SkillWorkflow, ...] = ()
    """Their files are not among `files`."""
    confirm: str | None = None
    """The diffs of those that wait for the user's approval. Not for a model."""
    preview: Preview | None = None
    """The same question, with its token."""
    call: str | None = None
    """With an agent: what its user types to call the skill, if they can and that is known."""


@frozen
class ReadFileParams:
    uri: str
    skill: str | None = None
    """A name or a key, to allow that skill's files only."""


@frozen
class ReadFileResult:
    uri: str
    text: str


LISTING = Operation(
    "skillsight/listing",
    ListingParams,
    ListingResult,
    RemotePolicy.REMOTE_ROUTED,
    "The skills that a model may pick in a mode, or as one agent lists them.",
)
LOAD = Operation(
    "skillsight/load",
    LoadParams,
    LoadResult,
    RemotePolicy.REMOTE_ROUTED,
    "One skill, with arguments filled in. Only workflows that the user approves are stored.",
)
READ_FILE = Operation(
    "skillsight/readFile",
    ReadFileParams,
    ReadFileResult,
    RemotePolicy.REMOTE_ROUTED,
    "The text of a known skill's file, or of a run's output.",
)
LISTING_CHANGED = Notification(
    "skillsight/listingChanged", ListingChanged, "The current mode's listing has changed."
)
