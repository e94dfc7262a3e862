"""Rename in three real editors, judged by what is on the disk afterwards."""

from playwright.sync_api import expect

from tests.e2e.editor_scene import install_server, wait_until
from tests.e2e.helix import helix
from tests.e2e.neovim import neovim
from tests.e2e.vscode import vscode
from tests.renaming.scene import DOUBT, PROJECT, SKILL, after, before, disk, expected_disk
from tests.support.world import SKILLSIGHT

OLD, NEW = expected_disk(before(PROJECT)), expected_disk(after(PROJECT))


def becomes(world, expected):
    wait_until(lambda: disk(world) == expected, fail=False)
    assert disk(world) == expected


def rename_in_vscode(code, world):
    code.open(world.path(SKILL))
    expect(code.status).to_contain_text("Mode: ")
    code.hover_at(2, 8, "Ships a release.")
    code.keys.press("F2")
    box = code.page.locator(".rename-box input")
    expect(box).to_have_value("deploy")
    box.fill("ship")
    code.keys.press("Enter")


def test_vscode_and_then_its_own_undo(world):
    world.unpack(before(PROJECT))
    install_server(world.top / "bin")
    with vscode(world) as code:
        expect(code.status).to_contain_text("Layout")
        unsaved = code.page.locator(".tab.dirty")
        code.open(world.path("Makefile"))
        code.keys.type("# Typed.")
        rename_in_vscode(code, world)
        code.says("Save Makefile first.")
        code.open(world.path("Makefile"))
        code.command("File: Revert File")
        expect(unsaved).to_have_count(0)

        rename_in_vscode(code, world)
        becomes(world, NEW)
        expect(code.text).to_contain_text("name: ship")
        # VS Code gives an edited file a tab only if saving it takes a while.
        code.open(world.path(".agents/skills/ship/scripts/go.sh"))
        expect(code.text).to_contain_text("skills/ship/.env")
        expect(unsaved).to_have_count(0)
        assert disk(world) == NEW

        code.open(world.path("CLAUDE.md"))
        code.text.click()
        code.keys.press("Control+Z")
        # It asks this only if it gets to the texts before the server has restored them.
        question = code.page.locator(".monaco-dialog-box")
        code.page.add_locator_handler(
            question, lambda: question.locator(".monaco-button").first.click()
        )
        becomes(world, OLD)
        code.open(world.path(SKILL))
        expect(code.text).to_contain_text("name: deploy")
        code.command("File: Save All Files")
        expect(unsaved).to_have_count(0)
    assert disk(world) == OLD


def rename_in_neovim(editor):
    editor.edit(SKILL)
    editor.type("2G$grn")
    editor.answer("New Name", "ship")


def test_neovim_with_nothing_saved_and_then_skillsights_undo(world):
    world.unpack(before(PROJECT + DOUBT))
    with neovim(world, [*SKILLSIGHT, "serve"]) as editor:
        rename_in_neovim(editor)
        editor.shows("CLAUDE.md:5: Or invoke the deploy skill.")
        assert disk(world) == expected_disk(after(PROJECT + DOUBT))
        assert "Error" not in str(editor.get("{ messages, vim.fn.execute('messages') }"))
    assert world.run("undo", "--yes").err == ""
    assert disk(world) == expected_disk(before(PROJECT + DOUBT))


def test_neovim_with_all_saved_and_then_its_own_undo(world):
    world.unpack(before(PROJECT))
    with neovim(world, [*SKILLSIGHT, "serve"]) as editor:
        rename_in_neovim(editor)
        becomes(world, NEW)
        editor.command("wall")
        assert disk(world) == NEW
        editor.command("undo | write")
        becomes(world, OLD)
        editor.command("wall")
    assert disk(world) == OLD
    assert "nothing to undo" in world.run("undo", "--yes").err


def test_neovim_asks_to_save_a_file_that_the_server_does_not_see(world):
    world.unpack(before(PROJECT))
    with neovim(world, [*SKILLSIGHT, "serve"]) as editor:
        editor.command("edit Makefile | normal O# Typed.")
        rename_in_neovim(editor)
        editor.says("Save Makefile first.")
    assert disk(world) == OLD


def rename_in_helix(editor):
    editor.type("2Ggl r")
    editor.draws("rename-to:")
    editor.type("\x15ship\r")


def test_helix_with_all_saved_and_then_skillsights_undo(world):
    world.unpack(before(PROJECT))
    with helix(world, SKILL) as editor:
        rename_in_helix(editor)
        becomes(world, NEW)
        editor.quit("write-quit-all")
    assert disk(world) == NEW
    assert world.run("undo", "--yes").err == ""
    assert disk(world) == OLD


def test_helix_with_its_own_undo(world):
    world.unpack(before(PROJECT))
    with helix(world, SKILL) as editor:
        rename_in_helix(editor)
        becomes(world, NEW)
        editor.type("u:write\r")
        becomes(world, OLD)
        editor.quit("write-quit-all")
    assert disk(world) == OLD
