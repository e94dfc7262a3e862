"""What a source has to offer, before any of it is read in full."""

from collections.abc import Callable
from typing import NamedTuple

from skillsight_model.market.package import Package, folder_name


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
    """Of two with one name, the first counts."""
    plugins: list[RemotePlugin]
    refused: dict[str, str]
    """By name, the reason."""


def is_same_name(one: str, other: str) -> bool:
    if one.isascii() and other.isascii():
        return folder_name(one) == folder_name(other)
    return one.casefold() == other.casefold()
