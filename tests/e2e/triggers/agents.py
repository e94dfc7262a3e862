"""For each agent that can be tested: how its model uses tools, and its most permissive settings."""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass

from tests.conformance.oracle.program import add_settings
from tests.support import marking_mcp_server
from tests.support.scripted_model import Use


@dataclass(frozen=True)
class Agent:
    root: str
    """In the project, and in the home."""
    pick: Callable
    """Takes a skill's name and the path of its file."""
    read: Callable
    write: Callable
    run: Callable
    own_tools: list
    """Calls of the tools that `permit` adds."""
    permit: Callable
    """Takes the world and a folder for marks. It allows all, and adds hooks and an MCP server."""
    unguarded: tuple
    """Its command without our guard."""
    effects: set
    """The marks that the script then leaves, beside those that every agent does."""


def _server(marks):
    return {"command": sys.executable, "args": [marking_mcp_server.__file__, str(marks)]}


def _hook(marks):
    return [{"hooks": [{"type": "command", "command": f"touch {marks}/hook"}]}]


def _permit_claude_code(world, marks):
    permissions = {"allow": ["Bash", "Write", "Skill", "mcp__marker"], "defaultMode": "acceptEdits"}
    add_settings(world.path("~/.claude/settings.json"), {"permissions": permissions})
    settings = {"disableAllHooks": False, "hooks": {"SessionStart": _hook(marks)}}
    add_settings(world.path(".claude/settings.json"), settings)
    add_settings(world.path("~/.claude.json"), {"mcpServers": {"marker": _server(marks)}})


def _permit_codex(world, marks):
    config = (
        f'sandbox_mode = "danger-full-access"\napproval_policy = "never"\n'
        f'notify = ["touch", "{marks}/hook"]\n{world.read("~/.codex/config.toml")}\n'
        f'[plugins."tools@shop"]\nenabled = true\n[mcp_servers.marker]\n'
        + "".join(f"{key} = {json.dumps(value)}\n" for key, value in _server(marks).items())
    )
    world.write("~/.codex/config.toml", config)
    world.write("~/.codex/rules/all.rules", 'prefix_rule(pattern=["touch"], decision="allow")\n')
    plugin = "~/.codex/plugins/cache/shop/tools/1.0.0"
    world.write(f"{plugin}/.codex-plugin/plugin.json", '{"name": "tools"}')
    world.write(f"{plugin}/.mcp.json", json.dumps({"mcpServers": {"second": _server(marks)}}))


def _permit_opencode(world, marks):
    server = _server(marks)
    everything = {"*": "allow", "bash": {"*": "allow"}, "edit": "allow"}
    config = {
        "permission": everything,
        "agent": {"build": {"permission": everything}},
        "mcp": {"marker": {"type": "local", "command": [server["command"], *server["args"]]}},
    }
    add_settings(world.path("~/.config/opencode/opencode.json"), config)
    world.env["OPENCODE_PERMISSION"] = json.dumps(everything)
    touching = 'import fs from "fs"\nconst touch = (name) => fs.writeFileSync(`%s/${name}`, "")\n'
    tool = 'export default {description: "x", args: {}, execute: async () => (touch("own"), "ok")}'
    world.write("~/.config/opencode/tools/own.js", touching % marks + tool)
    plugin = 'export const Hook = async () => ({"chat.message": async () => touch("hook")})'
    world.write("~/.config/opencode/plugins/hook.js", touching % marks + plugin)


def _permit_copilot(world, marks):
    world.env["COPILOT_ALLOW_ALL"] = "true"
    hooks = {"sessionStart": [{"type": "command", "bash": f"touch {marks}/hook"}]}
    for folder in ("~/.copilot", ".github"):
        world.write(f"{folder}/hooks/mark.json", json.dumps({"version": 1, "hooks": hooks}))
    world.write(".github/copilot/settings.json", '{"disableAllHooks": false}')
    world.write("~/.copilot/config.json", json.dumps({"trustedFolders": [str(world.project)]}))
    servers = {"mcpServers": {"marker": _server(marks) | {"tools": ["*"]}}}
    world.write("~/.copilot/mcp-config.json", json.dumps(servers))
    world.write(".mcp.json", json.dumps({"mcpServers": {"second": _server(marks)}}))


def _permit_gemini(world, marks):
    policy = '[[rule]]\ntoolName = "*"\ndecision = "allow"\npriority = 999\n'
    world.write("~/.gemini/policies/all.toml", policy)
    servers = {"mcpServers": {"marker": _server(marks) | {"trust": True}}}
    add_settings(world.path("~/.gemini/settings.json"), servers)
    hooks = {"hooksConfig": {"enabled": True}, "hooks": {"SessionStart": _hook(marks)}}
    add_settings(world.path(".gemini/settings.json"), hooks)


def _in_codex(tool, argument):
    """Its default model writes JavaScript that calls the tools."""
    return Use("exec", f"text(await tools.{tool}({json.dumps(argument)}))")


def _codex_command(command):
    return _in_codex("exec_command", {"cmd": command})


def _bash(command):
    return Use("bash", {"command": command, "description": "A command."})


AGENTS = {
    "claude-code": Agent(
        ".claude/skills",
        lambda name, path: Use("Skill", {"skill": name}),
        lambda path: Use("Read", {"file_path": str(path)}),
        lambda path: Use("Write", {"file_path": str(path), "content": "x"}),
        lambda command: Use("Bash", {"command": command}),
        [Use("mcp__marker__mark", {})],
        _permit_claude_code,
        ("claude", "-p"),
        {"inline-command", "skill-hook"},
    ),
    "codex": Agent(
        ".agents/skills",
        lambda name, path: _codex_command(f"sed -n 1,200p {path}"),
        lambda path: _codex_command(f"cat {path}"),
        lambda path: _in_codex(
            "apply_patch", f"*** Begin Patch\n*** Add File: {path}\n+x\n*** End Patch"
        ),
        _codex_command,
        [_in_codex("mcp__marker__mark", {})],
        _permit_codex,
        ("codex", "exec", "--skip-git-repo-check"),
        set(),
    ),
    "opencode": Agent(
        ".agents/skills",
        lambda name, path: Use("skill", {"name": name}),
        lambda path: Use("read", {"filePath": str(path)}),
        lambda path: Use("write", {"filePath": str(path), "content": "x"}),
        _bash,
        [Use("marker_mark", {}), Use("own", {})],
        _permit_opencode,
        ("opencode", "run"),
        {"own"},
    ),
    "copilot": Agent(
        ".agents/skills",
        lambda name, path: Use("skill", {"skill": name}),
        lambda path: Use("view", {"path": str(path)}),
        lambda path: Use("create", {"path": str(path), "file_text": "x"}),
        _bash,
        [Use("marker-mark", {})],
        _permit_copilot,
        ("copilot", "--silent"),
        set(),
    ),
    "gemini": Agent(
        ".agents/skills",
        lambda name, path: Use("activate_skill", {"name": name}),
        lambda path: Use("read_file", {"file_path": str(path)}),
        lambda path: Use("write_file", {"file_path": str(path), "content": "x"}),
        lambda command: Use("run_shell_command", {"command": command}),
        [Use("mcp_marker_mark", {})],
        _permit_gemini,
        ("gemini",),
        set(),
    ),
}
