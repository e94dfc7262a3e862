"""Listing skills, and explaining one."""

from typing import Literal

from attrs import frozen

from skillsight_protocol.last_eval import LastEval
from skillsight_protocol.operation import Notification, Operation, RemotePolicy
from skillsight_protocol.published import Delivery, PublishedSkill


@frozen
class Host:
    id: str
    label: str
    version: str
    """The version that is modelled: a release, a commit, or the date of its documentation."""
    evidence: str
    """`observed`, `source` or `documentation`."""


@frozen
class SkillsParams:
    host: str | None = None
    """An agent, for its view in place of the workspace view."""
    mode: str | None = None
    """By default the current one. An agent's view has none."""
    model: str | None = None
    """The model that the agent runs. By default the `models` setting, else the agent's own."""
    published: bool = False
    """Also give what the repository publishes, which takes a search through all of it."""


@frozen
class Skill:
    name: str
    key: str
    description: str | None
    uri: str
    level: str
    """`project`, `home`, `config` or `builtin`."""
    source: str
    source_label: str
    state: str
    """`active`, `shadowed`, `contested`, `disabled`, `dropped` or `unknown`.

    On request, the workspace view adds the skills in no root that users receive, as `published`.
    """
    reason: str
    model_visible: bool
    user_invocable: bool
    availability: str | None
    """In the mode: `enabled`, `explicit`, `hidden` or `disabled`."""
    argument_hint: str
    shadowed_by: str | None
    """The winner's key."""
    uris: tuple[str, ...]
    """Every location of the file, strongest first."""
    model_sees: str | None = None
    """What is left of it in an agent's listing: `full`, `cut`, `name` or `nothing`.

    Null in the workspace view, and where it is not known how the agent lists a skill.
    """


@frozen
class SkillsResult:
    skills: tuple[Skill, ...]
    host: Host | None
    mode: str | None
    problems: tuple[str, ...]
    """Trouble with settings or limits, which may leave the list incomplete."""
    notes: tuple[str, ...] = ()
    """For an agent: what `modelSees` assumes, what its listing loses, and the cure."""
    published: tuple[PublishedSkill, ...] = ()
    """On request, what the repository publishes: for all, or for the one agent."""


@frozen
class WhyParams:
    name: str
    """A name, a folder or a key."""
    all: bool = False
    """Also give the verdicts of the agents that do not count for a copy."""


@frozen
class Verdict:
    host: Host
    in_use: bool
    state: str
    """As for a skill, or `unseen` if the copy lies under none of the agent's roots."""
    name: str | None
    model_visible: bool
    reason: str
    cure: str
    model_sees: str | None = None
    """As for a skill."""
    model: str | None = None
    """The model that this assumes, if the agent's budget follows the model."""


@frozen
class VerdictRow:
    """What the agents that agree do with a copy."""

    hosts: tuple[Host, ...]
    state: str
    reason: str
    cures: tuple[str, ...]


@frozen
class Copy:
    name: str
    key: str
    description: str | None
    uri: str
    level: str
    source: str
    state: str
    """In the workspace view, or `unlisted` if that leaves the copy out."""
    reason: str
    cure: str
    uris: tuple[str, ...]
    verdicts: tuple[Verdict, ...]
    """Of the agents that count for it. Without a `hosts` setting, of the presumed ones too."""
    rows: tuple[VerdictRow, ...] = ()
    """The verdicts to show to a person."""
    deliveries: tuple[Delivery, ...] = ()
    """In a repository that publishes skills, what each way of installing makes of it."""
    last_eval: LastEval | None = None
    """Of its trigger tests."""


@frozen
class NamedFile:
    label: str
    """Its path as the user would write it, which is how a reason quotes it."""
    uri: str


@frozen
class WhyResult:
    name: str
    copies: tuple[Copy, ...]
    problems: tuple[str, ...]
    summary: str = ""
    """How many copies there are, and which agents load one."""
    grounds: str = ""
    """What the verdicts rest on."""
    page: str = ""
    """All of this as Markdown, with links to the files."""
    files: tuple[NamedFile, ...] = ()
    """The copies, and the other files that the reasons and cures name, such as settings."""


@frozen
class ReloadParams:
    target: Literal["skills", "all"] = "all"


@frozen
class ReloadResult:
    skills: int
    """How many the workspace view now lists."""


@frozen
class WorkspaceChanged:
    pass


SKILLS = Operation(
    "skillsight/skills",
    SkillsParams,
    SkillsResult,
    RemotePolicy.REMOTE_ROUTED,
    "The skills in the workspace view, or in one agent's.",
)
WHY = Operation(
    "skillsight/why",
    WhyParams,
    WhyResult,
    RemotePolicy.REMOTE_ROUTED,
    "Every copy of a name, with each agent's verdict.",
)
RELOAD = Operation(
    "skillsight.reload",
    ReloadParams,
    ReloadResult,
    RemotePolicy.REMOTE_ROUTED,
    "Read settings and skills from disk again.",
)
WORKSPACE_CHANGED = Notification(
    "skillsight/workspaceChanged",
    WorkspaceChanged,
    "Skills, settings or the store may have changed. Only a `plugin` client is told.",
)
