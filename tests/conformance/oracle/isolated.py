"""The part of the oracle that runs in the namespace. It reads its question from stdin."""

import json
import sys
import tempfile
from pathlib import Path

from tests.conformance.oracle.agents import DRIVERS
from tests.conformance.oracle.driver import Scene
from tests.conformance.oracle.isolation import SYSTEM_PATH, enable_loopback
from tests.conformance.oracle.mock_model import MockModel
from tests.conformance.oracle.program import Program


def environment(scene, installation, scratch):
    node = installation / "bin/node"
    if node.exists():
        # Of all that is installed only Node goes on the path, so no agent can start another.
        (scratch / "node").symlink_to(node.resolve())
    return {
        "HOME": str(scene.home),
        "PATH": f"{scratch}:{SYSTEM_PATH}",
        "TMPDIR": str(scratch),
        "LANG": "C.UTF-8",
        "npm_config_offline": "true",
        # Unpacked and compiled code is kept between starts, which halves their time.
        "NODE_COMPILE_CACHE": str(installation / "cache/node"),
        "COPILOT_CACHE_HOME": str(installation / "cache/copilot"),
    }


def answer(agent, version, installation, scene, prompt):
    driver, installation = DRIVERS[agent], Path(installation).resolve()
    scene = Scene(Path(scene["top"]), scene["cwd"], scene["env"], scene["trusted"])
    with (
        tempfile.TemporaryDirectory(prefix="oracle-", ignore_cleanup_errors=True) as scratch,
        MockModel() as model,
    ):
        env = scene.env | driver.prepare(scene) | driver.quiet
        env |= environment(scene, installation, Path(scratch))
        program = Program(installation / "bin" / driver.program, scene, env)
        return {"version": version, "builtin": [], "errors": []} | driver.ask(
            program, model, prompt
        )


if __name__ == "__main__":
    enable_loopback()
    json.dump(answer(**json.load(sys.stdin)), sys.stdout)
