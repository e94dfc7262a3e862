"""OpenCode: `debug skill`, then one `run`. A prompt `/name words` is sent with `--command`."""

import json
import re

from tests.conformance.oracle.driver import Driver
from tests.conformance.oracle.mock_model import with_model_view, xml_listing


def mock_config(url):
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{url}/v1"},
        "models": {"mock": {}},
    }
    return {"provider": {"mock": provider}, "enabled_providers": ["mock"]}


def ask(program, model, prompt, config_variable="OPENCODE_CONFIG_CONTENT"):
    output, log = program.run("debug", "skill", "--pure", "--print-logs")
    listed = json.loads(output)
    skills = [
        {"name": skill["name"], "description": skill.get("description"), "path": skill["location"]}
        for skill in listed
        if skill["location"].startswith("/")
    ]
    words = ["--command", *prompt[1:].split()] if prompt.startswith("/") else [prompt]
    options = ("--pure", "--title", "oracle", "--model", "mock/mock")
    env = {config_variable: json.dumps(mock_config(model.url))}
    model_input = program.one_turn(model, "run", *options, *words, **env)
    return with_model_view(skills, xml_listing(model_input), model_input) | {
        "builtin": [skill["name"] for skill in listed if not skill["location"].startswith("/")],
        "errors": [
            {"message": line.partition("message=")[2]}
            for line in log.splitlines()
            if re.search(r'level=(WARN|ERROR) .*message="[^"]*skill', line)
        ],
    }


def quiet(prefix):
    unwanted = ("AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "MODELS_FETCH")
    return {f"{prefix}_DISABLE_{feature}": "1" for feature in unwanted}


DRIVER = Driver(
    "opencode", ask, root="project/.claude/skills", quiet=quiet("OPENCODE"), winner_by_chance=True
)
