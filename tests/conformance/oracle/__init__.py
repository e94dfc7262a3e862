"""Asks a fresh copy of a real agent which skills it loads, and what it shows its model.

The agent runs with a scratch home and an empty environment, in a network namespace that has only
loopback. Its model is a mock that keeps each request and rejects it. Linux only.

An answer is JSON, in which paths start at `project` or `home`:

- `skills`: the user's skills that the agent knows. Each has a `name` and a `description`, and, if
  the agent tells, `path`, `enabled`, `in_menu`, `model_visible` and `model_description`.
- `builtin`: the names that the agent brings itself.
- `errors`: what it said of the files that it refused.
- `model_input`: the texts of its request to the model.
"""

import json
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

from tests.conformance.oracle.agents import DRIVERS
from tests.conformance.oracle.driver import OracleError, Scene
from tests.conformance.oracle.isolation import without_network

__all__ = ["DRIVERS", "PINNED", "OracleError", "Scene", "ask", "installed_version"]

REPOSITORY = Path(__file__).parents[3]
PINNED = REPOSITORY / ".tools/agents"
"""Where `make` installs the versions that are modelled."""


def installed_version(agent, installation=PINNED):
    try:
        return (installation / "versions" / agent).read_text("utf-8").strip()
    except FileNotFoundError:
        cure = f"Run `scripts/install-agents {installation} {agent}`."
        raise OracleError(f"{agent} is not installed. {cure}") from None


def ask(agent, scene, prompt="say hi", installation=PINNED):
    """Start the agent in the scene, into which it will write, and send it one prompt."""
    question = {
        "agent": agent,
        "version": installed_version(agent, installation),
        "installation": installation,
        "scene": asdict(scene),
        "prompt": prompt,
    }
    asked = subprocess.run(
        without_network(sys.executable, "-m", "tests.conformance.oracle.isolated"),
        input=json.dumps(question, default=str),
        cwd=REPOSITORY,
        env={},
        capture_output=True,
        encoding="utf-8",
    )
    if asked.returncode:
        raise OracleError(f"{agent} gave no answer: {asked.stderr[-2000:]}")
    return json.loads(asked.stdout.replace(f"{scene.top}/", ""))
