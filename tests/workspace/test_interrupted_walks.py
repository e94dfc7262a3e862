"""Files vanish while they are being walked, and a refresh can fail half way."""

import os
import shutil

import pytest

from skillsight.workspace import disk, skill_files
from skillsight.workspace.workspace import Workspace
from tests.support.following import contents, following


def names(snapshot):
    return sorted(skill.name for skill in snapshot.skills.values() if "builtin" not in skill.key)


@pytest.mark.parametrize("name", ["4913", "draft.md", "link", "group/SKILL.md", "a/notes"])
@pytest.mark.parametrize("root", [".claude/skills", "skills"])
def test_an_entry_that_vanishes_once_it_is_listed(world, monkeypatch, root, name):
    for folder in "ab":
        world.skill(f"{root}/{folder}")
    workspace = Workspace([world.project])
    workspace.survey()
    doomed, scandir = world.path(f"{root}/{name}"), os.scandir
    world.link(doomed, "nowhere") if name.endswith(("link", "SKILL.md")) else world.write(doomed)

    class Vanishing(list):
        def __enter__(self):
            return self

        def __exit__(self, *_):
            if any(entry.path == str(doomed) for entry in self):
                doomed.unlink()

    with monkeypatch.context() as patch:
        patch.setattr(disk.os, "scandir", lambda path: Vanishing(scandir(path)))
        workspace.refresh([str(world.path(root))])
    assert not os.path.lexists(doomed)
    shutil.rmtree(world.path(f"{root}/b"))
    snapshot = workspace.refresh([str(doomed), str(world.path(f"{root}/b"))])
    assert names(snapshot) == ["a"]


def test_a_temporary_file_that_vanishes_between_two_looks(world, monkeypatch):
    world.skill(".claude/skills/a")
    doomed, stat = world.write(".claude/skills/4913"), os.stat

    def last_look(path, **options):
        status = stat(path, **options)
        if path == str(doomed):
            doomed.unlink()
        return status

    with monkeypatch.context() as patch:
        patch.setattr(os, "stat", last_look)
        assert names(Workspace([world.project]).survey()) == ["a"]
    assert not doomed.exists()


def fail_once(monkeypatch):
    def failing(*_):
        monkeypatch.setattr(skill_files, "read_document", disk.read_document)
        raise RuntimeError("A bug")

    monkeypatch.setattr(skill_files, "read_document", failing)


def test_a_refresh_that_fails_keeps_the_old_snapshot_and_loses_no_change(world, monkeypatch):
    for folder in "ab":
        world.skill(f".claude/skills/{folder}")
    workspace = Workspace([world.project])
    before = workspace.survey()
    shutil.rmtree(world.path(".claude/skills/a"))
    world.skill(".claude/skills/c")
    fail_once(monkeypatch)
    with pytest.raises(RuntimeError):
        workspace.refresh([str(world.path(".claude/skills"))])
    assert workspace.snapshot is before
    assert contents(workspace.refresh(())) == contents(Workspace([world.project]).survey())
    assert names(workspace.snapshot) == ["b", "c"]


def test_the_server_tries_again_by_itself(world, monkeypatch):
    with following(Workspace([world.project])) as follower:
        fail_once(monkeypatch)
        world.skill(".claude/skills/demo")
        follower.wait_until(lambda snapshot: names(snapshot) == ["demo"])
        assert "A bug" in follower.troubles.pop()
