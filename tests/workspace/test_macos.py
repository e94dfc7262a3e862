"""Watching on macOS, through watchdog's real FSEvents emitter."""

import random
import sys

import pytest

from skillsight.workspace.workspace import Workspace
from skillsight_model.machine import is_within
from tests.support.following import contents, following
from tests.support.fsevents import FakeFSEvents
from tests.support.storm import change_something


@pytest.fixture
def fsevents(world, monkeypatch):
    monkeypatch.setitem(sys.modules, "_watchdog_fsevents", fake := FakeFSEvents(world.top))
    sys.modules.pop("watchdog.observers.fsevents", None)
    from watchdog.observers.fsevents import FSEventsObserver

    monkeypatch.setattr("watchdog.observers.Observer", FSEventsObserver)
    monkeypatch.setattr("skillsight.workspace.watching.polling._SHORTEST_PAUSE_SECONDS", 0.05)
    monkeypatch.setattr("skillsight.workspace.watching.polling._PAUSE_PER_SECOND_OF_WORK", 5)
    yield fake
    del sys.modules["watchdog.observers.fsevents"]


def has(name, description="Does one thing."):
    return lambda snapshot: any(
        description in skill.document.text for skill in snapshot.called(name)
    )


@pytest.mark.parametrize("root", [".codex/skills", "~/.claude/skills", "~/.config/opencode/skills"])
def test_a_new_root_is_seen_and_then_watched(world, fsevents, root):
    with following(Workspace([world.project])) as follower:
        for description in ("First.", "Second."):
            world.skill(f"{root}/demo", description)
            fsevents.report()
            follower.wait_until(has("demo", description))
        assert any(is_within(str(world.path(root)), stream.path) for stream in fsevents.streams)


def test_no_stream_takes_in_the_home_or_the_neighbours_of_a_link(world, fsevents):
    for name in "abcdefgh":
        world.skill(f"~/src/{name}")
        world.link(f"~/.claude/skills/{name}", f"~/src/{name}")
    with following(Workspace([world.project])):
        ours = {world.short(path) for path in fsevents.ever_watched if "builtin" not in path}
    assert ours == {".", "~/.claude/skills", *(f"~/src/{name}" for name in "abcdefgh")}


def test_nor_when_the_home_is_the_workspace(world, fsevents):
    world.write("~/Library/Caches/file")
    with following(Workspace([world.home])) as follower:
        world.skill("~/.claude/skills/demo")
        follower.wait_until(has("demo"))
    ours = {world.short(path) for path in fsevents.ever_watched if "builtin" not in path}
    assert ours == {"~/.claude/skills"}


def test_dropped_events_lead_to_a_warning_and_a_new_scan(world, fsevents):
    with following(Workspace([world.project])) as follower:
        world.skill(".codex/skills/demo")
        fsevents.drop_events()
        follower.wait_until(has("demo"))
        assert "reads all skills again" in follower.troubles.pop()


def test_a_storm_leaves_it_equal_to_a_fresh_scan(world, fsevents):
    rng = random.Random(1)
    with following(Workspace([world.project])) as follower:
        for _ in range(30):
            for _ in range(rng.randint(1, 6)):
                change_something(world, rng)
                fsevents.report()
            fresh = contents(Workspace([world.project]).survey())
            follower.wait_until(lambda snapshot, fresh=fresh: contents(snapshot) == fresh)
