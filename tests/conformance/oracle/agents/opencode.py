"""OpenCode: its list of skills, then one turn. A prompt `/name words` is sent with `--command`."""

import json
import re
from urllib.request import Request, urlopen

from tests.conformance.oracle.driver import Driver, OracleError
from tests.conformance.oracle.mock_model import with_model_view, xml_listing
from tests.conformance.oracle.program import TIMEOUT_SECONDS


def mock_config(url):
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{url}/v1"},
        "models": {"mock": {}},
    }
    return {"provider": {"mock": provider}, "enabled_providers": ["mock"]}


def ask(program, model, prompt, config_variable="OPENCODE_CONFIG_CONTENT"):
    output, log = program.run("debug", "skill", "--pure", "--print-logs")
    words = ["--command", *prompt[1:].split()] if prompt.startswith("/") else [prompt]
    options = ("--pure", "--title", "oracle", "--model", "mock/mock")
    env = {config_variable: json.dumps(mock_config(model.url))}
    model_input = program.one_turn(model, "run", *options, *words, **env)
    errors = [
        {"message": line.partition("message=")[2]}
        for line in log.splitlines()
        if re.search(r'level=(WARN|ERROR) .*message="[^"]*skill', line)
    ]
    return _answer(json.loads(output), model_input) | {"errors": errors}


def ask_its_server(program, model, prompt):
    """One start answers both questions, in little more than half the time, but gives no log."""
    if prompt.startswith("/"):
        return ask(program, model, prompt)
    config = json.dumps(mock_config(model.url) | {"snapshot": False})
    options = ("--pure", "--hostname", "127.0.0.1", "--port", "0")
    with program.start("serve", *options, OPENCODE_CONFIG_CONTENT=config) as server:
        url = next((line.split()[-1] for line in server.process.stdout if "http://" in line), None)
        if url is None:
            raise OracleError("`serve` ended before it listened")
        listed = _call(f"{url}/skill")
        session = _call(f"{url}/session", {"title": "oracle"})["id"]
        turn = {"model": {"providerID": "mock", "modelID": "mock"}}
        turn["parts"] = [{"type": "text", "text": prompt}]
        _call(f"{url}/session/{session}/message", turn)
        server.stop()
        return _answer(listed, server.model_input(model))


def _call(url, body=None):
    request = Request(url, body and json.dumps(body).encode(), {"Content-Type": "application/json"})
    with urlopen(request, timeout=TIMEOUT_SECONDS) as response:
        return json.load(response)


def _answer(listed, model_input):
    skills = [
        {"name": skill["name"], "description": skill.get("description"), "path": skill["location"]}
        for skill in listed
        if skill["location"].startswith("/")
    ]
    builtin = [skill["name"] for skill in listed if not skill["location"].startswith("/")]
    return with_model_view(skills, xml_listing(model_input), model_input) | {"builtin": builtin}


def quiet(prefix):
    unwanted = ("AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "MODELS_FETCH")
    return {f"{prefix}_DISABLE_{feature}": "1" for feature in unwanted}


DRIVER = Driver(
    "opencode",
    ask_its_server,
    root="project/.claude/skills",
    quiet=quiet("OPENCODE"),
    winner_by_chance=True,
)
