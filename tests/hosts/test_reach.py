"""`new`, `link` and `install` reach each of the fifteen agents, and so does a safe fix."""

import json
import os

import pytest

from skillsight_model.hosts import HOSTS

SKILL = "---\nname: demo\ndescription: Does one thing.\n---\nBody.\n"
TRUSTED = {
    "~/.gemini/settings.json": '{"security": {"folderTrust": {"enabled": false}}}',
    "~/.pi/agent/settings.json": '{"defaultProjectTrust": "always"}',
}


def use(world, *hosts):
    world.write("~/.config/skillsight/config.toml", f"hosts = {json.dumps(hosts or list(HOSTS))}\n")
    for path, text in TRUSTED.items():
        world.write(path, text)


def work_in_project(world):
    settings = {"agents": {"defaults": {"workspace": str(world.project)}}}
    world.write("~/.openclaw/openclaw.json", json.dumps(settings))


def states(world, host, **options):
    skills = world.json("list", "--host", host, **options)["skills"]
    return [skill["state"] for skill in skills if skill["name"] == "demo"]


@pytest.mark.parametrize("scope", [(), ("--user",)])
@pytest.mark.parametrize("name", ["demo", "no", "2048"])
def test_all_fifteen_load_a_new_skill_under_its_name(world, name, scope):
    use(world)
    made = world.json("new", name, "--description", 'Use when: "a" #1 --- b\\c', *scope)
    assert sorted(made["hosts"]) == sorted(HOSTS)
    assert (made["copyPaths"], made["notes"]) == ([], [])
    assert [skill["name"] for skill in world.json("list", "--host", "hermes")["skills"]] == [name]


def test_new_refuses_what_an_agent_in_use_would_drop_and_names_the_others(world):
    use(world, "copilot")
    refusal = world.json("new", "demo", "--description", "x" * 1025)["error"]
    assert "Copilot drops the skill" in refusal["message"]
    assert not world.path(".agents").exists()
    use(world, "codex")
    assert "Droid keeps the skill from the model" in " ".join(world.json("new", "café")["notes"])


@pytest.mark.parametrize("host", HOSTS)
def test_link_brings_a_publishers_skill_to_each_agent(world, host):
    use(world, host)
    world.write("skills/demo/SKILL.md", SKILL)
    assert states(world, host) == []
    linked = world.json("link", "demo", "--host", host)
    assert (linked["hosts"], len(linked["paths"]), linked["copyPaths"]) == ([host], 1, [])


def test_openclaw_gets_a_copy_in_place_of_the_link_that_it_drops(world):
    work_in_project(world)
    world.write(".claude/skills/demo/SKILL.md", SKILL)
    world.write(".claude/skills/demo/notes.md", "Notes.\n")
    assert "Copy the skill's folder into `skills`" in " ".join(world.run("why", "demo").out.split())
    world.link("skills/demo", "../.claude/skills/demo")
    assert states(world, "openclaw") == ["dropped"]
    assert "OpenClaw would drop a link" in world.run("link", "demo", "--host", "openclaw").out
    assert not world.path("skills/demo").is_symlink()
    assert world.path("skills/demo/notes.md").read_text() == "Notes.\n"
    assert states(world, "openclaw") == ["active"]
    assert world.run("link", "demo", "--host", "openclaw").status != 0
    world.run("undo", "--yes")
    assert os.readlink(world.path("skills/demo")) == "../.claude/skills/demo"
    assert world.path(".claude/skills/demo/SKILL.md").read_text() == SKILL


@pytest.fixture
def shared_root_outside(world):
    """Kilo follows no link out of the project."""
    use(world, "kilo")
    world.path("~/store").mkdir()
    world.link(".agents/skills", "~/store")
    world.run("trust")


def test_new_gives_kilo_a_copy_where_it_drops_the_link(world, shared_root_outside):
    made = world.json("new", "demo")
    assert (made["hosts"], made["copyPaths"]) == (["kilo"], [str(world.path(".kilo/skills/demo"))])


def test_install_gives_kilo_a_copy_that_the_lock_owns(world, shared_root_outside):
    world.write("~/source/demo/SKILL.md", SKILL)
    out = world.run("install", world.path("~/source"), "--yes").out
    assert "Kilo would drop a link" in " ".join(out.split())
    assert sorted(states(world, "kilo")) == ["active", "dropped"]
    world.run("uninstall", "demo", "--yes")
    assert not os.path.lexists(world.path(".kilo/skills/demo"))


@pytest.mark.parametrize(("cwd", "scope"), [(".", ()), ("app", ()), (".", ("--global",))])
def test_install_reaches_all_fifteen_and_uninstall_leaves_no_link(world, cwd, scope):
    use(world)
    world.path(cwd).mkdir(exist_ok=True)
    world.write("~/source/demo/SKILL.md", SKILL)
    installed = world.json("install", world.path("~/source"), "--yes", *scope, cwd=cwd)
    assert sorted(installed["skills"][0]["hosts"]) == sorted(HOSTS)
    assert world.path("~/.hermes/skills/demo").is_symlink()
    world.run("uninstall", "demo", "--yes", *scope, cwd=cwd)
    for top in (world.project, world.home):
        assert [path for path in top.glob("**/skills/demo") if "skillsight" not in path.parts] == []
    assert not os.path.lexists(world.path("~/.hermes/skills/demo"))


def test_a_projects_install_leaves_a_namesake_at_home_alone(world):
    use(world, "hermes")
    world.write("~/source/demo/SKILL.md", SKILL)
    own = world.write("~/.hermes/skills/demo/SKILL.md", SKILL)
    assert world.json("install", world.path("~/source"), "--yes")["skills"][0]["hosts"] == []
    world.run("uninstall", "demo", "--yes")
    assert own.read_text() == SKILL and not own.parent.is_symlink()


SLIPS = [
    "\ufeff" + SKILL,
    "\n" + SKILL,
    SKILL.replace("---", "--- "),
    SKILL.replace("---", "---yaml", 1),
    SKILL.replace("name: demo\n", ""),
    SKILL.replace("Does one thing.", "Use when: asked\n  to"),
    SKILL.replace("Does one thing.", "2048"),
    *(
        SKILL.replace("demo\n", f"demo\n{line}\n")
        for line in (
            "argument-hint: [a] [b]",
            "argument-hint: [file]",
            "user-invocable: yes",
            "license: 2",
            "license: MIT\nlicense: MIT",
            "allowed-tools:\n\t- Read",
        )
    ),
]


@pytest.mark.parametrize("text", SLIPS)
def test_all_fifteen_load_a_file_after_its_safe_fix(world, text):
    use(world)
    path = world.write("skills/demo/SKILL.md", text)
    world.run("check", "--fix")
    assert path.read_bytes().decode() != text
    installed = world.json("install", world.path("skills"), "--yes")
    assert sorted(installed["skills"][0]["hosts"]) == sorted(HOSTS)


@pytest.mark.parametrize(
    ("written", "fixed"),
    [("*.py, src/*.{ts,js}", '["*.py", "src/*.{ts,js}"]'), ("a/**", '["a/**"]')],
)
def test_the_safe_fix_for_paths_is_the_list_that_qwen_needs(world, written, fixed):
    path = world.write(
        ".qwen/skills/demo/SKILL.md", SKILL.replace("demo\n", f"demo\npaths: {written}\n")
    )
    assert states(world, "qwen") == ["dropped"]
    world.run("check", "--fix")
    assert f"\npaths: {fixed}\n" in path.read_text()
    assert states(world, "qwen") == ["active"]


def test_a_folders_name_that_some_agent_refuses_is_no_safe_name(world):
    text = SKILL.replace("name: demo\n", "")
    path = world.write(".agents/skills/My Demo/SKILL.md", text)
    world.run("check", "--fix")
    assert path.read_text() == text
