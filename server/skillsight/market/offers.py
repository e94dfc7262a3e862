"""What a source has to offer, before any of it is read in full."""

from collections.abc import Callable
from typing import NamedTuple

from skillsight_model.hosts.skills_package import folder_name
from skillsight_model.market.package import Package


class Offer(NamedTuple):
    name: str
    description: str
    fetch: Callable[[], Package]
    plugin: str | None = None
    hidden: bool = False
    """It is installed only when named."""

    def is_called(self, name: str) -> bool:
        return is_same_name(self.name, name)


class RemotePlugin(NamedTuple):
    name: str
    description: str
    fetch: Callable[[], list[Offer]]


class Shelf(NamedTuple):
    skills: list[Offer]
    """If two skills have one name, the first counts."""
    plugins: list[RemotePlugin]
    refused: dict[str, str]
    """Why each unusable skill or plugin is left out, by its name."""


def is_same_name(name: str, other: str) -> bool:
    if name.isascii() and other.isascii():
        return folder_name(name) == folder_name(other)
    return name.casefold() == other.casefold()
