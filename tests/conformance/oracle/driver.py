"""What the oracle has to know about one agent."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path


class OracleError(Exception):
    """The agent could not be started, or did not answer."""


@dataclass(frozen=True)
class Scene:
    """A throwaway folder that holds `project` and `home`, and how an agent is started there."""

    top: Path
    cwd: str = "."
    env: dict = field(default_factory=dict)
    trusted: bool = True
    """Whether the project is vouched for. If not, the files in the home decide."""

    @property
    def project(self):
        return self.top / "project"

    @property
    def home(self):
        return self.top / "home"

    @property
    def start(self):
        return (self.project / self.cwd).resolve()


def same_description(predicted, observed):
    return predicted["description"] == observed["description"]


@dataclass(frozen=True)
class Driver:
    program: str
    ask: Callable
    """Takes the `Program`, the `MockModel` and a prompt, and returns the answer."""
    root: str
    """A root that the agent reads, for which `{root}` stands in a case."""
    quiet: dict = field(default_factory=dict)
    """Variables that keep it from looking for updates and the like."""
    prepare: Callable = lambda scene: {}
    """Does what a user does to have a project read, such as trusting it, and returns the variables
    that this takes. Skillsight is shown the same."""
    batch: int = 500
    """How many small skills fit into one start before a limit hides some from the oracle."""
    roomy: dict = field(default_factory=dict)
    """Variables that lift its limits for a batch."""
    roomy_files: dict = field(default_factory=dict)
    """Settings files that do so."""
    spoils_batch: Callable = lambda text: False
    """Whether a file may hide the skills beside it from the oracle, and so goes with its like."""
    winner_by_chance: bool = False
    """Whether it keeps any one of several skills that have one name."""
    can_report: Callable = lambda predicted: True
    """Whether a skill that is as Skillsight says would show in an answer at all."""
    same_description: Callable = same_description
