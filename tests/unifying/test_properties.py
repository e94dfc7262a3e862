"""What holds for `unify` in any world. `HYPOTHESIS_PROFILE=long` tries thousands."""

import json
import os
from pathlib import Path
from random import Random

import pytest
from hypothesis import settings

from skillsight.workspace.workspace import Workspace
from skillsight_model.workspace.comparison import Shift, differences
from tests.support.trees import tree
from tests.unifying.scene import FIVE, use

ROOTS = (".agents/skills", ".claude/skills", ".codex/skills", ".gemini/skills", ".openclaw/skills")
NAMES = "abcd"
HARD_SEEDS = (51, 356, 488, 835)
"""Inner skills that differ, copies with bundled files, and a link of another name."""


def build(world, random):
    """Returns the command's flags, and the one agent for which each of some names is kept."""
    at_home = random.random() < 0.3

    def any_folder():
        base = "~/" * (at_home != (random.random() < 0.15))
        group = "group/" * (random.random() < 0.15)
        return f"{base}{random.choice(ROOTS)}/{group}{random.choice(NAMES)}"

    def at_times(values):
        return [random.choice(values)] * (random.random() < 0.3)

    only_for = {name: random.choice(FIVE) for name in at_times(NAMES)}
    kept = "".join(f'{name} = "{host}"\n' for name, host in only_for.items())
    hosts = random.sample([*FIVE, "openclaw", "hermes"], random.randint(2, 6))
    use(world, *hosts, settings=f"[only_for]\n{kept}")
    for root in at_times([".claude/skills", "~/.codex/skills"]):
        (world.path(root).parents[1] / ".agents/skills").mkdir(parents=True)
        world.link(root, "../.agents/skills")
    folders = [any_folder() for _ in range(random.randint(2, 9))]
    extras = {
        name: random.choice([*[""] * 3, "file", "link", "inner", "nameless"]) for name in NAMES
    }
    for folder in folders:
        if not world.path(folder).exists():
            write_skill(world, random, folder, extras[folder[-1]])
    for target in (*at_times(folders), *at_times(folders)):
        if not os.path.lexists(world.path(link := any_folder())):
            world.link(link, str(world.path(target)))
    overrides = dict.fromkeys(at_times(NAMES), "off")
    world.write("~/.claude/settings.json", json.dumps({"skillOverrides": overrides}))
    for folder in at_times(folders):
        rule = f'[[skills.config]]\npath = "{world.path(folder)}/SKILL.md"\nenabled = false\n'
        world.write("~/.codex/config.toml", rule)
    return ["--global"] * at_home + at_times(["--copy"]), only_for


def write_skill(world, random, folder, extra):
    def text():
        return "Drifted." if random.random() < 0.15 else "Usual."

    world.skill(folder, body=text(), name="a" if random.random() < 0.07 else None)
    if extra == "file":
        world.write(f"{folder}/notes.md", text())
    elif extra == "link":
        world.link(f"{folder}/alias", "SKILL.md")
    elif extra == "inner":
        world.skill(f"{folder}/parts/{random.choice('bee')}", body=f"Inner. {text()}")
    elif extra == "nameless":
        world.write(f"{folder}/SKILL.md", f"---\ndescription: No name.\n---\n{text()}\n")


def disk(world):
    return tree(world.project), tree(world.home)


def readable(world):
    """What each path gives to someone who follows links."""
    return {
        Path(folder, name): Path(folder, name).read_bytes()
        for top in (world.project, world.home)
        for folder, _, names in os.walk(top, followlinks=True)
        for name in names
    }


def snapshot(world):
    return Workspace([world.project]).snapshot


@pytest.mark.parametrize("seed", sorted({*range(settings().max_examples // 5), *HARD_SEEDS}))
def test_nothing_is_lost_and_a_second_run_does_nothing(world, monkeypatch, seed):
    flags, only_for = build(world, Random(seed))
    world.env["XDG_DATA_HOME"] = f"{world.top}/data"
    monkeypatch.setenv("GEMINI_CLI_TRUST_WORKSPACE", "true")
    command = "unify", "--yes", *flags
    drifted = world.json(*command, "--dry-run")["drifted"] if seed % 3 == 0 else []
    choices = [f"--keep={skill['versions'][-1]['key']}" for skill in drifted]
    old_disk, old_files, before = disk(world), readable(world), snapshot(world)

    report = world.json(*command, *choices)
    if not choices:
        assert old_files.items() <= readable(world).items()
    effects = differences(before, snapshot(world))
    assert [(row["host"], row["name"], row["after"]) for row in report["effects"]] == [
        (effect.host.id, effect.name, effect.after and effect.after.verdict.state)
        for effect in effects
    ]
    for host, name, shift, old, new in effects:
        assert shift is not Shift.LOST
        if shift in (Shift.GAINED, Shift.CONTESTED) and new.verdict.rivals:
            assert not host.clash.hurts_equal_copies
            assert all(map(new.skill.same_folder, new.verdict.rivals))
        if shift is Shift.GAINED:
            assert only_for.get(name, host.id) == host.id
            assert not (old and old.verdict.switch)

    new_disk = disk(world)
    assert (world.json(*command)["done"], disk(world)) == (False, new_disk)
    if report["done"]:
        assert world.json("undo", "--yes")["done"]
    assert disk(world) == old_disk
