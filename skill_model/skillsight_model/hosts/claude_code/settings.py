"""Which settings files Claude Code obeys, and what they say about skills."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import PurePath
from typing import NamedTuple

from skillsight_model.findings import Finding
from skillsight_model.hosts.claude_code.folders import (
    home,
    machine_wide,
    project_key,
    project_roots,
)
from skillsight_model.hosts.claude_code.settings_schema import SHAPES
from skillsight_model.hosts.host import CommandRules, Exactly, Exposure, Gate, Switch
from skillsight_model.hosts.parsers.merged_settings import Layers
from skillsight_model.hosts.parsers.settings_files import SettingsFiles, Table, strings, table
from skillsight_model.hosts.parsers.shapes import first_misfit
from skillsight_model.machine import Place
from skillsight_model.skills.document import Document
from skillsight_model.wording import code

OVERRIDES = {
    "on": Exposure.ON,
    "name-only": Exposure.NAME_ONLY,
    "user-invocable-only": Exposure.HIDDEN,
    "off": Exposure.OFF,
}
_LENIENT_MODES = ("bypassPermissions", "auto")


class Ignored(NamedTuple):
    """A settings file that Claude Code does not obey."""

    path: PurePath
    settings: Table
    why: str
    """A clause."""


class Settings(NamedTuple):
    layers: Layers
    ignored: list[Ignored]
    findings: list[Finding]


def read_settings(place: Place) -> Settings:
    reader = SettingsFiles(place.files, "Claude Code ignores the whole file. Correct it.")
    obeyed, ignored = [], []
    for path in settings_paths(place):
        # An empty file is no fault to Claude Code.
        settings = reader.table(path) if (place.files.text(path) or "").strip() else {}
        if misfit := first_misfit(settings, SHAPES):
            reader.report_key(path, misfit.what, misfit.keys)
            why = f"Claude Code ignores that whole file, in which {misfit.what}"
            ignored.append(Ignored(path, settings, why))
        else:
            obeyed.append((path, settings))
    for folder in place.project()[1:]:
        if folder / ".claude" != home(place.machine):
            path = folder / ".claude/settings.json"
            why = f"Claude Code reads that file only when it starts in {place.quote(folder)}"
            ignored.append(Ignored(path, SettingsFiles(place.files).table(path), why))
    # By its documentation, a bad value in the machine-wide file costs only that value.
    managed = machine_wide(place.machine) / "managed-settings.json"
    return Settings(Layers([*obeyed, (managed, reader.table(managed))]), ignored, reader.findings)


def settings_paths(place: Place) -> list[PurePath]:
    """Weakest first. The local file of the main checkout beats that of the start folder."""
    paths = [
        home(place.machine) / "settings.json",
        place.start / ".claude/settings.json",
        place.start / ".claude/settings.local.json",
    ]
    if place.machine.platform != "windows" and project_key(place) != place.machine.home:
        paths.append(project_key(place) / ".claude/settings.local.json")
    return list(dict.fromkeys(paths))


def switches(settings: Settings) -> Iterator[Switch]:
    obeyed = (Ignored(path, values, "") for path, values in settings.layers.files)
    for path, values, why in (*settings.ignored, *obeyed):
        for name, value in table(values, "skillOverrides").items():
            if exposure := OVERRIDES.get(str(value)):
                yield Switch(str(path), exposure, Exactly(name), idle=why)


def command_rules(settings: Settings) -> CommandRules:
    """The rules of all files add up. A project's allow nothing until its folder is trusted."""

    def listed_under(*keys: str) -> tuple[str, ...]:
        tables = (table(values, "permissions") for _, values in settings.layers.files)
        return tuple(rule for rules in tables for key in keys for rule in strings(rules.get(key)))

    is_lenient = settings.layers.value("permissions", "defaultMode") in _LENIENT_MODES
    return CommandRules(
        ("Bash",) if is_lenient else listed_under("allow"),
        listed_under("deny", "ask"),
        bool(listed_under("additionalDirectories")),
    )


def denied_skill_tool(place: Place, settings: Settings) -> Gate | None:
    """A denial in any file counts. One that names a skill leaves that skill in the listing."""
    for path, values in settings.layers.files:
        for denial in strings(table(values, "permissions").get("deny")):
            if fnmatchcase("Skill", denial.removesuffix("(*)")):
                return Gate(
                    f"{place.quote(path)} denies the Skill tool, so the model sees no skill. "
                    "You can still call it by name.",
                    f"Remove {code(denial)} from `permissions.deny` there.",
                )
    return _agent_without_skill_tool(place, settings)


def _agent_without_skill_tool(place: Place, settings: Settings) -> Gate | None:
    """The `agent` setting gives the whole session the tools of one subagent."""
    if not (names := strings(settings.layers.value("agent"))):
        return None
    folders = (*project_roots(place, "agents"), home(place.machine) / "agents")
    paths = (folder / f"{names[0]}.md" for folder in folders)
    if not (path := next(filter(place.files.exists, paths), None)):
        return None
    document = Document(place.files.text(path) or "")
    allowed, denied = (_tools(document, key) for key in ("tools", "disallowedTools"))
    if "Skill" in denied or (allowed and not allowed & {"Skill", "*"}):
        return Gate(
            f"{place.quote(settings.layers.origin('agent'))} starts each session as the agent "
            f"{code(names[0])}, which lacks the Skill tool, so the model sees no skill.",
            f"Allow `Skill` in {place.quote(path)}.",
        )
    return None


def _tools(agent: Document, key: str) -> set[str]:
    field = agent.front.fields.get(key)
    return set(re.findall(r"\w+|\*", field.span.of(agent.text))) if field else set()
