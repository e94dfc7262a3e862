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


def _kilo_homes(machine: Machine) -> tuple[PurePath, ...]:
    return machine.xdg_config() / "kilo", *_named_by("KILO_CONFIG_DIR", "KILO_CONFIG")(machine)


def hermes_home(machine: Machine) -> PurePath:
    if moved := machine.variable_path("HERMES_HOME"):
        return moved
    if machine.platform == "windows":
        return (machine.variable_path("LOCALAPPDATA") or machine.home / "AppData/Local") / "hermes"
    return machine.home / ".hermes"


PUBLISHING_MARKS = {
    "claude-code": (".claude-plugin/marketplace.json", ".claude-plugin/plugin.json"),
    "codex": (".agents/plugins/marketplace.json", ".codex-plugin/plugin.json", "plugin.json"),
    "copilot": (
        *(".github/plugin/marketplace.json", ".github/plugin/plugin.json"),
        *(".plugin/marketplace.json", ".plugin/plugin.json", "marketplace.json", "plugin.json"),
    ),
    "gemini": ("gemini-extension.json",),
}
"""The manifests that show that a folder is published for an agent. Each of these agents has a
`publishing` module, which is imported only for a repository that has a manifest."""


def folder_of_manifest(path: str) -> str | None:
    """The folder of the plugin or marketplace that a file would be the manifest of."""
    plain = path.replace("\\", "/")
    marks = (mark for marks in PUBLISHING_MARKS.values() for mark in marks)
    longest = max((len(mark) for mark in marks if plain.endswith(f"/{mark}")), default=0)
    return path[: -longest - 1] if longest else None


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
    # Its plain `skills` is a root only in the workspace that its settings name.
    Ecosystem(
        "openclaw",
        "OpenClaw",
        ".openclaw",
        homes=_named_by("OPENCLAW_STATE_DIR", "OPENCLAW_CONFIG_PATH", "OPENCLAW_WORKSPACE_DIR"),
        project_roots=(),
    ),
    Ecosystem("qwen", "Qwen Code", ".qwen", homes=_named_by("QWEN_HOME")),
    Ecosystem(
        "cline",
        "Cline",
        ".cline",
        homes=_named_by("CLINE_DIR"),
        project_roots=(".cline/skills", ".clinerules/skills"),
        marks=(".cline", ".clinerules"),
    ),
    Ecosystem(
        "kilo",
        "Kilo",
        ".kilo",
        homes=_kilo_homes,
        project_roots=(".kilo/skills", ".kilocode/skills"),
        home_roots=(".kilo/skills", ".kilocode/skills"),
        marks=(".kilo", ".kilocode", "kilo.json", "kilo.jsonc"),
    ),
    Ecosystem("droid", "Droid", ".factory", homes=_named_by("FACTORY_HOME_OVERRIDE")),
    Ecosystem("kimi", "Kimi Code", ".kimi-code", homes=_named_by("KIMI_CODE_HOME")),
    Ecosystem(
        "hermes",
        "Hermes",
        ".hermes",
        homes=lambda machine: (hermes_home(machine),),
        project_roots=(),
    ),
)
