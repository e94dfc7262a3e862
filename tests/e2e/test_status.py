"""What `status` says, held against fresh copies of the real agents."""

import pytest

from tests.conformance import oracle, using
from tests.status.scenes import count_in_claude_code, follow


def test_following_it_gets_claude_code_to_describe_every_used_skill(world):
    for number in range(250):
        world.skill(f"~/.claude/skills/skill-number-{number}", f"Job {number}. {'Well. ' * 60}")
    used = {f"skill-number-{number}" for number in range(0, 220, 4)}
    count_in_claude_code(world, dict.fromkeys(used, 2))

    def described():
        skills = oracle.ask("claude-code", oracle.Scene(world.top))["skills"]
        assert sum(skill["in_menu"] for skill in skills) == 250
        return {skill["name"] for skill in skills if skill["model_description"]}

    assert used - described()
    (cure,) = world.json("status")["cures"]
    follow(world, cure)
    assert described() == used


@pytest.mark.parametrize("agent", ["claude-code", "codex"])
def test_the_counts_are_the_skills_that_reached_the_model(agent):
    uses, counts, _ = using.observe(agent, oracle.PINNED)
    assert counts == uses == {using.BY_MODEL: 1, using.BY_USER: 1, using.BY_NOBODY: 0}
