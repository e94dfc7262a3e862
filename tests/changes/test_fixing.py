"""How `check --fix` writes, and what it leaves alone."""

import errno
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.market.sources import GIT
from tests.support.trees import tree
from tests.support.world import skill_text

PATCH = shutil.which("patch")
NOT_UTF8 = os.fsdecode(b"caf\xe9")


def broken(world, *names, root=".claude/skills"):
    return [world.skill(f"{root}/{name}", "a: b", name="demo") for name in names]


def is_fixed(path):
    return path.read_text() == skill_text("demo", '"a: b"')


def reported(result, key):
    return [Path(file["path"]).parent.name for file in result[key]]


def test_a_failing_write_costs_only_its_own_file_and_all_are_reported(world, monkeypatch):
    paths, replace = broken(world, "a", "b", "c"), Path.replace

    def fail_for_b(source, target):
        if target == paths[1]:
            raise OSError(errno.ENOSPC, "No space left on device")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", fail_for_b)
    ran = world.run("check", "--fix", "--format", "json")
    assert [reported(ran.json, key) for key in ("fixed", "failed")] == [["a", "c"], ["b"]]
    assert (ran.status, "No space left" in ran.json["failed"][0]["reason"]) == (1, True)
    assert list(map(is_fixed, paths)) == [True, False, True]
    assert os.listdir(paths[1].parent) == ["SKILL.md"]


def test_a_read_only_file_is_left_and_named(world):
    locked, free = broken(world, "a", "b")
    locked.chmod(0o444)
    ran = world.run("check", "--fix")
    assert (is_fixed(locked), is_fixed(free), ran.status) == (False, True, 1)
    assert "a/SKILL.md is not fixed" in ran.err and "read-only" in ran.err
    assert "Name a linked" not in ran.out


@pytest.mark.skipif(os.name == "nt" or os.geteuid() != 0, reason="Only root gives files away.")
def test_a_file_keeps_its_owner_through_a_fix_and_its_undo(world):
    (path,) = broken(world, "a")
    os.chown(path, 1234, 5678)
    before = tree(world.project)
    world.run("check", "--fix")
    assert (is_fixed(path), path.stat().st_uid, path.stat().st_gid) == (True, 1234, 5678)
    world.run("undo", "--yes")
    assert tree(world.project) == before


@pytest.mark.skipif(os.name == "nt" or os.geteuid() != 0, reason="Only root gives files away.")
def test_a_file_whose_owner_cannot_be_kept_is_left(world, monkeypatch):
    def refuse(*arguments, **options):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    (path,) = broken(world, "a")
    os.chown(path, 1234, 5678)
    monkeypatch.setattr(os, "chown", refuse)
    assert "would lose its owner" in world.run("check", "--fix").err
    assert (is_fixed(path), path.stat().st_uid) == (False, 1234)


def test_one_undo_takes_back_all_fixes(world):
    broken(world, "a", "b")[0].chmod(0o600)
    before = tree(world.project)
    assert len(world.json("check", "--fix")["fixed"]) == 2
    world.run("undo", "--yes")
    assert tree(world.project) == before


def test_with_a_merge_conflict_in_the_lock_no_skill_that_it_may_own_is_edited(world):
    (installed,) = broken(world, "pdf", root=".agents/skills")
    loose = world.write("docs/demo/SKILL.md", "\ufeff" + skill_text("demo"))
    world.write("skills-lock.json", '{"skills": {\n<<<<<<< HEAD\n"pdf": {}\n=======\n>>>>>>> b\n}}')
    ran = world.run("check", "--fix")
    assert (ran.status, is_fixed(installed), loose.read_text()) == (1, False, skill_text("demo"))
    assert "`skills-lock.json` does not tell which skills are installed" in ran.err


@pytest.fixture
def odd_folder(world):
    try:
        return world.write(f".agents/skills/{NOT_UTF8}/SKILL.md", "---\ndescription: A.\n---\n")
    except OSError:
        pytest.skip("This file system takes only UTF-8 names.")


def test_a_folder_name_that_is_not_utf8_becomes_no_name(world, odd_folder):
    (finding,) = world.json("check", "--fix")["findings"]
    assert (finding["fix"], "not UTF-8" in finding["message"]) == (None, True)
    assert odd_folder.read_text() == "---\ndescription: A.\n---\n"


def test_a_folder_name_that_is_not_utf8_goes_into_no_settings(world, odd_folder):
    ran = world.run("mode", "--disable", NOT_UTF8)
    assert (ran.status, "is not UTF-8" in ran.err) == (2, True)
    assert not world.path(".skillsight.toml").exists()


@pytest.mark.parametrize("tool", [[GIT, "apply"], [PATCH, "-p1"]], ids=["git", "patch"])
def test_the_diff_applies_for_linked_skills_and_odd_paths(world, tool):
    if tool[0] is None:
        pytest.skip("It is not installed.")
    odd_names = ["a space", "ends ", 'a "quote"', "tab\there", "größe"]
    paths = [*broken(world, *odd_names), *broken(world, "linked", root="my library")]
    world.link(".claude/skills/linked", "../../my library/linked")
    diff = world.run("check", "--diff").out.encode()
    subprocess.run(tool, input=diff, cwd=world.project, env=world.env, check=True)
    assert all(map(is_fixed, paths))
    assert world.path(".claude/skills/linked").is_symlink()


def test_a_fix_follows_no_linked_root_out_of_an_untrusted_project(world):
    (path,) = broken(world, "demo", root="../outside/skills")
    world.link(".agents", "../outside")
    assert "`skillsight trust`" in world.run("check", "--fix", ".").err
    assert not is_fixed(path)
    world.run("trust")
    world.run("check", "--fix", ".")
    assert is_fixed(path)
