"""`Operation.needs_trust` is what keeps an untrusted project from starting anything."""

import asyncio

import pytest

from skillsight.operations import session as sessions
from skillsight.operations.table import HANDLERS
from skillsight.workspace.workspace import Workspace
from skillsight_protocol import runs
from skillsight_protocol.errors import SkillsightError
from skillsight_protocol.operation import Operation, RemotePolicy
from tests.mcp_server.test_mcp import call, connect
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


@pytest.fixture
def linked(world):
    """A skill that is read only while the project is trusted."""
    world.write("~/notes/demo.md", "---\nname: demo\ndescription: From outside.\n---\nBody.\n")
    world.link(".claude/skills/demo/SKILL.md", "~/notes/demo.md")


async def test_trust_and_its_revoking_reach_a_language_server(world, editor, linked):
    def listing_changes(kind):
        news = (params for name, params in editor.notifications if name.endswith("listingChanged"))
        return [skill["name"] for params in news for skill in params[kind]]

    await editor.start()
    assert "From outside." not in (await editor.ask("skillsight/listing"))["text"]
    world.run("trust")
    assert await editor.until(lambda: listing_changes("added")) == ["demo"]
    world.run("trust", "--revoke")
    assert await editor.until(lambda: listing_changes("removed")) == ["demo"]


async def test_trust_and_its_revoking_reach_an_mcp_server(world, linked):
    async with connect(world) as client, client.listen(tools_list_changed=True) as news:
        assert "From outside." not in await call(client, "list_skills")
        changes = aiter(news)
        for options in ([], ["--revoke"]):
            world.run("trust", *options)
            await asyncio.wait_for(anext(changes), 40)
            assert ("From outside." in await call(client, "list_skills")) == (not options)
