"""A running agent rewrites its record of use all the time."""

import json
import os
import threading
from queue import Queue

import pytest

from skillsight.workspace.live import LiveWorkspace
from skillsight.workspace.workspace import Workspace

TIMEOUT = 30


def rewrite(world, starts, count):
    record = {"numStartups": starts, "skillUsage": {"demo": {"usageCount": count, "lastUsedAt": 1}}}
    world.write("~/next", json.dumps(record)).replace(world.path("~/.claude.json"))


def test_only_a_new_count_is_news_and_it_keeps_every_skill(world):
    world.skill(".claude/skills/demo")
    rewrite(world, starts=1, count=1)
    workspace, settled, refreshed = Workspace([world.project]), Queue(), threading.Event()
    live = LiveWorkspace(workspace, lambda snapshot, paths: settled.put(snapshot), pytest.fail)
    try:
        settled.get(timeout=TIMEOUT)
        watched = settled.get(timeout=TIMEOUT)
        workspace.on_refresh = refreshed.set
        rewrite(world, starts=2, count=1)
        assert refreshed.wait(TIMEOUT)
        rewrite(world, starts=3, count=2)
        counted = settled.get(timeout=TIMEOUT)
    finally:
        live.stop()
    assert counted.usage["claude-code"].uses["demo"].times == 2
    assert counted.layout is watched.layout
    assert counted.skills is watched.skills


def test_a_pipe_in_place_of_the_record_is_not_opened(world):
    os.mkfifo(world.path("~/.claude.json"))
    assert Workspace([world.project]).snapshot.usage["claude-code"].unreadable
