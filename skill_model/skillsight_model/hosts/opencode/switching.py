"""How OpenCode's switch is written, and Kilo's: a permission, which only hides a skill."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath

from skillsight_model.hosts.host import Exposure
from skillsight_model.hosts.levers import (
    Change,
    Lever,
    Reach,
    Switchable,
    Switchboard,
    SwitchFile,
    drop,
    section,
)
from skillsight_model.hosts.opencode.config import FILES, home, read_configs
from skillsight_model.hosts.opencode.permissions import Configs, default_agent
from skillsight_model.hosts.parsers.merged_settings import Layers
from skillsight_model.hosts.parsers.settings_files import SettingsFiles, Table
from skillsight_model.machine import Place


def switchboard(place: Place) -> Switchboard:
    configs = read_configs(place, SettingsFiles(place.files))
    schema = "https://opencode.ai/config.json"
    return permission_switchboard(place, configs, home(place.machine) / FILES[0], schema)


def permission_switchboard(
    place: Place, configs: Configs, user_file: PurePath, schema: str
) -> Switchboard:
    """A new file names its `schema`, or the agent would write that into it at its next start."""
    blank = f'{{\n  "$schema": "{schema}"\n}}\n'
    top, present = place.project()[-1], [path for path, _ in reversed(configs)]
    paths = [*filter(place.files.exists, present), user_file, top / user_file.name]
    files = [
        SwitchFile(path, Reach.PROJECT if _is_shared(place, path) else Reach.USER, "JSONC", blank)
        for path in dict.fromkeys(paths)
        if path.suffix != ".md" and any(map(path.is_relative_to, (top, place.machine.home)))
    ]
    # A later rule for all tools beats the one for skills. The agent's own rules beat both.
    holders = ("permission",), ("agent", default_agent(configs), "permission")
    layers = Layers(configs)

    def levers(skill: Switchable) -> Iterator[Lever]:
        for keys in holders:
            for_all = layers.value(*keys, "skill")
            positions = {
                Exposure.HIDDEN: _rule(keys, for_all, skill.name, "deny"),
                Exposure.ON: _rule(keys, for_all, skill.name, "allow"),
            }
            cleared = drop((*keys, "skill", skill.name), when=lambda action: action == "deny")
            yield from (Lever(file, positions, cleared) for file in files)

    return levers


def _is_shared(place: Place, path: PurePath) -> bool:
    top = place.project()[-1]
    if top == place.machine.home:
        return path.parent == top
    return path.is_relative_to(top)


def _rule(keys: Sequence[str], for_all: object, name: str, action: str) -> Change:
    """The last rule that matches counts. One action for all skills is kept as the first rule."""

    def change(values: Table) -> None:
        holder = section(values, keys[:-1])
        if isinstance(holder.get(keys[-1]), str):
            holder[keys[-1]] = {"*": holder[keys[-1]]}
        tools = section(values, keys)
        if isinstance(general := tools.get("skill", for_all), str):
            tools["skill"] = {"*": general}
        rules = section(tools, ["skill"])
        rules.pop(name, None)
        rules[name] = action

    return change
