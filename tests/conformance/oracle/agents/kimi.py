"""Kimi Code: the command menu of its ACP server, joined with the listing that its model is sent."""

import re

from tests.conformance.oracle import acp
from tests.conformance.oracle.driver import Driver
from tests.conformance.oracle.mock_model import with_model_view

ENTRY = re.compile(r"^- ([^\n]*?): (.*?)(?:\n  When to use: .*?)??\n  Path: ([^\n]*)", re.M | re.S)
EMPTIES_MENU = re.compile(r"(?m)^disable-model-invocation:(?! (?i:true|false)( #.*)?\r?$)")


def ask(program, model, prompt):
    env = {
        "KIMI_MODEL_NAME": "mock",
        "KIMI_MODEL_API_KEY": "placeholder",
        "KIMI_MODEL_BASE_URL": f"{model.url}/v1",
        "KIMI_MODEL_PROVIDER_TYPE": "openai",
    }
    with program.start("acp", **env) as kimi:
        acp.send_prompt(kimi, acp.open_session(kimi, program.scene.start), prompt)
        menu = _last_menu(kimi)
        model_input = kimi.model_input(model)
    block = "\n".join(model_input).rpartition("Current available skills:")[2]
    listing = {
        name: {"description": description, "path": path}
        for name, description, path in ENTRY.findall(block)
    }
    builtin = [name for name, entry in listing.items() if entry["path"].startswith("builtin:")]
    skills = [
        {"name": name, "in_menu": name in menu} | listing.get(name, {}) | menu.get(name, {})
        for name in menu | listing
        if name not in builtin
    ]
    return with_model_view(skills, listing, model_input) | {"builtin": builtin}


def _last_menu(kimi):
    """The menu is sent again when the scan ends, so the last one of the turn counts."""
    commands = []
    while (message := kimi.receive()).get("id") != acp.PROMPT:
        commands = message.get("params", {}).get("update", {}).get("availableCommands", commands)
    return {
        command["name"].removeprefix("skill:"): {"description": command["description"]}
        for command in commands
        if command["name"].startswith("skill:")
    }


def same_description_as_far_as_told(predicted, observed):
    """Without the menu there is only the listing, which cuts descriptions."""
    told, whole = observed["description"], predicted["description"]
    is_cut = not observed.get("in_menu", True) and told.endswith("...")
    return told == whole or (is_cut and whole.startswith(told.removesuffix("...")))


DRIVER = Driver(
    "kimi",
    ask,
    root="project/.kimi-code/skills",
    quiet={"KIMI_DISABLE_TELEMETRY": "1"},
    spoils_batch=lambda text: bool(EMPTIES_MENU.search(text)),
    same_description=same_description_as_far_as_told,
)
