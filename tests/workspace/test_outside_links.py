"""In a project that is not trusted, no reader opens an outside file through a link."""

import ast
import os
import subprocess

import pytest

from tests.support.audit import audited
from tests.support.workflows import saying
from tests.support.world import World, skill_text

LINKS = {
    ".claude/skills/linked/SKILL.md": skill_text("linked", "MARKER"),
    ".claude/skills/stand-in": "./MARKER",
    ".claude/skills/flat.md": skill_text("flat", "MARKER"),
    ".claude/skills/slip/slip.md": skill_text("slip", "MARKER"),
    ".claude/skills/lower/skill.md": skill_text("lower", "MARKER"),
    ".claude/skills/demo/agents/openai.yaml": "MARKER: [",
    ".claude/skills/demo/service.yaml": "title: MARKER",
    ".claude/skills/demo/workflows/flow.yaml": saying("MARKER"),
    ".claude/skills/demo/notes.md": "MARKER /demo",
    ".claude/skills/demo/.codex-plugin/plugin.json": '{"name": "MARKER"}',
    ".claude/commands/push.md": "MARKER",
    ".claude/settings.json": "MARKER",
    ".codex-plugin/plugin.json": '{"name": "MARKER"}',
    ".codex/skills": "../MARKER",
    ".skillsight.toml": "MARKER = 1",
    ".gitignore": "MARKER",
    ".git/info/exclude": "MARKER",
    ".git/index": "MARKER",
    ".git/config": "MARKER",
    "docs/.gitignore": "MARKER",
    "docs/skill.md": skill_text("docs", "MARKER"),
    "skills/published/SKILL.md": skill_text("published", "MARKER"),
    "skills/other/.gitignore": "MARKER",
    "AGENTS.md": "MARKER /demo",
    "skills-lock.json": "MARKER",
    "adapters/site/rows.yaml": "MARKER",
    "catalog.json": "MARKER",
}
COMMANDS = [
    *("check", "check --diff", "check skills docs .claude", "list", "list --host claude-code"),
    *("why demo", "show demo", "show linked", "listing", "catalog list", "run demo --dry-run"),
    *("workflow status", "workflow mount demo --dry-run", "outdated --offline"),
    *("import adapters --dry-run",),
    *("install ./ --list", "mode plan"),
    *("import adapters/site/rows.yaml --dry-run", "catalog check catalog.json"),
    *("rename demo other --dry-run", "new fresh"),
]


def plant(world, project):
    """Each link leads to a private file of its own, whose name says which link that is."""
    for folder in (".claude/skills/demo", ".agents/skills/plain", "skills/other"):
        project.skill(folder)
    project.write("skills/.gitignore", "ignored/\n")
    project.write("skills/ignored/file")
    for name, text in LINKS.items():
        project.link(name, str(world.write(f"~/private/{name.replace('/', ' ')}.secret", text)))
    world.write("~/private/same", "./MARKER")
    world.write("~/private/folder/token", "./MARKER")
    project.link(".claude/skills/same", str(world.path("~/private/same")))
    project.link(".claude/skills/folder", str(world.path("~/private/folder")))
    # A root at home may link to a project's skill, which does not make that skill's links safe.
    world.link("~/.claude/skills/linked", str(project.path(".claude/skills/linked")))


def opened_in_private(world):
    events = [line.removeprefix("open ") for line in world.read("~/events").splitlines()]
    paths = [ast.literal_eval(event.replace("PosixPath", ""))[0] for event in events]
    reals = {os.path.realpath(path) for path in paths if isinstance(path, str)}
    return sorted(os.path.basename(real) for real in reals if "/private/" in real)


def run_audited(world, line):
    command = [*audited("open"), *line.split()]
    done = subprocess.run(command, env=world.env, stdin=subprocess.DEVNULL, capture_output=True)
    assert done.returncode in (0, 1) and b"Traceback" not in done.stderr, done.stderr
    return (done.stdout + done.stderr).decode()


@pytest.mark.parametrize("line", COMMANDS)
def test_no_command_opens_one(world, line):
    plant(world, world)
    assert "MARKER" not in run_audited(world, line)
    assert opened_in_private(world) == []


@pytest.mark.parametrize(
    "line",
    ["check ../clone/project", "workflow mount ../clone/project/.claude/skills/demo --dry-run"],
)
def test_nor_in_a_project_that_is_named_from_outside(world, line):
    plant(world, World(world.top / "clone"))
    world.path("~/.claude/skills/linked").unlink()
    assert "MARKER" not in run_audited(world, line)
    assert opened_in_private(world) == []


def test_naming_another_folder_as_well_does_not_open_it_to_the_links(world):
    plant(world, world)
    assert "MARKER" not in run_audited(world, "check .claude ../home/private")
    assert opened_in_private(world) == []


async def test_nor_does_the_server(world, editor):
    plant(world, world)
    editor.command = audited("open")
    await editor.start()
    editor.open(demo := ".claude/skills/demo/SKILL.md")
    await editor.shows(".claude/skills/linked/SKILL.md", "outside-link")
    await editor.ask("skillsight/check")
    await editor.at("textDocument/references", demo, 1, 7, context={"includeDeclaration": True})
    assert opened_in_private(world) == []


def test_with_trust_they_are_read(world):
    plant(world, world)
    world.run("trust")
    assert "MARKER" in run_audited(world, "check")
    assert {".claude skills stand-in.secret", "docs skill.md.secret", "token"} <= {
        *opened_in_private(world)
    }
