"""The agents whose code is imported only once someone uses them or asks about them.

A row holds all that it takes to tell that, and to put the agent's own roots into the workspace
view. The rest is the `HOST` of the module that is named after the row's first word.
"""

from collections.abc import Callable
from pathlib import PurePath

from skillsight_model.hosts.host import Ecosystem
from skillsight_model.machine import Machine


def _named_by(*variables: str) -> Callable[[Machine], tuple[PurePath, ...]]:
    """The folders that these variables point at, for an agent whose home can be moved."""
    return lambda machine: tuple(filter(None, map(machine.variable_path, variables)))


ON_DEMAND: tuple[Ecosystem, ...] = (
    Ecosystem(
        "copilot",
        "Copilot",
        ".github",
        homes=_named_by("COPILOT_HOME"),
        home_roots=(".copilot/skills",),
        marks=(".copilot", ".github/copilot"),
    ),
    Ecosystem("gemini", "Gemini", ".gemini", homes=_named_by("GEMINI_CLI_HOME")),
    Ecosystem(
        "pi", "Pi", ".pi", homes=_named_by("PI_CODING_AGENT_DIR"), home_roots=(".pi/agent/skills",)
    ),
)
