"""The real Claude Code fails where `check` says that a call will, and no longer after a fix."""

import json
import subprocess
import sys

from tests.conformance import oracle
from tests.conformance.oracle.isolation import without_network
from tests.support import calls
from tests.support.world import REPOSITORY


def converse(world, prompts):
    done = subprocess.run(
        without_network(sys.executable, "-m", "tests.e2e.calls_trial"),
        input=json.dumps([str(world.top), prompts]),
        cwd=REPOSITORY,
        env={},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def call_each(world, names):
    """By name, what a call of the skill brought about in a conversation of its own."""
    turns = converse(world, [prompt for name in names for prompt in (f"/{name}", "/clear")])
    return dict(zip(names, turns[::2], strict=True))


def test_it_refuses_the_recorded_commands(world):
    recorded = calls.write_commands(world)
    turns = call_each(world, list(recorded)).items()
    assert {name: "permission check failed" in turn["said"] for name, turn in turns} == recorded


def test_it_fails_to_run_the_recorded_scripts_until_they_are_fixed(world):
    recorded = calls.write_scripts(world)

    def failures():
        turns = call_each(world, list(recorded)).items()
        return {name: "Now: fine" not in turn["sent"] for name, turn in turns}

    assert failures() == recorded
    left = world.findings("--fix")
    warned = {found["path"].split("/")[-2] for found in left if found["severity"] == "warning"}
    assert {name for name, fails in failures().items() if fails} == warned == {"s6", "s10"}


def test_it_preloads_the_recorded_skills(world):
    recorded = calls.write_subagents(world)
    turns = call_each(world, list(recorded))
    assert all("Work." in turn["sent"] for turn in turns.values())
    assert {name: "PRELOADED" not in turn["sent"] for name, turn in turns.items()} == recorded


def test_variables_reach_their_script_once_they_are_fixed(world):
    hook = {"type": "command", "command": '"${CLAUDE_SKILL_DIR}/scripts/go.sh"'}
    fields = f"hooks: {json.dumps({'UserPromptSubmit': [{'hooks': [hook]}]})}\n"
    body = "A `${CLAUDE_PLUGIN_ROOT}/scripts/go.sh` B `$CLAUDE_SKILL_DIR/scripts/go.sh`"
    world.skill(".claude/skills/demo", fields=fields, body=body)
    script = world.write(".claude/skills/demo/scripts/go.sh", "#!/bin/sh\ntouch hook-ran\n")
    script.chmod(0o755)
    assert body in converse(world, ["/demo", "again"])[0]["sent"]
    assert not world.path("hook-ran").exists()
    assert len(world.findings()) == 3
    assert world.findings("--fix") == []
    assert f"A `{script}` B `{script}`" in converse(world, ["/demo", "again"])[0]["sent"]
    assert world.path("hook-ran").exists()


def test_codex_leaves_a_variable_of_claude_code(world):
    world.skill(".codex/skills/demo", body=(body := "Read ${CLAUDE_SKILL_DIR}/notes.md."))
    world.write(".codex/skills/demo/notes.md")
    assert [found["code"] for found in world.findings()] == ["variable-not-replaced"]
    sent = oracle.ask("codex", oracle.Scene(world.top), prompt="$demo")["model_input"]
    assert body in "".join(sent)
