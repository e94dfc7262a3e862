"""Where Qwen Code looks for skills, and which settings turn them off."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from skillsight_model.hosts.gates import is_enabled_in
from skillsight_model.hosts.host import (
    ONE_FOLDER,
    Exposure,
    Gate,
    Scan,
    Searched,
    Setup,
    Switch,
    Switches,
)
from skillsight_model.hosts.parsers.merged_settings import Layers
from skillsight_model.hosts.parsers.settings_files import SettingsFiles, strings, table
from skillsight_model.hosts.plugins import plugin_root
from skillsight_model.hosts.qwen.listing import COMMANDS, listing
from skillsight_model.hosts.switches import names_at
from skillsight_model.machine import Place
from skillsight_model.skills.roots import Level, Root
from skillsight_model.wording import code

_MACHINE_WIDE = {
    "linux": "/etc/qwen-code",
    "macos": "/Library/Application Support/QwenCode",
    "windows": r"C:\ProgramData\qwen-code",
}


def setup(place: Place) -> Setup:
    machine, usual = place.machine, place.machine.home / ".qwen"
    own = machine.variable_path("QWEN_HOME") or usual
    reader = SettingsFiles(place.files, "Qwen Code cannot use it. Correct it.")
    folders = (own, place.start / ".qwen", machine.path(_MACHINE_WIDE[machine.platform]))
    paths = dict.fromkeys(folder / "settings.json" for folder in folders)
    layers = Layers((path, reader.table(path, "JSON with comments")) for path in paths)
    extra = [machine.resolve(path, place.start) for path in _in_any(layers, "skills.directories")]
    in_project = () if place.start == machine.home else (".qwen", ".agents")
    levels = {
        "project": [place.start / name / "skills" for name in in_project],
        "user": [own / "skills", machine.home / ".agents/skills", *extra],
    }
    extensions = list(
        _extensions(place, own / "extensions", _level_gate(place, layers, "extension"))
    )
    moved = [Root(str(own / "skills"), Level.HOME, "qwen-home")] if own != usual else []
    return Setup(
        scans=(
            *(
                Scan(str(root), ONE_FOLDER, gate=_level_gate(place, layers, level))
                for level, roots in levels.items()
                for root in roots
            ),
            *(scan for _, scan in extensions),
        ),
        roots=(
            *moved,
            *(Root(str(path), Level.CONFIG, "path") for path in extra),
            *(root for root, _ in extensions),
        ),
        switches=Switches(_switches(layers)),
        unread=((str(usual / "skills"), "QWEN_HOME"),) if moved else (),
        findings=tuple(reader.findings),
        listing=listing(with_builtins=not _level_gate(place, layers, "bundled")),
        commands=COMMANDS,
    )


def _in_any(layers: Layers, setting: str) -> dict[str, PurePath]:
    """The lists of all files add up. Each item comes with a file that has it."""
    return {name: path for path, settings in layers.files for name in names_at(settings, setting)}


def _level_gate(place: Place, layers: Layers, level: str) -> Gate | None:
    if path := _in_any(layers, "skills.disabledLevels").get(level):
        reason = f"{place.quote(path)} turns off all skills of the level `{level}`."
        return Gate(reason, "Take that out of `skills.disabledLevels` there.", "disabled")
    return None


def _switches(layers: Layers) -> Iterator[Switch]:
    """A name also stands for each extension's skill of that name."""
    enabled = {name.lower() for name in _in_any(layers, "skills.enabled")}
    for setting, lifted in (("skills.defaultDisabled", enabled), ("skills.disabled", set())):
        for name, path in _in_any(layers, setting).items():
            if name.lower() not in lifted:
                pattern = re.compile(f"(?:[^:]+:)?{re.escape(name)}", re.IGNORECASE)
                yield Switch(str(path), Exposure.OFF, pattern, setting=setting)


def _extensions(place: Place, installed: PurePath, all_off: Gate | None) -> Iterator[Searched]:
    reader, switch_file = SettingsFiles(place.files), installed / "extension-enablement.json"
    for folder_name in place.files.folders(installed):
        folder = installed / folder_name
        record = reader.table(folder / ".qwen-extension-install.json")
        if record.get("type") == "link" and (source := strings(record.get("source"))):
            folder = place.machine.resolve(source[0], place.start)
        manifest = reader.table(folder / "qwen-extension.json") or reader.table(
            folder / "plugin.json"
        )
        for name in strings(manifest.get("name"))[:1]:
            gate = all_off
            if not is_enabled_in(place.start, table(reader.table(switch_file), name)):
                reason = f"{place.quote(switch_file)} turns the extension {code(name)} off here."
                gate = Gate(
                    reason, f"Run {code(f'qwen extensions enable {name}', 200)}.", "disabled"
                )
            root = plugin_root(f"qwen:{folder_name}", folder, folder / "skills")
            yield root, Scan(root.path, ONE_FOLDER, namespace=name, gate=gate)
