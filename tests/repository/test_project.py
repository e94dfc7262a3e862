"""Promises that the repository makes about itself."""

import pytest

from scripts.generate_docs import generated_files
from skillsight.operations.table import HANDLERS
from skillsight_model.hosts import HOSTS
from skillsight_protocol.operation import Operation, RemotePolicy
from skillsight_protocol.table import OPERATIONS
from tests.support.world import REPOSITORY


@pytest.mark.parametrize("name", generated_files())
def test_generated_files_are_current(name):
    assert (REPOSITORY / name).read_text("utf-8") == generated_files()[name], "Run `make docs`."


def test_each_operation_is_declared_and_implemented_once():
    assert sorted(operation.name for operation in OPERATIONS) == sorted(HANDLERS)


def test_an_operation_cannot_be_declared_without_a_remote_policy():
    with pytest.raises(TypeError):
        Operation("skillsight/x", object, object, summary="X.")
    with pytest.raises(TypeError):
        Operation("skillsight/x", object, object, None, "X.")
    with pytest.raises(TypeError, match="needs a refusal"):
        Operation("skillsight/x", object, object, RemotePolicy.REMOTE_UNSUPPORTED, "X.")


def test_the_modelled_versions_are_the_ones_that_are_tried():
    script = (REPOSITORY / "scripts/install-agents").read_text()
    assert all(f"@{host.version}" in script for host in HOSTS.values() if host.observed)
