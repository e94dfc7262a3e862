import random
import shutil
import subprocess

import pytest

from skillsight_model.skills.document import Document
from tests.conformance.generate import skill_file
from tests.support.mendable import MENDABLE
from tests.support.world import skill_text

GIT = shutil.which("git")
DEMO = ".agents/skills/demo/SKILL.md"


@pytest.mark.parametrize(("text", "meant"), MENDABLE.values(), ids=MENDABLE)
def test_a_fix_leaves_a_clean_skill_with_the_meant_description(world, text, meant):
    world.write(DEMO, text.format("demo"))
    world.link(".claude/skills/demo", "../../.agents/skills/demo")
    assert world.findings()
    assert world.json("check", "--fix")["findings"] == []
    for host in ("claude-code", "codex", "opencode", "cursor", "bitfun"):
        (skill,) = world.json("list", "--host", host)["skills"]
        assert (skill["state"], skill["description"]) == ("active", meant)


def test_a_fix_keeps_every_other_byte_and_the_mode(world):
    rest = "\r\n# note \t\n---\r\nMixed\nends\r\u2028\x0c and no last one"
    path = world.write(DEMO, f"\ufeff---\r\nname: demo\r\ndescription:  a: b {rest}")
    path.chmod(0o750)
    world.run("check", "--fix")
    assert world.read(DEMO) == f'---\r\nname: demo\r\ndescription:  "a: b" {rest}'
    assert path.stat().st_mode & 0o777 == 0o750
    assert [entry.name for entry in path.parent.iterdir()] == ["SKILL.md"]


@pytest.mark.parametrize(
    "fields",
    [
        'description: "Never closed',
        'description: "Say "hi" now"',
        "description: Does it # to do: shorten",
        "description: A.\n license: MIT",
        "description: A.\nallowed-tools: [Read, Grep",
        "description: A.\ndescription: B.",
        "description: [one, two]",
        "description: Use when: x\n  # a comment",
        "description: A.\nallowed-tools: - Read\n  - Bash",
        "description: Does it\n  Allowed-Tools: Bash",
        "description: > Deploys\n  the app",
        "description: A.\nmodel: sonnet\n  effort: high",
    ],
)
def test_text_with_two_readings_is_left_alone(world, fields):
    text = f"---\nname: demo\n{fields}\n---\n"
    world.write(DEMO, text)
    assert world.json("check", "--fix")["findings"]
    assert world.read(DEMO) == text


def test_diff_writes_nothing_and_applies_as_a_patch(world):
    before = "---\r\nname: demo\r\ndescription: a: b\r\n---"
    world.write(DEMO, before)
    ran = world.spawn("check", "--diff")
    assert world.read(DEMO) == before
    (diff,) = (fixed["diff"] for fixed in world.json("check", "--diff")["fixed"])
    assert ran.out == diff.replace("\r\n", "\n")
    subprocess.run(
        [GIT, "apply"], input=diff.encode(), cwd=world.project, env=world.env, check=True
    )
    assert world.read(DEMO) == before.replace("a: b", '"a: b"')


def test_home_linked_and_installed_skills_are_fixed_only_when_named(world):
    broken = {
        "~/.claude/skills/own": "own",
        "~/library/linked": "linked",
        ".agents/skills/pdf": "pdf",
    }
    for folder in broken:
        world.skill(folder, "a: b")
    world.link(".agents/skills/linked", "~/library/linked")
    world.write("skills-lock.json", '{"version": 1, "skills": {"pdf": {"source": "a/b"}}}')
    assert world.json("check", "--fix")["fixed"] == []
    world.run("check", "--fix", world.path("~/.claude/skills"), ".agents/skills")
    for folder, name in broken.items():
        assert world.read(f"{folder}/SKILL.md") == skill_text(name, '"a: b"')
    assert world.path(".agents/skills/linked").is_symlink()


def test_the_sidecar_is_fixed_too(world):
    world.skill(".codex/skills/demo")
    world.write(
        ".codex/skills/demo/agents/openai.yaml", "policy:\n  allow_implicit_invocation: no\n"
    )
    world.run("check", "--fix")
    assert world.json("list", "--host", "codex")["skills"][0]["modelVisible"] is False


def test_fixing_settles_and_breaks_nothing(world):
    rng = random.Random(7)
    before = {f".agents/skills/s{n}/SKILL.md": skill_file(rng, f"s{n}") for n in range(600)}
    for name, text in before.items():
        world.write(name, text)
    loaded = {key for key, state in world.states("--host", "codex").items() if state == "active"}
    assert len(world.json("check", "--fix")["fixed"]) > 100
    assert world.json("check", "--fix")["fixed"] == []
    assert loaded <= {
        key for key, state in world.states("--host", "codex").items() if state == "active"
    }
    for name, text in before.items():
        assert Document(text).front.error or not Document(world.read(name)).front.error
        assert world.read(name).endswith(text[text.index("# Heading") :])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("paths:\n  - **/*.ts # ts", 'paths:\n  - "**/*.ts" # ts'),
        ("allowed-tools: * # all", 'allowed-tools: "*" # all'),
        (
            "hooks:\n  a: *\n  run: |\n    msg: b: c\n    - *x",
            'hooks:\n  a: "*"\n  run: |\n    msg: b: c\n    - *x',
        ),
        ("allowed_tools: a\nallowedTools: b", "allowed-tools: a\nallowedTools: b"),
        ("content: fork\nshell: dash\ncontext: work", "content: fork\nshell: dash\ncontext: work"),
    ],
)
def test_a_fix_leaves_comments_scripts_and_other_words_alone(world, before, after):
    path = world.skill(".claude/skills/demo", fields=f"{before}\n")
    world.run("check", "--fix")
    assert path.read_text() == skill_text("demo", fields=f"{after}\n")


@pytest.mark.parametrize(
    "fields", ['{"description": "A."}', "  name: demo\n  description: When: x"]
)
def test_no_name_is_added_where_it_would_break_or_repeat(world, fields):
    path = world.write(DEMO, f"---\n{fields}\n---\n")
    world.run("check", "--fix")
    assert path.read_text() == f"---\n{fields}\n---\n"


@pytest.mark.parametrize(
    ("fields", "mended"),
    [
        ("metadata:\n\ta:\n\t\tb: 1\n", "metadata:\n  a:\n    b: 1\n"),
        ("metadata:\n    a: 1\n\tb: 2\n", "metadata:\n    a: 1\n    b: 2\n"),
        ("metadata:\n  a:\n\tb: 1\n", None),
        (
            "hooks:\n    Stop:\n\t\t- a\n    Start:\n\t\t- b\n",
            "hooks:\n    Stop:\n    - a\n    Start:\n    - b\n",
        ),
        ("metadata:\n\tscript: |\n\t\tall:\n\t\t\tmake\n", None),
        ("alowed-tools: Bash\n", "allowed-tools: Bash\n"),
        ("allowed_tools: Bash\n", "allowed-tools: Bash\n"),
        ("user-invokable: false\n", "user-invocable: false\n"),
        ("unallowed-tools: Bash\n", None),
        ("isallowed-tools: Bash\n", None),
        ("_allowed-tools: Bash\n", None),
        ("x-allowed-tools: Bash\n", None),
        ("allowed-tools2: Bash\n", None),
        ("allowed-pools: Bash\n", None),
        ("user-uninvocable: true\n", None),
        ("when_to_use\uff1a 部署时\n", "when_to_use: 部署时\n"),
    ],
)
def test_a_fix_is_safe_only_where_the_text_has_one_meaning(world, fields, mended):
    path = world.skill(".claude/skills/demo", fields=fields)
    before = path.read_text()
    assert world.findings()
    world.run("check", "--fix")
    assert path.read_text() == before.replace(fields, mended or fields)


def test_a_negated_key_is_never_taken_for_the_one_that_grants(world):
    world.skill(".claude/skills/demo", fields="unallowed-tools: Bash\n")
    (finding,) = world.findings()
    assert finding["message"].endswith("Write `disallowed-tools`.")


@pytest.mark.parametrize(
    "front",
    [
        "name: demo\ndescription\uff1a部署服务",
        "name: demo\ndescription\uff1a\u3000部署服务\nlicense: MIT",
        "name\uff1ademo\ndescription\uff1a部署服务",
        "name: demo\ndescription\uff1aUse when: deploying",
    ],
)
def test_a_full_width_colon_is_blamed_on_its_own_line(world, front):
    world.write(".codex/skills/demo/SKILL.md", f"---\n{front}\n---\n")
    (finding,) = world.findings()
    assert "\uff1a" in finding["excerpt"]
    assert "the full-width colon" in finding["message"]
    if finding["fix"]:
        world.run("check", "--fix")
        (skill,) = world.json("list", "--host", "codex")["skills"]
        assert (skill["state"], skill["description"]) == ("active", "部署服务")
