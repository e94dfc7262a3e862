import json
import subprocess

import pytest
from pygls.exceptions import JsonRpcException

from tests.support.world import SKILLSIGHT


async def test_capabilities_name_each_operation_with_its_policy(editor):
    await editor.start()
    ours = editor.capabilities.experimental["skillsight"]
    assert ours["protocolVersion"] == 1
    assert ours["operations"]["skillsight.reload"] == "remote_routed"
    assert "skillsight.reload" in editor.capabilities.execute_command_provider.commands
    await editor.ask("skillsight/rules")
    assert [registration.method for registration in editor.registrations] == [
        "workspace/didChangeWatchedFiles"
    ]


@pytest.mark.parametrize(
    ("method", "params", "code"),
    [
        ("skillsight/why", {"name": "nobody"}, "not-found"),
        ("skillsight/why", {}, "invalid-params"),
        ("skillsight/why", {"name": None}, "invalid-params"),
        ("skillsight/why", {"name": {"jsonrpc": "2.0", "id": 1, "method": "x"}}, "invalid-params"),
        ("skillsight/check", {"uris": "file:///a"}, "invalid-params"),
        ("skillsight/check", {"uris": ["/a/bare/path"]}, "invalid-params"),
        ("skillsight.fix", {"dryRun": "false"}, "invalid-params"),
        ("skillsight.reload", {"target": "nothing"}, "invalid-params"),
        ("textDocument/hover", {"position": 1}, "invalid-params"),
    ],
)
async def test_a_bad_request_is_answered_with_a_code_and_a_hint(editor, method, params, code):
    await editor.start()
    with pytest.raises(JsonRpcException) as refused:
        await editor.ask(method, params)
    assert refused.value.data["code"] == code
    assert refused.value.data["hint"]


async def test_results_carry_uris_and_every_field(world, editor):
    world.skill(".claude/skills/demo")
    await editor.start()
    (skill,) = (await editor.ask("skillsight/skills", {"host": "claude-code"}))["skills"]
    assert (skill["uri"], skill["shadowedBy"]) == (editor.uri(".claude/skills/demo/SKILL.md"), None)
    assert "path" not in skill


def test_an_editor_that_quits_while_an_answer_is_due_gets_a_quiet_exit(world):
    messages = (
        {"id": 1, "method": "initialize", "params": {"capabilities": {}}},
        # It waits for the first scan, which only `initialized` would start.
        {"id": 2, "method": "workspace/symbol", "params": {"query": ""}},
        {"method": "exit"},
    )
    bodies = (json.dumps({"jsonrpc": "2.0", **message}) for message in messages)
    ended = subprocess.run(
        [*SKILLSIGHT, "serve"],
        input="".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies).encode(),
        capture_output=True,
        cwd=world.project,
        env=world.env,
        timeout=120,
    )
    assert ended.stderr[:2000].decode() == ""
    assert ended.returncode == 1  # As LSP asks, without a `shutdown`.
