"""Where Codex looks for skills, and which settings keep them from its model."""

from collections.abc import Iterator

from skillsight_model.hosts.codex.config import (
    SEARCH,
    Config,
    home,
    idle_rules,
    machine_wide,
    read_config,
    switches,
    turned_off,
)
from skillsight_model.hosts.codex.listing import listing
from skillsight_model.hosts.host import Searched, Setup, Switches
from skillsight_model.machine import Place
from skillsight_model.skills.roots import Level, Root


def setup(place: Place) -> Setup:
    machine, config = place.machine, read_config(place)
    own, standard = home(machine), machine.home / ".codex"
    user = Root(str(own / "skills"), Level.HOME, "codex-home")
    admin = Root(str(machine_wide(machine) / "skills"), Level.CONFIG, "codex-admin", listed=False)
    bundled = Root(str(own / "skills/.system"), Level.BUILTIN, "codex-system", listed=False)
    paths = [
        folder / name / "skills" for folder in config.folders for name in (".codex", ".agents")
    ]
    paths.append(machine.home / ".agents/skills")
    no_builtins = turned_off(
        place, config, ("skills", "bundled", "enabled"), "no built-in skill is loaded"
    )
    of_plugins = _plugins(place, config)
    rules = tuple(switches(place, config))
    return Setup(
        scans=(
            *(SEARCH._replace(root=str(path)) for path in (*paths, user.path, admin.path)),
            SEARCH._replace(root=bundled.path, gate=no_builtins),
            *of_plugins.scans,
        ),
        roots=(user, admin, bundled, *_above_repository(place, config), *of_plugins.roots),
        switches=Switches(rules),
        withheld=turned_off(
            place,
            config,
            ("skills", "include_instructions"),
            "the model is shown no skill. You can still call it by name",
        ),
        builtins=not no_builtins,
        listing=listing(
            place, config.layers, [*paths, own / "skills"], has_builtins=not no_builtins
        ),
        unread=((str(standard / "skills"), "CODEX_HOME"),) if own != standard else (),
        findings=(*config.findings, *idle_rules(place, rules), *of_plugins.findings),
    )


def _above_repository(place: Place, config: Config) -> Iterator[Root]:
    """`project_root_markers` can take Codex past the top at which the workspace ends."""
    for folder in config.folders[len(place.climb()) :]:
        for name in ("codex", "agents"):
            yield Root(str(folder / f".{name}/skills"), Level.PROJECT, name, listed=False)


def _plugins(place: Place, config: Config) -> Setup:
    if not config.layers.value("plugins"):
        return Setup(scans=())
    # That module stays off the start of `check` and of the server for those who have no plugin.
    from skillsight_model.hosts.codex.plugins import plugins_setup

    return plugins_setup(place, config)


def near_misses(place: Place) -> Iterator[Searched]:
    from skillsight_model.hosts.codex.plugins import all_in_cache  # Only `why` pays for it.

    return all_in_cache(place, read_config(place))
