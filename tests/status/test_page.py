"""`status` in a terminal."""

import pytest

from skillsight.cli.layout import cells
from skillsight_model.hosts import HOSTS
from tests.status.scenes import count_in_claude_code, use_agents


def page(world, *arguments, columns=100):
    ran = world.run("status", *arguments, env={"COLUMNS": str(columns)})
    assert (ran.status, ran.err) == (0, "")
    return ran.out


def test_healthy_skills_are_counted_unless_all_are_asked_for(world):
    use_agents(world, "claude-code", "opencode")
    world.skill(".claude/skills/sound", "Sorts mail.")
    world.skill(".agents/skills/astray", "Brews tea.")
    assert "astray  missing      loaded\n" in page(world)
    assert "1 healthy." in page(world)
    assert "sound" not in page(world)
    assert "sound   loaded       loaded\n" in page(world, "--all")


def test_many_rows_of_one_kind_fold_and_the_page_ends_with_the_cures(world):
    use_agents(world, "claude-code", "codex")
    for number in range(333):
        world.skill(f"~/.claude/skills/s{number}", f"Runs job {number}. {'Well. ' * 30}")
    count_in_claude_code(world, {"s300": 9})
    text = page(world)
    assert text.count("\n") < 70
    assert "333 need attention" in text
    assert "9x  s300, last on 2026-09-21" in text
    assert "skillsight unify --global" in text.rpartition("What would help most")[2]
    assert all(f"\ns{number} " in page(world, "--all") for number in (0, 170, 332))


@pytest.mark.parametrize("columns", [40, 60, 80, 120])
@pytest.mark.parametrize("agents", [2, len(HOSTS)])
def test_the_page_fits_the_terminal(world, columns, agents):
    use_agents(world, *list(HOSTS)[:agents])
    for name in ("pdf", "a-name-that-is-rather-longer", "报告"):
        world.skill(f".claude/skills/{name}")
    count_in_claude_code(world, {"pdf": 1200})
    lines = page(world, "--all", columns=columns).splitlines()
    can_wrap = (line for line in lines if " " in line.strip() and "  skillsight " not in line)
    assert [line for line in can_wrap if cells(line) > columns] == []


def test_a_new_user_is_told_how_to_begin(world):
    assert page(world).startswith("No skills")
    assert "skillsight new NAME" in page(world)
    use_agents(world)
    world.skill(".agents/skills/demo")
    assert "no agent in use" in page(world)


def test_a_name_cannot_steer_the_terminal(world):
    world.skill(".claude/skills/demo", name='"a\\e[2Jb\\nc"')
    assert "\x1b" not in page(world, "--all")
