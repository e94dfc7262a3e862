"""No damaged file crashes a command or makes a rule fail.

Each kind of file gets a few seeded harms. `FUZZ_ROUNDS=500` tries that many for each sample.
"""

import json
import os
import random
import traceback
import zipfile
from collections import defaultdict
from io import BytesIO
from itertools import islice
from pathlib import PurePath

import pytest

from skillsight_model.hosts.table import PUBLISHING_MARKS
from tests.conformance.cases import build
from tests.conformance.oracle import DRIVERS
from tests.conformance.records import cases_for
from tests.fuzzing.damage import damaged, parsed, places
from tests.status.test_uses import RECORDED, lay_down
from tests.support.world import skill_text
from tests.switching.test_agents import SWITCHES, trust

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "0"))
LOOKING = (("check",), ("status",))
EVAL = ("eval", "demo", "--host", "claude-code", "--dry-run")
PLUGIN = {
    "name": "kit",
    "version": "1.0.0",
    "description": "A kit.",
    "skills": ["./skills"],
    "commands": "./commands",
    "agents": ["./agents/clerk.md"],
    "dependencies": [{"name": "far", "marketplace": "shop"}],
}
MARKETPLACE = {
    "name": "shop",
    "owner": {"name": "Someone"},
    "metadata": {"pluginRoot": "./"},
    "plugins": [
        PLUGIN | {"source": "./", "strict": False, "policy": {"products": ["codex"]}},
        {"name": "far", "source": {"source": "local", "path": "./far"}},
    ],
}
CASES = {
    "skill_name": "demo",
    "cases": [{"query": "Do it.", "should_trigger": True}, {"prompt": "No.", "expect": "other"}],
    "should_not_trigger": ["Rest."],
}
SUBAGENT = "---\nname: clerk\ndescription: Files.\nskills: [demo, gone]\ntools: Read\n---\nFile.\n"
USAGE = {"skillUsage": {"demo": {"usageCount": 2, "lastUsedAt": 1.7e12}}}


def zip_of_a_skill():
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(zipfile.ZipInfo("demo/SKILL.md"), skill_text("demo"), zipfile.ZIP_DEFLATED)
        archive.writestr(zipfile.ZipInfo("demo/é.md"), "Notes.")
    return packed.getvalue()


SAMPLES = {
    **{
        mark: (json.dumps(MARKETPLACE if "marketplace" in mark else PLUGIN), LOOKING)
        for marks in PUBLISHING_MARKS.values()
        for mark in marks
    },
    ".claude/skills/demo/evals/trigger-evals.json": (json.dumps(CASES), [EVAL]),
    ".claude/agents/clerk.md": (SUBAGENT, LOOKING),
    "~/.claude.json": (json.dumps(USAGE), LOOKING),
    "demo.zip": (zip_of_a_skill(), [("check", "demo.zip", "--host", "claude-ai")]),
}


def fuzz(world, path, commands, **options):
    """Damages one file again and again, and reports each distinct failure once."""
    sound, failures = path.read_bytes(), {}
    rng = random.Random(f"{path.name} {ROUNDS}")
    for harm, content in islice(damaged(path.name, sound, rng), ROUNDS or 2):
        path.write_bytes(content)
        command = (*rng.choice(commands), "--format", rng.choice(("text", "json")))
        try:
            ran = world.run(*command, **options)
        except Exception:
            failure = traceback.format_exc(-4)
        else:
            assert "usage:" not in ran.err
            failure = ran.out if "rule-failed" in ran.out else ""
        if failure:
            failures.setdefault(failure[:200], f"{command} with {harm}: {failure[:2000]}")
    path.write_bytes(sound)
    if failures:
        pytest.fail("\n".join(failures.values()), pytrace=False)


def recorded_samples():
    """By agent and kind of file: the recorded cases in which the file has a key that is new."""
    samples, seen = defaultdict(list), set()
    for agent in DRIVERS:
        for case in cases_for(agent):
            for name, text in case["files"].items():
                is_its_own = case.get("agents") == [agent] or agent.partition("-")[0] in name
                if is_its_own and "shell" not in case and (value := parsed(name, text)):
                    kind = f"{agent}-{PurePath(name).name}"
                    keys = {(kind, *at[:1], len(at), *at[2:][-1:]) for at in places(value)}
                    if keys - seen:
                        seen |= keys
                        samples[kind].append((agent, case, name))
    return [
        pytest.param(*sample, id=f"{kind}-{sample[1]['case']}")
        for kind, found in samples.items()
        for sample in (found if ROUNDS else found[:1])
    ]


@pytest.mark.parametrize(("agent", "case", "name"), recorded_samples())
def test_an_agents_settings_trust_and_plugins(world, agent, case, name):
    scene = build(case, agent, world.top / "case")
    env = {"HOME": str(scene.top / "home")} | scene.env | DRIVERS[agent].prepare(scene)
    path = scene.top / name.replace("{root}", DRIVERS[agent].root)
    commands = [(*command, "--host", agent) for command in LOOKING]
    fuzz(world, path, commands, cwd=scene.start, env=env)


@pytest.mark.parametrize("name", SAMPLES)
def test_manifests_cases_subagents_and_zips(world, name):
    content, commands = SAMPLES[name]
    for folder in (".claude/skills/demo", "skills/other", "far/skills/away"):
        world.skill(folder)
    fuzz(world, world.write(name, content), commands)


@pytest.mark.parametrize("agent", RECORDED)
def test_records_of_use(world, agent):
    lay_down(world, agent)
    for name in RECORDED[agent]["files"]:
        fuzz(world, world.path(name), [("status",)])


@pytest.mark.parametrize(("agent", "folder", "name"), SWITCHES)
def test_the_editors_of_settings(world, agent, folder, name):
    trust(world)
    for skill in ("demo", "other"):
        world.skill(f"{folder}/skills/{skill}")
    assert world.run("disable", "demo", "--host", agent, "--yes").status == 0
    changes = (("enable", "demo"), ("disable", "other"))
    commands = [(*change, "--host", agent, "--dry-run") for change in changes]
    fuzz(world, world.path(name), commands)
