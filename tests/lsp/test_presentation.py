"""What an editor does by itself with our answers: what it selects, and what it shows as it is."""

import pytest
from pygls.exceptions import JsonRpcException

from skillsight_model.wording import as_plain_text, code
from tests.support.world import skill_text

WINNER, LOSER = ".claude/skills/pdf/SKILL.md", ".agents/skills/pdf/SKILL.md"
TYPED = {"triggerKind": 2, "triggerCharacter": "/"}


async def completions(editor, name, text, context=TYPED):
    (editor.type if name in editor.texts else editor.open)(name, text)
    found = await editor.at("textDocument/completion", name, 0, len(text), context=context)
    return [item["textEdit"]["newText"] for item in found["items"]]


@pytest.mark.parametrize("has_plugin", [False, True])
async def test_enter_after_a_slash_in_prose_takes_no_skill(world, editor, has_plugin):
    world.write(WINNER, skill_text("pdf"))
    await editor.start(options={"plugin": has_plugin})
    for prose in ("Mounted at /", "It costs 5 $", "- the root (/", "挂载在/"):
        assert (await completions(editor, "a.md", prose))[:1] == ["\n"] * has_plugin
    for call in ("/", "1. /", "Run `/", "Mounted at /pd"):
        assert (await completions(editor, "a.md", call))[0] != "\n"
    assert "pdf" in await completions(editor, "a.md", "Use /", {"triggerKind": 1})


async def test_a_hover_starts_with_the_verdicts(world, editor):
    world.write(WINNER, skill_text("pdf"))
    await editor.start()
    editor.open(WINNER)
    card = (await editor.at("textDocument/hover", WINNER, 1, 7))["contents"]["value"]
    assert card.startswith("- **Claude Code**: active.")


async def test_a_clash_has_a_better_first_action_than_ignore(world, editor):
    world.write(WINNER, skill_text("pdf", body="One."))
    world.write(LOSER, skill_text("pdf", body="Two."))
    hiding = world.short(world.skill(".claude/skills/compact"))
    await editor.start()
    for name, line, first in (
        (LOSER, 1, f"Open the winner, {WINNER}"),
        (WINNER, 4, f"Open the other copy, {LOSER}"),
        (hiding, 1, "Rename this copy to compact-claude"),
    ):
        editor.open(name)
        actions = await editor.actions(name, line)
        assert (actions[0]["title"], actions[-1]["title"].split()[0]) == (first, "Ignore")
        assert all(action["diagnostics"] for action in actions)  # VS Code sorts by that.


@pytest.mark.parametrize("text", ["", "\r\n"])
async def test_an_empty_file_offers_a_template(world, editor, text):
    world.write(WINNER, text)
    await editor.start()
    editor.open(WINNER)
    (edit,) = (await editor.actions(WINNER, 0))[0]["edit"]["changes"][editor.uri(WINNER)]
    assert edit["newText"].split()[:3] == ["---", "name:", "pdf"]
    (completed,) = await completions(editor, WINNER, "", {"triggerKind": 1})
    assert completed.split() == edit["newText"].split()
    editor.type(WINNER, edit["newText"])
    await editor.shows(WINNER)
    assert await editor.actions(WINNER, 0) == []


async def test_plain_text_has_no_backticks(world, editor):
    world.write(WINNER, skill_text("pdf", body="See [it](gone.md)."))
    await editor.start()
    (dead,) = await editor.shows(WINNER, "dead-link")
    assert "“gone.md”" in dead.message
    with pytest.raises(JsonRpcException, match="No skill is called “nothing”"):
        await editor.ask("skillsight.open", {"name": "nothing"})


@pytest.mark.parametrize("text", ["a", "!`date`", "``` x", "`"])
def test_backticks_in_what_is_quoted_stay(text):
    assert as_plain_text(f"{code(text)} and {code('b')}") == f"“{text}” and “b”"
