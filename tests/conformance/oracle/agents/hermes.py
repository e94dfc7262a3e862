"""Hermes: the table of `skills list`, which has names only, then one prompt for descriptions."""

import json
import re

from tests.conformance.oracle.driver import Driver
from tests.conformance.oracle.mock_model import with_model_view

ENTRY = re.compile(r"^    - (.*?)(?:: (.*(?:\n(?!  |\Z).*)*))?$", re.M)
NAME_IN_TABLE = 64
DESCRIPTION_IN_LISTING = 60


def ask(program, model, prompt):
    output, _ = program.run("skills", "list", COLUMNS="400")
    lines = [line for line in output.splitlines() if line.startswith("│")]
    rows = [[cell.strip() for cell in line.split("│")[1:-1]] for line in lines]
    use_mock(program, model)
    model_input = program.one_turn(model, "-z", prompt)
    block = "\n".join(model_input).partition("<available_skills>\n")[2]
    entries = ENTRY.findall(block.partition("\n</available_")[0])
    listing = {name: {"description": description} for name, description in entries}
    cells = {name[:NAME_IN_TABLE].strip(): name for name in listing}
    uncut = {cell: name for cell, name in cells.items() if cell not in listing}
    builtin = [name for name, _, source, _, _ in rows if source == "builtin"]
    enabled = {uncut.get(name, name): state == "enabled" for name, *_, state in rows}
    # The table lacks the skills that have a field that is not text.
    skills = [
        {
            "name": name,
            "description": listing.get(name, {}).get("description"),
            "enabled": enabled.get(name, True),
        }
        for name in enabled | listing
        if name not in builtin
    ]
    return with_model_view(skills, listing, model_input) | {"builtin": builtin}


def use_mock(program, model):
    settings = {
        "provider": "custom",
        "default": "mock",
        "base_url": f"{model.url}/v1",
        "api_key": "placeholder",
        "context_length": 128000,
    }
    config = program.folder("HERMES_HOME", ".hermes") / "config.yaml"
    with config.open("a", encoding="utf-8") as file:
        file.write(f"\nmodel: {json.dumps(settings)}\n")


def same_description_as_far_as_shown(predicted, observed):
    description = predicted["description"] or ""
    if len(description) > DESCRIPTION_IN_LISTING:
        description = description[: DESCRIPTION_IN_LISTING - 3] + "..."
    return description == (observed["description"] or "")


DRIVER = Driver(
    "hermes",
    ask,
    root="home/.hermes/skills",
    winner_by_chance=True,
    same_description=same_description_as_far_as_shown,
)
