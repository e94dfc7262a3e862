"""Each step of IO fails in turn, and at each the process is killed."""

import itertools
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from skillsight.operations.recovery import finish_interrupted
from tests.market.sources import contents
from tests.support.interruptions import Saved, at_step, forks, interrupted

MINE = "My own edit."


def running(world, words):
    return lambda: world.run(*words, "--format", "json")


def at_the_lock(event, arguments):
    return event == "os.rename" and str(arguments[1]).endswith("skills-lock.json")


def prepare(world, case):
    world.write("~/.claude/settings.json", "{}")
    world.skill("../source/pdf", body="One.")
    if case == "install":
        return "install", "../source", "--yes"
    world.run("install", "../source", "--yes")
    world.skill("../source/pdf", body="Two.")
    world.write("../source/pdf/more/b.md", "B")
    if case == "forced":
        world.write(".agents/skills/pdf/mine.md", MINE)
    return "uninstall" if case == "uninstall" else "update", "pdf", "--yes", "--force"


def is_kept(world):
    return MINE in (*contents(world.project).values(), *contents(backups(world)).values())


def backups(world):
    return world.path("~/.local/share/skillsight/market/backups")


@forks
@pytest.mark.parametrize("kill", [False, True], ids=["fail", "kill"])
@pytest.mark.parametrize("case", ["install", "forced", "uninstall"])
def test_a_change_is_all_or_nothing(world, case, kill):
    """A forced update has every step of a plain one."""
    words = prepare(world, case)
    saved, old = Saved(world), contents(world.project)
    assert world.run(*words).status == 0
    new, seen = contents(world.project), set()
    for step in itertools.count():
        saved.put_back()
        if not interrupted(world, running(world, words), at_step(step), kill):
            break
        finish_interrupted(pytest.fail)  # What each start does. It has nothing to tell.
        found = contents(world.project)
        if ".claude/skills/pdf/SKILL.md" in found:  # The link failed.
            assert not world.json("outdated")["skills"][0]["modified"]
        else:
            assert found in (old, new), step
        assert case != "forced" or is_kept(world), step
        seen.add(found == old)
    assert (seen, contents(world.project)) == ({True, False}, new)


@forks
def test_the_recovery_can_be_killed_too(world):
    words = prepare(world, "update")
    old = contents(world.project)
    assert interrupted(world, running(world, words), at_the_lock, kill=True)
    assert "Two." in world.read(".agents/skills/pdf/SKILL.md")
    saved = Saved(world)
    for step in itertools.count():
        saved.put_back()
        killed = interrupted(world, running(world, ["rule"]), at_step(step), kill=True)
        world.run("rule")
        assert contents(world.project) == old
        if not killed:
            break
    assert step > 3


@forks
def test_an_edit_between_the_kill_and_the_next_start_is_kept(world):
    assert interrupted(world, running(world, prepare(world, "update")), at_the_lock, kill=True)
    world.write(".agents/skills/pdf/SKILL.md", MINE)
    assert re.search("kept in .*backups", world.run("list").err)
    assert list(contents(backups(world)).values()) == [MINE, "B"]


def test_writers_take_turns(world):
    names = [f"skill-{number}" for number in range(4)]
    for name in names:
        world.skill(f"../source/{name}")
    with ThreadPoolExecutor() as pool:
        runs = list(
            pool.map(lambda name: world.spawn("install", f"../source/{name}", "--yes"), names)
        )
    assert [run.status for run in runs] == [0] * 4
    found = world.json("outdated")["skills"]
    assert {skill["name"]: skill["state"] for skill in found} == dict.fromkeys(names, "current")
