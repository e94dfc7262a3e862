"""`check --since`, against real repositories."""

import json
import os
import shutil

import pytest

from tests.support.git import commit_all, git

OLD = "See [the notes](notes.md)."
ROOT = ".claude/skills"


def new(world, *arguments, since="HEAD", **options):
    found = world.findings("--since", since, *arguments, **options)
    return [(world.short(finding["path"]), finding["line"], finding["code"]) for finding in found]


def everything_on_disk(world):
    statuses = {path: path.lstat() for path in (world.project, *world.project.rglob("*"))}
    return {path: (status.st_mtime_ns, status.st_ctime_ns) for path, status in statuses.items()}


def test_only_the_new_finding_is_reported_though_lines_have_moved(clone):
    clone.skill(f"{ROOT}/tidy", body=OLD)
    clone.write(".codex/skills/broken/SKILL.md", "No front matter.\n")
    commit_all(clone)
    clone.skill(f"{ROOT}/tidy", body=f"[Steps](steps.md)\n\nMore.\n\nNow {OLD.lower()}")
    assert new(clone) == [(f"{ROOT}/tidy/SKILL.md", 5, "dead-link")]
    ran = clone.run("check", "--since", "HEAD")
    assert (ran.status, clone.run("check").status) == (0, 1)
    assert "older findings" in ran.out
    assert clone.json("check", "--since", "HEAD")["known"] == len(clone.findings()) - 1


def test_a_second_copy_of_an_old_finding_is_new_where_it_was_added(clone):
    clone.skill(f"{ROOT}/tidy", body=f"First.\n{OLD}\nLast.")
    commit_all(clone)
    clone.skill(f"{ROOT}/tidy", body=f"{OLD}\n\nFirst.\n{OLD}\nLast.")
    assert new(clone) == [(f"{ROOT}/tidy/SKILL.md", 5, "dead-link")]


def test_a_finding_that_takes_the_place_of_a_mended_one_is_new(clone):
    clone.skill(f"{ROOT}/tidy", body="See [it](v1.md).")
    commit_all(clone)
    clone.skill(f"{ROOT}/tidy", body="See [it](v2.md).")
    assert len(new(clone)) == 1


def test_a_finding_that_counts_several_places_is_new_only_with_one_more(clone):
    places = ["Avoid #REF!`a` here.", "Avoid #DIV!`b` here.", "Avoid #NUM!`c` here."]
    clone.skill(".agents/skills/sums", body="\n".join(places[:2]))
    commit_all(clone)
    clone.skill(".agents/skills/sums", body="\n".join(places))
    assert [code for _, _, code in new(clone)] == ["accidental-command"]
    clone.skill(".agents/skills/sums", body=places[1])
    assert clone.findings() and new(clone) == []


def test_a_change_elsewhere_can_make_a_finding_in_an_untouched_file(clone):
    clone.skill(f"{ROOT}/tidy", body=OLD)
    notes = clone.write(f"{ROOT}/tidy/notes.md")
    commit_all(clone)
    notes.unlink()
    assert new(clone) == [(f"{ROOT}/tidy/SKILL.md", 5, "dead-link")]


def test_other_figures_make_no_new_finding_but_more_harm_does(clone):
    clone.skill(".agents/skills/long", "x" * 1100)
    commit_all(clone)
    clone.skill(".agents/skills/long", "y" * 1200)
    assert new(clone) == []
    clone.write(".github/copilot/settings.json", "{}")
    assert new(clone) == [(".agents/skills/long/SKILL.md", 3, "too-long")]
    commit_all(clone)
    shutil.rmtree(clone.path(".github"))
    assert clone.findings() and new(clone) == []


@pytest.mark.parametrize("arguments", [(), (".agents/skills/neat",)])
def test_a_moved_file_keeps_its_findings_and_another_skill_does_not_inherit_them(clone, arguments):
    body = f"{OLD}\nSort the rows by date.\nThen drop those that are empty.\nThen write a note."
    clone.skill(".agents/skills/tidy", body=body)
    commit_all(clone)
    shutil.rmtree(clone.path(".agents/skills/tidy"))
    clone.skill(".agents/skills/neat", body=body)
    assert new(clone, *arguments) == []
    clone.skill(".agents/skills/neat", "Quite another job.", body=f"{OLD}\nWater the plants daily.")
    assert len(new(clone, *arguments)) == 1


def test_a_skill_that_is_moved_and_linked_back_keeps_its_findings(clone):
    clone.skill(f"{ROOT}/tidy", body=OLD)
    commit_all(clone)
    clone.path(".agents/skills").mkdir(parents=True)
    clone.path(f"{ROOT}/tidy").rename(clone.path(".agents/skills/tidy"))
    clone.link(f"{ROOT}/tidy", "../../.agents/skills/tidy")
    assert clone.findings() and new(clone) == []


def test_adopting_settings_makes_only_their_own_mistakes_new(clone):
    clone.skill(".agents/skills/long", "x" * 1100)
    clone.write(".skillsight.toml", "colour = 1\n")
    commit_all(clone)
    clone.write(".skillsight.toml", 'hosts = ["copilot"]\ncolour = 1\nhots = []\n')
    assert new(clone) == [(".skillsight.toml", 3, "bad-setting")]


def test_what_git_ignores_is_not_new_and_what_is_untracked_is(clone):
    clone.write(".gitignore", "mine\n")
    commit_all(clone)
    clone.skill(f"{ROOT}/mine", body=OLD)
    clone.skill(f"{ROOT}/draft", body=OLD)
    assert len(clone.findings()) == 2
    assert new(clone) == [(f"{ROOT}/draft/SKILL.md", 5, "dead-link")]


def test_an_empty_folder_marks_its_agent_on_both_sides(clone):
    clone.skill(".agents/skills/long", "x" * 1100)
    clone.path(".github/copilot").mkdir(parents=True)
    commit_all(clone)
    assert clone.run("check").status == 1 and new(clone) == []


def test_it_works_below_the_top_and_in_a_worktree(clone):
    clone.skill(f"app/{ROOT}/tidy", body=OLD)
    commit_all(clone)
    git(clone, "worktree", "add", "--quiet", "../second")
    for folder in ("app", "../second/app"):
        clone.skill(f"{folder}/{ROOT}/more", body=OLD)
        ((path, _, _),) = new(clone, cwd=folder)
        assert path.endswith("more/SKILL.md")


def test_three_dots_compare_with_the_fork(clone):
    clone.skill(f"{ROOT}/tidy", body=OLD)
    fork = commit_all(clone)
    clone.skill(f"{ROOT}/tidy")
    commit_all(clone)
    git(clone, "checkout", "--quiet", fork)
    assert len(new(clone, since="main")) == 1
    assert new(clone, since="main...") == new(clone, since="main...HEAD") == []


@pytest.mark.parametrize("command", [("check", "--since"), ("diff",)])
def test_nothing_is_written_and_nothing_of_the_repository_runs(clone, command):
    clone.skill(f"{ROOT}/tidy", body=OLD)
    clone.write(".gitattributes", "*.md filter=mark export-ignore\n")
    commit_all(clone)
    mark = f"echo > {clone.top}/ran"
    for key in ("filter.mark.smudge", "filter.mark.clean", "core.fsmonitor"):
        git(clone, "config", key, mark)
    clone.skill(f"{ROOT}/tidy", body=f"Moved.\n{OLD}")
    (scratch := clone.top / "scratch").mkdir()
    before = everything_on_disk(clone)
    ran = clone.spawn(*command, "HEAD", "--format", "json", env={"TMPDIR": str(scratch)})
    assert ran.status == 0 and not ran.json.get("findings")
    assert everything_on_disk(clone) == before
    assert not (clone.top / "ran").exists() and not os.listdir(scratch)


def test_a_link_in_the_old_commit_leads_no_write_out_of_the_copy(clone):
    (outside := clone.top / "outside").mkdir()
    clone.link("app", str(outside))
    commit_all(clone)
    clone.path("app").unlink()
    clone.write("app/.skillsight.toml", 'hosts = ["codex"]')
    clone.write(".gitignore", "mine\n")
    clone.skill("app/.codex/skills/mine", body=OLD)
    assert len(new(clone, cwd="app")) == 1
    assert not os.listdir(outside)


def test_what_a_partial_clone_lacks_is_named(clone):
    clone.skill(f"{ROOT}/tidy", body=OLD)
    commit_all(clone)
    blob = git(clone, "rev-parse", f"HEAD:{ROOT}/tidy/SKILL.md").strip()
    clone.path(f".git/objects/{blob[:2]}/{blob[2:]}").unlink()
    result = clone.json("check", "--since", "HEAD")
    assert len(result["findings"]) == 1 and f"{ROOT}/tidy/SKILL.md" in result["notes"][0]


@pytest.mark.parametrize("revision", ["mian", "", "--output=x", "HEAD^{tree}", "a..b", "a\nb"])
def test_a_revision_that_is_no_commit_is_wrong_use(clone, revision):
    commit_all(clone)
    ran = clone.run("check", f"--since={revision}")
    assert ran.status == 2 and "names no commit" in ran.err


def test_each_obstacle_is_named(clone):
    commit_all(clone), commit_all(clone)
    assert "only reports" in clone.run("check", "--since", "HEAD", "--fix").err
    git(clone, "clone", "--quiet", "--depth=1", clone.project.as_uri(), "../shallow")
    assert "fetch-depth" in clone.run("check", "--since", "HEAD~1", cwd="../shallow").err
    assert "no git repository" in clone.run("diff", "HEAD", cwd="~/").err
    (clone.top / "bin/git").unlink()
    assert "`git` is not on the PATH" in json.dumps(clone.json("diff", "HEAD"))
