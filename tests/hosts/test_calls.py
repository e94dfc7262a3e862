"""What `show --host` says of calling a skill. The texts are those that the real agents sent."""

import pytest


@pytest.mark.parametrize(
    ("agent", "call"),
    [("codex", "$demo"), ("copilot", "/demo"), ("gemini", "/demo"), ("pi", "/skill:demo")],
)
def test_show_says_how_the_agent_calls_a_skill(world, agent, call):
    world.skill("~/.agents/skills/demo")
    assert world.json("show", "demo", "--host", agent)["call"] == call
    assert call in world.run("show", "demo", "--host", agent).err


def test_gemini_calls_the_skill_of_an_extension_with_its_name(world):
    world.skill("~/.gemini/extensions/folder/skills/demo")
    world.write("~/.gemini/extensions/folder/gemini-extension.json", '{"name":"kit","version":"1"}')
    assert world.json("show", "demo", "--host", "gemini")["call"] == "/kit:demo"


def test_a_skill_outside_the_menu_has_no_call(world):
    world.skill(".github/skills/demo", fields="user-invocable: false\n")
    assert world.json("show", "demo", "--host", "copilot")["call"] is None


@pytest.mark.parametrize(
    ("body", "filled"),
    [
        ("$ARGUMENTS|$0|$ARGUMENTS[1]|$5|\\$1|$1.50|${1}", "a b|a|b||$1|b.50|${1}\n"),
        ("No placeholder.", "No placeholder.\n\n\nARGUMENTS: a b"),
    ],
)
def test_copilot_fills_in_arguments(world, body, filled):
    world.skill(".github/skills/demo", body=body)
    assert world.json("show", "demo", "a", "b", "--host", "copilot")["body"] == filled
