"""The one table of rules, and what a bug in a rule costs."""

import importlib
import pkgutil
import subprocess
import sys

import pytest

import skillsight_model
from skillsight_model.checks import body
from skillsight_model.checks.table import RULES
from skillsight_model.hosts import specification
from skillsight_model.rules import Rule
from skillsight_model.workflows import reading

TWO_FAULTS = "---\nname: demo\ndescription: Fixes #12\n---\nSee [it](gone.md).\n"


def raises(*arguments):
    raise KeyError("bug")


def test_every_rule_is_in_the_table_with_a_page():
    modules = pkgutil.walk_packages(skillsight_model.__path__, "skillsight_model.")
    declared = {
        member
        for module in modules
        for member in vars(importlib.import_module(module.name)).values()
        if isinstance(member, Rule)
    }
    assert declared == set(RULES.values())
    assert all(rule.summary and rule.explanation for rule in declared)


def test_settings_take_a_rule_whatever_has_been_imported(world):
    world.write(".skillsight.toml", '[rules]\ndead-link = "off"\n')
    script = """
import sys
from pathlib import Path
from skillsight.workspace.workspace import Workspace
settings = Workspace([Path.cwd()]).snapshot.layout.settings
print(dict(settings.rules), settings.findings, "skillsight_model.checks" in sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", script], env=world.env, capture_output=True)
    assert done.stdout.decode().strip() == "{'dead-link': 'off'} () False"


def test_a_rule_that_raises_costs_only_its_own_findings(world, monkeypatch):
    world.write(".codex/skills/demo/SKILL.md", TWO_FAULTS)
    monkeypatch.setattr(body, "link_targets", raises)
    failed, other = world.findings()
    assert (failed["code"], other["code"]) == ("rule-failed", "description-cut")
    assert "stopped the check `dead-link` (`KeyError: 'bug'`)" in failed["message"]
    assert world.run("check").status == 0


def test_a_dialect_that_raises_costs_only_its_agent_s_verdict(world, monkeypatch):
    world.write(".skillsight.toml", 'hosts = ["codex", "cursor"]')
    world.write(".agents/skills/demo/SKILL.md", TWO_FAULTS)
    monkeypatch.setattr("skillsight_model.hosts.cursor.boolean", raises)
    assert {finding["code"] for finding in world.findings()} == {
        "rule-failed",
        "description-cut",
        "dead-link",
    }
    (copy,) = world.json("why", "demo")["copies"]
    assert [verdict["state"] for verdict in copy["verdicts"]] == ["active", "unknown"]


@pytest.mark.parametrize("broken", [(specification, "breaches"), (reading, "validate")])
def test_a_reader_that_raises_leaves_the_other_rules(world, monkeypatch, broken):
    world.write(".codex/skills/demo/SKILL.md", TWO_FAULTS)
    flow = f"name: by-{broken[1]}\nsteps:\n  - id: a\n    type: transform\n"
    world.write(".codex/skills/demo/workflows/flow.yaml", flow)
    monkeypatch.setattr(*broken, raises)
    codes = {finding["code"] for finding in world.findings()}
    assert codes >= {"rule-failed", "description-cut", "dead-link"}


async def test_the_editor_keeps_up_while_a_rule_raises(world, editor):
    bug = "import skillsight_model.checks.body as body\nbody.link_targets = None\n"
    world.env["PYTHONPATH"] = str(world.write("~/bug/sitecustomize.py", bug).parent)
    world.write(".codex/skills/demo/SKILL.md", TWO_FAULTS)
    await editor.start()
    editor.open(name := ".codex/skills/demo/SKILL.md")
    await editor.shows(name, "rule-failed", "description-cut")
    editor.type(name, TWO_FAULTS.replace("#", ""))
    await editor.shows(name, "rule-failed")
