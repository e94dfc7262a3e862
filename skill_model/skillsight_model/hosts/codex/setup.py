"""Where Codex looks for skills, and which settings keep them from its model."""

from collections.abc import Iterator

from skillsight_model.findings import Finding
from skillsight_model.hosts.codex import plugins
from skillsight_model.hosts.codex.config import (
    home,
    idle_rules,
    machine_wide,
    read_config,
    switches,
    turned_off,
)
from skillsight_model.hosts.codex.listing import listing
from skillsight_model.hosts.host import Scan, Searched, Setup
from skillsight_model.hosts.plugins import rejected_manifest
from skillsight_model.machine import Place
from skillsight_model.skills.roots import Level, Root

_SEARCH = Scan("", range(7), hidden_folders=False, linked_files=False, max_folders=2000)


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
    known = list(plugins.plugins(place, config, plugins.configured(config)))
    in_plugins = [pair for plugin in known for pair in plugins.searched(place, plugin, _SEARCH)]
    rules = tuple(switches(place, config))
    return Setup(
        scans=(
            *(_SEARCH._replace(root=str(path)) for path in (*paths, user.path, admin.path)),
            _SEARCH._replace(root=bundled.path, gate=no_builtins),
            *(scan for _, scan in in_plugins),
        ),
        roots=(user, admin, bundled, *(root for root, _ in in_plugins)),
        switches=rules,
        withheld=turned_off(
            place,
            config,
            ("skills", "include_instructions"),
            "the model is shown no skill. You can still call it by name",
        ),
        builtins=not no_builtins,
        listing=listing(place, config.layers, has_builtins=not no_builtins),
        unread=((str(standard / "skills"), "CODEX_HOME"),) if own != standard else (),
        findings=(*config.findings, *idle_rules(place, rules), *_rejected_manifests(place, known)),
    )


def _rejected_manifests(place: Place, known: list[plugins.Plugin]) -> Iterator[Finding]:
    for plugin in known:
        is_off = plugin.gate and plugin.gate.state == "disabled"
        if plugin.manifest and plugin.manifest.fault and not is_off:
            yield rejected_manifest(place, plugin.manifest, "Codex")


def near_misses(place: Place) -> Iterator[Searched]:
    """All that is in its cache of plugins, whether or not a setting names it."""
    for plugin in plugins.plugins(place, read_config(place), plugins.cached(place)):
        yield from plugins.searched(place, plugin, _SEARCH)
        yield from plugins.unsearched(place, plugin)
