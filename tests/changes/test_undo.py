"""`skillsight undo`, after each command that changes something."""

import os
import shutil

import pytest

from tests.support.adapters import source
from tests.support.trees import tree

PDF = ".agents/skills/pdf"
INSTALL = "install", "../source", "--yes"


@pytest.fixture(autouse=True)
def scene(world):
    world.write("~/.claude/settings.json", "{}")
    world.write(".skillsight.toml", "\ufeff# Mine.\r\nmode = 'plan'\r\n").chmod(0o640)
    world.skill(".codex/skills/triage")
    world.skill("../source/pdf", body="One.")
    world.write("../source/pdf/fill.sh", "#!/bin/sh\n").chmod(0o755)


def refusal(world):
    error = world.json("undo", "--yes")["error"]
    return error["code"], error["message"]


def test_each_change_is_taken_back_in_turn_to_the_byte(world):
    def update():
        world.skill("../source/pdf", body="Two.")
        world.write(f"{PDF}/mine.md", "Mine.").chmod(0o600)
        states[-1] = tree(world.project)
        return world.run("update", "--yes", "--force")

    states = [tree(world.project)]
    for change in (
        lambda: world.run("new", "notes"),
        lambda: world.run("link", "triage", "--host", "claude-code"),
        lambda: world.run("mode", "--disable", "notes"),
        lambda: world.run(*INSTALL),
        update,
        lambda: world.run("uninstall", "pdf", "--yes"),
    ):
        assert change().status == 0
        states.append(tree(world.project))
    while len(states) > 1:
        assert tree(world.project) == states.pop() != states[-1]
        if len(states) == 4:
            world.path(f"{PDF}/mine.md").unlink()  # The user's own edit, before the update.
        assert world.json("undo", "--yes")["done"]
    assert (tree(world.project), refusal(world)[0]) == (states[0], "not-found")


def test_it_shows_what_it_would_do_and_waits_for_a_yes(world):
    world.run("mode", "deep-review")
    changed = tree(world.project)
    preview = world.json("undo", "--dry-run")
    assert (preview["done"], preview["paths"]) == (False, [str(world.path(".skillsight.toml"))])
    unasked = world.run("undo")
    assert (unasked.status, "`--yes`" in unasked.err) == (1, True)
    assert "Switch the mode to `deep-review`" in unasked.out
    assert "-mode = 'deep-review'\n+mode = 'plan'\n" in unasked.out
    assert world.json("undo")["error"]["code"] == "needs-confirmation"
    assert tree(world.project) == changed


@pytest.mark.parametrize(
    "edit",
    [
        lambda world: world.write(f"{PDF}/SKILL.md", "Mine."),
        lambda world: world.write(f"{PDF}/more/mine.md", "Mine."),
        lambda world: world.path(f"{PDF}/fill.sh").chmod(0o700),
        lambda world: world.write("skills-lock.json", "{}"),
        lambda world: (
            world.path(".claude/skills/pdf").unlink(),
            world.skill(".claude/skills/pdf"),
        ),
    ],
    ids=["text", "added", "mode", "lock", "link"],
)
def test_it_refuses_to_overwrite_an_edit(world, edit):
    world.run(*INSTALL)
    edit(world)
    edited = tree(world.project)
    code, message = refusal(world)
    assert (code, "has changed since" in message, tree(world.project)) == ("conflict", True, edited)


def test_it_does_not_put_a_removed_skill_over_a_new_one(world):
    world.run(*INSTALL)
    world.run("uninstall", "pdf", "--yes")
    world.skill(PDF, body="Mine.")
    assert f"`{PDF}` has changed since" in refusal(world)[1]


def test_using_a_skill_or_adding_another_is_no_edit(world):
    world.run(*INSTALL)
    world.write(f"{PDF}/__pycache__/fill.pyc", b"\0")
    mine = world.skill(".agents/skills/mine")
    assert world.run("undo", "--yes").status == 0
    assert (mine.exists(), world.path(PDF).exists()) == (True, False)


def test_what_the_user_took_back_by_hand_costs_no_earlier_change(world):
    world.run("mode", "deep-review")
    world.run("new", "notes")
    shutil.rmtree(world.path(".agents"))
    shutil.rmtree(world.path(".claude"))
    assert "as it was before" in world.run("undo", "--yes").out
    assert world.json("mode")["mode"] == "deep-review"
    world.run("undo", "--yes")
    assert world.json("mode")["mode"] == "plan"


def test_one_undo_takes_back_all_the_skills_of_an_install(world):
    world.skill("../source/docx")
    before = tree(world.project)
    world.run(*INSTALL)
    assert "`docx` and `pdf`" in world.run("undo", "--yes").out
    assert tree(world.project) == before


def test_an_undone_skill_whose_source_is_gone_is_still_kept(world):
    world.run(*INSTALL)
    shutil.rmtree(world.top / "source")
    world.run("undo", "--yes")
    kept = world.path("~/.local/share/skillsight/changes").rglob("SKILL.md")
    assert ["One." in path.read_text() for path in kept] == [True]


def test_each_repository_has_its_own_history(world):
    world.write("../other/.git/HEAD")
    world.run("new", "notes")
    assert world.json("undo", "--yes", cwd="../other")["error"]["code"] == "not-found"
    assert world.json("undo", "--yes", cwd=".codex")["done"]


def test_an_import_is_taken_back_unless_it_was_overwritten_elsewhere(world):
    def hosts():
        adapters = world.json("adapter", "search", "demo")["adapters"]
        return [host for adapter in adapters for host in adapter["hosts"] if host != "example.com"]

    def import_for(host, cwd="."):
        path = world.write("~/a.yaml", source(f"- fetch: https://{host}/x"))
        assert world.run("import", path, "--only", "demo/rows", cwd=cwd).status == 0

    import_for("one.example")
    import_for("two.example")
    assert "restores the adapter demo/rows" in world.run("undo", "--yes").out
    assert hosts() == ["one.example"]
    import_for("three.example", cwd="~/")
    assert "`demo/rows` has changed since" in refusal(world)[1]
    world.run("undo", "--yes", cwd="~/")
    world.run("undo", "--yes")
    assert hosts() == []


@pytest.mark.parametrize(
    ("link", "words"),
    [
        (".agents", ("new", "notes")),
        (".claude", ("new", "notes")),
        (".claude", ("link", "triage", "--host", "claude-code")),
        (".agents", INSTALL),
    ],
)
def test_no_change_follows_a_link_out_of_an_untrusted_project(world, link, words):
    (outside := world.top / "outside").mkdir()
    world.link(link, "../outside")
    before = tree(world.project)
    assert world.json(*words)["error"]["code"] == "needs-trust"
    assert (os.listdir(outside), tree(world.project)) == ([], before)
    world.run("trust")
    assert (world.run(*words).status, os.listdir(outside)) == (0, ["skills"])


def test_settings_that_link_out_under_their_own_name_need_trust_too(world):
    theirs = world.write("../other/.skillsight.toml", "")
    world.path(".skillsight.toml").unlink()
    world.link(".skillsight.toml", "../other/.skillsight.toml")
    assert (world.json("mode", "plan")["error"]["code"], theirs.read_text()) == ("needs-trust", "")


def test_the_preview_shows_no_other_line_of_the_users_settings(world):
    world.write("~/.config/skillsight/config.toml", "# key: hunter2\nmode = 'debug'\n")
    world.run("mode", "plan", "--user")
    diff = world.json("undo", "--dry-run")["preview"]["diff"]
    assert ("+mode = 'debug'" in diff, "hunter2" in diff) == (True, False)


def test_without_a_data_folder_nothing_is_changed(world):
    world.write("~/.local", "A file in its way.")
    before = tree(world.project)
    assert "XDG_DATA_HOME" in world.json("new", "notes")["error"]["hint"]
    assert tree(world.project) == before


def test_a_home_that_links_to_dotfiles_needs_no_trust(world):
    (world.top / "dotfiles").mkdir()
    world.link("~/.agents", "../dotfiles")
    made = world.json("new", "notes", "--user", cwd="~/")
    assert made["paths"] == [str(world.path("~/.claude/skills/notes"))]
