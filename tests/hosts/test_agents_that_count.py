"""An agent is one module and one line, and changes nothing for someone who does not have it."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.support.markup import check_findings
from tests.support.world import REPOSITORY

HINTED = "---\nname: demo\ndescription: A.\nargument-hint: [a] [b]\n---\n"
MODULE = """
from skillsight_model.faults import fields
from skillsight_model.hosts.host import Clash, Evidence, Host, Reading, Scan, Setup


def setup(place):
    names = (".circleci", ".agents", ".claude")
    return Setup(tuple(Scan(str(place.start / name / "skills")) for name in names))


def read(file, location, scan):
    description = file.field_text("description")
    too_long = fields.too_long(file.document, "description", len(description), 5)
    return Reading(location.folder_name, description, (too_long,) if len(description) > 5 else ())


HOST = Host(
    "fussy", "Fussy Assistant", "9.9", Evidence.SOURCE, setup, read,
    Clash(ranked=True, rule="takes the first"), frozenset({"description"}),
)
"""
ROW = """
    Ecosystem("fussy", "Fussy Assistant", ".fussy", project_roots=(".circleci/skills",)),
)
"""


@pytest.fixture(scope="module")
def extended_model(tmp_path_factory):
    """A copy of the model that has one more agent."""
    folder = tmp_path_factory.mktemp("extended")
    package = folder / "skillsight_model"
    shutil.copytree(REPOSITORY / "skill_model/skillsight_model", package)
    (package / "hosts/fussy.py").write_text(MODULE)
    table = package / "hosts/table.py"
    table.write_text(table.read_text().removesuffix("\n)\n") + ROW)
    return {"PYTHONPATH": str(folder)}


def test_a_new_agent_shows_everywhere(world, extended_model):
    def run(*arguments):
        return world.spawn(*arguments, env=extended_model).out

    world.skill(".circleci/skills/own", "Short")
    world.skill(".agents/skills/shared", "Far too long.")
    listed = json.loads(run("list", "--host", "fussy", "--format", "json"))["skills"]
    assert {skill["key"]: skill["state"] for skill in listed} == {
        "project:circleci:own": "active",
        "project:agents:shared": "dropped",
    }
    assert "project:circleci:own" in run("list")
    assert "\n  Fussy Assistant  active " in run("why", "own")
    (finding,) = json.loads(run("check", "--format", "json"))["findings"]
    assert (finding["code"], finding["hosts"]) == ("too-long", ["fussy"])
    assert "fussy" in run("check", "--help")

    script = "from scripts.generate_docs import *; print(json.dumps(generated_files()))"
    written = subprocess.run(
        [sys.executable, "-c", script], cwd=REPOSITORY, env=extended_model, capture_output=True
    )
    pages = json.loads(written.stdout)
    assert "| `fussy` | Fussy Assistant | 9.9 | Its source alone |" in pages["docs/agents.md"]
    assert "| `.circleci/skills` | `.fussy/skills` |" in pages["docs/workspace.md"]
    assert "Fussy Assistant" in pages["README.md"]


def test_a_new_agent_changes_nothing_for_someone_who_does_not_have_it(world, extended_model):
    world.write(".circleci/config.yml")  # Its root's folder is no proof of use.
    world.skill(".circleci/examples/beside", "Far too long.")
    world.skill(".claude/skills/owned", "Far too long.")
    world.write(".agents/skills/demo/SKILL.md", HINTED)
    with_it = world.spawn("check", "--format", "json", env=extended_model)
    assert with_it.json == world.json("check")
    assert [finding["code"] for finding in with_it.json["findings"]] == [
        "unseen-skills",
        "invalid-yaml",
    ]
    assert "Fussy" not in world.spawn("why", "owned", env=extended_model).out
    assert "Fussy" in world.spawn("why", "owned", "--all", env=extended_model).out


def test_an_agent_that_hosts_leaves_out_fails_no_check(world):
    world.write(".agents/skills/demo/SKILL.md", HINTED)
    assert world.run("check").status == 1
    world.write(".skillsight.toml", 'hosts = ["codex"]')
    ran = world.run("check")
    assert ran.status == 0
    assert "warning[invalid-yaml]" in ran.out
    assert "OpenCode" not in ran.out + world.run("why", "demo").out
    assert world.run("check", "--host", "opencode").status == 1


def test_a_root_s_owner_counts_whatever_hosts_says(world):
    archive = """
        === .skillsight.toml
        hosts = ["claude-code"]
        === .codex/skills/demo/SKILL.md
        «error missing-description|---»
        name: «hint unseen-skills|demo»
        ---
    """
    finding, _ = check_findings(world, archive)
    assert finding["hosts"] == ["codex"]


def test_why_puts_the_agents_that_agree_on_one_line(world):
    world.write(".skillsight.toml", 'hosts = ["opencode", "cursor", "claude-code"]')
    world.skill(".agents/skills/demo")
    (copy,) = world.json("why", "demo")["copies"]
    assert [([host["id"] for host in row["hosts"]], row["state"]) for row in copy["rows"]] == [
        (["claude-code"], "unseen"),
        (["opencode", "cursor"], "active"),
    ]
    text = world.run("why", "demo").out
    assert "  OpenCode, Cursor  active " in text
    assert "Codex" not in text
    assert "Codex" in world.run("why", "demo", "--all").out


def test_new_links_only_for_the_agents_that_count(world):
    world.write(".skillsight.toml", 'hosts = ["codex"]')
    assert world.json("new", "demo")["hosts"] == ["codex"]
    assert sorted(path.name for path in world.project.iterdir()) == [
        ".agents",
        ".git",
        ".skillsight.toml",
    ]


async def test_asking_a_server_for_one_agent_does_not_make_it_count(world, editor):
    world.write(".skillsight.toml", 'hosts = ["codex"]')
    world.write(".agents/skills/demo/SKILL.md", HINTED)
    await editor.start()
    before = await editor.ask("skillsight/check", {})
    everyone = await editor.ask("skillsight/why", {"name": "demo", "all": True})
    assert "**OpenCode**" in everyone["page"]
    assert "OpenCode" not in (await editor.ask("skillsight/why", {"name": "demo"}))["page"]
    assert await editor.ask("skillsight/check", {}) == before


@pytest.mark.parametrize("root", [".github/skills", ".openbitfun/skills", "~/.gemini/skills"])
def test_a_configured_root_keeps_its_keys_when_an_agent_is_added_for_it(world, root):
    world.write(".skillsight.toml", f'roots = ["{root}"]')
    world.skill(f"{root}/demo")
    assert world.states() == {f"config:path@{root}:demo": "active"}
