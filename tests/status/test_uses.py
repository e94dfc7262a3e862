"""How often each skill was used, by the agents' own records."""

import json
import os
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillsight_model import limits
from skillsight_model.hosts import HOSTS
from skillsight_model.hosts.use_logs import WITH_LOG, use_log
from tests.conformance import using
from tests.status.scenes import count_in_claude_code, rows, use_agents

RECORDED = json.loads(using.FILE.read_text("utf-8"))
SECRET = "a-secret"


def lay_down(world, agent, spoil=lambda text: text):
    """The skills of the recorded run, and what the agent wrote in it."""
    using.set_up(world, agent)
    for name, lines in RECORDED[agent]["files"].items():
        path = world.write(name, "" if name.endswith(".db") else spoil("\n".join([*lines, ""])))
        if name.endswith(".db"):
            with closing(sqlite3.connect(path)) as database, database:
                database.execute("PRAGMA journal_mode = WAL")
                database.execute("CREATE TABLE part (time_created, data)")
                parts = (line[1:-1].split(",", 1) for line in lines)
                database.executemany("INSERT INTO part VALUES (?, ?)", parts)


def copilot_session(world, session, *uses, age=0):
    events = (
        {"type": "skill.invoked", "data": {"name": name, "content": SECRET}, "timestamp": when}
        for name, when in uses
    )
    path = f"~/.copilot/session-state/{session}/events.jsonl"
    os.utime(
        world.write(path, "".join(f"{json.dumps(event)}\n" for event in events)), (0, 1e9 - age)
    )


def test_each_format_was_recorded_from_the_modelled_version():
    versions = {agent: HOSTS[agent].version for agent in {*WITH_LOG, "claude-code"}}
    assert {agent: run["version"] for agent, run in RECORDED.items()} == versions


@pytest.mark.parametrize("agent", RECORDED)
def test_the_counts_are_what_reached_the_model_and_nothing_is_written(world, agent):
    lay_down(world, agent)
    before = sorted(world.home.rglob("*"))
    assert using.counted(world) == RECORDED[agent]["uses"]
    assert rows(world)[using.BY_MODEL]["lastUsed"].startswith("2026-")
    assert sorted(world.home.rglob("*")) == before


@pytest.mark.parametrize("agent", ["codex", "gemini", "pi"])
def test_repeated_and_half_written_lines_change_nothing(world, agent):
    lay_down(world, agent, lambda text: (text + text + text[:-40]).replace("\n", "\r\n"))
    assert using.counted(world) == RECORDED[agent]["uses"]


def test_no_record_means_unknown(world):
    use_agents(world, "claude-code", "copilot")
    for folder in (".claude/skills/both", "~/.claude/skills/claude", ".agents/skills/copilot"):
        world.skill(folder)
    world.write("~/.claude.json", "{}")
    assert using.counted(world) == {"both": None, "claude": None, "copilot": None}
    count_in_claude_code(world, {"removed": 1})
    assert using.counted(world) == {"both": None, "claude": 0, "copilot": None}
    assert rows(world)["both"]["hosts"]["claude-code"]["uses"] == 0
    assert rows(world)["claude"]["lastUsed"] is None


def test_the_agents_counts_add_up_and_nothing_else_of_a_record_is_shown(world):
    use_agents(world, "claude-code", "copilot")
    world.skill(".claude/skills/demo")
    count_in_claude_code(world, {"demo": 3})
    copilot_session(world, "a", ("demo", "2026-01-01T00:00:00Z"), (SECRET, "2026-01-01T00:00:00Z"))
    copilot_session(world, "b", ("demo", "2026-11-02T12:00:00+02:00"))
    row = rows(world)["demo"]
    assert (row["uses"], row["lastUsed"]) == (5, "2026-11-02T10:00:00Z")
    for arguments in (["--all"], ["--format", "json"]):
        ran = world.run("status", *arguments)
        assert SECRET not in ran.out + ran.err


def test_the_logs_of_an_agent_that_is_not_in_use_are_left_alone(world):
    use_agents(world, "claude-code")
    world.skill(".claude/skills/demo")
    copilot_session(world, "a", ("demo", "2026-01-01T00:00:00Z"))
    assert rows(world)["demo"]["uses"] is None
    assert rows(world, "--host", "copilot")["demo"]["uses"] == 1


def test_past_the_limit_the_newest_sessions_count_and_the_rest_is_unknown(world, monkeypatch):
    use_agents(world, "copilot")
    for age, name in enumerate(("new", "middle", "old")):
        world.skill(f".agents/skills/{name}")
        copilot_session(world, name, (name, "2026-01-01T00:00:00Z"), age=age)
    monkeypatch.setattr(limits, "USE_LOG_BYTES", 200)
    assert using.counted(world) == {"middle": 1, "new": 1, "old": None}
    assert "Copilot are counted only in the newest" in world.run("status").err


@pytest.mark.parametrize(
    ("agent", "record"),
    [("claude-code", "~/.claude.json"), ("opencode", "~/.local/share/opencode/opencode.db")],
)
def test_a_broken_record_is_named_and_not_quoted(world, agent, record):
    using.set_up(world, agent)
    world.write(record, f"{SECRET} " * 100)
    status = world.json("status")
    assert [problem.partition(" could not")[0] for problem in status["problems"]] == [f"`{record}`"]
    assert set(using.counted(world).values()) == {None}


def test_a_pipe_among_the_sessions_is_passed_over(world):
    lay_down(world, "pi")
    os.mkfifo(next(world.home.glob(".pi/agent/sessions/*")) / "pipe.jsonl")
    assert using.counted(world) == RECORDED["pi"]["uses"]


def _with_values_replaced(record, draw):
    if draw(st.integers(0, 9)) == 0:
        return draw(st.sampled_from([None, "", -1, 1e400, 10**400, [], {}, [None], "9999-12-31"]))
    if isinstance(record, dict):
        return {key: _with_values_replaced(value, draw) for key, value in record.items()}
    if isinstance(record, list):
        return [_with_values_replaced(value, draw) for value in record]
    return record


@settings(max_examples=200)
@given(st.sampled_from(sorted(WITH_LOG)), st.data())
def test_a_record_of_any_shape_gives_sound_uses_or_none(agent, data):
    lines = [line for lines in RECORDED[agent]["files"].values() for line in lines]
    record = _with_values_replaced(json.loads(data.draw(st.sampled_from(lines))), data.draw)
    for name, use in use_log(agent).uses_in(json.dumps(record, separators=(",", ":")).encode()):
        assert isinstance(name, str)
        assert use.times >= 1
        assert 0 < use.last < 1e12
