"""OpenClaw: `skills list` with the start folder as its workspace, then one local run."""

import json
import re

from tests.conformance.oracle.agents.pi import mock_provider
from tests.conformance.oracle.driver import Driver
from tests.conformance.oracle.mock_model import lines_about, with_model_view, xml_listing
from tests.conformance.oracle.program import add_settings

ROOMY = {
    "maxCandidatesPerRoot": 1000,
    "maxSkillsLoadedPerSource": 1000,
    "maxSkillsInPrompt": 1000,
    "maxSkillsPromptChars": 1_000_000,
}


def ask(program, model, prompt):
    output, log = program.run("skills", "list", "--json")
    listed = json.loads(output)["skills"]
    folders = {path.parent.name for path in program.scene.top.rglob("SKILL.md")}
    skills = [
        {
            "name": entry["name"],
            "description": entry["description"],
            "scope": entry["source"],
            "enabled": entry["eligible"] and not entry["blockedByAgentFilter"],
            "in_menu": entry["commandVisible"],
        }
        for entry in listed
        if not _is_builtin(entry, folders)
    ]
    settings = program.folder("OPENCLAW_STATE_DIR", ".openclaw") / "openclaw.json"
    add_settings(settings, {"models": {"providers": {"mock": mock_provider(model.url)}}})
    words = ("--local", "--session-id", "oracle", "--model", "mock/mock", "-m", prompt)
    model_input = program.one_turn(model, "agent", *words)
    return with_model_view(skills, xml_listing(model_input), model_input) | {
        "builtin": [entry["name"] for entry in listed if _is_builtin(entry, folders)],
        "errors": lines_about("skill", log),
    }


def _is_builtin(entry, folders):
    if entry["source"] == "openclaw-extra":  # Its own plugins share this source with the user's.
        return entry["name"] not in folders
    return entry["source"] in ("openclaw-bundled", "openclaw-custodian")


def same_description_but_for_controls(predicted, observed):
    """Its list leaves control characters out."""
    return re.sub("[\0-\x08\x0b-\x1f]", "", predicted["description"]) == observed["description"]


DRIVER = Driver(
    "openclaw",
    ask,
    root="project/skills",
    quiet={"OPENCLAW_NO_RESPAWN": "1"},
    prepare=lambda scene: {"OPENCLAW_WORKSPACE_DIR": str(scene.start)},
    roomy_files={"home/.openclaw/openclaw.json": json.dumps({"skills": {"limits": ROOMY}})},
    same_description=same_description_but_for_controls,
)
