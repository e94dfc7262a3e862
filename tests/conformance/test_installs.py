"""The published set is what the real installers delivered when they were recorded."""

import json

import pytest

from skillsight_model.hosts import HOSTS, skills_package
from tests.conformance.publishing.generate import INSTALLERS, generated_repository
from tests.conformance.publishing.installs import RECORDED
from tests.conformance.publishing.judging import surprises


@pytest.mark.parametrize("installer", INSTALLERS)
def test_generated_repositories(installer):
    record = json.loads(RECORDED.read_text("utf-8"))[installer]
    assert record["version"] == HOSTS.get(installer, skills_package.HOST).version
    assert any(verdict["skills"] for verdict in record["seeds"].values())
    for seed, verdict in record["seeds"].items():
        case = generated_repository(int(seed), installer)
        assert (seed, list(surprises(case, installer, verdict))) == (seed, [])
