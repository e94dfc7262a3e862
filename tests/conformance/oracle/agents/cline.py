"""Cline: `config skills`, then one prompt. Its model is given names only."""

import json
import re

from tests.conformance.oracle.driver import Driver, same_description
from tests.conformance.oracle.mock_model import with_model_view


def ask(program, model, prompt):
    output, _ = program.run("config", "skills", "--json")
    skills = [
        {
            "name": entry["name"],
            "description": entry.get("description"),
            "path": entry["path"],
            "enabled": not entry.get("disabled"),
        }
        for entry in json.loads(output)
    ]
    provider = ("-p", "openai-compatible", "-k", "placeholder", "-m", "mock", "-b", model.url)
    program.run("auth", *provider, check=False)
    model_input = program.one_turn(model, "--act", "--json", prompt)
    offered = re.search(r"Available skills: (.*)\.$", "\n".join(model_input), re.M)
    listing = {name: {} for name in (offered[1].split(", ") if offered else [])}
    # `config skills` leaves out the skills of plugins.
    listed = {skill["name"] for skill in skills}
    skills += [{"name": name, "description": None} for name in listing if name not in listed]
    return with_model_view(skills, listing, model_input)


def same_description_if_told(predicted, observed):
    of_plugin = ":" in observed["name"] and observed["description"] is None
    return of_plugin or same_description(predicted, observed)


DRIVER = Driver(
    "cline",
    ask,
    root="project/.claude/skills",
    quiet={"CLINE_NO_AUTO_UPDATE": "1", "CLINE_SESSION_BACKEND_MODE": "local"},
    winner_by_chance=True,
    same_description=same_description_if_told,
)
