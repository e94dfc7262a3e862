"""Where links do not work, `unify` makes copies and keeps them in step."""

import errno
from pathlib import Path

import pytest

from tests.support.trees import tree
from tests.unifying.scene import links, loaded, use

ORIGINAL, COPY = ".agents/skills/pdf", ".claude/skills/pdf"
RECORD = ".claude/skills/.skillsight-copies.json"


def unify(world, *arguments):
    return world.json("unify", "--yes", *arguments)


def refuse(*_):
    raise OSError(errno.EPERM, "Operation not permitted")


@pytest.fixture
def copied(world):
    use(world, "claude-code", "codex")
    world.skill(ORIGINAL, body="One.")
    world.write(f"{ORIGINAL}/old.md", "Old.\n")
    world.link(f"{ORIGINAL}/alias.md", "old.md")
    assert unify(world, "--copy")["done"]


def test_a_disk_without_links_gets_copies(world, monkeypatch):
    use(world, "claude-code", "codex", "opencode")
    for folder in (ORIGINAL, ".claude/skills/mine", ".claude/skills/twin", ".agents/skills/twin"):
        world.skill(folder)
    before = tree(world.project)
    with monkeypatch.context() as patched:
        patched.setattr(Path, "symlink_to", refuse)
        assert "2 copies in place of links" in unify(world)["text"]
    assert (
        set(loaded(world, "claude-code")) == set(loaded(world, "codex")) == {"pdf", "mine", "twin"}
    )
    assert loaded(world, "opencode")["mine"] == ["active"]
    assert (world.run("unify", "--check").status, links(world)) == (0, {})
    world.run("undo", "--yes")
    assert tree(world.project) == before


def test_an_agent_that_drops_links_gets_a_copy(world):
    use(world, "claude-code", "openclaw")
    world.skill("~/.claude/skills/pdf", body="One.")
    assert unify(world, "--global")["unified"]
    world.skill("~/.claude/skills/pdf", body="Two.")
    assert unify(world, "--global")["unified"]
    (copy,) = world.json("list", "--host", "openclaw")["skills"]
    assert (copy["state"], "Two." in world.read(copy["path"])) == ("active", True)
    assert not unify(world, "--global")["done"]


def test_a_copy_follows_its_original(world, copied):
    assert not unify(world)["done"]
    world.skill(ORIGINAL, body="Two.")
    world.path(f"{ORIGINAL}/old.md").rename(world.path(f"{ORIGINAL}/new.md"))
    assert world.run("unify", "--check").status == 1
    assert unify(world)["unified"]
    assert tree(world.path(COPY)) == tree(world.path(ORIGINAL))
    world.path(f"{ORIGINAL}/new.md").chmod(0o755)
    assert unify(world)["done"]
    assert tree(world.path(COPY)) == tree(world.path(ORIGINAL))
    assert not world.path(COPY).is_symlink()


def test_turned_line_ends_are_no_edit(world, copied):
    for name in (f"{COPY}/SKILL.md", f"{COPY}/old.md", RECORD):
        world.write(name, world.read(name).replace("\n", "\r\n"))
    assert world.run("unify", "--check").status == 0


def test_an_edited_copy_is_not_overwritten_until_the_user_chooses(world, copied):
    world.skill(COPY, body="Edited.")
    report = unify(world)
    assert (report["done"], report["drifted"][0]["name"]) == (False, "pdf")
    assert unify(world, "--copy", "--keep", "project:claude:pdf")["unified"]
    assert "Edited." in world.read(f"{ORIGINAL}/SKILL.md")
    assert not unify(world)["done"]
    world.skill(ORIGINAL, body="Later.")
    assert unify(world)["unified"]
    assert "Later." in world.read(f"{COPY}/SKILL.md")


def test_a_copy_that_an_install_made_stays_fit_for_updates(world, monkeypatch):
    use(world, "claude-code", "codex")
    world.skill("../source/pdf", body="One.")
    with monkeypatch.context() as patched:
        patched.setattr(Path, "symlink_to", refuse)
        world.run("install", "../source", "--yes")
    assert unify(world)["unified"]
    world.skill("../source/pdf", body="Two.")
    assert world.run("update", "--yes").status == 0
    assert "Two." in world.read(f"{COPY}/SKILL.md")
    assert world.run("unify", "--check").status == 0


def test_without_the_record_copies_become_links(world, copied):
    world.path(RECORD).unlink()
    unify(world)
    assert world.path(COPY).is_symlink()


@pytest.mark.parametrize(
    "damage",
    [b"", b"<<<<<<< HEAD\n", b"[]", b'{"pdf": 1}', b'{"\\u0000": ""}', b"[" * 9999, b"\xff"],
)
def test_a_damaged_record_is_named_and_nothing_changes(world, copied, damage):
    world.write(RECORD, damage)
    before, error = tree(world.project), unify(world)["error"]
    assert (error["code"], RECORD in error["message"]) == ("invalid-file", True)
    assert tree(world.project) == before
