"""Following what `status` says leaves nothing to say."""

import json
import re

import pytest

from skillsight_model.hosts import HOSTS
from skillsight_model.hosts.host import Exposure
from tests.hosts.test_plugins import CACHE, install
from tests.status.scenes import (
    commands,
    count_in_claude_code,
    follow,
    labels,
    params_of,
    rows,
    use_agents,
)
from tests.status.test_table import BROKEN

LONG = "Well. " * 80


def follow_all(world, **options):
    for cure in world.json("status", **options)["cures"]:
        params_of(cure)
        follow(world, cure, **options)


@pytest.mark.parametrize(("top", "flag"), [("", ""), ("~/", " --global")])
def test_the_commands_even_out_and_mend_the_skills(world, top, flag):
    use_agents(world, "claude-code", "codex", "opencode")
    world.skill(f"{top}.claude/skills/one", "Sorts mail.")
    world.skill(f"{top}.agents/skills/two", "Brews tea.")
    for root in (".agents", ".codex"):
        world.skill(f"{top}{root}/skills/twin", "Waters plants.")
    world.write(f"{top}.agents/skills/broken/SKILL.md", BROKEN)
    assert commands(world) == [
        f"skillsight check --fix {top}.agents/skills/broken/SKILL.md",
        f"skillsight unify{flag}",
    ]
    follow_all(world)
    status = world.json("status")
    assert (status["attention"], status["duplicates"], status["cures"]) == (0, [], [])
    assert len(status["skills"]) == 4


@pytest.mark.parametrize("name", ["plain", "it's $HOME", "-rf"])
def test_a_rows_command_and_button_are_for_that_row_alone(world, name):
    use_agents(world, "claude-code", "opencode")
    for folder in (name, "other"):
        world.skill(f".agents/skills/{folder}", name=json.dumps(folder))
    link, explain = rows(world)[name]["cures"]
    assert (params_of(link).names, params_of(explain).name) == ((name,), name)
    for cure in (explain, link):
        follow(world, cure)
    assert [row["name"] for row in rows(world).values() if row["attention"]] == ["other"]


def test_copies_that_differ_are_a_choice_only_where_unify_can_make_one(world):
    use_agents(world, "claude-code", "codex")
    for root, name in ((".claude", "near"), (".agents", "near"), (".claude", "far")):
        world.skill(f"{root}/skills/{name}", body=root)
    world.skill("~/.claude/skills/far")
    cures = {d["name"]: d["cures"][0]["command"] for d in world.json("status")["duplicates"]}
    assert cures == {"near": "skillsight unify near", "far": "skillsight why far"}


def test_a_folder_that_equals_a_plugins_skill_can_go_unless_it_is_the_one_in_use(world):
    install(world)
    for name in ("idle", "busy"):
        for root in (CACHE, "~/.claude"):
            world.skill(f"{root}/skills/{name}", f"Is {name}.")
    count_in_claude_code(world, {"busy": 1})
    assert commands(world) == ["skillsight disable home:claude:idle --host claude-code"]
    follow_all(world)
    assert [double["name"] for double in world.json("status")["duplicates"]] == ["busy"]


@pytest.mark.parametrize(("used", "in_plugin"), [(20, 0), (20, 90), (100, 10)])
def test_following_it_gets_every_used_skill_its_description(world, used, in_plugin):
    install(world)
    for number in range(120):
        world.skill(f"~/.claude/skills/s{number}", f"Job {number}. {LONG}")
    for number in range(in_plugin):
        world.skill(f"{CACHE}/skills/p{number}", f"Task {number}. {LONG}")
    count_in_claude_code(world, {f"s{number}": 1 for number in range(used)})

    hide, *by_hand = world.json("status", cwd="~/")["cures"]
    assert (params_of(hide).unused, params_of(hide).plugin) == (True, bool(in_plugin))
    follow(world, hide, cwd="~/")
    wanted = world.json("status")["hosts"][0]["wantedCharacters"]
    assert f"then needs {wanted:,} of" in hide["reason"]
    assert bool(by_hand) == (used == 100)
    for cure in by_hand:
        key, value = re.search(
            r"`(\w+)` to ([\d.]+) in `~/.claude/settings", cure["reason"]
        ).groups()
        settings = json.loads(world.read("~/.claude/settings.json")) | {key: float(value)}
        world.write("~/.claude/settings.json", json.dumps(settings))
    status = world.json("status")
    sees = [row["hosts"]["claude-code"]["modelSees"] for row in status["skills"] if row["uses"]]
    assert (sees, status["attention"], status["cures"]) == (["full"] * used, 0, [])


def test_without_a_record_nothing_is_called_unused(world):
    for number in range(80):
        world.skill(f"~/.claude/skills/s{number}", f"Job {number}. {LONG}")
    (cure,) = world.json("status")["cures"]
    assert cure["command"] is None
    assert "skillListingBudgetFraction" in cure["reason"]


def test_a_folder_without_trust_is_one_cure_for_all_its_skills(world):
    use_agents(world, "gemini")
    for name in ("one", "two"):
        world.skill(f".gemini/skills/{name}")
    assert labels(rows(world)["one"]) == {"gemini": "untrusted"}
    (cure,) = world.json("status")["cures"]
    assert (cure["title"], cure["operation"]) == ("Let Gemini load 2 more skills", None)


@pytest.mark.parametrize("host", [host for host in HOSTS if HOSTS[host].switchboard])
def test_a_skill_that_was_disabled_is_off_and_can_be_turned_on(world, host):
    use_agents(world, host)
    world.skill("~/.hermes/skills/demo" if host == "hermes" else "~/.agents/skills/demo")
    world.run("unify", "--global", "--yes")
    can_hide = world.run("hide", "demo", "--dry-run").status == 0
    assert can_hide == (Exposure.HIDDEN in HOSTS[host].switches_to)
    if world.run("disable", "demo", "--yes").status == 0:
        row = rows(world)["demo"]
        assert (row["health"], row["attention"]) == ("off", False)
        follow(world, *row["cures"])
    assert rows(world)["demo"]["health"] == "fine"


def test_no_link_is_promised_for_a_skill_that_the_agent_would_drop(world):
    use_agents(world, "opencode")
    world.write(".codex/skills/broken/SKILL.md", BROKEN)
    assert "A link would not be enough" in rows(world)["broken"]["reason"]
    for command in ("check --fix .codex/skills/broken/SKILL.md", "unify"):
        assert commands(world) == [f"skillsight {command}"]
        follow_all(world)
    assert world.json("status")["attention"] == 0


def test_copies_that_are_meant_to_differ_need_no_attention(world):
    for root in (".claude", ".codex"):
        world.skill(f"{root}/skills/tuned", body=root)
    assert rows(world)["tuned"]["label"] == "copies differ"
    world.write(".skillsight.toml", "[only_for]\ntuned = []\n")
    assert (rows(world)["tuned"]["health"], commands(world)) == ("fine", [])


def test_an_agent_that_has_a_skill_from_a_plugin_does_not_miss_the_folder(world):
    use_agents(world, "claude-code", "codex")
    install(world)
    for root in (CACHE, "~/.agents"):
        world.skill(f"{root}/skills/tidy")
    assert labels(rows(world)["tidy"]) == {"claude-code": "-", "codex": "loaded"}
    assert commands(world) == []
