"""One picture of all skills in all agents. Named tuples, so that `status` need not import attrs."""

from typing import Any, Literal, NamedTuple

from skillsight_protocol.last_eval import LastEval
from skillsight_protocol.operation import Operation, RemotePolicy
from skillsight_protocol.published import PublishedSkill

Health = Literal["error", "warning", "fine", "off"]


class StatusParams(NamedTuple):
    host: str | None = None
    """One agent, in place of all that are in use."""
    model: str | None = None
    """The model that this agent runs. By default the `models` setting, else the agent's own."""


class Cure(NamedTuple):
    """Something that would help. An operation that changes files shows its preview first."""

    title: str
    """For a button."""
    reason: str
    """What it would achieve, as whole sentences."""
    command: str | None = None
    """The same as a command line. Null if it has to be done by hand, as `reason` says."""
    operation: str | None = None
    """The operation that a button sends. Null if there is none."""
    params: dict[str, Any] | None = None


class Filler(NamedTuple):
    """A plugin or a root that takes room in an agent's listing."""

    kind: Literal["root", "plugin", "builtin"]
    label: str
    """The root's path as its user would write it, or the plugin's name."""
    skills: int
    characters: int
    """What its skills would take if there were room."""


class HostStatus(NamedTuple):
    id: str
    label: str
    version: str
    """The version that is modelled: a release, a commit, or the date of its documentation."""
    evidence: str
    """`observed`, `source` or `documentation`."""
    in_use: bool
    loaded: int
    """How many of the skills it loads."""
    attention: int
    """How many skills have an error or a warning in this agent."""
    listing_characters: int | None
    """The size of what its model is shown. Null if that is not known."""
    listing_budget: int | None
    """Null if it has no budget, or none that is known."""
    wanted_characters: int | None
    """The size that the listing would have if there were room. A bar shows this."""
    model: str | None
    """The model that the budget assumes, if it follows the model."""
    fillers: tuple[Filler, ...]
    """The largest first."""
    counts_use: bool
    """Whether it has left a record of which skills were used."""
    notes: tuple[str, ...]
    """What the figures assume, and what the listing loses."""


class SkillInHost(NamedTuple):
    """What one agent has under a skill's name: its verdict on the copy that fares best."""

    state: str
    """As for a skill, or `unseen` if no copy lies under the agent's roots."""
    model_sees: str | None
    """`full`, `cut`, `name` or `nothing`. Null if it is not known how the agent lists skills."""
    health: Health
    """`off` is for a skill that is turned off, or that is not meant for this agent."""
    label: str
    """One or two words for a table's cell, such as `loaded`, `name only` or `missing`."""
    reason: str
    cure: str
    """In words. Empty if there is none."""
    name: str | None
    """The name under which the agent knows it."""
    key: str
    """The key of the copy that this is about."""
    uses: int | None
    """By this agent's own record. Null if it has none."""
    characters: int | None = None
    """The room that it wants in this agent's listing. Null if it has no entry, or none is known."""


class SkillCopy(NamedTuple):
    key: str
    uri: str
    level: str
    """`project`, `home` or `config`."""
    states: dict[str, str]
    """By agent, the state of this very copy."""


class SkillStatus(NamedTuple):
    """All the copies of one name."""

    name: str
    """A plugin's skill is `plugin:name`. No two rows have the same."""
    key: str
    """Of the copy to open: the strongest one that an agent loads, if there is one."""
    uri: str
    description: str | None
    level: str
    origin: str
    """The plugin that brings that copy, or its root as a user would write it."""
    plugin: str | None
    health: Health
    """The worst among the agents. It is `off` only if no agent has the skill on."""
    attention: bool
    """Whether `health` is an error or a warning."""
    label: str
    """The worst verdict in a few words, such as `dropped by OpenCode`."""
    reason: str
    hosts: dict[str, SkillInHost]
    """By the agent's id."""
    copies: tuple[SkillCopy, ...]
    uses: int | None
    """By the agents' own records. Null if unknown; 0 only if all that load it keep a record."""
    last_used: str | None
    """In ISO 8601, in UTC. Null if unknown."""
    cures: tuple[Cure, ...]
    last_eval: LastEval | None = None
    """Of its trigger tests."""


class DuplicateCopy(NamedTuple):
    name: str
    """Its row among the skills."""
    key: str
    uri: str
    origin: str


class Duplicate(NamedTuple):
    kind: Literal["equal", "drifted", "plugin"]
    """Equal folders, copies that differ, or one skill both in a plugin and in a folder."""
    name: str
    copies: tuple[DuplicateCopy, ...]
    reason: str
    cures: tuple[Cure, ...]


class Overlap(NamedTuple):
    """Two skills with descriptions that are very alike. It forecasts nothing about a model."""

    names: tuple[str, ...]
    uris: tuple[str, ...]
    descriptions: tuple[str, ...]
    similarity: float
    """From 0 to 1."""
    hosts: tuple[str, ...]
    """The agents that offer both to their model."""


class StatusResult(NamedTuple):
    summary: str
    """How many skills there are, and how many need attention."""
    attention: int
    """How many skills need attention."""
    hosts: tuple[HostStatus, ...]
    skills: tuple[SkillStatus, ...]
    """All of them. Errors come first, then warnings. Among those, rows with one `label` go
    together, the rarest first. Otherwise they go by name."""
    duplicates: tuple[Duplicate, ...]
    overlaps: tuple[Overlap, ...]
    """The most alike first."""
    cures: tuple[Cure, ...]
    """The few that would help most, in the order in which to take them."""
    grounds: str
    """What the verdicts rest on."""
    problems: tuple[str, ...]
    """Trouble with settings, records or limits, which may leave the picture incomplete."""
    published: tuple[PublishedSkill, ...] = ()
    """What the repository publishes. One in no root also has a row, of the level `published`."""


STATUS = Operation(
    "skillsight/status",
    StatusParams,
    StatusResult,
    RemotePolicy.REMOTE_ROUTED,
    "Every skill in every agent in use, with budgets, doubles, use, overlaps and cures.",
)
