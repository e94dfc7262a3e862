"""What the server decides for the editors' commands on runs."""

import asyncio
import threading

import pytest
from pygls.exceptions import JsonRpcException

from skillsight.lsp.editor_words import EditorWords
from tests.lsp.test_editing import ask_at
from tests.lsp.test_services import BRIEFING, PLUGIN, ended, service
from tests.services.test_agent_choice import SETTINGS, install
from tests.support.servers import CHAT, configure
from tests.support.workflows import mount, saying

FLOW = {"target": {"kind": "workflow", "id": "flow"}}


async def refusal(editor, name, params):
    with pytest.raises(JsonRpcException) as refused:
        await editor.ask(name, params)
    return refused.value.data


async def test_an_agent_is_asked_for_first_and_only_where_one_is_needed(world, editor):
    install(world, "codex")
    mount(world, saying("Hi"))
    await editor.start(options=PLUGIN)
    briefing = {"target": service(BRIEFING[1:])["target"]}
    assert not (await editor.ask("skillsight/agent", FLOW))["mustChoose"]
    await editor.ask("skillsight.chooseAgent")
    assert "# [agent]" in world.read(SETTINGS)
    known = await editor.ask("skillsight/agent", briefing)
    assert (known["mustChoose"], [one["preset"] for one in known["found"]]) == (True, ["codex"])
    await editor.ask("skillsight.chooseAgent", {"preset": "codex"})
    assert not (await editor.ask("skillsight/agent", briefing))["mustChoose"]

    items = (await ask_at(editor, "completion", f"{BRIEFING} ‸"))["items"]
    leading_on = {item["label"] for item in items if "command" in item}
    assert ("platform" in leading_on, "industry_keywords" in leading_on) == (True, False)


async def test_old_runs_are_reached_and_an_old_revision_is_a_choice(world, editor):
    old = mount(world, saying("Old"))
    oldest, middle = (world.json("workflow", "run", "flow")["runId"] for _ in range(2))
    await editor.start(options=PLUGIN)
    page = await editor.ask("skillsight/runs", {"limit": 1, "stepLimit": 5})
    assert (page["hasOlder"], [step["id"] for step in page["runs"][0]["steps"]]) == (True, ["say"])
    page = await editor.ask("skillsight/runs", {"limit": 1, "before": middle})
    assert (page["hasOlder"], page["runs"][0]["runId"]) == (False, oldest)
    assert (await editor.ask("skillsight/runs", {"onlyOpen": True}))["runs"] == []

    assert (await editor.ask("skillsight/rerun", {"runId": oldest}))["notice"] == ""
    new = mount(world, saying("New"))
    rerun = await editor.ask("skillsight/rerun", {"runId": oldest})
    assert f"{old}, and the newest is {new}" in rerun["notice"]
    started = [await editor.ask("skillsight.run", way["params"]) for way in rerun["ways"]]
    assert [run["revision"] for run in started] == [new, old]


async def test_a_job_asks_for_trust_in_its_own_workspace(world, editor):
    mount(world, saying("Hi"))
    job = {"jobId": world.json("workflow", "run", "flow", "--schedule", "every 5m")["jobId"]}
    world.run("trust", "--revoke")
    world.write("~/elsewhere/a.md")
    await editor.start(options=PLUGIN, folders=["~/elsewhere"])
    refused = await refusal(editor, "skillsight.runJob", job | {"refuseUntrusted": True})
    assert refused["code"] == "needs-trust"
    assert "“Skillsight: Trust This Project”" in refused["hint"]
    assert (await editor.ask("skillsight.trust", job))["uris"] == [world.project.as_uri()]
    await editor.ask("skillsight.runJob", job)
    assert (await ended(editor, 1))[0]["status"] == "success"


async def test_a_reload_is_no_failure_and_a_removed_job_runs_once(world, editor, model, tenant):
    configure(world, model, tenant)
    world.spawn("catalog", "sync")
    job = world.json("run", "digest", "topic=tides")["jobId"]
    asked, answering = threading.Event(), model.routes[CHAT]
    model.routes[CHAT] = lambda handler: (asked.set(), handler.rfile.read())
    await editor.start(options=PLUGIN)
    run = await editor.ask("skillsight.runJob", {"jobId": job})
    assert await asyncio.to_thread(asked.wait, 90)
    await editor.disconnect()
    (kept,) = world.json("jobs")["jobs"]
    assert (kept["lastRun"]["status"], kept["failures"]) == ("interrupted", 0)

    world.run("jobs", "remove", job)
    model.routes[CHAT] = answering
    await editor.start(options=PLUGIN)
    rerun = await editor.ask("skillsight/rerun", {"runId": run["runId"]})
    assert "removed" in rerun["notice"]
    assert (await editor.ask("skillsight.run", rerun["ways"][0]["params"]))["kind"] == "localRun"
    assert (await editor.ask("skillsight/jobs"))["jobs"] == []
    assert (await editor.ask("skillsight.catalogSync"))["summary"].endswith("Nothing changed.")


async def test_a_sync_says_what_changed(world, editor, tenant):
    configure(world, tenant=tenant)
    await editor.start(options=PLUGIN)
    await editor.until(lambda: "Added: summary, digest" in str(editor.notifications))


@pytest.mark.parametrize(
    ("hint", "in_vscode"),
    [
        ("Confirm that to go on; on the command line, with `--yes`.", "Confirm that to go on."),
        ("Set `url`, or choose `--browser managed_cdp` to start it.", "Set `url`."),
        ("It is there. `--force` replaces it.", "It is there."),
        ("First run `skillsight jobs remove 3f2a`.", "First run “Skillsight: Remove a Job”."),
        ("See `skillsight list --host codex`.", "See `skillsight list --host codex`."),
    ],
)
def test_advice_names_no_flag_without_its_command(hint, in_vscode):
    assert EditorWords(True, "skillsight.run").advice(hint) == in_vscode


def test_neovim_keeps_the_flags_that_it_has():
    hint = "Name an agent with `--host`. See `skillsight list`."
    assert EditorWords(False, "skillsight.run").advice(hint) == "See `:Skillsight skills`."
    assert "`--host`" in EditorWords(False, "skillsight.disable").advice(hint)


async def test_a_preview_names_no_flag(world, editor):
    world.skill(".claude/skills/twice", body="One.")
    world.skill(".agents/skills/twice", body="Other.")
    world.write("~/.codex/config.toml")
    assert "`--keep KEY`" in world.json("unify", "--dry-run")["text"]
    await editor.start(options=PLUGIN)
    text = (await editor.ask("skillsight.unify", {"dryRun": True}))["text"]
    assert "until you choose one. If" in text
