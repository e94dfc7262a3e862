import pytest

from skillsight_model.hosts import HOSTS
from tests.conformance.judging import disagreements, surprises
from tests.conformance.oracle import DRIVERS
from tests.conformance.records import cases_for, changes, recorded, recorded_version, verdicts

MODELLED = [agent for agent in DRIVERS if agent in HOSTS]
VERDICTS = {agent: verdicts(agent) for agent in DRIVERS}


@pytest.mark.parametrize(
    ("case", "agent"),
    [
        pytest.param(case, agent, id=f"{case['case']}-{agent}")
        for agent in MODELLED
        for case in cases_for(agent)
    ],
)
def test_list_agrees_with_the_recorded_verdict(case, agent):
    assert surprises(case, agent, VERDICTS[agent][case["case"]]) == {}


@pytest.mark.parametrize("agent", DRIVERS)
def test_every_verdict_has_its_case_and_every_case_its_verdict(agent):
    assert sorted(VERDICTS[agent]) == sorted(case["case"] for case in cases_for(agent))


def test_no_two_cases_share_a_name():
    assert len({case["case"] for case in recorded()}) == len(recorded())


@pytest.mark.parametrize("agent", MODELLED)
def test_the_verdicts_are_those_of_the_modelled_version(agent):
    assert recorded_version(agent) == HOSTS[agent].version


@pytest.mark.parametrize("agent", DRIVERS)
@pytest.mark.parametrize(
    "claim",
    [
        {"description": "Other."},
        {"modelVisible": False},
        {"name": "other"},
        {"userInvocable": False},
    ],
)
def test_a_wrong_prediction_counts_as_a_disagreement(claim, agent):
    theirs = [{"name": "a", "description": "A.", "model_visible": True, "in_menu": True}]
    right = {"name": "a", "description": "A.", "modelVisible": True, "userInvocable": True}
    assert not disagreements([right], theirs, agent)
    assert disagreements([right | claim], theirs, agent)


def test_a_new_release_is_held_against_all_that_was_recorded():
    skill = {"name": "a", "description": "A.", "model_visible": True}
    assert not changes([skill], [skill | {"in_menu": True}])
    assert list(changes([skill], [skill | {"model_visible": False}])) == ["a"]
    assert list(changes([skill], [skill | {"name": "b"}])) == ["a", "b"]
