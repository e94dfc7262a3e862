"""A client that declares next to nothing gets only what every client can show."""

import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from tests.support.world import skill_text

REVIEW, COPY = ".claude/skills/review/SKILL.md", ".agents/skills/review/SKILL.md"
BROKEN, NOTES = ".claude/skills/ship/SKILL.md", "notes.md"
MINIMAL = lsp.ClientCapabilities(workspace=lsp.WorkspaceClientCapabilities(apply_edit=True))


@pytest.fixture
async def minimal(world, editor):
    fields = 'argument-hint: "[😀 file] [depth]"\nuser-invocable: true\n'
    world.skill(".claude/skills/review", "Reviews *all* [code].", fields, "# Steps\n## Read\n")
    world.skill(".agents/skills/review", "Reviews less.")
    world.write(BROKEN, skill_text("ship", "Fixes issue #12"))
    world.write(NOTES, "Run /review a \n/rev")
    await editor.start(MINIMAL)
    for name in (REVIEW, BROKEN, NOTES):
        editor.open(name)
    return editor


async def test_hovers_and_documentation_are_plain_text(minimal):
    contents = (await minimal.at("textDocument/hover", NOTES, 0, 7))["contents"]
    assert contents["kind"] == "plaintext"
    assert "\n\nReviews *all* [code].\n\n" in contents["value"]
    assert contents["value"].startswith("- Claude Code: active.")
    assert not {"`", "\\"} & set(contents["value"]) and "**" not in contents["value"]
    item = (await minimal.at("textDocument/completion", NOTES, 1, 4))["items"][0]
    resolved = await minimal.ask("completionItem/resolve", item)
    assert resolved["documentation"] == contents["value"]


async def test_completions_have_the_kinds_of_the_first_protocol(minimal):
    values = (await minimal.at("textDocument/completion", REVIEW, 4, 16))["items"]
    assert {item["kind"] for item in values} == {lsp.CompletionItemKind.Value}


async def test_symbols_are_flat(minimal):
    params = {"textDocument": {"uri": minimal.uri(REVIEW)}}
    symbols = await minimal.ask("textDocument/documentSymbol", params)
    containers = {symbol["name"]: symbol.get("containerName") for symbol in symbols}
    assert containers.items() >= {("review", None), ("Steps", "review"), ("Read", "Steps")}
    assert {symbol["location"]["uri"] for symbol in symbols} == {minimal.uri(REVIEW)}


async def test_parameters_are_labelled_by_their_text(minimal):
    (signature,) = (await minimal.at("textDocument/signatureHelp", NOTES, 0, 14))["signatures"]
    assert [parameter["label"] for parameter in signature["parameters"]] == ["[😀 file]", "[depth]"]


async def test_a_fix_is_a_command_that_asks_for_its_edit(minimal):
    await minimal.shows(BROKEN, "description-cut")
    applied = []

    @minimal.client.feature(lsp.WORKSPACE_APPLY_EDIT)
    def apply(params):
        applied.extend(params.edit.changes[minimal.uri(BROKEN)])
        return lsp.ApplyWorkspaceEditResult(True)

    fix, *_ = await minimal.actions(BROKEN, 2)
    assert set(fix) == {"title", "command", "arguments"}
    assert fix["command"] in minimal.capabilities.execute_command_provider.commands
    await minimal.ask(lsp.WORKSPACE_EXECUTE_COMMAND, fix)
    assert [edit.new_text for edit in applied] == ['"Fixes issue #12"']


async def test_a_related_place_is_part_of_the_message(minimal):
    minimal.open(COPY)
    shown = await minimal.until(lambda: minimal.client.diagnostics.get(minimal.uri(COPY)))
    assert not any(diagnostic.related_information for diagnostic in shown)
    assert any(diagnostic.message.endswith(f": {REVIEW}") for diagnostic in shown)


@pytest.mark.parametrize("method", ["textDocument/prepareRename", "textDocument/rename"])
async def test_a_rename_is_refused_before_a_name_is_typed(minimal, method):
    with pytest.raises(JsonRpcException, match=r"cannot rename a folder\. Run .skillsight rename"):
        await minimal.at(method, BROKEN, 1, 8, newName="send")
