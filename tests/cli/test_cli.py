import os
import subprocess

import pytest

from tests.support.running import open_terminal
from tests.support.world import SKILLSIGHT


def test_check_shows_an_excerpt_and_fails_on_errors(world):
    world.skill(".codex/skills/demo", "数据 *is*: here\n  too")
    ran = world.spawn("check")
    assert ran.status == 1
    assert ran.out == (
        ".codex/skills/demo/SKILL.md:3:14: error[invalid-yaml]\n"
        " 3 | description: 数据 *is*: here\n"
        "   |              ^^^^^^^^^^^^^^^\n"
        "   = The front matter is not valid YAML: `description` holds `: `. Codex drops "
        "the skill. Put the\n"
        "     value in quotes.\n"
        "   = Fix: Put the value in quotes\n"
        "\n"
        "Checked 1 skill: 1 error. `--fix` mends 1.\n"
    )
    assert world.spawn("check", "--fix").status == 0


def test_warnings_do_not_fail(world):
    world.skill(".codex/skills/demo", "Issue #1")
    assert world.run("check").status == 0


@pytest.mark.parametrize(
    ("arguments", "status", "code", "hint"),
    [
        (["check", "--host", "claude"], 2, "invalid-params", "`claude-code`"),
        (["check", "missing"], 2, "invalid-params", "Check the path"),
        (["check", "notes.txt"], 2, "invalid-params", "Name a SKILL.md"),
        (["check", "--nonsense"], 2, "invalid-params", "--help"),
        (["rule", "dead-links"], 2, "invalid-params", "`dead-link`"),
        (["why", "reveiw"], 1, "not-found", "`review`"),
    ],
)
def test_a_failure_has_a_code_and_a_hint(world, arguments, status, code, hint):
    world.skill(".claude/skills/review")
    world.write("notes.txt")
    ran = world.run(*arguments, "--format", "json")
    assert (ran.status, ran.json["error"]["code"]) == (status, code)
    assert hint in ran.json["error"]["hint"]
    ran = world.run(*arguments)
    assert (ran.status, ran.out) == (status, "")
    assert hint in ran.err


def test_sarif_and_github(world):
    world.skill(
        ".agents/skills/a,b", "Save 5% #1", name="a,b", fields="# skillsight: ignore name-format\n"
    )
    (run,) = world.run("check", "--format", "sarif").json["runs"]
    (result,) = run["results"]
    assert result["ruleId"] in [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": ".agents/skills/a%2Cb/SKILL.md"},
        "region": {"startLine": 3, "startColumn": 22, "endLine": 3, "endColumn": 24},
    }
    assert world.run("check", "--format", "github").out.startswith(
        "::warning "
        "file=.agents/skills/a%2Cb/SKILL.md,line=3,endLine=3,col=22,endColumn=24,title=description-cut::YAML"
    )


def test_why_gives_every_copy_and_each_verdict(world):
    world.skill(".claude/skills/deploy", "Team.")
    world.skill("~/.claude/skills/deploy", "Mine.")
    world.skill("vendor-skills/deploy", "Loose.")
    copies = world.json("why", "deploy")["copies"]
    assert [(copy["state"], *(v["state"] for v in copy["verdicts"][:3])) for copy in copies] == [
        ("active", "shadowed", "unseen", "contested"),
        ("shadowed", "active", "unseen", "contested"),
        ("unlisted", "unseen", "unseen", "unseen"),
    ]
    assert world.json("why", "home:claude:deploy")["copies"] == copies
    text = world.run("why", "/deploy").out
    assert "Claude Code loads `~/.claude/skills/deploy/SKILL.md` instead." in text
    assert copies[0]["verdicts"][1]["cure"] == "Link the skill's folder into `.codex/skills`."


def test_why_explains_a_skill_that_nobody_loads(world):
    world.write(".claude/skills/pdf/skill.md", "---\nname: pdf\ndescription: A.\n---\n")
    text = world.run("why", "pdf").out
    assert "No agent loads it when started here." in text
    assert "Rename it `SKILL.md`." in text


def test_why_finds_a_skill_by_any_agents_name_for_it(world):
    world.skill(".claude/skills/folder", name="declared")
    world.write(".claude/commands/git/push.md", "Push.")
    assert world.json("why", "folder")["copies"] == world.json("why", "declared")["copies"]
    assert world.json("why", "git:push")["copies"][0]["verdicts"][0]["state"] == "active"


@pytest.mark.parametrize("arguments", [["check"], ["list"], ["why", "demo"]])
def test_a_skill_cannot_steer_the_terminal(world, arguments):
    world.skill(".claude/skills/demo", "a: \x1b]0;title\x07 [red]b[/red] \x9b2J")
    leader, follower = open_terminal()
    subprocess.run(
        [*SKILLSIGHT, *arguments], stdout=follower, env=world.env | {"TERM": "xterm"}, timeout=60
    )
    shown = os.read(leader, 100_000).decode()
    os.close(leader), os.close(follower)
    assert "\x1b[1m" in shown
    assert "[red]b[/red]" in shown
    assert not any(code in shown for code in ("\x1b]", "\x07", "\x9b"))


def test_a_mistyped_command_gets_the_nearest(world):
    ran = world.run("chek")
    assert (ran.status, ran.err) == (
        2,
        "skillsight: `chek` is not a command. Did you mean `check`?\n",
    )


def test_the_bare_program_shows_all_its_commands(world):
    shown = subprocess.check_output(SKILLSIGHT, env=world.env, text=True).split()
    assert {"check", "serve", "run", "install", "workflow"} <= set(shown)
