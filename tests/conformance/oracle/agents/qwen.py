"""Qwen Code: the workspace's status from its ACP server, then one prompt."""

from tests.conformance.oracle import acp
from tests.conformance.oracle.driver import Driver
from tests.conformance.oracle.mock_model import with_model_view, xml_listing


def ask(program, model, prompt):
    env = {"OPENAI_API_KEY": "placeholder", "OPENAI_BASE_URL": model.url, "OPENAI_MODEL": "mock"}
    start = program.scene.start
    with program.start("--acp", **env) as qwen:
        session = acp.open_session(qwen, start)
        status = qwen.call("qwen/status/workspace/skills", {"cwd": str(start)})
        acp.send_prompt(qwen, session, prompt)
        model_input = qwen.model_input(model)
    skills = [
        {
            "name": entry["name"],
            "description": entry["description"],
            "path": entry.get("installedPath"),
            "scope": entry["level"],
            "enabled": entry["status"] == "ok",
            "in_menu": entry.get("userInvocable", True),
        }
        for entry in status["skills"]
        if entry["level"] != "bundled"
    ]
    return with_model_view(skills, xml_listing(model_input), model_input) | {
        "builtin": [entry["name"] for entry in status["skills"] if entry["level"] == "bundled"],
        "errors": [{"message": entry.get("error")} for entry in status.get("errors", [])],
    }


DRIVER = Driver("qwen", ask, root="project/.qwen/skills", quiet={"QWEN_CODE_NO_RELAUNCH": "true"})
