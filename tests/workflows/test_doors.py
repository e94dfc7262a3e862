"""Workflows in an editor, and over MCP."""

import json
import subprocess
import sys

import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from skillsight_model.workflows.editing import complete_workflow
from tests.mcp_server.test_mcp import call, connect
from tests.support.markup import unmark
from tests.support.workflows import FILE, definition, mount, saying, ship

FLOW = """\
name: flow
roles:
  - id: poet
steps:
  - id: first
    type: assign
    next: last
  - id: last
    type: assign
    role: poet
    parameters:
      value: "é😀 ${steps.first.output}"
"""
ASKS = definition("- {id: sure, type: human_approval, prompt: Sure?}")


async def lenses(editor):
    found = await editor.ask("textDocument/codeLens", {"textDocument": {"uri": editor.uri(FILE)}})
    return [lens["command"] for lens in found]


async def choose(editor, command):
    return await editor.ask(command["command"], command["arguments"][0])


async def run_that(editor, condition):
    def found():
        updates = (news for name, news in editor.notifications if name == "skillsight/runUpdated")
        return next((update["run"] for update in updates if condition(update["run"])), None)

    return await editor.until(found)


async def test_diagnostics_follow_the_buffer_the_file_and_the_catalog(world, editor):
    ship(world, FLOW.replace("next: last", "next: lost"))
    await editor.start()
    (found,) = await editor.shows(FILE, "missing-step")
    assert (found.range.start.line, "Did you mean “last”?" in found.message) == (6, True)
    ship(world, FLOW)
    await editor.shows(FILE)
    for words in (["mount", "demo", "--yes"], ["bind", "flow"]):
        world.spawn("workflow", *words)
    editor.open(FILE, FLOW.replace("    type: assign\n    role", "    role"), "yaml")
    await editor.shows(FILE, "workflow-drift", "workflow-not-ready", "doubtful-step")
    editor.close(FILE)
    await editor.shows(FILE)
    ship(world, f"{FLOW}# Changed.\n")
    assert "The file" in (await editor.shows(FILE, "workflow-drift"))[0].message
    world.spawn("workflow", "mount", "demo", "--yes")
    await editor.until(lambda: "service “flow”" in str(editor.client.diagnostics[editor.uri(FILE)]))
    world.spawn("workflow", "bind", "flow")
    await editor.shows(FILE)
    ship(world, "name: flow")
    await editor.shows(FILE, "invalid-workflow", "workflow-drift")
    world.path(FILE).unlink()
    await editor.shows(FILE)


async def test_completion_and_going_to_a_step(world, editor):
    ship(world, FLOW)
    await editor.start()
    editor.open(FILE, language="yaml")
    for line, column, declared in ((6, 12, 7), (9, 11, 2), (11, 28, 4)):
        found = await editor.at("textDocument/definition", FILE, line, column)
        assert found["range"]["start"] == {"line": declared, "character": 8}
    document = {"textDocument": {"uri": editor.uri(FILE)}}
    symbols = await editor.ask("textDocument/documentSymbol", document)
    assert [symbol["name"] for symbol in symbols] == ["first", "last"]
    editor.type(FILE, f"{FLOW}  - id: [\n    type: human")
    found = await editor.at("textDocument/completion", FILE, 13, 15)
    assert [item["label"] for item in found["items"]] == ["human_input", "human_approval"]


@pytest.mark.parametrize(
    ("typed", "labels"),
    [
        ("    next: ‸", ["first", "last"]),
        ("    branches:\n      yes: l‸", ["last"]),
        ("  - {id: own, type: switch, branches: {a: first, b: ‸", ["first", "last", "own"]),
        ("    target_role: ‸", ["poet"]),
        ("    ret‸", ["retry"]),
        ("      ‸", ["value", "target"]),
        ("      value: ${upper(steps.f‸", ["first"]),
        ("      sub_param_op: json‸", ["json_extract", "json_parse"]),
        ("      tool: '‸", ["a/tool"]),
        ("    workflow: ‸", ["child"]),
        ("    on_error:\n      strategy: f‸", ["fail", "fallback"]),
    ],
)
def test_what_is_offered(typed, labels):
    text, _, cursor = unmark((FLOW + typed).replace("\n", "\r\n"))
    found = complete_workflow(text, cursor, ["a/tool"], ["child"])
    assert [item.label for item in found.items] == labels


async def test_a_plug_in_mounts_runs_and_answers(world, editor):
    ship(world, ASKS)
    await editor.start(options={"plugin": True})
    editor.open(FILE, language="yaml")
    (offer,) = await lenses(editor)
    with pytest.raises(JsonRpcException, match=r"\+name: flow"):
        await choose(editor, offer)
    result = await editor.ask(offer["command"], offer["arguments"][0] | {"confirmed": True})
    revision = result["mounted"][0]["revision"]
    editor.type(FILE, saying("unsaved"))
    start, again = await lenses(editor)
    assert start["title"] == f"Run mounted revision {revision}"
    assert (await choose(editor, again))["mounted"][0]["changed"] is False
    await editor.ask("skillsight.trust")
    started = await editor.ask("skillsight.run", start["arguments"][0] | {"text": "draft"})
    assert (started["status"], started["revision"]) == ("running", revision)
    (question,) = (await run_that(editor, lambda run: run["questions"]))["questions"]
    assert (question["kind"], question["prompt"], question["text"]) == (
        "approval",
        "Sure?",
        "draft",
    )
    await editor.ask("skillsight.answerRun", {"runId": started["runId"], "approved": True})
    ended = await run_that(editor, lambda run: run["finishedAt"])
    assert (ended["output"], ended["steps"][0]["status"]) == ("draft", "success")
    with pytest.raises(JsonRpcException, match="extra fields"):
        await editor.ask("skillsight.run", start["arguments"][0] | {"yaml": saying("inline")})


async def test_any_other_editor_is_asked_by_the_server(world, editor):
    ship(world, ASKS)
    await editor.start()
    asked, choices = [], iter(["Cancel", "Mount", "Approve"])

    @editor.client.feature(lsp.WINDOW_SHOW_MESSAGE_REQUEST)
    def answer(params):
        asked.append(params.message)
        return lsp.MessageActionItem(next(choices))

    editor.open(FILE, language="yaml")
    with pytest.raises(JsonRpcException, match="Nothing was mounted"):
        await choose(editor, *await lenses(editor))
    await choose(editor, *await lenses(editor))
    start, trust = await lenses(editor)
    await choose(editor, trust)
    await choose(editor, start)
    assert (await run_that(editor, lambda run: run["finishedAt"]))["status"] == "success"
    assert ["+name: flow" in asked[1], asked[2]] == [True, "flow asks: Sure?"]


async def test_a_model_runs_what_the_user_mounted_and_approves_nothing(world):
    ship(world, saying("marker ${input}"))
    ship(world, ASKS.replace("flow", "asks"), "asks")
    world.spawn("trust")
    async with connect(world) as client:
        tools = {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}
        assert {key for schema in tools.values() for key in schema["properties"]} == {
            *("name", "arguments", "path", "workflow_id", "revision", "input", "run_id"),
            *("query", "page"),
        }
        assert 'state="unmounted"' in await call(client, "load_skill", name="demo")
        assert "failed: " in await call(client, "load_skill", name="demo", confirmed=True)
        assert "workflow mount" in await call(client, "start_workflow", workflow_id="flow")
        assert "failed: " in await call(client, "start_workflow", workflow_id="flow", yaml=ASKS)

        world.spawn("workflow", "mount", "demo", "--yes")
        ship(world, saying("edited"))
        loaded = await call(client, "load_skill", name="demo")
        ran = json.loads(await call(client, "start_workflow", workflow_id="flow", input="x"))
        assert (ran["status"], ran["output"]) == ("success", "marker x")
        assert f'id="flow" revision="{ran["revision"]}" state="changed"' in loaded
        assert not any(word in loaded for word in ("marker", "edited", ".yaml"))
        read = await call(client, "read_skill_file", name="demo", path="workflows/flow.yaml")
        assert read.startswith("failed: A workflow is run, not read.")

        waits = json.loads(await call(client, "start_workflow", workflow_id="asks"))
        assert (waits["status"], "Sure?" in waits["waitsFor"]) == ("running", True)
        world.spawn("workflow", "answer", waits["runId"], "--reject")
        assert "rejected" in await call(client, "read_workflow_run", run_id=waits["runId"])

    world.skill(".claude/skills/demo", fields="disable-model-invocation: true\n")
    async with connect(world) as client:
        assert "for the user to call" in await call(client, "start_workflow", workflow_id="flow")


def test_the_server_starts_without_the_heavy_parts(world):
    mount(world, saying("x"))
    source = "import sys, skillsight.lsp.server; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", source], text=True).split()
    heavy = ("lark", "starlette", "uvicorn", "skillsight.workflows.engine")
    assert [module for module in loaded if module in heavy] == []
