"""Gemini: `skills list`, then one prompt with a dummy key."""

import re

from tests.conformance.oracle.driver import Driver, OracleError
from tests.conformance.oracle.mock_model import lines_about, with_model_view, xml_listing
from tests.conformance.oracle.program import add_settings

ENTRY = re.compile(
    r"^([^\n]*) \[(En|Dis)abled\]( \[Built-in\])?\n  Description: (.*?)\n  Location: +([^\n]*)",
    re.M | re.S,
)
USE_KEY = {"security": {"auth": {"selectedType": "gemini-api-key"}}}


def mock_variables(url):
    return {"GEMINI_API_KEY": "placeholder", "GOOGLE_GEMINI_BASE_URL": url}


def ask(program, model, prompt):
    output, log = program.run("skills", "list", "--all")
    listed = ENTRY.findall(output)
    skills = [
        {"name": name, "description": description, "path": path, "enabled": state == "En"}
        for name, state, builtin, description, path in listed
        if not builtin
    ]
    answer = {
        "skills": skills,
        "builtin": [name for name, _, builtin, _, _ in listed if builtin],
        "errors": lines_about("skill", log),
    }
    add_settings(program.folder("GEMINI_CLI_HOME", ".") / ".gemini/settings.json", USE_KEY)
    words = ("--model", "gemini-2.5-pro", "-p", prompt)
    try:
        model_input = program.one_turn(model, *words, **mock_variables(model.url))
    except OracleError:
        if program.scene.trusted:
            raise
        return answer  # From a folder that it does not trust, `-p` sends nothing.
    return answer | with_model_view(skills, xml_listing(model_input), model_input)


DRIVER = Driver(
    "gemini",
    ask,
    root="project/.gemini/skills",
    quiet={"GEMINI_CLI_NO_RELAUNCH": "true"},
    winner_by_chance=True,
    prepare=lambda scene: {"GEMINI_CLI_TRUST_WORKSPACE": "true"} if scene.trusted else {},
)
