import json
import subprocess
import sys

import pytest

from skillsight_model.hosts import PRESETS
from tests.conformance.oracle.isolation import without_network
from tests.support.world import REPOSITORY


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_sends_the_prompt_and_brings_back_the_answer(tmp_path, preset):
    command = without_network(sys.executable, "-m", "tests.e2e.preset_trial", tmp_path, preset)
    done = subprocess.run(
        command, cwd=REPOSITORY, env={}, capture_output=True, text=True, timeout=200
    )
    assert done.returncode == 0, done.stderr
    trial = json.loads(done.stdout)
    assert (trial["run"]["status"], trial["run"]["reason"]) == ("success", None)
    assert (trial["run"]["output"].strip(), trial["sent"]) == ("All done.", True)
