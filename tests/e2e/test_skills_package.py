"""Skillsight and the real `skills` package in one project."""

import os
import subprocess
import sys

import pytest

from tests.conformance.oracle.isolation import without_network
from tests.e2e.skills_trial import TRIALS
from tests.support.world import REPOSITORY


@pytest.mark.parametrize("trial", TRIALS)
def test_both_tools_share_a_lock(tmp_path, trial):
    command = without_network(sys.executable, "-m", "tests.e2e.skills_trial", tmp_path, trial)
    env = {"PATH": os.environ["PATH"]}  # To find git. The trial has a PATH of its own.
    done = subprocess.run(
        command, cwd=REPOSITORY, env=env, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stderr
