"""The comparison lets additions through, and nothing else."""

import pytest

from tests.release.comparing import ANY_TEXT, broken_calls, losses

RELEASED = {"runs": [{"id": "a", "reason": ANY_TEXT, "failures": 0}], "hosts": ["codex"]}
RUN = {"id": "a", "reason": "Reworded.", "failures": 0}


def test_new_fields_items_and_wording_are_no_loss():
    current = {"runs": [{"id": "b"}, RUN | {"new": 1}], "hosts": ["pi", "codex"], "more": True}
    assert list(losses(RELEASED, current)) == []


@pytest.mark.parametrize(
    ("changed", "loss"),
    [
        ({"runs": [{"id": "a", "failures": 0}]}, ".runs[].reason is gone"),
        ({"runs": [RUN | {"id": "b"}]}, ".runs[].id was 'a', and is 'b'"),
        ({"runs": [RUN | {"reason": None}]}, ".runs[].reason was '<any text>', and is None"),
        ({"runs": [RUN | {"failures": False}]}, ".runs[].failures was 0, and is False"),
        ({"runs": []}, f".runs no longer has {RELEASED['runs'][0]}"),
        ({"hosts": ["pi"]}, ".hosts no longer has 'codex'"),
    ],
)
def test_a_loss_is_named(changed, loss):
    assert list(losses(RELEASED, {"runs": [RUN], "hosts": ["codex"]} | changed)) == [loss]


@pytest.mark.parametrize(
    ("current", "is_broken"),
    [("a b= c=", False), ("a= b=", False), ("a c= b=", True), ("a b", True), ("a b= c", True)],
)
def test_a_new_parameter_comes_last_with_a_default(current, is_broken):
    assert any(broken_calls(["a", "b="], current.split(), "f")) == is_broken
