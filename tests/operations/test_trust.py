"""`Operation.needs_trust` is what keeps an untrusted project from starting anything."""

import pytest

from skillsight.operations import session as sessions
from skillsight.operations.table import HANDLERS
from skillsight.workspace.workspace import Workspace
from skillsight_protocol import runs
from skillsight_protocol.errors import SkillsightError
from skillsight_protocol.operation import Operation, RemotePolicy
from tests.support.running import make_due
from tests.support.servers import configure

SKILL = runs.Target("skill", "report")


@pytest.fixture
def session(world, model):
    configure(world, model)
    world.skill(".agents/skills/report")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MODEL_KEY", world.env["MODEL_KEY"])
        yield sessions.Session(Workspace([world.project]))


def test_the_declaration_alone_guards_a_new_operation(world, session):
    declared = Operation("skillsight.x", str, str, RemotePolicy.REMOTE_ROUTED, "X.", True)
    started = []
    call = sessions.implements(declared)(lambda session, params: started.append(params))
    with pytest.raises(SkillsightError) as refused:
        call(session, "untrusted")
    assert (refused.value.code, "skillsight trust" in refused.value.hint) == ("needs-trust", True)
    world.run("trust")
    call(session, "trusted")
    assert started == ["trusted"]


@pytest.mark.parametrize("operation", [runs.RUN, runs.RUN_IN_WINDOW], ids=lambda op: op.name)
def test_a_run_is_refused_and_its_dry_run_says_why(world, session, model, operation):
    with pytest.raises(SkillsightError) as refused:
        HANDLERS[operation.name](session, runs.RunParams(SKILL))
    assert refused.value.code == "needs-trust"
    preview = HANDLERS[operation.name](session, runs.RunParams(SKILL, dry_run=True))
    assert [lack.need for lack in preview.missing] == ["trust"]
    assert (model.requests, world.json("runs")["runs"]) == ([], [])


def test_a_job_is_guarded_by_hand_and_by_the_clock(world, model):
    configure(world, model)
    world.skill(".agents/skills/report")
    world.write(".agents/skills/report/service.yaml", "runnerType: scheduled")
    world.run("trust")
    job_id = world.json("run", "report", "schedule=mon 18:20")["jobId"]
    world.run("trust", "--revoke")
    assert "not trusted" in world.json("jobs", "now", job_id)["reason"]
    make_due(world)
    assert "not trusted" in world.json("jobs", "tick")["runs"][0]["reason"]
    assert model.requests == []


def test_nothing_but_the_declaration_refuses_for_want_of_trust(world, model, monkeypatch):
    configure(world, model)
    world.skill(".agents/skills/report")
    monkeypatch.setattr(runs.RUN, "needs_trust", False)
    assert world.json("run", "report")["status"] == "success"
