"""OpenCode's folders and settings files, in the order in which it merges them."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import PurePath

from skillsight_model.hosts.opencode.permissions import Configs, agent_file, default_agent
from skillsight_model.hosts.parsers.settings_files import (
    SettingsFiles,
    Table,
    parse_table,
    strings,
    table,
)
from skillsight_model.machine import Machine, Place
from skillsight_model.skills.roots import Level

FILES = ("opencode.json", "opencode.jsonc")
_MACHINE_WIDE = {
    "linux": "/etc/opencode",
    "macos": "/Library/Application Support/opencode",
    "windows": r"C:\ProgramData\opencode",
}


def home(machine: Machine) -> PurePath:
    """Under `.config` on macOS and Windows too."""
    return machine.xdg_config() / "opencode"


def projects(place: Place) -> tuple[PurePath, ...]:
    return () if place.machine.flag("OPENCODE_DISABLE_PROJECT_CONFIG") else place.climb()


def own_folders(place: Place) -> Iterator[tuple[PurePath, Level, str]]:
    machine = place.machine
    yield home(machine), Level.CONFIG, "opencode"
    for folder in projects(place):
        if folder != machine.home:
            yield folder / ".opencode", Level.PROJECT, "opencode"
    yield machine.home / ".opencode", Level.HOME, "opencode"
    if extra := machine.variable_path("OPENCODE_CONFIG_DIR"):
        yield extra, Level.CONFIG, "opencode-config-dir"


def read_configs(place: Place, reader: SettingsFiles) -> Configs:
    """A project's own files go from the top down, but those in `.opencode` folders upwards."""
    machine = place.machine

    def read(*paths: PurePath) -> list[tuple[PurePath, Table]]:
        return [(path, reader.table(path, "JSONC")) for path in paths if place.files.exists(path)]

    first, *others = dict.fromkeys(folder for folder, _, _ in own_folders(place))
    general = read(
        *(first / name for name in ("config.json", *FILES)),
        *filter(None, [machine.variable_path("OPENCODE_CONFIG")]),
        *(folder / name for folder in reversed(projects(place)) for name in FILES),
    )
    in_folders = {first: read()} | {
        folder: read(*(folder / name for name in FILES)) for folder in others
    }
    variable = "OPENCODE_CONFIG_CONTENT"
    strongest = [
        (machine.path(variable), parse_table(machine.env.get(variable, "{}"), "JSONC")),
        *read(*(machine.path(_MACHINE_WIDE[machine.platform]) / name for name in FILES)),
    ]
    agent = default_agent([*general, *chain(*in_folders.values()), *strongest])
    for folder, configs in in_folders.items():
        configs.extend(agent_file(place, folder, agent))
    return [*general, *chain(*in_folders.values()), *strongest]


def configured_paths(place: Place) -> list[PurePath]:
    """The roots that `skills.paths` names."""
    return skill_paths(place, read_configs(place, SettingsFiles(place.files)))


def skill_paths(place: Place, configs: Configs) -> list[PurePath]:
    """The strongest list replaces the others. It counts from the start folder, not its file."""
    written: list[str] = []
    for _, config in configs:
        paths = table(config, "skills").get("paths", config.get("skills"))
        written = strings(paths) if isinstance(paths, list) else written
    env = place.machine.env
    filled = (
        re.sub(r"\{env:(\w+)\}", lambda match: env.get(match[1], ""), path) for path in written
    )
    return [place.machine.resolve(path, place.start) for path in filled if "://" not in path]
