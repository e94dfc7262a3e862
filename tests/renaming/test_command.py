"""`skillsight rename` as a change: its preview, its refusals and its warnings."""

import pytest

from skillsight.renaming.search import search
from tests.renaming.scene import DOUBT, PROJECT, after, before, disk, expected_disk
from tests.support.servers import configure
from tests.support.world import skill_text


def test_nothing_changes_until_the_user_agrees(world):
    world.unpack(before(PROJECT + DOUBT))
    shown = world.run("rename", "deploy", "ship", "--dry-run").out
    assert "+.agents/skills/ship/.env" in shown
    assert "CLAUDE.md:5: Or invoke the deploy skill." in shown
    assert world.json("rename", "deploy", "ship")["error"]["code"] == "needs-confirmation"
    assert disk(world) == expected_disk(before(PROJECT + DOUBT))


def test_renaming_there_and_back_restores_every_byte(world):
    world.unpack(before(PROJECT))
    assert world.json("rename", "deploy", "ship", "--yes")["done"]
    assert world.json("rename", "deploy", "ship", "--yes")["error"]["code"] == "not-found"
    assert not world.json("rename", "ship", "ship", "--yes")["done"]
    assert world.json("rename", "project:claude:ship", "deploy", "--yes")["done"]
    assert disk(world) == expected_disk(before(PROJECT))


async def test_the_operation_does_only_what_its_token_showed(world, editor):
    world.unpack(before(PROJECT))
    await editor.start()
    params = {"name": "deploy", "newName": "ship"}
    stale = (await editor.ask("skillsight.rename", params | {"dryRun": True}))["preview"]
    world.write("NEW.md", "Use /deploy.\n")
    with pytest.raises(Exception, match="has changed since") as refused:
        await editor.ask("skillsight.rename", params | stale["choices"][0]["params"])
    await editor.ask(
        "skillsight.rename", params | refused.value.data["preview"]["choices"][0]["params"]
    )
    assert disk(world) == expected_disk(after(PROJECT)) | {"NEW.md": "Use /ship.\n"}


def test_a_read_only_file_stops_the_whole_rename(world):
    world.unpack(before(PROJECT))
    world.path("Makefile").chmod(0o444)
    assert "`Makefile` is read-only" in world.run("rename", "deploy", "ship", "--yes").err
    assert disk(world) == expected_disk(before(PROJECT))


def test_a_name_that_differs_from_the_folder_can_take_the_folders(world):
    world.skill(".agents/skills/ship", name="deploy", body="Again: $deploy")
    assert world.run("rename", "deploy", "ship", "--yes").status == 0
    assert world.read(".agents/skills/ship/SKILL.md") == skill_text("ship", body="Again: $ship")


@pytest.mark.parametrize("scope", [[], ["--global"]])
def test_installed_skills_are_neither_renamed_nor_edited(world, scope):
    root = "~/.agents/skills" if scope else ".agents/skills"
    world.skill("../source/pdf", body="Then /deploy.")
    world.skill(f"{root}/deploy")
    assert world.run("install", "../source/pdf", "--yes", *scope).status == 0
    error = world.json("rename", "pdf", "paper", "--yes")["error"]
    assert "an update would bring it back" in error["message"]
    (mention,) = world.json("rename", "deploy", "ship", "--yes")["mentions"]
    assert mention["reason"].endswith("the file belongs to an installed skill")
    (installed,) = world.json("outdated", *scope)["skills"]
    assert (installed["name"], installed["modified"]) == ("pdf", False)


def test_a_lock_with_a_merge_conflict_stops_a_rename(world):
    world.skill(".agents/skills/deploy")
    world.write("skills-lock.json", "<<<<<<< ours\n")
    assert "merge conflict" in world.run("rename", "deploy", "ship", "--yes").err


def test_it_warns_of_what_follows(world):
    world.skill(".claude/skills/deploy")
    world.skill("~/.claude/skills/deploy")
    world.write(".gitignore", "dist\n")
    world.write("data.csv", "a," * 1_100_000)
    assert world.json("rename", "deploy", "dist", "--dry-run")["warnings"] == [
        "Where `deploy` still stands, it can now only mean `~/.claude/skills/deploy/SKILL.md`.",
        "Under the new name, git ignores `.claude/skills/dist/SKILL.md`.",
        "Not searched, for being too large or unreadable: `data.csv`.",
    ]


def test_of_two_skills_in_no_root_the_user_picks_one_by_its_key(world):
    world.skill("one/skills/deploy", body="See /deploy.")
    world.skill("two/skills/deploy", body="See /deploy.")
    key = world.json("rename", "deploy", "ship", "--yes")["error"]["hint"].split("`")[1]
    assert world.json("rename", key, "ship", "--yes")["done"]
    assert world.read("one/skills/ship/SKILL.md") == skill_text("ship", body="See /ship.")
    assert world.read("two/skills/deploy/SKILL.md") == skill_text("deploy", body="See /deploy.")


def test_run_from_the_home_it_leaves_the_rest_of_the_home_unread(world):
    world.skill("~/.claude/skills/deploy")
    others = ("~/.claude/history.jsonl", "~/.claude/projects/a/log.md", "~/src/a/README.md")
    for name in (*others, "~/.claude/CLAUDE.md"):
        world.write(name, "Run /deploy in ~/.claude/skills/deploy.")
    assert world.json("rename", "deploy", "ship", "--yes", cwd="~/")["mentions"] == []
    assert world.read("~/.claude/CLAUDE.md") == "Run /ship in ~/.claude/skills/ship."
    assert not any("ship" in world.read(name) for name in others)


def test_a_root_that_leads_out_of_the_project_needs_trust(world):
    world.skill("~/elsewhere/deploy")
    world.link(".claude/skills", "~/elsewhere")
    assert world.json("rename", "deploy", "ship", "--yes")["error"]["code"] == "needs-trust"
    world.run("trust")
    assert world.json("rename", "deploy", "ship", "--yes")["done"]
    assert world.states() == {"project:claude:ship": "active"}


def test_it_warns_of_a_job_that_knows_the_old_name(world, model):
    configure(world, model)
    world.skill(".claude/skills/deploy")
    slot = "{key: when, label: When, type: schedule_time, required: true}"
    world.write(
        ".claude/skills/deploy/service.yaml", f"runnerType: scheduled\nslotSchema: [{slot}]"
    )
    world.run("trust")
    job = world.json("run", "deploy", "when=every 7d")["jobId"]
    (warning,) = world.json("rename", "deploy", "ship", "--yes")["warnings"]
    assert f"The job {job} runs it by its old name" in warning


def test_a_file_saved_after_it_was_searched_stops_the_rename(world, monkeypatch):
    def search_then_save(target):
        result = search(target)
        world.write("CLAUDE.md", "Just saved.\n")
        return result

    world.unpack(before(PROJECT))
    monkeypatch.setattr("skillsight.renaming.planning.search", search_then_save)
    assert world.json("rename", "deploy", "ship", "--yes")["error"]["code"] == "conflict"
    assert disk(world) == expected_disk(before(PROJECT)) | {"CLAUDE.md": "Just saved.\n"}
