"""Pi: `get_commands` in RPC mode, then one prompt."""

from pathlib import Path

from tests.conformance.oracle.driver import Driver
from tests.conformance.oracle.mock_model import with_model_view, xml_listing
from tests.conformance.oracle.program import add_settings


def mock_provider(url):
    return {
        "baseUrl": f"{url}/v1",
        "api": "openai-completions",
        "apiKey": "placeholder",
        "models": [{"id": "mock", "name": "mock"}],
    }


def _settings_folder(scene):
    return Path(scene.env.get("PI_CODING_AGENT_DIR") or scene.home / ".pi/agent")


def trust(scene):
    if scene.trusted:
        add_settings(_settings_folder(scene) / "trust.json", {str(scene.start): True})
    return {}


def ask(program, model, prompt):
    providers = {"providers": {"mock": mock_provider(model.url)}}
    add_settings(_settings_folder(program.scene) / "models.json", providers)
    with program.start("--mode", "rpc", "--no-session", "--model", "mock/mock") as pi:
        pi.send({"id": "1", "type": "get_commands"})
        commands = pi.receive(id="1")["data"]["commands"]
        pi.send({"type": "prompt", "message": prompt})
        model_input = pi.model_input(model)
    skills = [
        {
            "name": command["name"].removeprefix("skill:"),
            "description": command.get("description"),
            "path": command["sourceInfo"]["path"],
            "scope": command["sourceInfo"]["scope"],
        }
        for command in commands
        if command["source"] == "skill"
    ]
    return with_model_view(skills, xml_listing(model_input), model_input)


DRIVER = Driver("pi", ask, root="project/.pi/skills", quiet={"PI_OFFLINE": "1"}, prepare=trust)
