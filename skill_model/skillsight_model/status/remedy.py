"""Something that would help, apart from how a front door offers it."""

from enum import StrEnum
from typing import NamedTuple


class Action(StrEnum):
    FIX = "fix"
    UNIFY = "unify"
    DISABLE = "disable"
    ENABLE = "enable"
    HIDE_UNUSED = "hide"
    WHY = "why"


class Remedy(NamedTuple):
    title: str
    reason: str
    """Whole sentences."""
    action: Action | None = None
    """None for what the user has to do by hand."""
    names: tuple[str, ...] = ()
    """Names or keys."""
    host: str | None = None
    paths: tuple[str, ...] = ()
    at_home: bool = False
    whole_plugins: bool = False
