"""Codex: `skills/list` of its app server, then one run of `exec`."""

import re

from tests.conformance.oracle.driver import Driver, OracleError
from tests.conformance.oracle.mock_model import texts

QUIET_SETTINGS = (
    "check_for_update_on_startup=false",
    "analytics.enabled=false",
    "feedback.enabled=false",
    "features.api_key_model_discovery=false",
    "features.apps=false",
    "features.remote_plugin=false",
)


def options_for(*settings):
    return [word for setting in (*QUIET_SETTINGS, *settings) for word in ("-c", setting)]


def ask(program, model, prompt):
    with program.start(*options_for(), "app-server") as codex:
        codex.call("initialize", {"clientInfo": {"name": "oracle", "version": "1"}})
        codex.send({"method": "initialized"})
        (listed,) = codex.call("skills/list", {"cwds": [str(program.scene.start)]})["data"]
    provider = f'model_providers.mock={{name="mock",base_url="{model.url}/v1"}}'
    options = options_for(provider, 'model_provider="mock"')
    _, log = program.run(
        *options, "exec", "--skip-git-repo-check", "--ephemeral", prompt, check=False
    )
    model_input = list(texts(model.requests[:1]))
    if not model_input:
        raise OracleError(f"`exec` sent no request to the model: {log[-500:]}")
    listing = "".join(text for text in model_input if text.startswith("<skills_instructions>"))
    return {
        "skills": [
            skill | _model_view(skill["name"], listing)
            for skill in listed["skills"]
            if skill["scope"] != "system"
        ],
        "builtin": [skill["name"] for skill in listed["skills"] if skill["scope"] == "system"],
        "errors": listed["errors"],
        "model_input": model_input,
    }


def _model_view(name, listing):
    line = re.search(rf"^- {re.escape(name)}: (?:(.*) )?\(file: .*\)$", listing, re.M)
    return {"model_visible": bool(line), "model_description": line and line[1]}


DRIVER = Driver("codex", ask, root="project/.codex/skills", batch=250)
