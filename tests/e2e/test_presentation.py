"""What the real editors select, show and undo, given the server's answers."""

from playwright.sync_api import expect

from tests.e2e.editor_scene import install_server, wait_until
from tests.e2e.neovim import neovim
from tests.e2e.vscode import vscode
from tests.support.world import skill_text

MARKED, EMPTY = ".codex/skills/marked/SKILL.md", ".codex/skills/fresh/SKILL.md"
WINNER, LOSER = ".codex/skills/pdf/SKILL.md", ".agents/skills/pdf/SKILL.md"
WITH_MARK = "\ufeff" + skill_text("marked")


def set_scene(world):
    world.write(MARKED, WITH_MARK)
    world.write(EMPTY)
    world.write("notes.md")
    world.write(WINNER, skill_text("pdf", body="One."))
    world.write(LOSER, skill_text("pdf", body="Two."))
    install_server(world.top / "bin")


def test_in_vscode(world):
    set_scene(world)
    with vscode(world) as code:
        expect(code.status).to_contain_text("agentic")
        type_a_slash_in_prose(code, world)
        look_at_a_clash(code, world)
        fill_an_empty_file(code, world)
        remove_a_mark_and_undo_that(code, world)


def type_a_slash_in_prose(code, world):
    selected = code.page.locator(".suggest-widget.visible .monaco-list-row.focused")
    code.open(world.path("notes.md"))
    for typed, offered in (("Mounted at /", "New line"), ("Use /pd", "pdf")):
        code.keys.type(typed)
        expect(selected).to_contain_text(offered)
        code.keys.press("Enter")
    code.keys.press("Control+S")
    wait_until(lambda: world.read("notes.md"))
    assert world.read("notes.md") == "Mounted at /\nUse /pdf"


def look_at_a_clash(code, world):
    code.open(world.path(LOSER))
    code.hover_at(2, 8, "Codex: contested")
    expect(code.hover).to_contain_text("“pdf” is shadowed")
    expect(code.hover).not_to_contain_text("`")
    code.keys.press("Escape")
    code.keys.press("Control+.")
    expect(code.page.locator(".action-widget .focused").first).to_contain_text("Open the winner")
    code.keys.press("Escape")


def fill_an_empty_file(code, world):
    code.open(world.path(EMPTY))
    code.code_action("Start from a template")
    expect(code.text).to_contain_text("name: fresh")


def remove_a_mark_and_undo_that(code, world):
    tab = code.page.locator(".tab.active")
    code.open(world.path(MARKED))
    code.code_action("Remove the byte order mark")
    expect(code.status).to_contain_text("Undo brings it back")
    assert world.read(MARKED) == skill_text("marked")
    expect(code.page.locator(".squiggly-error")).to_have_count(0)
    expect(tab).not_to_contain_class("dirty")
    code.keys.press("Control+Z")
    expect(tab).to_contain_class("dirty")
    code.keys.press("Control+S")
    wait_until(lambda: world.read(MARKED) == WITH_MARK)


def test_in_neovim(world):
    set_scene(world)
    with neovim(world) as nvim:
        nvim.edit(EMPTY)
        nvim.findings(1)
        nvim.type("gra")
        nvim.answer("Code actions", "Start from a template")
        nvim.findings(0)
        nvim.command("write")

        nvim.edit(MARKED)
        nvim.findings(1)
        nvim.type("gra")
        nvim.answer("Code actions", "Remove the byte order mark")
        nvim.findings(0)
        nvim.until("not vim.bo.bomb")
        for keys, text in (("u", WITH_MARK), ("<C-r>", skill_text("marked"))):
            nvim.type(keys)
            nvim.until("vim.bo.bomb == ...", text == WITH_MARK)
            nvim.command("write")
            assert world.read(MARKED) == text
