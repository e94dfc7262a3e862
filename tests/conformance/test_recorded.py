import pytest

from tests.conformance.cases import HOST_IDS, build, disagreements, predicted, recorded

VERDICTS = [
    pytest.param(case, host, id=f"{case['case']}-{host}")
    for case in recorded()
    for host in case["verdicts"]
    if host in HOST_IDS
]


@pytest.mark.parametrize(("case", "host"), VERDICTS)
def test_list_agrees_with_the_recorded_verdict(case, host, tmp_path):
    world, env = build(case, tmp_path.resolve())
    ours = predicted(world, case, host, env)
    assert disagreements(ours, case["verdicts"][host]["skills"], host) == {}


@pytest.mark.parametrize(
    "claim",
    [
        {"description": "Other."},
        {"modelVisible": False},
        {"name": "other"},
        {"userInvocable": False},
    ],
)
def test_a_wrong_prediction_counts_as_a_disagreement(claim):
    theirs = [{"name": "a", "description": "A.", "model_visible": True, "in_menu": True}]
    right = {"name": "a", "description": "A.", "modelVisible": True, "userInvocable": True}
    assert not disagreements([right], theirs, "claude")
    assert disagreements([right | claim], theirs, "claude")
