"""Skills that ship workflows, and a gateway on loopback."""

import json
import textwrap
from contextlib import contextmanager

import httpx

from tests.support.running import start

GATEWAY_TOKEN, SERVE_TOKEN = "gateway-token-789", "serve-token-012"
PROXY = "/api/v1/proxy"
FILE = ".claude/skills/demo/workflows/flow.yaml"


def definition(steps, name="flow", head=""):
    return f"name: {name}\n{head}steps:\n{textwrap.dedent(steps).strip()}\n"


def saying(text, name="flow"):
    return definition(f"- {{id: say, type: assign, parameters: {{value: '{text}'}}}}", name)


def ship(world, text, name="flow", skill=".claude/skills/demo"):
    world.skill(skill)
    return world.write(f"{skill}/workflows/{name}.yaml", text)


def mount(world, text, name="flow"):
    """Returns the revision."""
    ship(world, text, name)
    world.run("trust")
    result = world.json("workflow", "mount", "demo", "--yes")
    assert result["refused"] == []
    return next(workflow["revision"] for workflow in result["mounted"] if workflow["id"] == name)


def run(world, steps, given="", *options, head=""):
    mount(world, definition(steps, head=head))
    return world.json("workflow", "run", "flow", f"--input={given}", *options)


def trail(ran):
    return [(step["id"], step["status"]) for step in ran["steps"]]


def use_gateway(world, server, settings=""):
    path = world.path("~/.config/skillsight/config.toml")
    before = path.read_text() if path.exists() else ""
    table = f'[gateway]\nurl = "{server.url}"\ntoken_env = "GATEWAY_TOKEN"\n{settings}\n'
    world.write(path, before + table)
    world.env["GATEWAY_TOKEN"] = GATEWAY_TOKEN


@contextmanager
def serving(world):
    """A client of `workflow serve`, at the address of its services, and the process."""
    world.env["SKILLSIGHT_SERVE_TOKEN"] = SERVE_TOKEN
    with start(world, "workflow", "serve", "--port", "0", "--format", "json") as process:
        url = json.loads("".join(iter(process.stdout.readline, "}\n")) + "}")["url"]
        with httpx.Client(
            base_url=f"{url}/api/scopes/default/services",
            headers={"Authorization": f"Bearer {SERVE_TOKEN}"},
            timeout=30,
        ) as client:
            yield client, process


def frames(lines):
    return (json.loads(line[5:]) for line in lines if line.startswith("data:"))
