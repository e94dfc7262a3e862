"""The agents that are imported only once someone uses them."""

import subprocess
import sys

import pytest

from skillsight_model.hosts import HOSTS, PRESETS
from skillsight_model.hosts.table import ON_DEMAND
from tests.support.mendable import MENDABLE

IDS = [ecosystem.source for ecosystem in ON_DEMAND]
IMPORTED_BY_CHECK = """
import sys
from skillsight.cli.main import main
main(["check"])
import skillsight.lsp.server
print(*sys.modules)
"""


def agents_imported(world):
    command = [sys.executable, "-c", IMPORTED_BY_CHECK]
    modules = subprocess.run(command, env=world.env, capture_output=True, text=True).stdout.split()
    assert "skillsight_model.hosts.codex" in modules
    return [agent for agent in IDS if f"skillsight_model.hosts.{agent}" in modules]


def test_an_agent_is_imported_only_for_its_users(world):
    world.skill(".codex/skills/demo", fields="context: fork\n")
    world.write(".github/workflows/ci.yml")
    world.write("~/.config/skillsight/config.toml", '[agent]\npreset = "codex"\n')
    assert agents_imported(world) == []
    world.write("~/.gemini/settings.json", "{}")
    assert agents_imported(world) == ["gemini"]


@pytest.mark.parametrize(
    "mark", ["~/.copilot/config.json", ".github/skills/.keep", ".github/copilot/settings.json"]
)
def test_an_agent_changes_a_finding_only_once_it_has_left_a_mark(world, mark):
    world.skill(".claude/skills/demo", fields="argument-hint: [file]\n")
    world.write(".github/workflows/ci.yml")
    assert world.findings() == []
    world.write(mark, "{}")
    (finding,) = world.findings()
    assert (finding["severity"], finding["hosts"]) == ("warning", ["copilot"])
    assert "Copilot drops the skill" in finding["message"]


def test_a_new_root_comes_after_the_first_six(world):
    for root in (".github", ".agents", ".gemini"):
        world.skill(f"{root}/skills/demo")
    assert world.states() == {
        "project:agents:demo": "active",
        "project:github:demo": "shadowed",
        "project:gemini:demo": "shadowed",
    }


def test_the_table_and_the_modules_agree():
    assert [(row.source, row.label) for row in ON_DEMAND] == [
        (HOSTS[agent].id, HOSTS[agent].label) for agent in IDS
    ]
    assert tuple(host.id for host in HOSTS.values() if host.command) == PRESETS
    # Nothing would ever look at these.
    assert not any(HOSTS[agent].rules + HOSTS[agent].manifests for agent in IDS)
    assert not any(HOSTS[agent].companion for agent in IDS)


@pytest.mark.parametrize("agent", ["copilot", "gemini", "pi"])
def test_a_safe_fix_gives_a_file_that_the_agent_loads_as_meant(world, agent):
    world.write(".skillsight.toml", f'hosts = ["claude-code", "codex", "opencode", "{agent}"]')
    meant = {name: description for name, (_, description) in MENDABLE.items()}
    for name, (text, _) in MENDABLE.items():
        world.write(f"~/.agents/skills/{name}/SKILL.md", text.format(name))
    for name, field in {"hint": "argument-hint: [file]", "flag": "user-invocable: yes"}.items():
        meant[name] = "Does one thing."
        world.skill(f"~/.agents/skills/{name}", fields=f"{field}\n")
    world.run("check", "--fix", world.path("~/.agents/skills"))
    listed = world.json("list", "--host", agent)["skills"]
    loaded = {skill["name"]: skill["description"] for skill in listed if skill["modelVisible"]}
    assert loaded == meant
