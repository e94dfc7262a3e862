import pytest
from pygls.exceptions import JsonRpcException


async def test_capabilities_name_each_operation_with_its_policy(editor):
    await editor.start()
    ours = editor.capabilities.experimental["skillsight"]
    assert ours["protocolVersion"] == 1
    assert ours["operations"]["skillsight.reload"] == "remote_routed"
    assert "skillsight.reload" in editor.capabilities.execute_command_provider.commands
    await editor.ask("skillsight/rules")
    assert [each.method for each in editor.registrations] == ["workspace/didChangeWatchedFiles"]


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
