"""Files that would take minutes to parse, crash a command or be misread in silence."""

import json
import os

import pytest

from skillsight_model import limits
from skillsight_model.hosts.parsers.settings_files import parse_settings
from skillsight_model.hosts.parsers.wildcards import fits

LONG = "x" * limits.JSON5_CHARACTERS
DOTTED = "a." * 200_000 + "a = 1\n"


@pytest.mark.parametrize(
    ("agent", "name", "text", "limit"),
    [
        ("openclaw", "~/.openclaw/openclaw.json", f"{{note: '{LONG}'}}", "128 KiB"),
        ("codex", "~/.codex/config.toml", DOTTED, "64 levels"),
        ("codex", "~/.codex/config.toml", DOTTED.replace("a", ' "a" '), "64 levels"),
        ("codex", ".skillsight.toml", DOTTED, "64 levels"),
        ("codex", "~/.codex/config.toml", "#" * (limits.FILE_BYTES + 1), "2 MiB"),
    ],
    ids=["JSON5", "dotted key", "quoted dotted key", "our settings", "size"],
)
def test_the_finding_names_the_limit(world, agent, name, text, limit):
    world.skill(".agents/skills/demo")
    world.write(name, text)
    (finding,) = [at for at in world.findings("--host", agent) if at["code"] == "bad-setting"]
    assert limit in finding["message"]


def test_comments_and_last_commas_need_no_json5():
    text = f'{{"a": ["{LONG}", ",]", // The last.\n],}}'
    assert parse_settings(text, "JSONC") == {"a": [LONG, ",]"]}
    with pytest.raises(ValueError, match=","):
        parse_settings("[ ,]", "JSONC")


def test_a_glob_with_many_stars_is_matched(world):
    name, glob = "a" * 60, "*a" * 30
    world.skill(f".agents/skills/{name}")
    for ending, is_denied in (("b", False), ("", True)):
        world.write("opencode.json", json.dumps({"permission": {"skill": {glob + ending: "deny"}}}))
        skills = world.json("list", "--host", "opencode")["skills"]
        assert [not at["modelVisible"] for at in skills if at["name"] == name] == [is_denied]
        assert fits(glob + ending, {"*": "[^/]*"}, name) is is_denied


def test_half_a_character_in_a_path_leaves_the_other_paths(world):
    world.skill("~/more/demo")
    world.write("~/.pi/agent/settings.json", json.dumps({"skills": ["\ud800", "~/more"]}))
    assert [at["name"] for at in world.json("list", "--host", "pi")["skills"]] == ["demo"]


def test_a_permission_that_opencode_refuses_is_reported(world):
    world.skill(".agents/skills/demo")
    world.write("opencode.json", '{"permission": {"skill": {"demo": "Deny", "other": "ask"}}}')
    (finding,) = world.findings("--host", "opencode")
    assert "`demo` is not `allow`, `ask` or `deny`" in finding["message"]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_lock_that_is_a_pipe_is_refused(world):
    os.mkfifo(world.path("skills-lock.json"))
    assert "not a regular file" in world.run("outdated").err
