"""What is known of an agent before it is started. None is installed here, so none could be."""

import json

import pytest

from tests.triggers.scene import DEPLOY, write_cases


def plan(world, host, *more):
    return world.json("eval", "--host", host, "--dry-run", *more)


@pytest.mark.parametrize(
    ("host", "files", "words"),
    [
        (
            "claude-code",
            {"~/.claude/skills/deploy/SKILL.md": "---\ndescription: x\n---\n"},
            "~/.claude",
        ),
        (
            "claude-code",
            {".claude/settings.json": '{"skillOverrides": {"deploy": "off"}}'},
            "turned off",
        ),
        (
            "opencode",
            {"opencode.json": '{"permission": {"skill": {"dep*": "deny"}}}'},
            "from the model",
        ),
        ("codex", {}, "does not look where it lies"),
    ],
)
def test_nothing_is_spent_on_a_skill_that_the_model_is_not_offered(world, host, files, words):
    world.skill(DEPLOY)
    write_cases(world, ["ship it"])
    for name, text in files.items():
        world.write(name, text)
    ran = world.run("eval", "deploy", "--host", host, "--format", "json")
    assert words in ran.json["skills"][0]["blocked"]
    assert (ran.json["plannedRuns"], ran.json["cases"][0]["outcome"], ran.status) == (0, "error", 1)


def test_it_says_when_the_model_sees_only_the_name(world):
    world.skill(".agents/skills/deploy")
    write_cases(world, ["ship it", "use $deploy"], path=".agents/skills/deploy/evals/triggers.json")
    result = plan(world, "codex", "deploy", "--description", "Other words.")
    (skill,) = result["skills"]
    assert (skill["modelSees"], result["plannedRuns"]) == ("name", 3)
    notes = " ".join(skill["notes"])
    assert (
        "sees only its name" in notes
        and "look the same" in notes
        and "leaves out 1 request" in notes
    )


def test_a_copy_for_another_agent_does_not_fail_the_run(world):
    for root in (".claude", ".agents"):
        world.skill(f"{root}/skills/deploy")
        write_cases(world, ["ship it"], path=f"{root}/skills/deploy/evals/triggers.json")
    for host, key in (("codex", "project:agents:deploy"), ("claude-code", "project:claude:deploy")):
        for names in ((), ("deploy",)):
            assert [skill["key"] for skill in plan(world, host, *names)["skills"]] == [key]


def test_a_published_skill_goes_by_its_name_as_installed(world):
    world.write(".claude-plugin/plugin.json", json.dumps({"name": "kit"}))
    world.skill("skills/tidy")
    write_cases(world, ["a mess"], path="evals/tidy/trigger_eval.json")
    (skill,) = plan(world, "claude-code", "kit:tidy")["skills"]
    assert (skill["asInstalled"], skill["blocked"], skill["modelSees"]) == (True, None, "full")
    world.skill("skills/tidy", fields="disable-model-invocation: true\n")
    assert plan(world, "claude-code")["skills"][0]["blocked"]


def test_a_wording_is_refused_where_the_agent_would_not_get_it(world):
    world.write("opencode.json", json.dumps({"skills": {"paths": [str(world.path("~/more"))]}}))
    world.skill("~/more/deploy")
    result = plan(world, "opencode", "deploy", "--query", "ship it", "--description", "New.")
    assert result["error"]["code"] == "unavailable"
