"""Recorded cases: small workspaces, and what the real agents did with each."""

import json
from pathlib import Path

from tests.support.world import World

HERE = Path(__file__).parent
HOST_IDS = {"claude": "claude-code", "codex": "codex", "opencode": "opencode"}
FILES = ("host_verdicts.json", "surprises.json")


def recorded():
    return [
        case for name in FILES for case in json.loads((HERE / name).read_text("utf-8"))["cases"]
    ]


def build(case, top):
    """Lay a case out under `top`. Returns the world and the variables to run with."""
    world = World(top, git=False)
    for name, text in case["files"].items():
        world.write(top / name, text.replace("{top}", str(top)))
    for name, target in case.get("symlinks", {}).items():
        world.link(top / name, target)
    for name in case.get("git", ["project"]):
        # The least that git, and so every agent, takes for a repository.
        world.write(top / name / ".git/HEAD", "ref: refs/heads/main\n")
        for part in ("objects", "refs"):
            (top / name / ".git" / part).mkdir()
    world.path(case.get("cwd", ".")).mkdir(parents=True, exist_ok=True)
    env = {
        key: str(top / value) if value.startswith("home/") else value
        for key, value in case.get("env", {}).items()
    }
    return world, env


def predicted(world, case, host, env):
    """The skills that Skillsight says an agent loads."""
    skills = world.json("list", "--host", HOST_IDS[host], cwd=case.get("cwd", "."), env=env)[
        "skills"
    ]
    return [
        each
        for each in skills
        if each["state"] in ("active", "contested") and each["level"] != "builtin"
    ]


def disagreements(ours, theirs, host):
    """By name: what we say and what the agent did, wherever the two differ."""
    differences = {}
    ours_by_name, theirs_by_name = {}, {}
    # The oracle cannot see a skill that is kept from both the model and the menu.
    for skill in (
        each for each in ours if host != "claude" or each["modelVisible"] or each["userInvocable"]
    ):
        ours_by_name.setdefault(skill["name"], []).append(skill)
    for skill in theirs:
        if skill.get("enabled", True):
            theirs_by_name.setdefault(skill["name"], []).append(skill)
    for name in ours_by_name.keys() | theirs_by_name.keys():
        real, said = theirs_by_name.get(name, []), ours_by_name.get(name, [])
        # OpenCode keeps one of several copies, by chance. The others report them all.
        counted = len(real) == len(said) or (host == "opencode" and real and said)
        if not counted or not all(any(_agrees(each, one) for each in said) for one in real):
            differences[name] = {
                "predicted": [
                    (each["description"], each["modelVisible"], each["userInvocable"])
                    for each in said
                ],
                "observed": [
                    (each["description"], each.get("model_visible"), each.get("in_menu"))
                    for each in real
                ],
            }
    return differences


def _agrees(ours, theirs):
    description = theirs["description"]
    if description and ":" in theirs["name"]:  # Claude Code's menu puts the plugin first.
        description = description.removeprefix(f"({theirs['name'].partition(':')[0]}) ")
    if theirs.get("in_menu") is False and description.startswith(f"{ours['description']} - "):
        description = ours["description"]  # Seen in the listing only, where `when_to_use` follows.
    return (
        ours["description"] == description
        and ours["modelVisible"] == theirs.get("model_visible", ours["modelVisible"])
        and ours["userInvocable"] == theirs.get("in_menu", ours["userInvocable"])
    )
