"""What a skill can ask of the machine under `metadata.openclaw`. OpenClaw skips it without that."""

from collections.abc import Iterator
from typing import NamedTuple

from skillsight_model.hosts.openclaw.dialect import front_matter
from skillsight_model.hosts.parsers.settings_files import Table, parse_table, strings, table
from skillsight_model.machine import Machine
from skillsight_model.rules import Fault
from skillsight_model.skills.skill import SkillFile
from skillsight_model.wording import code, listed

_KEYS = ("openclaw", "clawdbot")
_PLATFORMS = {"macos": "darwin", "windows": "win32"}
_ON_BY_DEFAULT = ("browser.enabled", "browser.evaluateEnabled")


class Provisions(NamedTuple):
    """What the machine and OpenClaw's settings have to offer."""

    machine: Machine
    config: Table

    def unmet(self, file: SkillFile) -> str:
        if not any(key in file.document.text for key in _KEYS):
            return ""
        texts = front_matter(file.document)
        if isinstance(texts, Fault):
            return ""
        metadata = parse_table(texts.get("metadata", "{}"), "JSONC")
        asked = next(filter(None, (table(metadata, key) for key in _KEYS)), {})
        key = next(iter(strings(asked.get("skillKey"))), texts.get("name", file.real_folder_name))
        entry = table(self.config, "skills", "entries", key)
        if entry.get("enabled") is False:
            return f"{code(f'skills.entries.{key}.enabled', 200)} is false in its settings"
        systems, platform = _words(asked.get("os")), self.machine.platform
        if systems and _PLATFORMS.get(platform, platform) not in systems:
            return f"it is only for {listed(map(code, systems))}"
        lacking = None if asked.get("always") is True else next(self._lacking(asked, entry), None)
        return f"it requires {lacking}" if lacking else ""

    def _lacking(self, asked: Table, entry: Table) -> Iterator[str]:
        requires = table(asked, "requires")
        values = {**self.machine.env, **table(entry, "env")}
        for variable in _words(requires.get("env")):
            has_key = variable == asked.get("primaryEnv") and entry.get("apiKey")
            if not (has_key or _is_on(values.get(variable))):
                yield f"the variable {code(variable)}, which is not set where Skillsight runs"
        for setting in _words(requires.get("config")):
            *parents, key = setting.split(".")
            if not _is_on(table(self.config, *parents).get(key, setting in _ON_BY_DEFAULT)):
                yield f"the setting {code(setting)}, which is not on"
        choices = [[program] for program in _words(requires.get("bins"))]
        for programs in filter(None, (*choices, _words(requires.get("anyBins")))):
            if not any(map(self.machine.has_program, programs)):
                yield f"{listed(map(code, programs), 'or')}, which is not on Skillsight's PATH"


def _is_on(value: object) -> bool:
    if isinstance(value, str):
        return bool(value.strip())
    return isinstance(value, dict | list) or bool(value)


def _words(value: object) -> list[str]:
    """A list, or one text with commas."""
    items = value.split(",") if isinstance(value, str) else strings(value)
    return [item.strip() for item in items if item.strip()]
