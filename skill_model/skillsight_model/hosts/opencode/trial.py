"""OpenCode in a trigger test. It runs as an agent of ours, whose permissions come last and win."""

import json
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import PurePath

from skillsight_model.hosts.opencode.config import home, read_configs
from skillsight_model.hosts.opencode.permissions import default_agent, rules_for
from skillsight_model.hosts.parsers.merged_settings import Layers, merge
from skillsight_model.hosts.parsers.settings_files import (
    SettingsFiles,
    Table,
    parse_table,
    strings,
    table,
)
from skillsight_model.hosts.trial import Failed, Launch, Picked, Scene, Sign, Trial, tool_call

_AGENT = "skillsight-test"
_CONTENT = "OPENCODE_CONFIG_CONTENT"
# A tool that is denied outright is taken from the model. With one exception, it is still offered.
_OFFERED_BUT_DENIED = {"*": "deny", "\x01": "ask"}


class OpenCodeTrial(Trial):
    program = "opencode"
    homes = ("XDG_CONFIG_HOME", "OPENCODE_CONFIG_DIR")
    retrying = r'message="?stream error.*?error\S*=(.{,200})'

    @cached_property
    def _layers(self) -> Layers:
        return Layers(read_configs(self.place, SettingsFiles(self.place.files)))

    def model(self) -> str:
        of_agent = self._layers.value("agent", default_agent(self._layers.files), "model")
        return next(iter(strings([of_agent, self._layers.value("model")])), "")

    def guest_root(self, plugin: str) -> PurePath:
        return home(self.place.machine) / "skills"

    def _as_the_user_has_it(self, tool: str, *denied: str) -> dict[str, str]:
        """The rules for a tool that only reads. What would need approval is allowed."""
        rules = {"*": "allow", **dict.fromkeys(denied, "deny")}
        for glob, denies in rules_for(self.place, self._layers.files, "OPENCODE_PERMISSION", tool):
            rules.pop(glob, None)  # The last rule counts, so it has to move to the end.
            rules[glob] = "deny" if denies else "allow"
        return rules

    def launch(self, scene: Scene) -> Launch:
        permission = {
            "*": "deny",
            **dict.fromkeys(("bash", "edit"), _OFFERED_BUT_DENIED),
            **{tool: self._as_the_user_has_it(tool) for tool in ("skill", "glob", "grep", "list")},
            "read": self._as_the_user_has_it("read", "*.env", "*.env.*"),
        }
        if scene.is_moved:  # The links lead there.
            permission["external_directory"] = {str(self.place.project()[-1] / "*"): "allow"}
        guard = {
            "agent": {_AGENT: {"mode": "primary", "permission": permission}},
            "mcp": {name: {"enabled": False} for name in table(self._layers.merged, "mcp")},
            "share": "disabled",
            **dict.fromkeys(("snapshot", "lsp", "formatter"), False),
        }
        given = parse_table(self.place.machine.env.get(_CONTENT, "{}"), "JSONC")
        model = scene.model or self.model()
        command = (
            *(self.program, "run", "--pure", "--format=json", f"--agent={_AGENT}"),
            *("--title=test", "--print-logs", "--log-level=ERROR"),
            *([f"--model={model}"] if model else []),
        )
        env = {_CONTENT: json.dumps(merge(given, guard)), "OPENCODE_DB": ":memory:"}
        return Launch(command, env | {"OPENCODE_AUTO_SHARE": None})

    def read(self, event: Table, listed: Mapping[str, str]) -> Iterator[Sign]:
        part, error = table(event, "part"), table(event, "error")
        match event.get("type"), part.get("reason"):
            case "tool_use", _:
                yield tool_call(
                    part.get("tool"), "skill", table(part, "state", "input").get("name")
                )
            case "error", _:
                yield Failed(str(table(error, "data").get("message") or error.get("name")))
            case "step_finish", "stop":
                yield Picked(None)


TRIAL = OpenCodeTrial
