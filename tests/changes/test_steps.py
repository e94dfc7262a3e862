"""Every kind of step, taken and taken back."""

import itertools
import os

import pytest

from skillsight.changes.data_paths import backups_path
from skillsight.changes.disk_entries import copy_entry
from skillsight.changes.plans import plan_change
from skillsight.changes.staging import choose_stages
from skillsight.changes.steps import Copy, Link, Move, Remove, Write, WriteFolder, relative_link
from skillsight.cli.output import here
from skillsight.operations.changing import carry_out, propose
from skillsight.operations.recovery import finish_interrupted
from skillsight_model.market.files import File
from skillsight_protocol.changes import Consent
from skillsight_protocol.errors import SkillsightError
from tests.support.interruptions import Saved, at_step, forks, interrupted
from tests.support.trees import tree


def plan(session, *steps):
    return plan_change(session.workspace.snapshot.layout, "Shuffle", steps)


def change(*steps):
    carry_out(session := here(), plan(session, *steps))


@pytest.fixture
def shuffle(world):
    """A rename with all that can come with one."""
    world.skill(".agents/skills/old")
    world.write(".agents/skills/old/run.sh", "echo old\r\n").chmod(0o750)
    world.write(".agents/skills/twin/notes.md", "The only copy.").chmod(0o600)
    world.link(".claude/skills/old", "../../.agents/skills/old")
    old, new, twin = (world.path(f".agents/skills/{name}") for name in ("old", "new", "twin"))
    return [
        Write(old / "run.sh", b"echo new\r\n"),
        Move(new, source=old),
        Write(new / "more/added.md", b"Added."),
        Remove(world.path(".claude/skills/old")),
        relative_link(world.path(".codex/skills/new"), new),
        Link(twin, "new"),
        WriteFolder(old, {"a/b.sh": File(b"b", executable=True)}),
        Copy(world.path("copy"), source=twin),
    ]


def test_steps_are_taken_in_order_and_undone_to_the_byte(world, shuffle):
    before = tree(world.project)
    change(*shuffle)
    assert world.read(".codex/skills/new/run.sh") == "echo new\r\n"
    assert world.path(".agents/skills/twin/run.sh").stat().st_mode & 0o777 == 0o750
    assert world.read("copy/notes.md") == "The only copy."
    assert not os.path.lexists(world.path(".claude/skills/old"))
    assert not list(world.project.rglob(".skillsight*"))
    assert world.spawn("undo", "--yes").status == 0
    assert tree(world.project) == before


@forks
@pytest.mark.parametrize("undoing", [False, True], ids=["change", "undo"])
def test_a_kill_at_any_point_leaves_the_old_state_or_the_new(world, shuffle, undoing):
    steps = [*shuffle[:3], shuffle[5], shuffle[6]]

    def act():
        return world.run("undo", "--yes") if undoing else change(*steps)

    if undoing:
        change(*steps)
    saved, states = Saved(world), [tree(world.project)]
    act()
    states.append(tree(world.project))
    seen = set()
    for step in itertools.count():
        saved.put_back()
        if not interrupted(world, act, at_step(step), kill=True):
            break
        finish_interrupted(pytest.fail)
        seen.add(states.index(tree(world.project)))
    assert seen == {0, 1}


def test_a_token_stands_for_what_is_replaced_too(world):
    path, session = world.write("notes.md", "one\n"), here()

    def ask(**consent):
        return propose(session, plan(session, Write(path, b"three\n")), Consent(**consent), "Go")

    first = ask(dry_run=True).preview
    assert "-one\n+three\n" in first.diff
    path.write_text("two\n")
    with pytest.raises(SkillsightError, match="has changed since") as refused:
        ask(confirmed=True, token=first.token)
    assert (path.read_text(), "-two\n" in refused.value.preview.diff) == ("two\n", True)
    assert ask(confirmed=True, token=refused.value.preview.token).done
    assert path.read_text() == "three\n"


def test_an_edit_after_the_plan_stops_all_steps(world):
    first, second, session = world.write("a", "a"), world.write("b", "b"), here()
    planned = plan(session, Write(first, b"A"), Write(second, b"B"))
    second.write_text("mine")
    with pytest.raises(SkillsightError, match="has changed meanwhile"):
        carry_out(session, planned)
    assert (first.read_text(), second.read_text()) == ("a", "mine")
    assert world.json("undo", "--yes")["error"]["code"] == "not-found"


def test_a_move_replaces_nothing(world):
    with pytest.raises(SkillsightError, match="`b` is in the way"):
        change(Move(world.write("b"), source=world.write("a")))


def test_a_stage_lies_outside_a_root_and_inside_a_repository_called_skills(world):
    top = world.write("skills/.agents/skills/other/SKILL.md").parents[3]
    steps = Write(top / "lock.json", b"{}"), Link(top / ".agents/skills/new", "other")
    stages = choose_stages(plan(here(), *steps), "id")
    assert [stage.parent for stage in stages] == [top, top / ".agents"]


def test_a_stage_lies_outside_a_root_of_any_name(world):
    folder = world.skill(".opencode/skill/old").parent
    (stage,) = choose_stages(plan(here(), Remove(folder)), "id")
    assert stage.parent == world.path(".opencode")


@pytest.mark.parametrize("command", ["rename demo other --yes", "check --fix", "undo --yes"])
def test_the_user_is_told_where_an_edit_during_the_swap_is_kept(world, monkeypatch, command):
    def edit_then_copy(source, target):
        if target.name == "copy":
            source.write_text("Mine.")
        copy_entry(source, target)

    world.skill(".claude/skills/demo", "a: b")
    if command.startswith("undo"):
        world.run("check", "--fix")
    monkeypatch.setattr("skillsight.changes.journal.copy_entry", edit_then_copy)
    warning = world.run(*command.split()).err
    (kept,) = backups_path().rglob("SKILL.md")
    (backup,) = backups_path().iterdir()
    assert (kept.read_text(), f"is kept in {backup}." in warning) == ("Mine.", True)
