"""Failures when a skill is called: scripts, files, variables, inline commands and subagents."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillsight.workspace.workspace import Workspace
from skillsight_model.checks.check import check_skill
from skillsight_model.skills.shell import commands
from skillsight_model.text import apply_edits
from tests.market.sources import GIT
from tests.support import calls
from tests.support.git import git
from tests.support.markup import check_findings

DEMO = ".claude/skills/demo"
GO = f"{DEMO}/scripts/go.sh"


def demo(body, fields="", folder=DEMO):
    """A skill with a note, and with two scripts that lack the run bit."""
    return (
        f"=== {folder}/SKILL.md\n---\nname: demo\ndescription: A.\n{fields}---\n{body}\n"
        f"=== {folder}/scripts/go.sh\n#!/bin/sh\n"
        f"=== {folder}/scripts/go.py\n#!/usr/bin/env python3\n"
        f"=== {folder}/references/notes.md\nNotes.\n"
    )


def hook(command):
    return f"hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: {command}\n"


def mark(code):
    return lambda text, severity="warning": f"«{severity} {code}|{text}»"


script, missing = mark("script-cannot-run"), mark("missing-file")
variable, refused = mark("variable-not-replaced"), mark("command-not-allowed")
OWN, PLUGIN = "${CLAUDE_SKILL_DIR}", "${CLAUDE_PLUGIN_ROOT}"
IN_PLUGIN = "kit/skills/demo"
MANIFEST = (
    '=== .skillsight.toml\n[rules]\nlost-path = "off"\n'  # That is about `npx skills`.
    '=== kit/.claude-plugin/plugin.json\n{"name": "kit"}\n'
    "=== .claude-plugin/marketplace.json\n"
    '{"name": "shop", "owner": {"name": "A"}, "plugins": [{"name": "kit", "source": "./kit"}]}\n'
)

CASES = {
    "script in a shell block": demo(f"```bash\n$ A=1 {script('./scripts/go.sh')} a\n```"),
    "script after a pipe": demo(f"```sh\ncat a | {script('scripts/go.py')}\n```"),
    "script by a variable": demo(f"`{script(OWN + '/scripts/go.py')} --all`"),
    "script from the project's top": demo(f"Run `{script(GO)}`."),
    "script called twice": demo(f"`{script('./scripts/go.sh')}` and `./scripts/go.sh a`"),
    "script in a hook": demo("A.", hook(script(PLUGIN + "/scripts/go.sh"))),
    "script with an interpreter": demo("`sh scripts/go.sh`, `uv run scripts/go.py -v`"),
    "script that is only named": demo("- `scripts/go.sh`: Goes.\n```\nscripts/go.py  # Goes\n```"),
    "script that the model is told to run": demo("Run `scripts/go.py` on the draft."),
    "script that gets its bit first": demo("```sh\nchmod +x scripts/*\n./scripts/go.sh\n```"),
    "script after a worked-out interpreter": demo("```sh\n$(which python3) scripts/go.py\n```"),
    "script after a placeholder": demo("```sh\nUSER=<id> python3 scripts/go.py\n```"),
    "script in a here-document": demo("```sh\ncat <<'END'\n./scripts/go.sh\nEND\n```"),
    "file in a folder of the skill": demo(f"The format is in `{missing('references/a.md')}`."),
    "file for one occasion": demo(f"If you write a form, read `{missing('references/a.md')}`."),
    "file with an anchor": demo(f"See `{missing('references/a.md#top')}`."),
    "file that a command starts": demo(f"```sh\npython3 {missing('scripts/b.py')} -v\n```"),
    "file in a folder that it lacks": demo(f"See `{missing('assets/a.json', 'hint')}`."),
    "file by a variable": demo(f"Use `{missing(OWN + '/data/a.csv')}`."),
    "file of the project": demo("Run `python scripts/b.py`.") + "=== scripts/b.py\n",
    "file of the user's": demo("Read `src/main.py` and `docs/a.md`. The logo is `assets/a.png`."),
    "file that is written": demo("Save it as `references/a.md`.\n\nRead `references/a.md`."),
    "file that is an argument": demo("`python scripts/go.py --out references/a.md`"),
    "file that is an example": demo("Link to a page, e.g.\n`references/a.md`."),
    "files in a list of outputs": demo("Create these:\n- `references/a.md`\n- `scripts/b.py`"),
    "file that is optional": demo("Read `references/a.md` if it exists."),
    "file with a placeholder": demo("Read `references/<topic>.md` and `references/stepN.md`."),
    "file of a skill that is named": demo("Read `other`'s\n`references/a.md`.")
    + "=== .claude/skills/other/SKILL.md\n---\nname: other\ndescription: A.\n---\nA.\n"
    + "=== .claude/skills/other/references/a.md\n",
    "file that only a translation lacks": demo("A.", folder="skills/demo")
    + "=== docs/ja/demo/SKILL.md\n---\nname: demo\ndescription: A.\n---\n`sh scripts/go.sh`\n",
    "variable that is replaced": demo(f"`sh {OWN}/scripts/go.sh ${{CLAUDE_SESSION_ID}}`"),
    "variable outside a plugin": demo(f"`sh {variable(PLUGIN)}/scripts/go.sh`"),
    "variable from a plugin that is gone": demo(f"Run `sh {variable(PLUGIN)}/tools/a.sh`."),
    "variable in a plugin": MANIFEST
    + demo(f"`sh {PLUGIN}/skills/demo/scripts/go.sh`", folder=IN_PLUGIN),
    "variable without braces": demo(f"`sh {variable('$CLAUDE_SKILL_DIR')}/scripts/go.sh`"),
    "variable of another agent": demo(f"Read {variable('${KIMI_SKILL_DIR}')}/references/notes.md."),
    "variable that no reader has": demo(
        f"`sh {variable(OWN)}/scripts/go.sh`", folder=".agents/skills/demo"
    ),
    "variable that a reader in use lacks": "=== ~/.config/opencode/opencode.json\n{}\n"
    + demo(f"Log to `logs/{variable('${CLAUDE_SESSION_ID}')}.txt`."),
    "variable that a publisher's own agent lacks": "=== ~/.codex/config.toml\n"
    + demo(f"`sh {OWN}/scripts/go.sh`", folder="skills/demo"),
    "variable in a hook": demo("A.", hook(f"sh {variable(OWN)}/scripts/go.sh")),
    "variable in a hook's arguments": demo(
        "A.", hook(f'sh\n          args: ["{variable(OWN)}/scripts/go.sh"]')
    ),
    "variables that a hook has": demo("A.", hook(f"sh {PLUGIN}/scripts/go.sh $CLAUDE_PROJECT_DIR")),
    "variable of the user's": demo("A.", hook("echo $TERM_SESSION_ID")),
    "variable that is taught": demo(f'Use `{PLUGIN}`:\n```json\n"{PLUGIN}/hooks/a.sh"\n```'),
    "variable that is set": demo("```sh\nSKILL_DIR=.\nsh $SKILL_DIR/scripts/go.sh\n```"),
    "variable with a default": demo("`sh ${CLAUDE_PLUGIN_ROOT:-.}/scripts/go.sh`"),
    "placeholder for the model": demo("`sh {baseDir}/scripts/go.sh`"),
    "placeholder in a command": demo(
        f"!`sh {variable('{baseDir}')}/scripts/go.sh`", "allowed-tools: Bash\n"
    ),
    "command in a block": demo(f"```!{refused(chr(10) + 'date; make' + chr(10))}```"),
    "command that OpenCode runs": demo("!`make`", folder=".opencode/skills/demo"),
    "command that reads a plugin's file": MANIFEST
    + demo(f"!`{refused(f'cat {OWN}/references/notes.md')}`", folder=IN_PLUGIN),
    "command that only its publisher allows": demo(f"!`{refused('make')}`", folder="skills/demo")
    + '=== .claude/settings.json\n{"permissions": {"allow": ["Bash(make)"]}}\n',
    "variable in a plugin that is also for Codex": MANIFEST
    + '=== kit/.codex-plugin/plugin.json\n{"name": "kit"}\n'
    + demo(f"`sh {variable(OWN)}/scripts/go.sh`", folder=IN_PLUGIN),
    "variable with a line for the agent that lacks it": MANIFEST
    + '=== kit/.codex-plugin/plugin.json\n{"name": "kit"}\n'
    + demo(f"- Claude: `sh {OWN}/scripts/go.sh`\n- Codex: use this folder.", folder=IN_PLUGIN),
    "variable in an extension": '=== gemini-extension.json\n{"name": "kit", "version": "1"}\n'
    + demo("`sh ${extensionPath}/skills/demo/scripts/go.sh`", folder="skills/demo"),
    "variable of plugins where there is none": demo(
        f"`sh {variable(PLUGIN)}/scripts/go.sh`", folder="skills/demo"
    ),
    "subagent of a plugin": MANIFEST
    + demo("A.", folder=IN_PLUGIN)
    + "=== kit/agents/clerk.md\n---\nname: clerk\ndescription: A.\n"
    "skills: demo, kit:demo, simplify, far:away, «warning skill-not-preloaded|kit:gone»\n---\n",
}


@pytest.mark.parametrize("name", CASES)
def test_findings(world, name):
    check_findings(world, CASES[name])


@pytest.mark.parametrize(
    ("write", "code"),
    [
        (calls.write_commands, "command-not-allowed"),
        (calls.write_scripts, "script-cannot-run"),
        (calls.write_subagents, "skill-not-preloaded"),
    ],
)
def test_it_warns_where_claude_code_failed(world, write, code):
    recorded = write(world)
    warned = {
        path.parent.name if path.name == "SKILL.md" else path.stem
        for found in world.findings()
        if (found["severity"], found["code"]) == ("warning", code) and (path := Path(found["path"]))
    }
    assert {name: name in warned for name in recorded} == recorded


def test_the_offered_rule_covers_its_command(world, monkeypatch):
    calls.write_commands(world)
    monkeypatch.setenv("HOME", str(world.home))
    snapshot, offered = Workspace([world.project]).snapshot, 0
    for skill in snapshot.skills.values():
        for fix in (found.fix for found in check_skill(snapshot, skill, os.path.exists)):
            if fix and fix.title.startswith("Allow"):
                offered += 1
                mended = skill.with_text(skill.path, apply_edits(skill.document.text, fix.edits))
                left = {found.code for found in check_skill(snapshot, mended, os.path.exists)}
                assert not fix.safe and left <= {"accidental-argument"}
    assert offered > 15


@pytest.mark.parametrize(
    ("command", "cure"),
    [
        ("gh secret list --json name", "Add `Bash(gh secret list *)`"),
        ("dotenvx --version", "Add `Bash(dotenvx --version *)`"),
        ("python3 tools/state.py now", "Add `Bash(python3 tools/state.py *)`"),
        ("<command>", "Put a space between"),
    ],
)
def test_the_cure_grants_little(world, command, cure):
    world.skill(DEMO, body=f"Now: !`{command}`")
    (finding,) = world.findings()
    assert cure in finding["message"]


def called_script(world, text="#!/bin/sh\n", mode=0o644):
    world.skill(DEMO, body="Run `./scripts/go.sh`.")
    (path := world.write(GO, text)).chmod(mode)
    return path


def test_fix_mends_a_script_and_undo_takes_that_back(world):
    path = called_script(world, broken := "\ufeff#!/bin/sh\r\necho a\r\n", 0o640)
    assert world.findings("--fix") == []
    assert (world.read(GO), path.stat().st_mode & 0o777) == ("#!/bin/sh\necho a\n", 0o750)
    assert world.run("undo", "--yes").status == 0
    assert (world.read(GO), path.stat().st_mode & 0o777) == (broken, 0o640)


def test_git_applies_the_diff_of_a_run_bit(world):
    called_script(world)
    world.skill(".claude/skills/later", "Fixes #12", body="`sh scripts/a.sh`")
    world.write(".claude/skills/later/scripts/a.sh", "true\r\n")
    git(world, "init")
    patch = world.run("check", "--diff").out
    subprocess.run([GIT, "apply"], input=patch.encode(), cwd=world.project, env={}, check=True)
    assert world.findings() == []


@pytest.mark.parametrize("version", "234")
def test_the_run_bit_counts_in_gits_index_too(world, version):
    called_script(world, mode=0o755)
    git(world, "init")
    assert world.findings() == []
    git(world, "add", "--chmod=-x", ".")
    git(world, "update-index", "--index-version", version)
    (finding,) = world.findings("--fix")
    assert f"`git update-index --chmod=+x {GO}`" in finding["message"]
    git(world, "update-index", "--chmod=+x", GO)
    assert world.findings() == []


def test_a_script_beyond_an_untrusted_project_is_neither_read_nor_changed(world):
    world.skill(DEMO, body="Run `./scripts/go.sh`.")
    outside = world.write("~/private.sh", "secret\r\n")
    world.link(GO, "~/private.sh")
    assert world.findings("--fix") == []
    assert (outside.read_bytes(), os.access(outside, os.X_OK)) == (b"secret\r\n", False)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (demo("See `references/Notes.md`."), "See `references/notes.md`."),
        (demo(f"`sh {PLUGIN}/scripts/go.sh`"), f"`sh {OWN}/scripts/go.sh`"),
        (demo("A.", hook(f'"sh \\"{OWN}/scripts/go.sh\\""')), f'"sh \\"{PLUGIN}/scripts/go.sh\\""'),
        (
            MANIFEST + demo("A.", hook(f"sh {OWN}/scripts/go.sh"), IN_PLUGIN),
            f"sh {PLUGIN}/skills/demo/scripts/go.sh",
        ),
    ],
)
def test_safe_fixes(world, before, after):
    world.unpack(before)
    (path,) = {found["path"] for found in world.findings()}
    assert world.findings("--fix") == []
    assert after in world.read(path)


def test_a_pull_request_that_drops_a_run_bit_is_told_so(world):
    called_script(world, mode=0o755)
    git(world, "init")
    git(world, "add", ".")
    git(world, "commit", "-m", "First")
    git(world, "update-index", "--chmod=-x", GO)
    env = {"PATH": os.path.dirname(GIT)}
    assert len(world.findings("--since", "HEAD", env=env)) == 1
    git(world, "commit", "-m", "Second")
    world.path(GO).chmod(0o644)
    assert world.findings("--since", "HEAD", env=env) == []


def test_a_missing_file_is_traced_to_the_skill_that_has_it(world):
    world.skill(DEMO, body="Read `references/format.md` first.")
    world.skill(".claude/skills/outline")
    world.write(".claude/skills/outline/references/format.md")
    (finding,) = world.findings()
    assert "The skill `outline` has such a file" in finding["message"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_subagent_is_told_why_and_is_checked_when_it_is_named(world, newline):
    world.skill(".claude/skills/tidy", fields="disable-model-invocation: true\n")
    world.skill(".claude/skills/sort")
    text = "---\nname: clerk\ndescription: A.\nskills:\n  - tidy # first\n  - /sort\n---\n"
    clerk = world.write(".claude/agents/clerk.md", text.replace("\n", newline))
    assert world.findings(".claude/skills") == []
    assert str(clerk) not in [found["path"] for found in world.findings("--host", "opencode")]
    (left,) = world.findings(clerk, "--fix")
    assert "since `disable-model-invocation` is true" in left["message"]
    assert world.read(clerk) == text.replace("/sort", "sort").replace("\n", newline)


@given(st.text("a$(){}<>|&;#'\"\\\n =-!", max_size=60))
def test_any_text_splits_into_words_that_lie_in_it(text):
    words = [word for command in commands(text) for word in command.words]
    assert all(word.span.of(f"{text}\n") == word.written for word in words)


@pytest.mark.parametrize("piece", ["!`a <<b\n`", "`./scripts/a.sh` ", "```!\n", f"{OWN}/a ", '"\\'])
def test_a_hostile_body_stops_no_rule(world, piece):
    fields = f"allowed-tools: {json.dumps('Bash(' + '*a' * 500 + ')')}\n"
    world.skill(DEMO, fields=fields, body=f"{piece * 2000}\n\n!`{'a' * 5000}b`")
    assert "rule-failed" not in {found["code"] for found in world.findings()}


@pytest.mark.parametrize("piece", ["`./scripts/a{}.sh`", "!`echo {}`", "${{CLAUDE_SKILL_DIR}}/{}"])
@pytest.mark.parametrize(("count", "is_told"), [(400, False), (600, True)])
def test_places_that_are_left_unexamined_are_told_of(world, piece, count, is_told):
    world.skill(DEMO, body="\n\n".join(map(piece.format, range(count))))
    told = [found for found in world.findings() if "examined only" in found["message"]]
    assert [(found["code"], found["severity"]) for found in told] == [
        ("limit-reached", "hint")
    ] * is_told


def test_preloads_that_are_left_unexamined_are_told_of(world):
    world.skill(DEMO)
    names = ", ".join(["demo"] * 500 + ["gone"])
    world.write(".claude/agents/a.md", f"---\nname: a\ndescription: A.\nskills: {names}\n---\n")
    (told,) = world.findings()
    assert "more than 500 skills" in told["message"]
