"""What the tests of `status` share."""

import json
import shlex

from skillsight.uris import to_uri
from skillsight_protocol.table import OPERATIONS
from skillsight_protocol.wire import from_json

LAST_USED_AT = 1_790_000_000_000


def use_agents(world, *agents):
    world.write("~/.config/skillsight/config.toml", f"hosts = {json.dumps(agents)}\n")


def count_in_claude_code(world, uses):
    usage = {name: {"usageCount": n, "lastUsedAt": LAST_USED_AT} for name, n in uses.items()}
    world.write("~/.claude.json", json.dumps({"primaryApiKey": "a-secret", "skillUsage": usage}))


def rows(world, *arguments, **options):
    return {row["name"]: row for row in world.json("status", *arguments, **options)["skills"]}


def labels(row):
    return {host: cell["label"] for host, cell in row["hosts"].items()}


def commands(world, **options):
    return [cure["command"] for cure in world.json("status", **options)["cures"]]


def follow(world, cure, **options):
    """Type a cure's command, as a shell would pass it on."""
    _, *words = shlex.split(cure["command"])
    words = [str(world.path(word)) if word.startswith("~/") else word for word in words]
    asks = words[0] not in ("check", "why")
    ran = world.run(words[0], *["--yes"] * asks, *words[1:], **options)
    assert ran.status == 0, ran.out + ran.err


def params_of(cure):
    """The params of a button's request, as its operation takes them."""
    (operation,) = (known for known in OPERATIONS if known.name == cure["operation"])
    params = dict(cure["params"])
    if "paths" in params:  # The command line prints paths for URIs.
        params["uris"] = [to_uri(path) for path in params.pop("paths")]
    return from_json(params, operation.params)
