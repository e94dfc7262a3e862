"""`why` shows a copy that lies just out of an agent's reach."""


def add_worktree(world):
    """Makes `feature`, beside the project, a worktree of it."""
    world.write(".git/worktrees/feature/commondir", "../..\n")
    world.write("../feature/.git", "gitdir: ../project/.git/worktrees/feature\n")
    return "../feature"


def test_a_skill_above_a_nested_repository(world):
    world.skill(".claude/skills/tidy")
    world.write("child/.git/HEAD")
    verdict = world.verdicts("tidy", "claude-code", cwd="child")[".claude/skills/tidy/SKILL.md"]
    assert verdict["state"] == "unseen"
    assert "above this repository's top" in verdict["reason"]
    assert world.states("--host", "claude-code", cwd="child") == {}
    assert "\n../.claude/skills/tidy/SKILL.md" in world.run("why", "tidy", cwd="child").out


def test_the_main_checkouts_equal_copies_are_not_shown_in_a_worktree(world):
    worktree = add_worktree(world)
    for checkout in (".", worktree):
        world.skill(f"{checkout}/.claude/skills/tidy")
        world.skill(f"{checkout}/.agents/skills/tidy")
    assert len(world.json("why", "tidy", cwd=worktree)["copies"]) == 2


def test_a_worktree_falls_back_on_the_main_checkout_until_it_has_skills_of_its_own(world):
    worktree = add_worktree(world)
    world.skill(".claude/skills/tidy")

    def verdict(host):
        return world.verdicts("tidy", host, cwd=worktree)[".claude/skills/tidy/SKILL.md"]

    assert verdict("claude-code")["state"] == "active"
    assert "in the main checkout, and not in this worktree" in verdict("opencode")["reason"]
    world.skill(f"{worktree}/.claude/skills/other")
    assert verdict("claude-code")["state"] == "dropped"
    assert "only if it has no `.claude/skills` of its own" in verdict("claude-code")["reason"]


def test_a_link_out_of_the_main_checkout_needs_trust_in_a_worktree_too(world):
    world.write("~/.ssh/id", "Private.")
    world.link(".claude/skills/tidy/SKILL.md", "~/.ssh/id")
    listed = world.run("list", "--host", "claude-code", "--format", "json", cwd=add_worktree(world))
    assert ("tidy" in listed.out, "Private" in listed.out) == (True, False)


def test_a_submodule_is_no_worktree(world):
    world.skill(".claude/skills/tidy")
    world.write(".git/modules/child/HEAD")
    world.write("child/.git", "gitdir: ../.git/modules/child\n")
    assert world.states("--host", "claude-code", cwd="child") == {}
