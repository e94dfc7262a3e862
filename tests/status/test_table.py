"""The rows, the bars and the doubles."""

import shutil

import pytest

from tests.hosts.test_plugins import CACHE, install
from tests.status.scenes import count_in_claude_code, labels, rows, use_agents

BROKEN = "---\nname: broken\ndescription: Mends a thing.\nargument-hint: [a] [b]\n---\nBody.\n"


def test_each_agent_in_use_has_its_verdict_and_the_troubled_come_first(world):
    use_agents(world, "claude-code", "codex", "opencode")
    world.skill(".agents/skills/all")
    world.link(".claude/skills/all", "../../.agents/skills/all")
    world.skill(".claude/skills/claude")
    world.write("~/.claude/skills/broken/SKILL.md", BROKEN)
    status = world.json("status")
    assert [(row["name"], row["health"], row["label"]) for row in status["skills"]] == [
        ("broken", "error", "dropped by OpenCode"),
        ("claude", "warning", "missing in Codex"),
        ("all", "fine", "loaded by Claude Code, Codex and OpenCode"),
    ]
    cells = status["skills"][1]["hosts"]
    assert {host: (cell["state"], cell["modelSees"]) for host, cell in cells.items()} == {
        "claude-code": ("active", "full"),
        "codex": ("unseen", "nothing"),
        "opencode": ("active", "full"),
    }
    assert cells["codex"]["reason"] == "It does not read `.claude/skills`."
    assert status["attention"] == 2
    assert [(host["loaded"], host["attention"]) for host in status["hosts"]] == [
        (3, 0),
        (1, 2),
        (2, 1),
    ]


def test_a_rare_trouble_comes_before_a_common_one(world):
    use_agents(world, "claude-code", "codex")
    for folder in (".claude/skills/a", ".claude/skills/c", ".agents/skills/b", ".agents/skills/z"):
        world.skill(folder)
    world.skill(".claude/skills/d")
    assert [row["name"] for row in world.json("status")["skills"]] == ["b", "z", "a", "c", "d"]


def test_a_rows_reason_says_whom_it_is_about(world):
    use_agents(world, "claude-code", "codex", "gemini")
    world.skill("~/.claude/skills/tidy")
    reason = "They do not read `~/.claude/skills`."
    assert world.json("status")["skills"][0]["reason"] == reason
    page = world.run("status").out
    assert (f"Codex, Gemini: {reason}" in page, page.count("not read")) == (True, 1)

    use_agents(world, "claude-code", "copilot")
    for number in range(120):
        world.skill(f".claude/skills/s{number}", f"Does thing {number}. {'Well. ' * 90}")
    by_label = {row["label"]: row["reason"] for row in world.json("status")["skills"]}
    assert by_label["name only in Claude Code and Copilot"].startswith("Claude Code: The model")


def test_it_agrees_with_each_agents_own_list_and_listing(world):
    use_agents(world, "claude-code", "codex", "copilot", "hermes")
    for number in range(120):
        root = (".claude", ".agents", "~/.claude", "~/.hermes")[number % 4]
        world.skill(f"{root}/skills/s{number}", f"Does thing {number}. {'Well. ' * 90}")
    status = world.json("status")
    for host in status["hosts"]:
        listing = world.json("listing", "--host", host["id"])
        assert (host["listingCharacters"], host["listingBudget"]) == (
            listing["characters"],
            listing["budget"],
        )
        listed = world.json("list", "--host", host["id"])["skills"]
        cells = {row["name"]: row["hosts"][host["id"]] for row in status["skills"]}
        assert {skill["name"]: (skill["state"], skill["modelSees"]) for skill in listed} == {
            name: (cell["state"], cell["modelSees"])
            for name, cell in cells.items()
            if cell["state"] != "unseen"
        }


def test_a_row_is_about_the_copy_that_the_agent_loads(world):
    use_agents(world, "claude-code")
    world.skill(".claude/skills/review", body="Ours.")
    world.skill("~/.claude/skills/review", body="Mine.")
    row = rows(world)["review"]
    assert (row["key"], row["label"]) == ("home:claude:review", "copies differ")
    assert [copy["states"]["claude-code"] for copy in row["copies"]] == ["active", "shadowed"]


def test_what_is_not_meant_for_an_agent_needs_no_attention(world):
    use_agents(world, "claude-code", "codex")
    install(world)
    world.skill(f"{CACHE}/skills/tidy")
    world.write(".claude/commands/ship.md", "Ships it.")
    for name in ("kept", "off"):
        world.skill(f".claude/skills/{name}")
    world.write(".skillsight.toml", '[only_for]\nkept = ["claude-code"]\n')
    world.write(".claude/settings.json", '{"skillOverrides": {"off": "off"}}')
    assert {name: (row["health"], *labels(row).values()) for name, row in rows(world).items()} == {
        "kept": ("fine", "loaded", "-"),
        "kit:tidy": ("fine", "loaded", "-"),
        "ship": ("fine", "loaded", "-"),
        "off": ("off", "off", "-"),
    }


def test_a_switch_without_effect_is_told(world):
    install(world)
    world.skill(f"{CACHE}/skills/tidy")
    world.write(".claude/settings.json", '{"skillOverrides": {"kit:tidy": "off"}}')
    assert labels(rows(world)["kit:tidy"]) == {"claude-code": "still on"}


def test_equal_copies_trouble_only_the_agent_that_minds_them(world):
    use_agents(world, "codex", "opencode")
    for root in (".agents", "~/.agents"):
        world.skill(f"{root}/skills/twin")
    assert labels(rows(world)["twin"]) == {"codex": "contested", "opencode": "loaded"}


def test_one_agent_can_be_asked_for_even_if_it_is_not_in_use(world):
    world.skill(".claude/skills/demo")
    status = world.json("status", "--host", "cursor")
    assert [(host["id"], host["inUse"]) for host in status["hosts"]] == [("cursor", False)]
    assert "Cursor by its documentation" in status["grounds"]
    assert status["hosts"][0]["listingCharacters"] is None
    assert world.run("status", "--host", "cursed").status == 2
    assert world.run("status", "--model", "haiku").status == 2


def test_a_bar_says_what_fills_it_and_follows_the_model(world):
    install(world)
    for number in range(20):
        world.skill(f"{CACHE}/skills/p{number}", "Long. " * 100)
    world.skill(".claude/skills/own")
    (host,) = world.json("status")["hosts"]
    fillers = [(filler["kind"], filler["label"], filler["skills"]) for filler in host["fillers"]]
    assert (fillers[0], fillers[2]) == (("plugin", "kit", 20), ("root", ".claude/skills", 1))
    assert sum(filler["characters"] for filler in host["fillers"]) - 1 == host["wantedCharacters"]
    assert host["wantedCharacters"] == host["listingCharacters"] < host["listingBudget"]

    count_in_claude_code(world, {"kit:p7": 3})
    small = world.json("status", "--host", "claude-code", "--model", "claude-haiku-4-5")
    assert small["hosts"][0]["wantedCharacters"] > small["hosts"][0]["listingBudget"] == 8000
    by_name = {row["name"]: row["label"] for row in small["skills"]}
    assert by_name["kit:p7"] == "loaded by Claude Code"
    assert by_name["kit:p9"] == "name only in Claude Code"


def doubles(world):
    return [(double["kind"], double["name"]) for double in world.json("status")["duplicates"]]


def test_doubles_are_equal_or_have_drifted_and_a_link_is_none(world):
    for name in ("equal", "reworded", "refiled"):
        for root in (".claude", ".agents"):
            world.skill(f"{root}/skills/{name}")
            world.write(f"{root}/skills/{name}/notes.md", root if name == "refiled" else "Same.")
    world.skill(".agents/skills/reworded", body="Other.")
    world.skill(".agents/skills/linked")
    world.link(".claude/skills/linked", "../../.agents/skills/linked")
    assert doubles(world) == [("drifted", "refiled"), ("drifted", "reworded"), ("equal", "equal")]


@pytest.mark.parametrize(
    ("description", "body", "expected"),
    [
        ("Tidies a report.", "Sort the rows.", [("plugin", "tidy")]),
        ("Tidies a long report.", "Sort the rows well.", [("plugin", "tidy")]),
        ("Sweeps old branches away.", "Ask git for merged heads, then prune them.", []),
    ],
)
def test_a_plugins_skill_is_a_double_of_a_folder_that_is_like_it(
    world, description, body, expected
):
    install(world)
    world.skill(f"{CACHE}/skills/tidy", "Tidies a report.", body="Sort the rows.")
    world.skill("~/.claude/skills/tidy", description, body=body)
    assert doubles(world) == expected
    assert world.json("status")["overlaps"] == []


def test_the_home_as_the_workspace_gives_the_same_rows(world):
    world.skill("~/.claude/skills/demo")
    shutil.copytree(world.path("~/.claude/skills"), world.path("~/.codex/skills"))
    assert rows(world, cwd="~/") == rows(world)
    assert list(rows(world)) == ["demo"]


async def test_an_editor_gets_the_picture_and_sees_a_change(world, editor):
    world.skill(".claude/skills/demo")
    await editor.start()
    assert (await editor.ask("skillsight/status"))["attention"] == 0
    count_in_claude_code(world, {"demo": 4})
    world.write(".claude/skills/demo/SKILL.md", "---\nname: demo\n")
    await editor.ask("skillsight.reload")
    (row,) = (await editor.ask("skillsight/status"))["skills"]
    assert (row["attention"], row["uses"]) == (True, 4)
