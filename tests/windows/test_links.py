"""Where no symbolic link can be made. Under Wine that is so without a stand-in."""

import os
from pathlib import Path

import pytest

from skillsight.changes import linking
from skillsight.workspace.links import is_link
from tests.support.trees import tree
from tests.support.world import IS_WINDOWS
from tests.unifying.scene import loaded, use
from tests.unifying.test_copies import refuse

ORIGINAL, OTHER = ".agents/skills/pdf", ".claude/skills/pdf"
NEW = ("new", "pdf", "--description", "Reads PDFs. Use when a PDF is named.")


@pytest.fixture(params=[refuse, lambda *_: None], ids=["refused", "silently not made"])
def no_symlinks(request, world, monkeypatch):
    use(world, "claude-code", "codex")
    monkeypatch.setattr(Path, "symlink_to", request.param)


@pytest.fixture
def no_links(no_symlinks, monkeypatch):
    monkeypatch.setattr(linking, "make_junction", lambda *_: None)


@pytest.fixture
def junctions(no_symlinks, world, monkeypatch):
    """Real ones on Windows. Elsewhere an absolute link stands in."""
    if not IS_WINDOWS:
        monkeypatch.setattr(linking, "make_junction", lambda new, target: os.symlink(target, new))
    elif not linking.takes_links(world.path("skills")):
        pytest.skip("This system makes no junctions.")


def place(world, command):
    if command == "link":
        world.skill(ORIGINAL)
    before = tree(world.project)
    ran = world.run(*(NEW if command == "new" else ("link", "pdf", "--host", "claude-code")))
    assert (ran.status, ran.err) == (0, "")
    assert "pdf" in loaded(world, "claude-code")
    return ran.out, before


@pytest.mark.parametrize("command", ["new", "link"])
def test_a_copy_is_made_and_unify_keeps_it_in_step(world, no_links, command):
    said, _ = place(world, command)
    assert f"Copied it to {OTHER}\nNo link can be made in `.claude/skills`." in said
    assert "Linked" not in said
    assert world.run("unify", "--check").status == 0

    world.skill(ORIGINAL, body="Edited.")
    assert world.run("unify", "--check").status == 1
    assert world.json("unify", "--yes")["unified"]
    assert "Edited." in world.read(f"{OTHER}/SKILL.md")


@pytest.mark.parametrize("command", ["new", "link"])
def test_the_copy_and_its_record_are_undone(world, no_links, command):
    _, before = place(world, command)
    assert world.run("undo", "--yes").status == 0
    assert tree(world.project) == before


@pytest.mark.parametrize("command", ["new", "link"])
def test_a_junction_comes_before_a_copy(world, junctions, command):
    said, before = place(world, command)
    assert f"Linked {OTHER} to {ORIGINAL}" in said
    assert is_link(world.path(OTHER)) and world.path(OTHER).samefile(world.path(ORIGINAL))
    assert world.run("undo", "--yes").status == 0
    assert tree(world.project) == before


def test_a_junction_follows_a_rename_and_its_undo(world, junctions):
    place(world, "link")
    assert world.run("rename", "pdf", "forms", "--yes").status == 0
    assert world.path(".claude/skills/forms").samefile(world.path(".agents/skills/forms"))
    assert world.run("undo", "--yes").status == 0
    assert world.path(OTHER).samefile(world.path(ORIGINAL))


@pytest.mark.parametrize("command", [("install", "../source"), ("unify",)], ids=lambda it: it[0])
def test_the_other_changes_look_at_what_they_made(world, no_links, command):
    world.skill("../source/pdf" if "install" in command else ORIGINAL)
    assert world.run(*command, "--yes").status == 0
    assert world.read(f"{OTHER}/SKILL.md") == world.read(f"{ORIGINAL}/SKILL.md")
