"""Trigger tests in the real agents. `triggers/matrix.py` has every scenario in every agent."""

import pytest

from tests.e2e.triggers import scenarios
from tests.e2e.triggers.agents import AGENTS


@pytest.mark.parametrize("agent", AGENTS)
@pytest.mark.parametrize("scenario", [scenarios.choices, scenarios.does_nothing])
def test_every_agent(tmp_path, agent, scenario):
    scenarios.play(tmp_path, agent, scenario)


@pytest.mark.parametrize(
    "scenario", [scenarios.guard_without_its_hook, scenarios.published, scenarios.ended]
)
def test_claude_code(tmp_path, scenario):
    scenarios.play(tmp_path, "claude-code", scenario)
