"""Factory Droid: `droid.list_skills` in JSON-RPC mode, then one prompt to a custom model."""

import re

from tests.conformance.oracle.driver import Driver
from tests.conformance.oracle.mock_model import with_model_view
from tests.conformance.oracle.program import add_settings

ENVELOPE = {"type": "request", "factoryApiVersion": "1.0.0"}
STREAM = ("--input-format", "stream-jsonrpc", "--output-format", "stream-jsonrpc")


def ask(program, model, prompt):
    custom_model = {
        "model": "mock",
        "displayName": "mock",
        "baseUrl": f"{model.url}/v1",
        "apiKey": "placeholder",
        "provider": "generic-chat-completion-api",
    }
    settings = program.folder("FACTORY_HOME_OVERRIDE", ".") / ".factory/settings.json"
    add_settings(settings, {"customModels": [custom_model]})
    session = {"machineId": "oracle", "cwd": str(program.scene.start), "modelId": "custom:mock-0"}
    with program.start("exec", *STREAM) as droid:
        droid.call("droid.initialize_session", session, **ENVELOPE)
        listed = droid.call("droid.list_skills", {}, **ENVELOPE)["skills"]
        droid.call("droid.add_user_message", {"text": prompt}, **ENVELOPE)
        model_input = droid.model_input(model)
    skills = [
        {
            "name": entry["name"],
            "description": entry.get("description"),
            "path": entry["filePath"],
            "scope": entry["location"],
            "enabled": entry.get("enabled", True),
            "in_menu": entry.get("userInvocable", True),
        }
        for entry in listed
        if entry["location"] != "builtin"
    ]
    block = "".join(text for text in model_input if "Available skills (" in text)
    listing = {
        skill["name"]: {"description": line[1]}
        for skill in skills
        if (line := re.search(rf"^{re.escape(skill['name'])}(?:: (.*))?$", block, re.M))
    }
    builtin = [entry["name"] for entry in listed if entry["location"] == "builtin"]
    return with_model_view(skills, listing, model_input) | {"builtin": builtin}


DRIVER = Driver(
    "droid",
    ask,
    root="project/.factory/skills",
    quiet={"FACTORY_DROID_AUTO_UPDATE_ENABLED": "false"},
)
