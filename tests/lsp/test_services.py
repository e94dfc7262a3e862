import asyncio

import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from skillsight_model.wording import as_plain_text
from tests.lsp.test_editing import ask_at, labels
from tests.services.test_catalog import FAILURES, cache_files
from tests.support.editor import Editor
from tests.support.running import STUBBORN, make_due, use_program, watch_agent
from tests.support.servers import BOOTSTRAP, SCENES, configure

PLUGIN = {"plugin": True}
BRIEFING = "/daily-trend-briefing"


def heard(editor, method):
    return [params for name, params in editor.notifications if name == f"skillsight/{method}"]


async def ended(editor, count):
    def runs():
        found = [
            update["run"]
            for update in heard(editor, "runUpdated")
            if update["run"]["status"] != "running"
        ]
        return found if len(found) >= count else None

    return await editor.until(runs)


def service(name, **slots):
    return {"target": {"kind": "service", "id": name}, "slots": slots}


@pytest.mark.parametrize("offline", [False, True])
async def test_from_catalog_to_result_to_history(world, editor, tenant, model, offline):
    configure(world, model, tenant)
    if offline:
        world.spawn("catalog", "sync")
        tenant.stop()
    await editor.start(options=PLUGIN)
    (synced,) = await editor.until(lambda: heard(editor, "catalogSynced"))
    assert (synced["origin"], len(synced["added"])) == (("cache", 0) if offline else ("network", 4))

    started = await editor.ask("skillsight.run", service("summary", topic="tides"))
    assert (started["kind"], started["status"]) == ("localRun", "running")
    await ended(editor, 1)
    assert "".join(update["appended"] for update in heard(editor, "runUpdated")) == "Answer 1."
    for name in ("digest", "watch"):
        assert (await editor.ask("skillsight.run", service(name, topic="tides")))["kind"] == "job"
    for count in (3, 5):
        make_due(world)
        await ended(editor, count)
    assert "<last_result>\nAnswer 3." in model.prompts[4]
    history = (await editor.ask("skillsight/runs"))["runs"]
    assert [(run["target"]["id"], run["status"]) for run in history] == [
        (name, "success") for name in ("watch", "digest", "watch", "digest", "summary")
    ]


async def test_each_failed_sync_says_why_and_loses_nothing(world, editor, tenant):
    configure(world, tenant=tenant, extra="timeout = 2")
    await editor.start()
    await editor.until(lambda: editor.client.messages)
    assert "Added: summary, digest" in editor.client.messages.pop().message
    before = cache_files(world)[0].read_bytes()
    for answer, words in FAILURES.values():
        tenant.routes[BOOTSTRAP] = answer
        result = await editor.ask("skillsight.catalogSync")
        assert (words in result["failure"], result["origin"]) == (True, "cache")
        shown = (await editor.until(lambda: editor.client.messages)).pop().message
        assert as_plain_text(result["failure"]) in shown
    assert cache_files(world)[0].read_bytes() == before


async def test_a_call_gets_completion_signature_and_hover(world, editor):
    world.skill(".agents/skills/read")
    world.write(".agents/skills/read/service.yaml", "slotSchema: [{key: doc, type: file}]")
    world.write("docs/a b.md")
    await editor.start()
    assert await labels(editor, "/daily‸") == [BRIEFING[1:]]
    assert await labels(editor, "/rea‸") == ["read"]
    assert await labels(editor, f"{BRIEFING} platform=x ‸") == [
        "industry_keywords",
        "time_window",
        "region",
        "schedule_time",
    ]
    assert "bilibili" in await labels(editor, f"{BRIEFING} platform=‸ region=US")
    assert "Europe" in await labels(editor, f"{BRIEFING} region=E‸")
    assert "daily 09:00" in await labels(editor, f'{BRIEFING} schedule_time="‸"')
    (file,) = (await ask_at(editor, "completion", "/read doc=docs/‸"))["items"]
    assert file["textEdit"]["newText"] == '"docs/a b.md"'
    found = await ask_at(editor, "signatureHelp", f'{BRIEFING} industry_keywords="ai, ‸')
    (signature,) = found["signatures"]
    assert (
        signature["label"][slice(*signature["parameters"][found["activeParameter"]]["label"])]
        == "industry_keywords=<textarea>"
    )
    assert (
        "Delivers: Up to five"
        in (await ask_at(editor, "hover", "/daily-tr‸end-briefing"))["contents"]["value"]
    )
    assert (
        "`douyin`"
        in (await ask_at(editor, "hover", f"{BRIEFING} plat‸form=x"))["contents"]["value"]
    )


async def test_service_yaml_as_it_is_typed(world, editor):
    name = ".agents/skills/read/service.yaml"
    world.skill(".agents/skills/read")
    await editor.start()
    editor.open(name, "runnerType: often\n", language="yaml")
    await editor.shows(name, "invalid-service")
    assert await labels(editor, "runnerType: ‸", name) == ["instant", "scheduled", "managed"]
    assert "defaultValue" in await labels(editor, "slotSchema:\n  - key: a\n    de‸", name)
    assert "account_list" in await labels(editor, "slotSchema:\n  - type: ‸", name)
    assert "slotSchema" in await labels(editor, "slotSchema:\n  - key: a\n‸", name)
    editor.type(name, "id: daily-trend-briefing\n")
    await editor.shows(name, "service-id-taken")


async def test_a_calls_diagnostics_and_their_fix(editor):
    await editor.start()
    editor.open("notes.md", f"{BRIEFING} platform=myspace regoin=US \nSee {BRIEFING} for more.\n")
    _, value, key = await editor.shows("notes.md", "missing-slot", "bad-slot", "bad-slot")
    assert (value.range.start.character, "“region”" in key.message) == (31, True)
    (edit,) = (await editor.actions("notes.md", 0))[0]["edit"]["changes"][editor.uri("notes.md")]
    assert (edit["newText"], edit["range"]["start"]["character"]) == (' industry_keywords=""', 48)
    editor.type("notes.md", f'{BRIEFING} platform=x industry_keywords="ai, chips"')
    await editor.shows("notes.md")


async def choose(editor, name, start):
    (command,) = (
        action["command"]
        for action in await editor.actions(name, 0)
        if action["title"].startswith(start)
    )
    return await editor.ask(command["command"], *command["arguments"])


async def test_an_editor_without_a_plugin_trusts_runs_and_opens_the_result(world, editor, model):
    configure(world, model)
    world.skill(".agents/skills/greet", body="Greet $who.")
    world.write(".agents/skills/greet/service.yaml", "slotSchema: [{key: who, required: true}]")
    await editor.start("neovim")
    editor.open("notes.md", '/greet who="Ada L"')
    (lens,) = await editor.ask(
        "textDocument/codeLens", {"textDocument": {"uri": editor.uri("notes.md")}}
    )
    with pytest.raises(JsonRpcException) as refused:
        await editor.ask(lens["command"]["command"], *lens["command"]["arguments"])
    assert refused.value.data["code"] == "needs-trust"
    await choose(editor, "notes.md", "Trust")
    await choose(editor, "notes.md", "Run greet")
    (shown,) = await editor.until(lambda: editor.client.shown_documents)
    assert (
        world.read(shown.uri[7:])
        == (await editor.ask("skillsight/readFile", {"uri": shown.uri}))["text"]
        == "Answer 1."
    )
    assert "Greet Ada L." in model.prompts[0]


async def test_choosing_a_cloud_run_is_consent_only_because_its_title_says_so(
    world, editor, tenant
):
    configure(world, tenant=tenant)
    world.spawn("catalog", "sync")
    tenant.routes[f"{SCENES}/render/runs"] = (
        200,
        {"data": {"id": "1", "status": "success", "outputText": "Done."}},
    )
    await editor.start("neovim")
    with pytest.raises(JsonRpcException, match="leaves this machine"):
        await editor.ask("skillsight.run", service("render", topic="a"))
    editor.open("notes.md", "/render topic=a")
    await choose(
        editor,
        "notes.md",
        "Run Render: “render” runs in the cloud, so its input leaves this machine",
    )
    assert (await ended(editor, 1))[0]["kind"] == "cloudRun"
    await editor.until(lambda: editor.client.shown_documents)


@pytest.mark.parametrize("how", ["progress", "command", "disconnect"])
async def test_a_run_is_ended_from_the_editor(world, editor, how):
    use_program(world, STUBBORN)
    all_ended = watch_agent(world)
    await editor.start("neovim")
    run = await editor.ask("skillsight.run", {"target": {"kind": "skill", "id": "write-skill"}})
    reports = editor.client.progress_reports
    await editor.until(
        lambda: any(
            getattr(report, "message", "") == "Begun."
            for all_ in reports.values()
            for report in all_
        )
    )
    if how == "progress":
        editor.client.window_work_done_progress_cancel(lsp.WorkDoneProgressCancelParams(*reports))
    elif how == "command":
        await editor.ask("skillsight.cancelRun", {"runId": run["runId"]})
    else:
        await editor.disconnect()
    assert await asyncio.to_thread(all_ended)
    if how != "disconnect":
        await ended(editor, 1)
    (run,) = world.json("runs")["runs"]
    assert (run["status"], "lost its connection" in run["reason"]) == (
        ("interrupted", True) if how == "disconnect" else ("canceled", False)
    )


async def test_with_three_editors_open_a_due_job_fires_once(world, model):
    configure(world, model)
    editors = [await Editor(world).start(options=PLUGIN) for _ in range(3)]
    try:
        world.run("run", "daily-trend-briefing", "industry_keywords=ai")
        make_due(world)
        waits = [asyncio.create_task(ended(editor, 1)) for editor in editors]
        (first,), others = await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
        assert first.result()[0]["status"] == "success"
        for wait in others:
            wait.cancel()
    finally:
        for editor in editors:
            await editor.stop()
    assert (len(model.prompts), len(world.json("runs")["runs"])) == (1, 1)
