import pytest

from skillsight.workspace.workspace import BUILTINS
from skillsight_model.modes import GROUPS

USER = "~/.config/skillsight/config.toml"


def listed(world, *arguments):
    return [skill["name"] for skill in world.json("listing", *arguments)["skills"]]


def by_key(world, *arguments):
    return {skill["key"]: skill for skill in world.json("list", *arguments)["skills"]}


def test_the_builtins_are_clean_and_fill_every_group(world):
    world.write(
        ".skillsight.toml", 'hosts = ["claude-code", "codex", "opencode", "cursor", "bitfun"]'
    )
    assert {folder.name for folder in BUILTINS.iterdir()} == set(GROUPS)
    for folder in BUILTINS.glob("*/*"):
        world.write(f".agents/skills/{folder.name}/SKILL.md", (folder / "SKILL.md").read_bytes())
    world.link(".claude/skills", "../.agents/skills")
    assert world.json("check") == world.json("check", BUILTINS) == {"findings": [], "checked": 7}


@pytest.mark.parametrize(
    ("mode", "builtins"),
    [
        ("agentic", ["find-root-cause", "repair-skill", "write-skill"]),
        ("plan", ["plan-change", "research-question"]),
        ("debug", ["find-root-cause"]),
        ("deep-review", ["review-change", "review-security"]),
        ("deep-research", ["research-question"]),
    ],
)
def test_each_mode_has_its_builtins_and_all_of_the_users_skills(world, mode, builtins):
    world.skill(".claude/skills/a")
    assert listed(world, "--mode", mode) == ["a", *builtins]


def test_a_users_own_mode(world):
    world.write(
        USER,
        'mode = "audit"\n[modes.audit]\n"group:authoring" = "disabled"\n"group:review" = '
        '"enabled"\nreview-change = "explicit"',
    )
    assert listed(world) == ["find-root-cause", "review-security"]
    assert world.findings() == []


def test_a_hidden_builtin_loads_when_named_and_nothing_is_stored(world):
    assert world.json("show", "plan-change")["state"] == "hidden"
    assert "plan-change" not in listed(world)
    assert [*world.home.iterdir(), *world.project.iterdir()] == [world.path(".git")]


def test_disabling_a_winner_promotes_the_next_copy(world):
    world.skill(".claude/skills/review", "Team.")
    world.skill("~/.agents/skills/review", "Mine.")
    world.run("mode", "plan", "--disable", "project:claude:review")
    skills = by_key(world, "--mode", "plan")
    assert (
        skills["project:claude:review"]["reason"]
        == "Disabled in the mode `plan`, by `.skillsight.toml`."
    )
    assert (skills["project:claude:review"]["state"], skills["home:agents:review"]["state"]) == (
        "disabled",
        "active",
    )
    assert world.json("show", "review", "--mode", "plan")["key"] == "home:agents:review"
    assert world.json("show", "review")["key"] == "project:claude:review"
    world.run("mode", "plan", "--disable", "review")
    assert (
        "Disabled in the mode" in world.json("show", "review", "--mode", "plan")["error"]["message"]
    )


def test_the_project_overrides_the_user(world):
    world.skill(".claude/skills/a")
    world.run("mode", "--user", "--disable", "project:claude:a")
    world.run("mode", "--explicit", "a")
    assert "a" not in listed(world)
    assert world.json("show", "a")["state"] == "explicit"
    world.run("mode", "--reset", "a")
    assert by_key(world)["project:claude:a"]["state"] == "disabled"


def test_writing_keeps_comments_and_line_ends(world):
    world.skill(".claude/skills/a")
    before = (
        '\ufeff# Ours\r\nhosts = ["codex"]  # why\r\n\r\n[modes.plan] # planning\r\na = '
        '"enabled" # keep\r\n'
    )
    world.write(".skillsight.toml", before)
    world.run("mode", "plan", "--explicit", "a", cwd=".claude")
    assert world.read(".skillsight.toml") == before.replace("enabled", "explicit")
    world.run("mode", "plan")
    assert world.json("mode")["mode"] == "plan"
    assert world.read(".skillsight.toml").replace('mode = "plan"\r\n', "") == before.replace(
        "enabled", "explicit"
    )


@pytest.mark.parametrize("content", ["<<<<<<< HEAD\n", "modes = 3\n"])
def test_a_file_that_cannot_be_edited_is_left_alone(world, content):
    world.write(".skillsight.toml", content)
    assert world.json("mode", "--disable", "write-skill")["error"]["code"] == "conflict"
    assert world.read(".skillsight.toml") == content


def test_unknown_names_are_refused(world):
    assert "`plan`" in world.json("mode", "plna")["error"]["hint"]
    assert "`write-skill`" in world.json("mode", "--disable", "write-skil")["error"]["hint"]
    assert not world.path(".skillsight.toml").exists()


@pytest.mark.parametrize("root", [".claude", ".codex", ".opencode", ".agents"])
def test_flags_and_the_sidecar_count_in_every_dialect(world, root):
    world.skill(f"{root}/skills/a", fields="disable-model-invocation: yes\n")
    world.skill(f"{root}/skills/b", fields="user-invocable: false\n")
    world.skill(f"{root}/skills/c")
    world.write(
        f"{root}/skills/c/agents/openai.yaml", "policy:\n  allow_implicit_invocation: false\n"
    )
    skills = world.json("list")["skills"][:3]
    assert [(skill["modelVisible"], skill["userInvocable"]) for skill in skills] == [
        (False, True),
        (True, False),
        (False, True),
    ]


def test_overrides_are_written_among_interleaved_tables(world):
    world.write(".skillsight.toml", "[modes.plan]\n[rules]\n[modes.audit]\n")
    world.run("mode", "--disable", "write-skill", "--explicit", "repair-skill")
    assert listed(world) == ["find-root-cause"]
    assert (
        "keeps write-skill disabled" in world.run("mode", "--user", "--enable", "write-skill").err
    )
    assert "`plan`" in world.json("mode", "plann", "--disable", "write-skill")["error"]["hint"]


@pytest.mark.parametrize("command", [["listing"], ["show", "write-skill"], ["mode"]])
def test_settings_that_do_not_parse_are_never_passed_over(world, command):
    world.write(".skillsight.toml", "b =")
    assert "not valid TOML" in world.run(*command).err


def test_taking_back_an_override_that_is_not_there_names_the_file(world):
    error = world.json("mode", "--reset", "write-skill")["error"]
    assert error["message"] == "`.skillsight.toml` has no override for `write-skill` in this mode."
    assert not world.path(".skillsight.toml").exists()
