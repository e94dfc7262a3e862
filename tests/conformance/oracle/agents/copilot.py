"""Copilot: `skill list`, then one prompt in offline mode."""

import json
import re
from pathlib import Path

from tests.conformance.oracle.driver import Driver
from tests.conformance.oracle.mock_model import lines_about, with_model_view, xml_listing

NAMES_PAST_BUDGET = r"^Additional skills available .*?: (.*?)(?:\.\.\. and \d+ more)?$"


def mock_variables(url):
    return {
        "COPILOT_OFFLINE": "true",
        "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
        "COPILOT_MODEL": "mock",
    }


def ask(program, model, prompt):
    env = mock_variables(model.url)
    output, log = program.run("skill", "list", "--json", check=False, **env)
    listed = json.loads(output)
    skills = [_skill(entry) for entry in listed if entry["source"] != "builtin"]
    trust = ["--trust-folder"] if program.scene.trusted else []
    model_input = program.one_turn(model, *trust, "-p", prompt, **env)
    listing = xml_listing(model_input)
    past_budget = re.search(NAMES_PAST_BUDGET, "\n".join(model_input), re.M)
    if past_budget:
        listing |= {name: {} for name in past_budget[1].split(", ")}
    return with_model_view(skills, listing, model_input) | {
        "builtin": [entry["name"] for entry in listed if entry["source"] == "builtin"],
        "errors": lines_about(".md", log),
    }


def _skill(entry):
    file = Path(entry["path"], "SKILL.md")  # Of a skill, Copilot names only the folder.
    return {
        "name": entry["name"],
        "description": entry["description"],
        "path": str(file) if file.exists() else entry["path"],
        "scope": entry["source"],
        "enabled": entry["enabled"],
    }


DRIVER = Driver(
    "copilot", ask, root="project/.claude/skills", quiet={"COPILOT_AUTO_UPDATE": "false"}
)
