"""What `check` tells a publisher. The real installers confirm these in `make conformance`."""

import pytest

from tests.publishing.repositories import SHOP, market, plugin
from tests.support.markup import check_findings


def messages(findings):
    return " ".join(finding["message"] for finding in findings)


def codes(world, *arguments, **options):
    return [
        (world.short(finding["path"]), finding["severity"], finding["code"])
        for finding in world.findings(*arguments, **options)
    ]


def test_a_sound_marketplace_for_every_agent_has_no_finding(world):
    entry = {"name": "kit", "source": "./plugins/kit"}
    for folder in (".claude-plugin", ".agents/plugins", ".github/plugin"):
        market(world, entry, file=f"{folder}/marketplace.json")
    plugin(world, "plugins/kit", "tidy")
    plugin(world, "plugins/kit", agent="codex", skills="./skills/")
    world.write("plugins/kit/gemini-extension.json", '{"name": "kit", "version": "1"}')
    assert world.findings() == []


@pytest.mark.parametrize(
    ("file", "agent"),
    [
        (".claude-plugin/marketplace.json", "claude-code"),
        (".claude-plugin/plugin.json", "claude-code"),
        (".agents/plugins/marketplace.json", "codex"),
        (".codex-plugin/plugin.json", "codex"),
        (".github/plugin/marketplace.json", "copilot"),
        (".plugin/plugin.json", "copilot"),
        ("gemini-extension.json", "gemini"),
    ],
)
@pytest.mark.parametrize(
    ("content", "cause"),
    [('{"name": "a",\n}', "not valid"), ("[]", "not an object"), ("{}".encode("utf-16"), "UTF-8")],
)
def test_a_manifest_that_does_not_parse_is_one_error(world, file, agent, content, cause):
    world.skill("skills/tidy")
    world.write(file, content)
    for arguments in ((), (file,), (".",), ("--host", agent)):
        (finding,) = world.findings(*arguments)
        assert (world.short(finding["path"]), finding["severity"]) == (file, "error")
        assert (finding["code"], finding["hosts"]) == ("rejected-manifest", [agent])
        assert cause in finding["message"]
    assert world.findings("skills/tidy") == world.findings("--host", "opencode") == []


def test_entries_that_claude_code_cannot_follow(world):
    for name in ("kit", "twice", "bare", "both"):
        world.skill(f"{name}/skills/{name}")
    world.skill("dist/built/skills/built")
    world.write(".gitignore", "dist/\n")
    plugin(world, "both")
    findings = check_findings(
        world,
        f"""
        === .claude-plugin/marketplace.json
        {{{SHOP}, "plugins": [
          {{"name": "kit", "source": "./kit", "skills": [«error dead-entry|"./skills/kitt"»,
            «error dead-entry|"./skills/kit/SKILL.md"», «error dead-entry|"./../twice"»],
            "hooks": «warning dead-entry|"./hooks.json"»}},
          {{"name": "gone", "source": «error dead-entry|"./gone"»}},
          {{"name": "built", "source": «error dead-entry|"./dist/built"»}},
          {{"name": «error install-clash|"kit"», "source": "./twice"}},
          {{"name": "bare", "source": «error rejected-manifest|"bare"»}},
          {{"name": "odd", "source": "./kit", "author": «error rejected-manifest|"me"»}},
          {{"name": "both", "source": "./both", "strict": «error rejected-manifest|false»,
            "skills": "./skills"}},
          {{"name": "far", "source": {{"source": "github", "repo": "acme/far"}}}},
          {{"name": "near", "source": "./kit", "dependencies": ["far", "kit", "other@market"]}},
          {{"name": "needy", "source": "./kit", "dependencies": «error dead-entry|["no"]}},»
          «error rejected-manifest|7»
        ]}}
        """,
    )
    assert "Did you mean `./skills/kit`?" in messages(findings)


def test_each_agent_reads_the_plugin_root_in_its_own_way(world):
    world.skill("all/kit/skills/tidy")
    root = {"pluginRoot": "./all"}
    market(world, {"name": "kit", "source": "kit"}, metadata=root)
    assert world.findings() == []
    market(world, {"name": "kit", "source": "./kit"}, metadata=root)
    assert ("error", "dead-entry") in [found[1:] for found in codes(world)]
    assert world.findings("--host", "copilot") == []


@pytest.mark.parametrize(
    ("name", "owner", "is_refused"),
    [
        ("agent-skills", "Someone", True),
        ("agent-skills", "Anthropic", False),
        ("claude-plugins-x", "Someone", True),
        ("my shop", "Someone", True),
        ("claude-tools", "Someone", False),
    ],
)
def test_a_marketplaces_name(world, name, owner, is_refused):
    market(world, name=name, owner={"name": owner})
    assert [found[2] for found in codes(world)] == ["rejected-manifest"] * is_refused


def test_another_agents_manifest_counts_only_for_an_agent_that_is_named(world):
    world.write("~/.codex/config.toml")
    plugin(world, "kit", "tidy")
    market(world, {"name": "other", "source": "./kit"})
    expected = [("kit/.claude-plugin/plugin.json", "warning", "rejected-manifest")]
    assert codes(world) == []
    assert codes(world, "--host", "codex") == expected
    world.write(".skillsight.toml", 'hosts = ["codex"]')
    assert codes(world) == expected


def test_a_skill_that_the_entry_omits(world):
    market(world, {"name": "kit", "source": "./", "strict": False, "skills": ["./skills/sort"]})
    for folder in ("skills/sort", "skills/tidy", "skills/drafts/next", "skills/misc/extra"):
        world.skill(folder)
    world.skill("skills/own", fields="metadata:\n  internal: true\n")
    (finding,) = world.findings()
    assert codes(world) == [("skills/tidy/SKILL.md", "warning", "unpublished-skill")]
    assert "in no plugin entry" in finding["message"]
    assert "Add `./skills/tidy`" in finding["message"]
    assert world.findings("skills/tidy/SKILL.md") == [finding]


def test_a_repository_that_is_named_from_outside(world):
    market(world, {"name": "kit", "source": "./gone"})
    expected = [(".claude-plugin/marketplace.json", "error", "dead-entry")]
    assert codes(world, "project", cwd="..") == codes(world, world.project, cwd="~/") == expected


def test_skills_that_no_plugin_reaches(world):
    market(world, {"name": "kit", "source": "./plugins/kit"})
    plugin(world, "plugins/kit", "a", "b", "c", "d", "e", "group/deep")
    plugin(world, "plugins/forgotten", "one", "two")
    world.skill("skills/stray")
    assert codes(world) == [
        ("plugins/forgotten/.claude-plugin/plugin.json", "warning", "unpublished-skill"),
        ("plugins/kit/skills/group/deep/SKILL.md", "warning", "unpublished-skill"),
        ("skills/stray/SKILL.md", "warning", "unpublished-skill"),
    ]
    assert "`one` and `two`" in messages(world.findings())


def test_a_skill_at_the_top_hides_the_others_from_the_skills_package(world):
    world.skill(".", name="whole")
    world.skill("skills/part")
    assert codes(world) == [("skills/part/SKILL.md", "warning", "unpublished-skill")]
    assert "makes the whole repository one skill" in messages(world.findings())


def test_namesakes_clash_where_no_plugin_tells_them_apart(world):
    market(world, *({"name": name, "source": f"./{name}"} for name in "abc"))
    for name, description in zip("abc", ("One.", "Two.", "One."), strict=True):
        world.skill(f"{name}/skills/review", description)
    world.write("a/commands/go.md", "Go.")
    world.skill("a/skills/go")
    assert codes(world) == [
        ("a/skills/go/SKILL.md", "warning", "install-clash"),
        ("b/skills/review/SKILL.md", "hint", "install-clash"),
    ]
    world.write("README.md", "Run `npx skills add acme/shop`.")
    assert {severity for _, severity, _ in codes(world)} == {"warning"}
    by_command, by_package = world.findings()
    assert (by_command["hosts"], by_package["hosts"]) == (["claude-code"], [])
    assert "`npx skills` gives the name `review` to `a/skills/review" in by_package["message"]


def test_a_skill_written_for_its_plugin_is_held_to_npx_skills_only_if_that_is_offered(world):
    market(world, {"name": "kit", "source": "./kit"})
    world.write("kit/lib/help.md")
    world.skill("kit/skills/tidy", body="Read `${CLAUDE_PLUGIN_ROOT}/lib/help.md`.")
    assert codes(world) == []
    world.write("README.md", "Run `npx skills add acme/shop`.")
    assert codes(world) == [("kit/skills/tidy/SKILL.md", "warning", "lost-path")]


def test_what_only_npx_skills_loses_is_one_group_unless_that_is_offered(world):
    market(world, {"name": "kit", "source": "./kit"})
    for number in range(9):
        world.write(f"kit/lib/{number}.md")
        world.skill(f"kit/skills/s{number}", body=f"[A](../../lib/{number}.md) [B](../../lib/0.md)")
    assert [severity for _, severity, _ in codes(world)] == ["hint"] * 9
    assert world.run("check").out.count("[lost-path]") == 1


def test_a_skills_file_in_place_of_its_folder_is_one_finding(world):
    market(world, {"name": "kit", "source": "./kit"})
    world.write("kit/.claude-plugin/plugin.json", '{"name": "kit", "skills": "./SKILL.md"}')
    world.skill("kit")
    assert codes(world) == [("kit/.claude-plugin/plugin.json", "error", "dead-entry")]
    market(world, *({"name": name, "source": f"./{name}"} for name in ("kit", "other")))
    plugin(world, "other", "sort")
    world.skill("other")
    assert ("other/SKILL.md", "warning", "unpublished-skill") in codes(world)


def test_a_plugin_that_is_a_pattern_needs_no_entry(world):
    market(world, {"name": "kit", "source": "./kit"})
    plugin(world, "kit", "tidy")
    for number, folder in enumerate(("example-plugin", "templates/mine", "drafts/new", "lost")):
        plugin(world, folder, f"s{number}")
    world.write("lost/commands/s3.md", "Go.")
    (finding,) = (one for one in world.findings() if one["code"] == "unpublished-skill")
    assert "nobody receives `s3` from" in finding["message"]


def test_paths_that_do_not_survive(world):
    market(world, {"name": "kit", "source": "./kit"})
    for name in ("shared/style.md", "docs/guide.md", "kit/lib/help.md", "kit/skills/tidy/out.md"):
        world.write(name)
    world.write(".gitignore", "out.md\n")
    world.skill("kit/skills/sort")
    world.write("kit/agents/clerk.md", "---\nname: clerk\ndescription: Files.\n---\n")
    archive = """
        === kit/skills/tidy/SKILL.md
        ---
        name: tidy
        description: Tidies.
        ---
        Read [it](«warning lost-path|../../../shared/style.md»), [again](../../../shared/style.md),
        [the guide](«warning lost-path|docs/guide.md»), [this](«warning lost-path|out.md»),
        `«SEVERITY lost-path|../../lib/help.md»`, [sort](../sort/SKILL.md) and `../your/file`.
        Its subagent is in `../../agents/clerk.md`.
        """
    check_findings(world, archive.replace("SEVERITY", "hint"))
    world.write("README.md", "Run `npx skills add acme/shop`.")
    check_findings(world, archive.replace("SEVERITY", "warning"))


def test_a_path_from_the_plugins_variable(world):
    market(world, {"name": "kit", "source": "./kit"})
    world.write("scripts/run.md")
    world.skill("kit/skills/tidy", body="Read `${CLAUDE_PLUGIN_ROOT}/../scripts/run.md`.")
    assert ("kit/skills/tidy/SKILL.md", "warning", "lost-path") in codes(world)


def test_a_path_on_the_authors_disk(world):
    notes = world.write("skills/tidy/notes.md")
    world.write("README.md")
    world.skill("skills/tidy", body=f"Read {notes}, and update [this](README.md).")
    assert codes(world) == [("skills/tidy/SKILL.md", "warning", "lost-path")]
    assert "by its place on this machine" in messages(world.findings())


def test_symbolic_links(world):
    plugin(world, ".", "tidy")
    world.write("shared/a.md")
    world.write("~/private.md")
    world.link("skills/tidy/a.md", "../../shared/a.md")
    world.link("skills/sort", "../shared/sort")
    world.skill("shared/sort")
    assert codes(world) == []
    plugin(world, ".", agent="codex")
    assert codes(world) == [
        ("shared/sort/SKILL.md", "warning", "dropped-on-install"),
        ("skills/tidy/SKILL.md", "warning", "lost-path"),
    ]
    assert [finding["hosts"] for finding in world.findings()] == [["codex"], ["codex"]]
    world.link("skills/tidy/b.md", "~/private.md")
    world.link("skills/gone", "../nothing")
    assert ("skills/gone", "error", "dead-entry") in codes(world)
    assert "The link `b.md` leads to nothing that a clone" in messages(world.findings())


def test_a_call_to_a_skill_that_is_not_shipped(world):
    plugin(world, ".", "code-audit")
    for folder in ("drafts/audit", ".claude/skills/release", "drafts/init", "drafts/outline"):
        world.skill(folder)
    world.write("commands/go.md", "Go.")
    findings = check_findings(
        world,
        """
        === skills/build/SKILL.md
        ---
        name: build
        description: Builds.
        ---
        Use /«warning unshipped-call|audit», /audit again, `/«warning unshipped-call|release»` and
        /«warning unshipped-call|kit:gone». Fine: /code-audit /kit:go /go /init /other:audit /route.
        Then use the `«warning unshipped-call|outline»` skill.
        """,
    )
    assert "`/audit` is the skill in `drafts/audit/SKILL.md`" in messages(findings)


def test_a_fault_that_an_agent_and_an_installer_mind_is_one_finding(world):
    world.write(".skillsight.toml", 'hosts = ["claude-code", "cursor"]')
    plugin(world, ".")
    world.skill("skills/find", "Finds a term. Use when: one is lost.")
    (finding,) = world.findings()
    assert finding["code"] == "invalid-yaml"
    assert (
        "Cursor" in finding["message"] and "with `npx skills` do not get it" in finding["message"]
    )
    assert world.findings("--fix") == []


def test_an_installer_drops_what_no_agent_in_use_minds(world):
    world.write(".skillsight.toml", 'hosts = ["claude-code"]')
    world.write(".plugin/plugin.json", '{"name": "kit"}')
    world.skill("skills/find", fields="argument-hint: [term]\n")
    (finding,) = (found for found in world.findings() if found["code"] == "dropped-on-install")
    assert (finding["hosts"], finding["line"]) == (["copilot"], 4)


def test_other_programs_manifests_and_fixtures_are_left_alone(world):
    world.write("plugin.json", '{"id": 5')
    world.write("marketplace.json", '{"plugins": [5]}')
    world.write("tests/fixtures/bad/.claude-plugin/plugin.json", "{")
    world.skill("tests/fixtures/bad/skills/a")
    assert world.findings() == []
    assert world.json("list")["published"] == []
