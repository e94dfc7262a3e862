"""Asking fresh copies of the real agents, each time in a network namespace of its own."""

import json
import subprocess
import sys

from tests.conformance.cases import HERE
from tests.support.world import REPOSITORY

BIN = REPOSITORY / ".tools/agents/bin"
ROOMY = {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "1000000"}


def ask(world, host, cwd=".", env=None, prompt=None):
    assert BIN.is_dir(), "The agents are not installed. Run `make agents`."
    command = [
        sys.executable,
        HERE / "host_oracle.py",
        "--bin-dir",
        BIN,
        "--host",
        host,
        "--cwd",
        cwd,
    ]
    command += ["--project", world.project, "--home", world.home]
    command += [f"--env={name}={value}" for name, value in (ROOMY | (env or {})).items()]
    command += [f"--prompt={prompt}"] if prompt else []
    done = subprocess.run(command, env={}, capture_output=True, encoding="utf-8", timeout=300)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
