"""Start a fresh copy of an agent with our MCP server, and print what its model is first sent.

It is started with an empty environment, in a network namespace with only loopback.
"""

import json
import sys
from pathlib import Path

from tests.conformance.oracle import DRIVERS
from tests.conformance.oracle.isolation import enable_loopback
from tests.conformance.oracle.program import add_settings
from tests.e2e.preset_trial import point_agents_at
from tests.support.scripted_model import ScriptedModel
from tests.support.servers import configure
from tests.support.world import SKILLSIGHT, World

REQUEST = "Match this month's bills."
SERVER = {"command": SKILLSIGHT[0], "args": [*SKILLSIGHT[1:], "mcp"]}


def add_server(world):
    for file in ("~/.claude.json", "~/.gemini/settings.json", "~/.copilot/mcp-config.json"):
        add_settings(world.path(file), {"mcpServers": {"skills": SERVER | {"trust": True}}})
    local = {"type": "local", "command": [*SKILLSIGHT, "mcp"], "timeout": 60_000}
    add_settings(world.path("~/.config/opencode/opencode.json"), {"mcp": {"skills": local}})
    fields = SERVER | {"required": True, "startup_timeout_sec": 60}
    lines = (f"{key} = {json.dumps(value)}" for key, value in fields.items())
    codex = [world.read("~/.codex/config.toml"), "[mcp_servers.skills]", *lines]
    world.write("~/.codex/config.toml", "\n".join(codex))
    # Claude Code defers tools by itself only at its maker's address.
    world.env |= {"ENABLE_TOOL_SEARCH": "true", "MCP_CONNECTION_NONBLOCKING": "false"}
    world.env |= {"MCP_CONNECT_TIMEOUT_MS": "60000"}


def main(top, preset):
    enable_loopback()
    world, model = World(Path(top)), ScriptedModel()
    model.scripts[REQUEST] = []
    # None of the agents reads this folder itself.
    for number in range(333):
        world.skill(f"~/.bitfun/skills/task-{number}", f"Does the task {number}. " * 15)
    world.skill("~/.bitfun/skills/invoice-ledger", "Matches invoices.")
    world.skill("~/.bitfun/skills/ask", body=REQUEST)
    point_agents_at(world, model.url)
    add_server(world)
    world.env |= DRIVERS[preset].quiet
    configure(world, agent=f'preset = "{preset}"\ntimeout = 100')
    world.spawn("trust")
    ran = world.spawn("run", "ask")
    assert model.turns, ran
    print(json.dumps(model.turns[0][-1]))


if __name__ == "__main__":
    main(*sys.argv[1:])
