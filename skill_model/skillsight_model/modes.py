"""A mode says which skills a kind of work has at hand."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple


class Availability(StrEnum):
    ENABLED = "enabled"
    EXPLICIT = "explicit"
    """Not in the listing, but loaded when named."""
    HIDDEN = "hidden"
    """A built-in that the mode leaves out. It too is loaded when named."""
    DISABLED = "disabled"


CHOICES = (Availability.ENABLED, Availability.DISABLED, Availability.EXPLICIT)
"""What a setting can say."""
GROUPS = ("authoring", "planning", "debugging", "review", "research")
GROUP_PREFIX = "group:"


class Override(NamedTuple):
    file: str
    layer: int
    """A file of a higher layer beats one of a lower."""
    availability: Availability


class Mode(NamedTuple):
    id: str
    summary: str
    groups: tuple[str, ...]
    """The groups of built-in skills that are on. The others are hidden."""
    overrides: Mapping[str, Override] = {}
    """By a skill's key, its name, or `group:` and a group."""


DEFAULT_MODE = Mode("agentic", "Everyday work on a project", ("authoring", "debugging"))
MODES = {
    mode.id: mode
    for mode in (
        DEFAULT_MODE,
        Mode("plan", "Deciding what to do, before any change", ("planning", "research")),
        Mode("debug", "Finding out why something fails", ("debugging",)),
        Mode("deep-review", "Reading a change for faults", ("review",)),
        Mode("deep-research", "Answering a question from sources", ("research",)),
    )
}


def own_mode(name: str) -> Mode:
    """A user's mode starts out as the default one."""
    return DEFAULT_MODE._replace(id=name, summary="Defined in your settings")


def availability(
    mode: Mode, key: str, name: str, group: str | None
) -> tuple[Availability, Override | None]:
    """`group` is None for all but built-ins. In one file, a key beats a name beats a group."""
    targets = (key, name, f"{GROUP_PREFIX}{group}") if mode.overrides else ()
    if matching := [mode.overrides[target] for target in targets if target in mode.overrides]:
        override = max(matching, key=lambda override: override.layer)
        return override.availability, override
    return Availability.ENABLED if group in (None, *mode.groups) else Availability.HIDDEN, None
