"""Copilot in a trigger test. It always records a session, so it gets a double of its folder."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import PurePath

from skillsight_model.hosts.copilot.setup import key_in, trusted_settings
from skillsight_model.hosts.parsers.settings_files import (
    SettingsFiles,
    Table,
    strings,
    table,
    tables,
)
from skillsight_model.hosts.trial import (
    Failed,
    Inquiry,
    Launch,
    Picked,
    Scene,
    Sign,
    Trial,
    model_option,
    tool_call,
)

_READING = ("skill", "view", "grep", "rg", "glob")
_OFFERED_BUT_DENIED = ("bash", "powershell", "create", "edit", "apply_patch")
_RECORDS = ("session-*", "*history*", "logs", "*.db", "*.db-*", "*.lock")


class CopilotTrial(Trial):
    program = "copilot"
    homes = ("COPILOT_HOME",)
    inquiries = (Inquiry((program, "mcp", "list", "--json"), "list its MCP servers"),)

    @cached_property
    def _folder(self) -> PurePath:
        machine = self.place.machine
        return machine.variable_path("COPILOT_HOME") or machine.home / ".copilot"

    @cached_property
    def _settings(self) -> Table:
        return self._read(self._folder / "settings.json")

    @cached_property
    def _of_project(self) -> list[PurePath]:
        """The project's settings files. There are none unless Copilot trusts it."""
        files = trusted_settings(self.place, self._read(self._folder / "config.json"))
        borrowed = (self.place.project()[-1] / ".claude" / path.name for path in files)
        return [*files, *borrowed]

    def _read(self, path: PurePath) -> Table:
        return SettingsFiles(self.place.files).table(path, "JSONC")

    def model(self) -> str:
        named = [self.place.machine.env.get("COPILOT_MODEL"), self._settings.get("model")]
        return next(filter(None, strings(named)), "")

    def files(self) -> Mapping[PurePath, str]:
        of_project = {path: self._read(path) for path in self._of_project}
        ignored = strings(self._settings.get("ignoredSkillsLocations"))
        if not self.place.repository():  # It would climb into the real home, as into a project.
            ignored.append(str(self.place.machine.home / ".claude/skills"))
        # Given a prompt on the command line, it would list the skills that a project turns off.
        disabled = [
            name
            for values in (self._settings, *of_project.values())
            for name in strings(values.get(key_in(values, "disabledSkills")))
        ]
        own = self._settings | {"ignoredSkillsLocations": ignored, "disabledSkills": disabled}
        changed = {
            path: values
            for path, values in of_project.items()
            if values.get("disableAllHooks") is False
        }
        return {
            path: json.dumps(values | {"disableAllHooks": True})
            for path, values in (*changed.items(), (self._folder / "settings.json", own))
        }

    def records(self) -> Sequence[PurePath]:
        return [self._folder / name for name in _RECORDS]

    def guest_root(self, plugin: str) -> PurePath:
        return self._folder / "skills"

    def launch(self, scene: Scene) -> Launch:
        servers = table(json.loads(scene.answers[0]), "mcpServers")
        command = (
            *(self.program, "--output-format=json", *model_option(scene)),
            *("--no-remote-export", "--no-experimental", "--no-auto-update"),
            "--disable-builtin-mcps",
            *(f"--disable-mcp-server={name}" for name in servers),
            *(["--allow-all-paths"] if scene.is_moved else []),
            *(["--trust-folder"] if scene.is_moved and self._of_project else []),
            *("--available-tools", *_READING, *_OFFERED_BUT_DENIED),
            *("--deny-tool", "shell", "write", "url"),
        )
        # Each of these would trust the project, and so start its hooks and servers.
        trusting = [name for name in self.place.machine.env if "COPILOT_PROMPT_MODE" in name]
        return Launch(command, dict.fromkeys(("COPILOT_ALLOW_ALL", *trusting)))

    def read(self, event: Table, listed: Mapping[str, str]) -> Iterator[Sign]:
        data = table(event, "data")
        match event.get("type"):
            case "assistant.message":
                for call in tables(data.get("toolRequests")):
                    yield tool_call(
                        call.get("name"), "skill", table(call, "arguments").get("skill")
                    )
            case "session.info" if data.get("infoType") == "model_retry":
                yield Failed(str(data.get("message")), will_retry=True)
            case "session.error":
                yield Failed(str(data.get("message")))
            case "result" if event.get("exitCode") == 0:
                yield Picked(None)


TRIAL = CopilotTrial
