"""Claude Code in a trigger test. It asks us before each tool, and we allow only those that read.

The hook is a callback on its stdin, so it needs no shell, and holds while all other hooks are off.
"""

import json
from collections.abc import Iterator, Mapping
from pathlib import PurePath

from skillsight_model.hosts.claude_code.folders import MANIFEST
from skillsight_model.hosts.claude_code.settings import read_settings
from skillsight_model.hosts.parsers.settings_files import Table, strings, table, tables
from skillsight_model.hosts.trial import (
    REFUSAL,
    Failed,
    Launch,
    Picked,
    Reply,
    Scene,
    Sign,
    Trial,
    model_option,
    tool_call,
)

_READING = ("Read", "Glob", "Grep", "ToolSearch")
_ACTING = (
    *("Bash", "PowerShell", "Monitor", "Edit", "Write", "NotebookEdit", "Skill"),
    *("Agent", "Workflow", "EnterWorktree", "CronCreate", "WebFetch"),
)
_LOGIN_FOLDER = "CLAUDE_SECURESTORAGE_CONFIG_DIR"


class ClaudeCodeTrial(Trial):
    program = "claude"
    homes = ("CLAUDE_CONFIG_DIR",)
    converses = True
    replaces_plugins = True

    def model(self) -> str:
        env, layers = self.place.machine.env, read_settings(self.place).layers
        named = [layers.value("env", "ANTHROPIC_MODEL"), env.get("ANTHROPIC_MODEL")]
        return next(filter(None, strings([*named, layers.value("model")])), "")

    def guest_root(self, plugin: str) -> PurePath:
        return self._brought(plugin) / ("skills" if plugin else ".claude/skills")

    def manifest(self, plugin: str) -> PurePath:
        return self._brought(plugin) / MANIFEST

    def _brought(self, plugin: str) -> PurePath:
        return self.own / "plugins" / plugin if plugin else self.own / "added"

    def launch(self, scene: Scene) -> Launch:
        # If we are killed, the hook has no answer. `ask` beats `allow`, and `dontAsk` then denies.
        permissions: Table = {"ask": _ACTING}
        if scene.is_moved:  # The links lead there. `--add-dir` would bring its skills too.
            permissions["allow"] = [f"Read(/{self.place.project()[-1].as_posix()}/**)"]
        settings = {
            "disableAllHooks": True,
            "disableSkillShellExecution": True,
            "permissions": permissions,
        }
        command = (
            *(self.program, "-p", "--verbose", *model_option(scene)),
            *("--input-format=stream-json", "--output-format=stream-json"),
            *("--no-session-persistence", "--strict-mcp-config", "--permission-mode=dontAsk"),
            f"--settings={json.dumps(settings)}",
            *(
                f"--{'plugin' if plugin else 'add'}-dir={scene.double(self._brought(plugin))}"
                for plugin in scene.plugins
            ),
        )
        machine = self.place.machine
        # A login that is renewed in the double of the home would be lost with it.
        login = machine.env.get(_LOGIN_FOLDER) or machine.env.get("CLAUDE_CONFIG_DIR")
        if not login and machine.platform != "macos":  # There it also names the keychain's entry.
            login = str(machine.home / ".claude")
        return Launch(command, {_LOGIN_FOLDER: login, "CLAUDECODE": None})

    def opening(self, query: str) -> str:
        hello = {"subtype": "initialize", "hooks": {"PreToolUse": [{"hookCallbackIds": ["guard"]}]}}
        messages = (
            {"type": "control_request", "request_id": "hello", "request": hello},
            {"type": "user", "message": {"role": "user", "content": query}},
        )
        return "".join(f"{json.dumps(message)}\n" for message in messages)

    def read(self, event: Table, listed: Mapping[str, str]) -> Iterator[Sign]:
        match event.get("type"), event.get("subtype"):
            case "control_request", _:
                yield Reply(_decision(event))
            case "control_response", _ if error := table(event, "response").get("error"):
                yield Failed(f"It did not take the guard: {error}")
            case "assistant", _:
                for block in tables(table(event, "message").get("content")):
                    if block.get("type") == "tool_use":
                        yield tool_call(
                            block.get("name"), "Skill", table(block, "input").get("skill")
                        )
            case "system", "api_retry":
                yield Failed(f"{event.get('error')} ({event.get('error_status')})", will_retry=True)
            case "result", kind if event.get("is_error") or kind != "success":
                yield Failed(" ".join(strings(event.get("result") or event.get("errors") or kind)))
            case "result", _:
                yield (
                    Picked(None) if event.get("num_turns") else Failed("It did not ask its model.")
                )


def _decision(request: Table) -> Table:
    """No decision leaves a tool that reads to the user's own permissions."""
    denial = {
        "hookEventName": "PreToolUse",
        "permissionDecision": "deny",
        "permissionDecisionReason": REFUSAL,
    }
    reads = table(request, "request", "input").get("tool_name") in _READING
    response = {
        "subtype": "success",
        "request_id": request.get("request_id"),
        "response": {} if reads else {"hookSpecificOutput": denial},
    }
    return {"type": "control_response", "response": response}


TRIAL = ClaudeCodeTrial
