"""What an agent's `publishing` module says about the ways in which it installs a repository."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from pathlib import PurePath
from typing import NamedTuple

from skillsight_model.findings import Finding
from skillsight_model.hosts.host import Gate, Host, Searched
from skillsight_model.hosts.table import PUBLISHING_MARKS
from skillsight_model.machine import Place, relative
from skillsight_model.skills.document import EMPTY, Document
from skillsight_model.skills.roots import Location
from skillsight_model.skills.skill import SkillFile
from skillsight_model.wording import listed

Contents = tuple[tuple[SkillFile, tuple[Location, ...]], ...]


class Parcel(NamedTuple):
    """What a user installs with one command: a plugin, an extension, or a single skill."""

    name: str
    folder: PurePath
    """What is copied. Nothing outside it arrives."""
    manifest: PurePath | None
    """The file that says which skills it has."""
    searched: tuple[Searched, ...]
    command: str = ""
    gate: Gate | None = None
    """Why nothing of it arrives."""
    names_skills: bool = False
    """Whether its manifest says where the skills are, in place of the agent's default."""
    is_fully_known: bool = True
    """Whether its skills and commands are all that a user can call in it."""
    contents: Contents = ()
    """What lies in the searched folders. The agent's module leaves this and the next empty."""
    broken_links: tuple[str, ...] = ()
    """The links in the searched folders that lead nowhere."""


class Channel(NamedTuple):
    """One way to install from a repository: a marketplace, a lone plugin, or `npx skills`."""

    host: Host
    top: PurePath
    """The folder that is fetched."""
    manifest: PurePath | None
    parcels: tuple[Parcel, ...]
    findings: tuple[Finding, ...] = ()
    """What is wrong in its manifests."""
    is_marketplace: bool = False
    refusal: Gate | None = None
    """Why the agent refuses the whole marketplace: this one, or that above a lone plugin."""
    elsewhere: frozenset[str] = frozenset()
    """The names of the plugins that it fetches from other repositories."""
    copies_links: bool = True
    """Whether a symbolic link that stays in the repository still leads to its content."""
    needs_whole_links: bool = False
    """Whether one link that leads nowhere makes the installation fail."""
    is_borrowed: bool = False
    """Whether the repository has only other agents' manifests, which this one reads too."""
    missing_from: PurePath | None = None
    """For a lone plugin, the marketplace above it, which does not list it."""
    document: Document = EMPTY
    """The text of its manifest."""
    folder_variable: str = ""
    """The variable that holds the plugin's folder in a skill's text."""
    is_advertised: bool = False
    """For `npx skills`, whether the repository's README tells its users to run that."""

    @property
    def is_plugin(self) -> bool:
        return self.manifest is not None


class Publication(NamedTuple):
    """All that the repositories of a workspace publish."""

    channels: tuple[Channel, ...]
    links: tuple[tuple[str, str | None], ...] = ()
    """The symbolic links among the skills, each with its target if a user's clone has that."""
    unreadable: tuple[Finding, ...] = ()
    ignored: frozenset[str] = frozenset()
    """The paths of the workspace's skills that a clone does not have."""

    def links_in(self, folder: PurePath) -> tuple[tuple[str, str | None], ...]:
        """The `links` below a folder. They are sorted, so those lie together."""
        prefix = str(folder / "_")[:-1]
        first, last = (bisect_left(self.links, (edge,)) for edge in (prefix, prefix + "\U0010ffff"))
        return self.links[first:last]


class Publisher(NamedTuple):
    """How one agent installs. Each tuple of files is in the order in which it tries them."""

    host: Host
    marketplaces: tuple[str, ...]
    manifests: tuple[str, ...]
    from_marketplace: Callable[[Place, PurePath, PurePath], Channel] | None
    """It takes the marketplace's folder and its file."""
    from_plugin: Callable[[Place, PurePath], Channel]
    uses_plugin_root: Callable[[str], bool] = lambda source: False
    """Whether this source counts from the marketplace's `pluginRoot`."""
    is_meant: Callable[[Place, PurePath], bool] = lambda place, path: True
    """Whether a file that has the name of one of its marks was written for this agent."""


def publisher_of(host_id: str) -> Publisher:
    package = f"skillsight_model.hosts.{host_id.replace('-', '_')}"
    module = __import__(f"{package}.publishing", fromlist=["PUBLISHER"])
    publisher: Publisher = module.PUBLISHER
    return publisher


def reader_of(path: str) -> str | None:
    """The agent in whose own folder a manifest lies. None for a file that several share."""
    plain = path.replace("\\", "/")
    for host_id, marks in PUBLISHING_MARKS.items():
        if plain.endswith(tuple(f"/{mark}" for mark in marks if "/" in mark)):
            return host_id
    return None


def either_of(channels: Iterable[Channel]) -> str:
    """Their installers' names, as in `Codex or Copilot`."""
    return listed(dict.fromkeys(channel.host.label for channel in channels), "or")


def agent_ids(channels: Iterable[Channel]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(channel.host.id for channel in channels if channel.is_plugin))


def from_top(folder: PurePath, top: PurePath) -> str:
    """A folder as a manifest at the top would name it."""
    return "./" if folder == top else f"./{relative(folder, top)}"
