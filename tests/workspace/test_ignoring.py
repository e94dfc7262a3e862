"""What a walk leaves out, held against git itself."""

import os
import random
import subprocess

import pytest

from skillsight.workspace.ignore import project_files
from tests.market.sources import GIT
from tests.support.audit import audited
from tests.support.git import git

BROKEN = "No front matter.\n"
NAMES = ("a", "b", "ab", "a.log", "b1", "#a", "!a", "a b", "a ", "[a]", "*", "é")
GLOBS = (
    *("a", "b", "ab", "*", "**", "***", "a*", "*b", "*.log", "[ab]", "[!a]", "[^b]b"),
    *("a?", "[a-c]1", "b[[:digit:]]", "[[:punct:]]a", "[[:odd:]]", r"\#a", r"\!a", r"\*", "#a"),
    *(r"\[a]", "[a", "a\\", r"a\ ", "a ", "a b", "[]a]", "é", ""),
)


def checked(world, *arguments):
    return [world.short(finding["path"]) for finding in world.findings(*arguments)]


def random_patterns(rng):
    def pattern():
        parts = "/".join(rng.choices(GLOBS, k=rng.choice((1, 1, 1, 2, 2, 3))))
        return rng.choice(("", "", "", "!", "!", "/", "!/")) + parts + rng.choice(("", "", "/"))

    return rng.choice(("\n", "\r\n")).join(pattern() for _ in range(rng.randint(1, 6)))


@pytest.mark.parametrize("seed", range(3))
def test_the_files_are_those_that_git_lists(world, seed):
    rng = random.Random(seed)
    git(world, "init")
    for _ in range(150):
        name = "/".join(rng.choices(NAMES, k=rng.randint(2, 4)))
        if not any(map(os.path.isfile, world.path(name).parents)) and not world.path(name).exists():
            world.write(name)
    files = sorted(git(world, "ls-files", "-z", "--others").split("\0")[:-1])
    git(world, "--literal-pathspecs", "add", "--", *rng.sample(files, 8))
    for _ in range(60):
        written = {
            name: random_patterns(rng)
            for name in (".gitignore", "a/.gitignore", ".git/info/exclude")
        }
        for name, text in written.items():
            world.write(name, text)
        listed = git(world, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
        ours = map(world.short, project_files(str(world.project)))
        assert sorted(ours) == sorted(listed.split("\0")[:-1]), written


@pytest.mark.parametrize(
    ("made_with", "then"),
    [
        ("", "status"),
        ("", "add --force --intent-to-add build/loose"),
        ("", "update-index --index-version 4"),
        ("", "update-index --split-index"),
        ("--object-format=sha256", "status"),
        ("--separate-git-dir=../store", "status"),
    ],
)
def test_a_tracked_file_is_checked_though_a_pattern_matches_it(world, made_with, then):
    world.path(".git").rmdir()
    git(world, "init", *made_with.split())
    world.write(".gitignore", "build/\n.claude/\nlone/SKILL.md\n")
    tracked = ["app/.claude/skills/a/SKILL.md", f"build/{'long' * 40}/SKILL.md", "lone/SKILL.md"]
    for name in (*tracked, "build/untracked/SKILL.md", "other/.claude/skills/b/SKILL.md"):
        world.write(name, BROKEN)
    world.write("build/loose")
    git(world, "add", "--force", *tracked)
    git(world, *then.split())
    assert sorted(set(checked(world))) == tracked


def test_a_worktree_has_its_own_index_and_the_shared_excludes(world):
    git(world, "init")
    git(world, "commit", "--allow-empty", "--message", "Start")
    git(world, "worktree", "add", "../second")
    world.write(".git/info/exclude", "drafts/\n")
    for name in ("kept", "left"):
        world.write(f"../second/drafts/{name}/SKILL.md", BROKEN)
    git(world, "-C", "../second", "add", "--force", "drafts/kept")
    (finding,) = world.findings(cwd="../second")
    assert finding["path"].endswith("second/drafts/kept/SKILL.md")


@pytest.mark.parametrize(
    "damage", [b"", b"DIRC\0\0\0\2\xff\xff\xff\xff", b"DIRC\0\0\0\4\0\0\0\1" + b"\xbf" * 999]
)
def test_a_damaged_index_tracks_nothing(world, damage):
    world.write(".git/index", damage)
    world.write(".gitignore", "build/\n")
    for folder in ("build/a", "skills/b"):
        world.write(f"{folder}/SKILL.md", BROKEN)
    assert checked(world) == ["skills/b/SKILL.md"]


def test_check_runs_nothing_that_the_repository_names(world):
    (world.top / "bin/git").symlink_to(GIT)
    git(world, "init")
    world.write(".gitignore", "build/\n")
    world.write("build/a/SKILL.md", BROKEN)
    git(world, "add", "--force", "build")
    git(world, "config", "core.fsmonitor", f"echo > {world.home}/ran")
    command = audited("subprocess.Popen", "os.exec", "os.posix_spawn", "os.system", "os.fork")
    done = subprocess.run([*command, "check"], env=world.env, capture_output=True, text=True)
    assert "build/a/SKILL.md" in done.stdout
    assert (world.read("~/events"), world.path("~/ran").exists()) == ("", False)


def test_many_stars_in_a_pattern_take_no_time(world):
    world.write(".gitignore", f"{'*a' * 40}*b\n{'**/a/' * 20}b\n")
    world.write(f"{'a/' * 40}{'a' * 200}/SKILL.md", BROKEN)
    assert len(set(checked(world))) == 1
