"""The hint that names the project's skills which an agent does not see."""

from tests.unifying.scene import use


def hints(world, *arguments):
    found = (hint for hint in world.findings(*arguments) if hint["code"] == "unseen-skills")
    return {(world.short(hint["path"]), *hint["hosts"]): hint["message"] for hint in found}


def test_each_agent_gets_one_hint_which_fails_no_check(world):
    use(world, "claude-code", "codex", "opencode")
    for folder in ("a", "b", "both"):
        world.skill(f".agents/skills/{folder}")
    for folder in ("c", "both", "off"):
        world.skill(f".claude/skills/{folder}")
    world.write(".claude/settings.json", '{"skillOverrides": {"off": "off"}}')
    world.skill("~/.claude/skills/personal")
    claude, codex = (
        (".agents/skills/a/SKILL.md", "claude-code"),
        (".claude/skills/c/SKILL.md", "codex"),
    )
    found = hints(world)
    assert list(found) == [claude, codex]
    assert found[claude].startswith(
        "Claude Code does not see 2 skills of this project, as it does not read `.agents/skills`: "
        "`a` and `b`. Run `skillsight unify`"
    )
    assert "`.claude/skills`: `c`." in found[codex]
    assert {finding["severity"] for finding in world.findings()} == {"hint"}
    assert (world.run("check").status, list(hints(world, "--host", "codex"))) == (0, [codex])
    world.run("unify", "--yes")
    assert hints(world) == {}


def test_an_agent_that_is_only_presumed_gets_none(world):
    world.skill(".agents/skills/a")
    assert hints(world) == {}
    assert "Name yours in the `hosts` setting" in world.json("unify")["text"]


async def test_the_hint_moves_on_in_the_editor(world, editor):
    use(world, "claude-code")
    first, second = (world.short(world.skill(f".agents/skills/{name}")) for name in "ab")
    await editor.start()
    await editor.shows(first, "unseen-skills")
    world.link(".claude/skills/a", "../../.agents/skills/a")
    await editor.shows(first)
    await editor.shows(second, "unseen-skills")
