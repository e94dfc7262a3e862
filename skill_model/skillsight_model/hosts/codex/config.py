"""Which `config.toml` files Codex obeys, and what they say about skills."""

from collections.abc import Iterator
from pathlib import PurePath
from typing import NamedTuple

from skillsight_model.findings import Finding
from skillsight_model.hosts.host import Exactly, Exposure, Gate, Scan, Switch
from skillsight_model.hosts.parsers.merged_settings import Layers
from skillsight_model.hosts.parsers.settings_files import (
    SettingsFiles,
    Table,
    idle_setting,
    is_usable,
    strings,
    table,
    tables,
)
from skillsight_model.hosts.parsers.shapes import FLAG, Shape, first_misfit, list_of, with_keys
from skillsight_model.machine import Machine, Place
from skillsight_model.skills.roots import SKILL_FILE
from skillsight_model.wording import code

MANIFESTS = tuple(f".{agent}-plugin/plugin.json" for agent in ("codex", "claude", "cursor"))
SEARCH = Scan("", range(7), hidden_folders=False, linked_files=False, max_folders=2000)
"""How it searches each of its roots."""
_TABLE = Shape("a table", lambda value: isinstance(value, dict))
_SHAPES = {
    "skills": _TABLE,
    "skills.bundled": _TABLE,
    "skills.bundled.enabled": FLAG,
    "skills.config": list_of(with_keys(enabled=FLAG), "a list of tables that each have `enabled`"),
    "skills.include_instructions": FLAG,
    "plugins.*": _TABLE,
    "plugins.*.enabled": FLAG,
}


class Config(NamedTuple):
    layers: Layers
    folders: tuple[PurePath, ...]
    """From the start up to the project's top, as Codex finds that."""
    of_project: list[tuple[PurePath, Table]]
    """The project's files, whether they are trusted or not."""
    findings: list[Finding]


def home(machine: Machine) -> PurePath:
    return machine.variable_path("CODEX_HOME") or machine.home / ".codex"


def machine_wide(machine: Machine) -> PurePath:
    if machine.platform != "windows":
        return machine.path("/etc/codex")
    program_data = machine.variable_path("PROGRAMDATA") or machine.path(r"C:\ProgramData")
    return program_data / "OpenAI/Codex"


def user_file(machine: Machine) -> PurePath:
    return home(machine) / "config.toml"


def read_config(place: Place) -> Config:
    reader = SettingsFiles(place.files, "Codex does not start with it. Correct it.")
    paths = (machine_wide(place.machine) / "config.toml", user_file(place.machine))
    own = Layers((path, _checked(reader, path)) for path in paths)
    markers = strings(own.merged.get("project_root_markers", ".git"))
    folders = place.repository(markers) or (place.start,)
    trusted, of_project = [], []
    for folder in reversed(folders):
        path = folder / ".codex/config.toml"
        if path in paths or not place.files.exists(path):
            continue
        if _is_trusted(place, own, folder, folders[-1]):
            trusted.append((path, _checked(reader, path)))
        of_project.append((path, SettingsFiles(place.files).table(path, "TOML")))
    return Config(Layers((*own.files, *trusted)), folders, of_project, reader.findings)


def _checked(reader: SettingsFiles, path: PurePath) -> Table:
    settings = reader.table(path, "TOML")
    if misfit := first_misfit(settings, _SHAPES):
        reader.report_key(path, misfit.what, misfit.keys)
    return settings


def _is_trusted(place: Place, own: Layers, folder: PurePath, top: PurePath) -> bool:
    """The folder's own entry decides, else the project's, else the repository's."""
    candidates = (folder, top, place.main_checkout() or place.project()[-1])
    known_as = map(place.machine.in_original, candidates)
    levels = (own.value("projects", str(path), "trust_level") for path in known_as)
    return next(filter(None, levels), None) == "trusted"


def turned_off(place: Place, config: Config, keys: tuple[str, ...], outcome: str) -> Gate | None:
    """The gate that follows if a setting is false."""
    if config.layers.value(*keys) is not False:
        return None
    file = place.quote(config.layers.origin(*keys))
    reason = f"{code('.'.join(keys), 200)} is false in {file}, so {outcome}."
    return Gate(reason, "Set it to true.", "disabled")


def switches(place: Place, config: Config) -> Iterator[Switch]:
    """Only the user's file counts. A path must name the SKILL.md, not its folder."""
    own = user_file(place.machine)
    for file, settings in (*config.of_project, (own, dict(config.layers.files)[own])):
        idle = "" if file == own else f"Codex reads `skills.config` from {place.quote(own)} only"
        for rule in tables(table(settings, "skills").get("config")):
            exposure = Exposure.OFF if rule.get("enabled") is False else Exposure.ON
            match rule.get("name"), rule.get("path"):
                case str(name), None:
                    yield Switch(str(file), exposure, Exactly(name.strip()), idle=idle)
                case None, str(written) if is_usable(written):
                    path, why = place.machine.resolve(written, file.parent), idle
                    if path.name != SKILL_FILE and place.files.exists(path / SKILL_FILE):
                        path /= SKILL_FILE
                        why = idle or f"its `path` names the folder and not the {SKILL_FILE} in it"
                    yield Switch(str(file), exposure, path=str(place.files.real(path)), idle=why)


def idle_rules(place: Place, rules: tuple[Switch, ...]) -> Iterator[Finding]:
    for file, why in dict.fromkeys((rule.file, rule.idle) for rule in rules if rule.idle):
        message = f"A rule of `skills.config` has no effect, as {why}. Correct or remove it."
        yield idle_setting(place.files, place.machine.path(file), ("skills", "config"), message)
