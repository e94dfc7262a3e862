"""Modes, and what is available in each."""

from typing import Literal

from attrs import frozen

from skillsight_protocol.operation import Operation, RemotePolicy


@frozen
class ModesParams:
    pass


@frozen
class Override:
    target: str
    availability: str
    uri: str
    """The settings file that says so."""


@frozen
class Mode:
    id: str
    summary: str
    groups: tuple[str, ...]
    """The groups of built-in skills that are on, before any override."""
    overrides: tuple[Override, ...]


@frozen
class ModesResult:
    mode: str
    """The current one."""
    modes: tuple[Mode, ...]


@frozen
class SetModeParams:
    mode: str
    scope: Literal["session", "project", "user"] = "session"
    """A session's mode lasts as long as the server, and is stored nowhere."""


@frozen
class OverrideParams:
    target: str
    """A name for all its copies, a key for one, or `group:` and a group of built-ins."""
    availability: Literal["enabled", "disabled", "explicit", "default"]
    """`default` removes the override."""
    mode: str | None = None
    """By default the current one. A new name makes a new mode."""
    scope: Literal["project", "user"] = "project"


MODES = Operation(
    "skillsight/modes",
    ModesParams,
    ModesResult,
    RemotePolicy.REMOTE_ROUTED,
    "The modes, and the current one.",
)
SET_MODE = Operation(
    "skillsight.setMode", SetModeParams, ModesResult, RemotePolicy.REMOTE_ROUTED, "Switch the mode."
)
OVERRIDE = Operation(
    "skillsight.override",
    OverrideParams,
    ModesResult,
    RemotePolicy.REMOTE_ROUTED,
    "Make a skill enabled, disabled or explicit-only in one mode.",
)
