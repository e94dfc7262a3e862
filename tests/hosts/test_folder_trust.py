"""Gemini and Pi load no project skill until the folder is trusted."""

import json

import pytest

TRUST_FILES = {
    "gemini": ("~/.gemini/trustedFolders.json", "TRUST_FOLDER", "DO_NOT_TRUST"),
    "pi": ("~/.pi/agent/trust.json", True, False),
}


def verdicts(world, agent):
    return {
        skill["level"]: (skill["state"], skill["reason"])
        for skill in world.json("list", "--host", agent)["skills"]
    }


@pytest.mark.parametrize("agent", TRUST_FILES)
def test_missing_trust_is_a_verdict_with_a_cure(world, agent):
    file, trusted, distrusted = TRUST_FILES[agent]
    world.skill(f".{agent}/skills/demo")
    world.skill("~/.agents/skills/demo")
    reason = f"{agent.title()} loads no project skill until this folder is trusted."
    assert verdicts(world, agent)["project"] == ("disabled", reason)
    assert verdicts(world, agent)["home"][0] == "active"
    assert f"Start `{agent}` here, and trust the folder" in " ".join(
        world.run("why", "demo").out.split()
    )

    world.write(file, json.dumps({str(world.top): trusted}))
    states = {level: state for level, (state, _) in verdicts(world, agent).items()}
    assert states == {"project": "active", "home": "shadowed"}

    world.write(file, json.dumps({str(world.top): trusted, str(world.project): distrusted}))
    state, reason = verdicts(world, agent)["project"]
    assert (state, file in reason) == ("disabled", True)


@pytest.mark.parametrize("agent", TRUST_FILES)
def test_check_needs_no_trust_and_still_finds_a_broken_file(world, agent):
    world.skill(f".{agent}/skills/sound")
    world.write(f".{agent}/skills/broken/SKILL.md", "---\nname: broken\n---\nBody.\n")
    assert [(finding["code"], finding["severity"]) for finding in world.findings()] == [
        ("missing-description", "error")
    ]
