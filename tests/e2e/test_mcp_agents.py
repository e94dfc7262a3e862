import subprocess
import sys

import pytest

from tests.conformance.oracle.isolation import without_network
from tests.support.world import REPOSITORY


@pytest.mark.parametrize("agent", ["claude-code", "codex", "opencode", "copilot", "gemini"])
def test_an_agents_model_learns_of_the_skills_unasked(tmp_path, agent):
    command = without_network(sys.executable, "-m", "tests.e2e.mcp_trial", tmp_path, agent)
    done = subprocess.run(
        command, cwd=REPOSITORY, env={}, capture_output=True, text=True, timeout=200
    )
    assert done.returncode == 0, done.stderr
    assert ("The user has 338 skills" if agent == "codex" else "invoice-ledger") in done.stdout
    assert "load_skill" in done.stdout and "list_skills" in done.stdout
