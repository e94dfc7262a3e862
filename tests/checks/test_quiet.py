"""What `check` keeps to itself: fixtures, templates, echoes of one cause, and idle advice."""

import pytest

from tests.support.world import skill_text

BROKEN = "---\nname: broken\n---\n"


def codes(world, *arguments):
    return [(found["severity"], found["code"]) for found in world.findings(*arguments)]


@pytest.mark.parametrize(
    "path",
    [
        "tests/fixtures/skills/broken/SKILL.md",
        "test/broken/SKILL.md",
        "src/__tests__/broken/SKILL.md",
        "internal/parser/testdata/broken/SKILL.md",
        "tests/monorepo/.codex/skills/broken/SKILL.md",
        "fixtures/.codex/skills/broken/SKILL.md",
        "template/SKILL.md",
        "templates/broken/SKILL.md",
    ],
)
def test_a_fixture_or_template_is_checked_only_when_it_is_named(world, path):
    world.write(path, BROKEN)
    assert codes(world) == codes(world, ".") == []
    assert "Passed over 1 test fixture or template." in world.run("check").out
    assert ("error", "missing-description") in codes(world, path)
    assert ("error", "missing-description") in codes(world, world.path(path).parent)


@pytest.mark.parametrize(
    "path",
    [
        "skills/test/SKILL.md",
        "skills/fixtures/SKILL.md",
        "skills/tests/broken/SKILL.md",
        "skills/templates/broken/SKILL.md",
        "plugins/test/skills/broken/SKILL.md",
        "templates/skills/broken/SKILL.md",
        ".codex/skills/fixtures/broken/SKILL.md",
        "tests/.codex/skills/broken/SKILL.md",
    ],
)
def test_a_skill_that_is_only_named_like_one_is_checked(world, path):
    world.write(path, BROKEN)
    assert ("error", "missing-description") in codes(world)


def test_a_fixture_that_a_root_links_to_is_a_skill(world):
    world.write("tests/fixtures/broken/SKILL.md", BROKEN)
    world.link(".codex/skills/broken", "../../tests/fixtures/broken")
    assert codes(world) == [("error", "missing-description")]


def test_a_workspace_inside_the_fixtures_is_checked(world):
    world.write("tests/fixtures/app/.codex/skills/broken/SKILL.md", BROKEN)
    assert len(world.findings(cwd="tests/fixtures/app")) == 1


@pytest.mark.parametrize(
    "name", ["templates/skill-template.md", "new/SKILL.md.tmpl", "SKILL_TEMPLATE.md"]
)
def test_a_template_in_a_root_is_no_misnamed_skill(world, name):
    world.write(f".claude/skills/{name}", skill_text("your-name"))
    assert codes(world) == []


def test_many_findings_of_one_rule_in_a_file_are_one_group(world):
    world.skill(".claude/skills/demo", body="\n".join(f"[a](gone-{n}.md)" for n in range(124)))
    text = world.run("check").out
    assert text.count("warning[dead-link]") == 1
    assert "124 times in this file" in text
    assert "SKILL.md:6:5  gone-1.md" in text
    assert "And 114 more." in text
    assert "124 warnings" in text
    assert world.run("check", "--ungrouped").out.count("warning[dead-link]") == 124
    assert len(world.findings()) == 124


def test_dangling_links_are_one_group_for_each_root(world):
    for number in range(213):
        world.link(f".claude/skills/s{number}/SKILL.md", f"../gone/{number}.md")
    world.link(".codex/skills/other", "nowhere")
    text = world.run("check").out
    assert text.count("[dangling-link]") == 2
    assert "213 times in .claude/skills\n" in text


def test_copies_of_one_message_are_one_group_that_names_each_file(world):
    for number in range(9):
        world.skill(f".codex/skills/s{number}", fields="disable-model-invocation: true\n")
    world.skill(".codex/skills/other", fields="model: opus\n")
    text = world.run("check").out
    assert text.count("[ignored-field]") == 2
    assert all(f"s{number}/SKILL.md:4:1" in text for number in range(9))


def test_a_drifted_pair_is_one_warning_that_says_what_agents_do(world):
    world.write("~/.config/opencode/opencode.json", "{}")
    world.skill(".claude/skills/demo", body="New.")
    world.skill(".agents/skills/demo", body="Old.")
    (drift,) = world.findings()
    assert (drift["code"], drift["hosts"]) == ("drifted-copy", ["opencode"])
    assert "OpenCode also finds `.agents/skills/demo/SKILL.md`" in drift["message"]


def test_the_weaker_copy_tells_of_the_drift_if_the_stronger_does_not(world):
    world.skill(".claude/skills/demo", body="New.")
    world.skill(".agents/skills/demo", body="Old.")
    shadowed = [("warning", "shadowed")]
    assert codes(world, ".agents") == shadowed
    assert shadowed[0] in codes(world, "--host", "codex")
    world.write(".skillsight.toml", '[rules]\ndrifted-copy = "off"\n')
    assert codes(world) == shadowed


def test_a_price_is_reported_only_where_a_backslash_cures_it(world):
    text = "From $0.25 to $5.00, or `$1.50`."
    world.skill(".claude/skills/plain", body=text)
    world.skill("~/.config/opencode/skills/incurable", body=f"{text} $ARGUMENTS")
    assert codes(world, world.path("~/.config/opencode/skills")) == []
    path = world.skill(".claude/skills/quote", fields="argument-hint: item\n", body=text)
    assert [found["path"] for found in world.findings()] == [str(path)]
    assert world.findings("--fix") != []  # OpenCode would show the backslash to its model.
    assert world.findings("--fix", "--host", "claude-code") == []
    assert r"From \$0.25 to \$5.00, or `$1.50`." in world.read(path)
    shown = world.json("show", "quote", "a", "--host", "claude-code")["body"]
    assert shown.startswith(text)
