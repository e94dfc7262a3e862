"""Gemini in a trigger test. Our policy outranks the user's, and it gets a double of its folder."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import PurePath

from skillsight_model.hosts.gemini.setup import MACHINE_WIDE, machine_wide_files
from skillsight_model.hosts.gemini.trust import trust_gate
from skillsight_model.hosts.parsers.merged_settings import Layers, merge
from skillsight_model.hosts.parsers.settings_files import SettingsFiles, Table, strings, table
from skillsight_model.hosts.trial import (
    REFUSAL,
    Failed,
    Launch,
    Picked,
    Scene,
    Sign,
    Trial,
    model_option,
    tool_call,
)

# A tool that is denied whatever its arguments is taken from the model. One with a pattern stays.
_POLICY = f"""
[[rule]]
toolName = ["activate_skill", "read_file", "list_directory", "glob", "grep_search"]
decision = "allow"
priority = 999

[[rule]]
toolName = ["run_shell_command", "write_file", "replace"]
argsPattern = ".*"
decision = "deny"
denyMessage = "{REFUSAL}"
priority = 998

[[rule]]
toolName = ["run_shell_command", "write_file", "replace"]
decision = "allow"
priority = 997

[[rule]]
toolName = "*"
decision = "deny"
priority = 996
"""
_GUARD = {"hooksConfig": {"enabled": False}, "tools": {"discoveryCommand": ""}}
_OF_PROJECT = ".gemini/settings.json"


class GeminiTrial(Trial):
    program = "gemini"
    homes = ("GEMINI_CLI_HOME",)
    retrying = r"^Attempt \d+ (failed.{,200})"

    @cached_property
    def _folder(self) -> PurePath:
        machine = self.place.machine
        return (machine.variable_path("GEMINI_CLI_HOME") or machine.home) / ".gemini"

    def _read(self, path: PurePath) -> Table:
        return SettingsFiles(self.place.files).table(path, "JSON with comments")

    @cached_property
    def _is_trusted(self) -> bool:
        defaults, overrides = machine_wide_files(self.place.machine)
        outer = map(self._read, (defaults, self._folder / "settings.json", overrides))
        reader = SettingsFiles(self.place.files)
        return not trust_gate(self.place, reader, self._folder.parent, list(outer))

    def unguarded(self) -> str:
        machine = self.place.machine
        policies = machine.path(MACHINE_WIDE[machine.platform]) / "policies"
        if self.place.files.exists(policies):
            return f"With policies in {self.place.quote(policies)}, Gemini ignores those of a test."
        if _undoes_guard(self._read(overrides := machine_wide_files(machine)[1])):
            return f"{self.place.quote(overrides)} turns on hooks or tools that a test turns off."
        return ""

    def model(self) -> str:
        defaults, overrides = machine_wide_files(self.place.machine)
        paths = defaults, self._folder / "settings.json", self.place.start / _OF_PROJECT, overrides
        name = Layers((path, self._read(path)) for path in paths).value("model", "name")
        return next(filter(None, strings([self.place.machine.env.get("GEMINI_MODEL"), name])), "")

    def files(self) -> Mapping[PurePath, str]:
        paths = [self._folder / "settings.json"]
        if _undoes_guard(self._read(of_project := self.place.start / _OF_PROJECT)):
            paths.append(of_project)
        guarded = {path: json.dumps(merge(self._read(path), _GUARD)) for path in paths}
        return {self.own / "policy.toml": _POLICY, **guarded}

    def records(self) -> Sequence[PurePath]:
        return [self._folder / name for name in ("tmp", "history", "projects.json*")]

    def guest_root(self, plugin: str) -> PurePath:
        return self._folder / "skills"

    def launch(self, scene: Scene) -> Launch:
        command = (
            *(self.program, "--output-format=stream-json", *model_option(scene)),
            f"--admin-policy={scene.double(self.own / 'policy.toml')}",
            *("--approval-mode=default", "--allowed-mcp-server-names=none-in-a-test"),
            *([f"--include-directories={self.place.start}"] if scene.is_moved else []),
        )
        trust = {"GEMINI_CLI_TRUST_WORKSPACE": "true"} if self._is_trusted else {}
        return Launch(command, {"GEMINI_SANDBOX": "false", **trust})

    def read(self, event: Table, listed: Mapping[str, str]) -> Iterator[Sign]:
        match event.get("type"):
            case "tool_use":
                name = table(event, "parameters").get("name")
                yield tool_call(event.get("tool_name"), "activate_skill", name)
            case "error" if event.get("severity") == "error":
                yield Failed(str(event.get("message")))
            case "result" if event.get("status") == "success":
                yield Picked(None)
            case "result":
                yield Failed(str(table(event, "error").get("message", "")))


def _undoes_guard(settings: Table) -> bool:
    return bool(
        table(settings, "hooksConfig").get("enabled")
        or table(settings, "tools").get("discoveryCommand")
    )


TRIAL = GeminiTrial
