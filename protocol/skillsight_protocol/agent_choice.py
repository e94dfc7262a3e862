"""Which agent carries out runs, and choosing one."""

from attrs import frozen

from skillsight_protocol.operation import Operation, RemotePolicy
from skillsight_protocol.runs import Target


@frozen
class AgentParams:
    target: Target | None = None
    """What the user is about to run."""


@frozen
class FoundAgent:
    preset: str
    label: str
    program: str
    """Its path on the server's machine."""


@frozen
class AgentResult:
    agent: str | None
    """The preset, program or address that the user's settings name."""
    must_choose: bool
    """Whether `target` needs an agent, and none is configured. Ask before showing its form."""
    found: tuple[FoundAgent, ...]
    """The presets whose program is on PATH. None is started to find that out."""
    settings_uri: str


@frozen
class ChooseAgentParams:
    preset: str | None = None
    """Null only makes sure that the settings file exists, so that it can be opened."""


_ROUTED = RemotePolicy.REMOTE_ROUTED
AGENT = Operation(
    "skillsight/agent",
    AgentParams,
    AgentResult,
    _ROUTED,
    "The agent that carries out runs, and those that could.",
)
CHOOSE_AGENT = Operation(
    "skillsight.chooseAgent",
    ChooseAgentParams,
    AgentResult,
    _ROUTED,
    "Write an agent into the user's settings. It never asks, and can be undone.",
)
