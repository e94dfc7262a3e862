"""The skills that a repository publishes. Named tuples, so that `status` need not import attrs."""

from typing import NamedTuple


class Delivery(NamedTuple):
    """What one way of installing makes of a skill."""

    way: str
    """The id of the agent that installs it as a plugin, or `skills` for `npx skills`."""
    label: str
    state: str
    """As for a skill once it is installed, or `unseen` if this way does not come upon it."""
    name: str | None
    """What it is called once it is installed."""
    plugin: str | None
    reason: str
    cure: str


class PublishedSkill(NamedTuple):
    """A skill or a plugin's command in a repository that others install from."""

    name: str
    key: str
    uri: str
    description: str | None
    received: bool
    """Whether some way of installing delivers it."""
    summary: str
    """Who receives it, in a few words."""
    deliveries: tuple[Delivery, ...]
