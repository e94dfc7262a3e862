"""Send prompts to one session of a fresh Claude Code, whose model rejects every request.

It is started with an empty environment, in a network namespace with only loopback. It reads the
scene's folder and the prompts from stdin, and prints for each what was sent and what was said.
"""

import json
import sys
import tempfile
from pathlib import Path

from tests.conformance.oracle import DRIVERS, PINNED, Scene
from tests.conformance.oracle.agents.claude_code import STREAM
from tests.conformance.oracle.isolated import environment
from tests.conformance.oracle.isolation import enable_loopback
from tests.conformance.oracle.mock_model import MockModel, texts
from tests.conformance.oracle.program import Program


def turn(claude, model, prompt):
    model.requests.clear()
    claude.send({"type": "user", "message": {"role": "user", "content": prompt}})
    said = [claude.receive()]
    while said[-1].get("type") != "result":
        said.append(claude.receive())
    return {"sent": "\n".join(texts(model.requests)), "said": json.dumps(said)}


def main(top, prompts):
    scene = Scene(Path(top))
    with tempfile.TemporaryDirectory() as scratch, MockModel() as model:
        env = DRIVERS["claude-code"].quiet | environment(scene, PINNED, Path(scratch))
        env |= {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": "placeholder"}
        with Program(PINNED / "bin/claude", scene, env).start("-p", *STREAM) as claude:
            return [turn(claude, model, prompt) for prompt in prompts]


if __name__ == "__main__":
    enable_loopback()
    json.dump(main(*json.load(sys.stdin)), sys.stdout)
