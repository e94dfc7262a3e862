"""Agents in use, and what each of them has."""

import json
import os

FIVE = ("claude-code", "codex", "opencode", "copilot", "gemini")


def use(world, *hosts, settings=""):
    world.write(".skillsight.toml", f"hosts = {json.dumps(hosts)}\n{settings}")
    world.env["GEMINI_CLI_TRUST_WORKSPACE"] = "true"


def loaded(world, host):
    """The state of each copy that the agent loads, by name."""
    states = {}
    for skill in world.json("list", "--host", host)["skills"]:
        if skill["state"] in ("active", "contested") and skill["level"] != "builtin":
            states.setdefault(skill["name"], []).append(skill["state"])
    return states


def links(world):
    """Where each link leads, in the project and at home."""
    paths = (*world.project.rglob("*"), *world.home.glob(".[!l]*/**/*"))
    return {world.short(path): os.readlink(path) for path in paths if path.is_symlink()}


def left(report):
    return {(entry["name"], *entry["hosts"]): entry["reason"] for entry in report["left"]}
