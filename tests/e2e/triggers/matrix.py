"""Every scenario with every agent. `make conformance-triggers` runs it, as it takes minutes."""

import pytest

from tests.e2e.triggers.agents import AGENTS
from tests.e2e.triggers.scenarios import SCENARIOS, play


@pytest.mark.parametrize("scenario", SCENARIOS)
@pytest.mark.parametrize("agent", AGENTS)
def test_scenario(tmp_path, agent, scenario):
    play(tmp_path, agent, scenario)
