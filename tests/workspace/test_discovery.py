import pytest

from tests.support.world import World, skill_text

FOLDERS = ("bitfun", "claude", "codex", "cursor", "opencode", "agents")


def test_every_root_at_every_level(world):
    for folder in FOLDERS:
        for base in ("app", ".", "~"):
            world.skill(f"{base}/.{folder}/skills/demo")
    world.skill("~/.config/opencode/skills/demo")
    world.skill("~/theirs/demo")
    world.skill("~/ours/group/demo")
    world.write("opencode.jsonc", '{/* roots */ "skills": {"paths": ["~/theirs"],}}')
    world.write("~/.config/skillsight/config.toml", 'roots = ["~/ours"]')
    states = world.states(cwd="app")
    assert list(states) == [
        *(f"project:{folder}:demo" for folder in FOLDERS),
        *(f"project:{folder}@..:demo" for folder in FOLDERS),
        *(f"home:{folder}:demo" for folder in FOLDERS),
        "config:opencode:demo",
        "config:path@~/theirs:demo",
        "config:path@~/ours:group/demo",
    ]
    assert list(states.values()) == ["active"] + ["shadowed"] * 20


def test_parents_count_up_to_the_repository_root_only(world):
    world.skill("../.claude/skills/above")
    world.skill(".claude/skills/top")
    world.skill("app/.claude/skills/below")
    assert list(world.states()) == ["project:claude:top"]
    world.path(".git").rmdir()
    assert list(world.states(cwd="app")) == ["project:claude:below"]


def test_in_the_home_folder_its_roots_are_home_roots(world):
    world.skill("~/.claude/skills/own", "a: b\n  c")
    assert world.states(cwd="~/") == {"home:claude:own": "active"}
    assert world.findings(cwd="~/") == []
    assert world.findings(".claude", cwd="~/")[0]["code"] == "invalid-yaml"


def test_overrides_add_their_roots(world):
    world.skill("~/cc/skills/a")
    world.skill("~/.claude/skills/b")
    env = {"CLAUDE_CONFIG_DIR": str(world.path("~/cc"))}
    assert list(world.states(env=env)) == ["home:claude-config-dir:a", "home:claude:b"]
    verdict = world.json("why", "b", env=env)["copies"][0]["verdicts"][0]
    assert (
        verdict["reason"] == "`CLAUDE_CONFIG_DIR` is set, so it does not read `~/.claude/skills`."
    )


def test_links_make_one_skill_with_the_strongest_key(world):
    world.skill(".agents/skills/demo")
    world.link(".claude/skills/demo", "../../.agents/skills/demo")
    world.link(".cursor/skills", "../.agents/skills")
    (skill,) = (listed for listed in world.json("list")["skills"] if listed["name"] == "demo")
    assert (skill["key"], skill["state"], len(skill["paths"])) == (
        "project:claude:demo",
        "active",
        3,
    )
    assert world.findings() == []


def test_loops_are_not_followed(world):
    world.skill(".claude/skills/demo")
    world.skill("elsewhere/other")
    for name, target in {
        "loop": ".",
        "top": "../..",
        "demo/up": "..",
        "a/b": "../c",
        "c/d": "../a",
    }.items():
        world.link(f".claude/skills/{name}", target)
    assert list(world.states()) == ["project:claude:demo"]


def test_commands_plugins_and_an_agents_builtins_stay_in_its_own_view(world):
    world.write(".claude/commands/git/push.md", "Push it.\n")
    world.skill("~/.codex/skills/.system/imagegen")
    assert world.states() == {}
    assert [skill["name"] for skill in world.json("list", "--host", "claude-code")["skills"]] == [
        "git:push"
    ]
    (builtin,) = world.json("list", "--host", "codex")["skills"]
    assert (builtin["level"], builtin["state"]) == ("builtin", "active")


def test_a_repository_that_only_publishes_skills(world):
    for folder in (
        "skills/vendor",
        "plugins/p/skills/b",
        "dist/c",
        "node_modules/x/d",
        "docs/e",
        "docs/kept",
        "copy/f",
    ):
        world.write(f"{folder}/SKILL.md", "No front matter.\n")
    world.write(".gitignore", "/dist/\n!\nbad\\\n[z-a]\n/\na\\/b\n[[:alpha:]]x\n")
    world.write("docs/.gitignore", "*\n!kept/\n!kept/*\n")
    world.write("copy/.git", "gitdir: elsewhere\n")
    world.write("guide/skill.md", "# A page about skills\n")
    assert [world.short(finding["path"]) for finding in world.findings()] == [
        f"{folder}/SKILL.md" for folder in ("docs/kept", "plugins/p/skills/b", "skills/vendor")
    ]
    assert world.states() == {}
    assert len(world.findings("dist")) == len(world.findings("node_modules/x/d/SKILL.md")) == 1


def test_a_repository_that_is_one_skill_may_have_any_folder_name(world):
    world.skill(".", name="demo")
    assert world.json("check") == {"findings": [], "checked": 1}


@pytest.mark.parametrize(
    "named", ["", ".claude", ".claude/skills/demo", ".claude/skills/demo/SKILL.md"]
)
def test_a_path_outside_the_workspace_is_judged_by_its_own_root(world, named):
    other = World(world.top / "other")
    other.write(".claude/skills/demo/SKILL.md", "---\ndescription: Works in Claude Code.\n---\n")
    assert [
        (finding["code"], finding["severity"]) for finding in world.findings(other.path(named))
    ] == [("missing-name", "hint")]


def test_bitfun_reads_the_start_folder_and_its_settings(world):
    for folder in (
        ".claude/skills/parent",
        "app/.agents/skills/a",
        "app/.claude/skills/a",
        "app/.codex/skills/g/deep",
        "~/.bitfun/skills/unread",
        "~/.local/share/BitFun/skills/own",
    ):
        world.skill(folder)
    assert world.states("--host", "bitfun", cwd="app") == {
        "project:claude:a": "active",
        "project:agents:a": "shadowed",
        "project:codex:g/deep": "active",
        "home:bitfun-data:own": "active",
    }
    disabled = '{"coding_shared": {"skills": {"disabled_project_skills": ["project::claude::a"]}}}'
    world.write("app/.bitfun/config/agent_profiles.json", disabled)
    states = world.states("--host", "bitfun", cwd="app")
    assert (states["project:claude:a"], states["project:agents:a"]) == ("disabled", "active")


def test_bitfun_under_its_new_name(world):
    for root in (".openbitfun", ".claude", "~/.local/share/openbitfun", "~/.codex"):
        world.skill(f"{root}/skills/{'own' if '~' in root else 'shared'}")
    world.skill(
        ".claude/skills/lenient", fields="model: opus\n", body="!`date` ${CLAUDE_SKILL_DIR}"
    )
    world.skill(".claude/skills/forked", fields="context: fork\n")
    world.skill(".openbitfun/skills/flagged", fields="user-invocable: maybe\n")
    assert world.states("--host", "bitfun") == {
        "project:openbitfun:shared": "active",
        "project:claude:shared": "shadowed",
        "project:claude:lenient": "active",
        "project:claude:forked": "dropped",
        "project:openbitfun:flagged": "dropped",
        "home:openbitfun-data:own": "active",
        "home:codex:own": "shadowed",
    }
    own_view = world.states()  # The new roots come last there.
    assert own_view["project:claude:shared"] == own_view["home:codex:own"] == "active"
    off = '{"Standard": {"skills": {"disabled_project_skills": ["project::openbitfun::shared"]}}}'
    world.write(".openbitfun/config/agent_profiles.json", off)
    assert world.states("--host", "bitfun")["project:openbitfun:shared"] == "disabled"


def test_cursor_says_what_is_unknown(world):
    world.skill(".cursor/skills/g/fine")
    world.skill(".cursor/skills/odd", "a: b")
    result = world.json("list", "--host", "cursor")
    assert result["host"]["evidence"] == "documentation"
    assert [skill["state"] for skill in result["skills"]] == ["active", "unknown"]


def test_opencode_hides_what_a_permission_denies(world):
    for name in ("internal-a", "internal-b", "public"):
        world.skill(f".opencode/skills/{name}")
    world.write(
        "opencode.json", '{"permission": {"skill": {"internal-*": "deny", "internal-b": "allow"}}}'
    )
    skills = world.json("list", "--host", "opencode")["skills"]
    assert [(skill["state"], skill["modelVisible"]) for skill in skills] == [
        ("active", False),
        ("active", True),
        ("active", True),
    ]


def test_a_file_beside_a_folder_of_its_name_has_a_key_of_its_own(world):
    world.write(".claude/skills/pdf.md", skill_text("pdf", body="The stray one."))
    assert world.json("why", "project:claude:pdf")["copies"][0]["key"] == "project:claude:pdf.md"
    world.skill(".claude/skills/pdf", body="The real one.")
    world.write(".claude/commands/pdf.md", "A command.")
    world.skill(".claude/commands/pdf")
    assert {
        copy["key"]: world.short(copy["path"]) for copy in world.json("why", "pdf")["copies"]
    } == {
        "project:claude:pdf": ".claude/skills/pdf/SKILL.md",
        "project:claude:pdf.md": ".claude/skills/pdf.md",
        "project:commands:pdf": ".claude/commands/pdf.md",
        "project:commands:pdf/SKILL.md": ".claude/commands/pdf/SKILL.md",
    }
    assert "The real one." in world.json("show", "project:claude:pdf")["text"]
