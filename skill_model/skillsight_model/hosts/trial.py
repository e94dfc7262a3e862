"""How an agent is asked which skill it picks, so that the asking has no effect.

An agent that has a guard for this describes it in a subclass of `Trial`. Paths here are real ones.
What has to differ for a test is laid out on a stage, where each path has a double.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import PurePath
from typing import NamedTuple

from skillsight_model.hosts.host import Host
from skillsight_model.hosts.parsers.settings_files import Table
from skillsight_model.machine import Place, is_within
from skillsight_model.skills.roots import Location

REFUSAL = "This tool cannot be used at the moment."
"""What the model hears of a tool that is blocked. It must not hint at skills, or at a test."""


class Picked(NamedTuple):
    """The run is over: the model has asked for this skill or, with None, has answered without."""

    skill: str | None


class Failed(NamedTuple):
    reason: str
    will_retry: bool = False


class Acted(NamedTuple):
    """The model has called some other tool. It may still pick a skill."""


class Reply(NamedTuple):
    """The agent waits for this on its stdin."""

    message: Table


Sign = Picked | Failed | Acted | Reply


class Scene(NamedTuple):
    """Where and with what an agent is started."""

    double: Callable[[PurePath], PurePath]
    """The place of a path on the stage."""
    is_moved: bool
    """Whether it starts in the double of the project."""
    model: str
    """Empty for the one that it is set to use."""
    plugins: Sequence[str]
    """Those for which `guest_root` has skills. An empty name stands for the skills of none."""
    answers: Sequence[str]
    """What each of its `inquiries` printed."""


class Inquiry(NamedTuple):
    """A command that is run once before the tests. It costs nothing, and has to succeed."""

    command: tuple[str, ...]
    purpose: str
    """To follow "could not"."""


class Launch(NamedTuple):
    command: tuple[str, ...]
    env: Mapping[str, str | None] = {}
    """None takes a variable away."""


class Trial(ABC):
    program: str
    homes: tuple[str, ...]
    """The variables, beside that of the user's home, that can say where its files are."""
    inquiries: tuple[Inquiry, ...] = ()
    converses: bool = False
    """Whether its stdin stays open for replies."""
    replaces_plugins: bool = False
    """Whether a plugin in `guest_root` takes the place of an installed one of its name."""
    retrying: str = ""
    """A pattern for a line on stderr that says it will try again. Its group is the reason."""

    def __init__(self, place: Place) -> None:
        self.place = place
        self.own = place.machine.path(place.start.anchor) / ".skillsight"
        """A folder that is only there on the stage."""

    def unguarded(self) -> str:
        """Why the guard would not hold on this machine, as a sentence."""
        return ""

    @abstractmethod
    def model(self) -> str:
        """The model that the agent is set to use. Empty for its default."""

    def movable(self) -> dict[str, PurePath]:
        """The variables by which the agent can be sent to a double, with their real folders."""
        machine = self.place.machine
        named = {name: folder for name in self.homes if (folder := machine.variable_path(name))}
        return {"USERPROFILE" if machine.platform == "windows" else "HOME": machine.home} | named

    def can_double(self, location: Location) -> bool:
        """Whether the agent would find the double of a skill. A written path leads past it."""
        root, tops = location.root, (self.place.project()[-1], *self.movable().values())
        is_written = root.plugin_folder or root.id.startswith("path")
        return not is_written and any(is_within(root.path, str(top)) for top in tops)

    def files(self) -> Mapping[PurePath, str]:
        """What the guard needs written."""
        return {}

    def records(self) -> Sequence[PurePath]:
        """Where it would note a session. The stage leaves these out. A name may be a pattern."""
        return ()

    @abstractmethod
    def guest_root(self, plugin: str) -> PurePath:
        """Where a skill has to lie to count as installed, by itself or as part of a plugin."""

    def manifest(self, plugin: str) -> PurePath | None:
        """The file that names such a plugin, if the agent puts that name before a skill's."""
        return None

    @abstractmethod
    def launch(self, scene: Scene) -> Launch:
        """It has to print one JSON event on each line. May raise `ValueError` for bad answers."""

    def opening(self, query: str) -> str:
        """What goes to its stdin."""
        return query

    @abstractmethod
    def read(self, event: Table, listed: Mapping[str, str]) -> Iterator[Sign]:
        """`listed` has the path of each skill that the model is offered, by name."""

    def injects(self, query: str, name: str) -> bool:
        """Whether these words make the agent itself load the skill, which no event shows."""
        return False


def trial_of(host: Host, place: Place) -> Trial | None:
    """None for an agent that has no guard."""
    if not host.has_trial:
        return None
    package = f"{__package__}.{host.id.replace('-', '_')}"
    trial: Trial = __import__(f"{package}.trial", fromlist=["TRIAL"]).TRIAL(place)
    return trial


def tool_call(tool: object, skill_tool: str, name: object) -> Sign:
    """The sign for a call of any tool, in an agent that has one for skills."""
    is_pick = tool == skill_tool and isinstance(name, str) and name.strip()
    return Picked(str(name).strip().removeprefix("/")) if is_pick else Acted()


def model_option(scene: Scene) -> tuple[str, ...]:
    return (f"--model={scene.model}",) if scene.model else ()
