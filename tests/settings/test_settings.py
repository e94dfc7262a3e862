import pytest

from tests.support.markup import check_findings

USER = "~/.config/skillsight/config.toml"


def test_each_mistake_is_reported_in_its_place_with_the_nearest_name(world):
    findings = check_findings(
        world,
        """
        === .skillsight.toml
        # host is in a comment too
        «warning bad-setting|host = ["codex"]»
        hosts = ["«warning bad-setting|claude", "codex"]»
        «warning bad-setting|roots = "skills"»
        [rules]
        «warning bad-setting|dead-links = "off"»
        «warning bad-setting|shadowed = "warn"»
        [«warning bad-setting|agent]»
        command = ["evil"]
        """,
    )
    wanted = [
        "`hosts`",
        "`claude-code`",
        "as a list",
        "`dead-link`",
        "`warning`",
        "ignored in a project",
    ]
    assert [
        words in finding["message"] for words, finding in zip(wanted, findings, strict=True)
    ] == [True] * 6


def test_the_project_has_the_last_word(world):
    world.skill(".claude/skills/demo", body="[a](gone.md)")
    world.write(USER, '[rules]\ndead-link = "off"')
    assert world.findings() == []
    world.write(".skillsight.toml", '\ufeff[rules]\r\ndead-link = "hint"\r\n')
    assert [finding["severity"] for finding in world.findings()] == ["hint"]


def test_hosts_names_the_agents_in_use(world):
    world.skill(".claude/skills/demo", fields="argument-hint: [a] [b]\n")
    world.write(".skillsight.toml", 'hosts = ["opencode"]')
    assert [finding["severity"] for finding in world.findings()] == ["warning"]


@pytest.mark.parametrize(
    ("name", "content", "line", "words"),
    [
        (USER, "\n\nhosts = [codex]", 3, "not valid TOML"),
        (USER, "hosts = []".encode("utf-16"), 1, "UTF-16"),
        (
            ".claude/settings.json",
            '{\n"skillOverrides": {},\n}',
            3,
            "Claude Code ignores the whole file",
        ),
        (".claude/settings.json", '{\n"skillOverrides": {"a": "no"}}', 2, "none of on, name-only"),
        ("~/.config/opencode/opencode.json", '{\n"a" 1}', 2, "OpenCode does not start"),
    ],
)
def test_a_broken_file_is_named_and_the_rest_works(world, name, content, line, words):
    world.skill(".claude/skills/demo")
    world.write(name, content)
    (finding,) = world.findings()
    assert (world.short(finding["path"]), finding["line"]) == (name, line)
    assert words in finding["message"]
    listed = world.run("list")
    assert words in listed.err
    assert "demo" in listed.out


def test_a_list_with_nothing_valid_in_it_leaves_the_default(world):
    world.skill(".claude/skills/demo", fields="argument-hint: [a] [b]\n")
    world.write("~/.opencode/x")
    world.write(".skillsight.toml", 'hosts = ["open-code"]\nroots = ["a\\u0000b"]')
    assert [finding["severity"] for finding in world.findings()] == ["warning"] * 3
