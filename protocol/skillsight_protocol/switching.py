"""Turning skills off and on in the agents' own settings, and hiding them from the model."""

from typing import Literal

from attrs import frozen

from skillsight_protocol.changes import ChangeReport, Consent, HostEffect
from skillsight_protocol.operation import Operation, RemotePolicy

Scope = Literal["local", "project", "user"]


@frozen
class SwitchParams(Consent):
    names: tuple[str, ...] = ()
    """Names, which stand for all their copies, or keys. A plugin's skill is `plugin:name`."""
    host: str | None = None
    """One agent, in place of all that are in use."""
    scope: Scope | None = None
    """Whose settings: yours for this project, the project's shared ones, or yours for all
    projects. By default a project's skill is switched in its project, and any other for all."""
    plugin: bool = False
    """Switch the whole plugin, in an agent that has no switch for one of a plugin's skills."""
    edit_skill: bool = False
    """Edit the skill's own files, for an agent whose settings have no switch."""


@frozen
class HideParams(SwitchParams):
    unused: bool = False
    """In each agent that records use, all skills that no agent has a record of using."""


@frozen
class SwitchedFile:
    uri: str
    hosts: tuple[str, ...]
    """The agents for which it is edited."""
    shared: bool
    """Whether teammates get it once it is committed."""
    everywhere: bool
    """Whether it holds in all of the user's projects."""


@frozen
class Unswitched:
    """Skills that stay as they are in one agent."""

    host: str
    names: tuple[str, ...]
    reason: str
    cure: str
    """What works instead. Empty if nothing does."""


@frozen(kw_only=True)
class SwitchReport(ChangeReport):
    files: tuple[SwitchedFile, ...]
    effects: tuple[HostEffect, ...]
    left: tuple[Unswitched, ...]
    """If nothing at all can be switched, the request fails with `unavailable` instead."""
    warnings: tuple[str, ...]
    """Such as that another skill calls one of these."""


DISABLE = Operation(
    "skillsight.disable",
    SwitchParams,
    SwitchReport,
    RemotePolicy.REMOTE_ROUTED,
    "Turn skills off in the settings of each agent in use.",
)
HIDE = Operation(
    "skillsight.hide",
    HideParams,
    SwitchReport,
    RemotePolicy.REMOTE_ROUTED,
    "Keep skills from the agents' models, which frees their listing. You can still call them.",
)
ENABLE = Operation(
    "skillsight.enable",
    SwitchParams,
    SwitchReport,
    RemotePolicy.REMOTE_ROUTED,
    "Take back whatever turns skills off or hides them in the settings of each agent in use.",
)
