"""How often each skill was used, by an agent's own count."""

from collections.abc import Callable, Mapping
from pathlib import PurePath
from types import MappingProxyType
from typing import NamedTuple

from skillsight_model.machine import Machine


class Use(NamedTuple):
    times: float
    last: float
    """In seconds since 1970."""


class Usage(NamedTuple):
    uses: Mapping[str, Use] = MappingProxyType({})
    """By the name under which the agent knows the skill."""
    now: float = 0
    """The time from which the age of a use counts."""
    unreadable: str = ""
    """The path of the record, if it is there but could not be read."""
    partial: bool = False
    """Whether only a part was read, so that a skill which is not here may still have been used."""


class UsageRecord(NamedTuple):
    """The file in which an agent counts.

    It is no settings file: it changes all the time and may hold secrets. So it is kept out of the
    layout, and nothing of it outlives the call to `uses`.
    """

    paths: Callable[[Machine], tuple[PurePath, ...]]
    """The first that exists counts."""
    uses: Callable[[bytes], Mapping[str, Use]]
    """Raises a `ValueError` for a broken file."""
