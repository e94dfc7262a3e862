"""Trigger tests in the real editors, with an endpoint as the agent."""

from playwright.sync_api import expect

from tests.e2e.editor_scene import install_server, wait_until
from tests.e2e.neovim import neovim
from tests.e2e.test_neovim import USE_LENS
from tests.e2e.vscode import vscode
from tests.support.servers import CHAT
from tests.support.trigger_scene import CASES, HIT, MISS, RIVAL, SKILL, set_trigger_scene
from tests.support.world import SKILLSIGHT


def test_neovim_lists_the_miss_until_it_is_gone(world, model):
    set_trigger_scene(world, model)
    with neovim(world, [*SKILLSIGHT, "serve"]) as editor:
        editor.edit(SKILL)
        editor.lua(USE_LENS, "Run trigger tests")
        editor.answer("Trust it", "Trust")
        editor.agree_to("9 runs")
        editor.says("2 of 3")
        (miss,) = editor.get("vim.fn.getqflist()")
        assert MISS in miss["text"] and "sort" in miss["text"]
        editor.command("cfirst")
        under_cursor = "vim.fn.getline('.'):sub(vim.fn.col('.'))"
        assert editor.get(under_cursor).lstrip('"').startswith(MISS)

        editor.command("silent substitute/true/maybe/")
        assert editor.findings(1)[0]["code"] == "invalid-trigger-case"
        editor.command("silent delete | silent write")
        editor.command("Skillsight eval tidy")
        editor.says("2 of 2")
        assert editor.get("#vim.fn.getqflist()") == 0
    assert len(model.requests) == 9


def test_vscode_runs_them_from_the_lens_and_from_the_testing_view(world, model):
    set_trigger_scene(world, model)
    install_server(world.top / "bin")
    world.run("trust")
    with vscode(world) as code:
        lens = code.page.locator(".codelens-decoration a", has_text="Run trigger tests")
        rows = code.page.locator(".test-explorer .monaco-list-row")
        expect(code.page.locator(".activitybar").get_by_role("tab", name="Testing")).to_be_visible()
        code.open(world.path(SKILL))
        lens.click()
        code.agree_to("9 runs", "Run")
        code.says("2 of 3")
        code.open(world.path(SKILL))
        expect(lens).to_contain_text("2 of 3 passed")

        code.command("Testing: Focus on Test Explorer View")
        rows.filter(has_text="tidy").first.locator(".monaco-tl-twistie").click()
        missed = rows.filter(has_text=MISS)
        expect(missed.locator(".codicon-testing-failed-icon")).to_be_visible()
        expect(rows.filter(has_text=HIT).locator(".codicon-testing-passed-icon")).to_be_visible()

        world.write(SKILL, world.read(SKILL).replace("a report", "any report"))
        expect(missed).to_contain_text("out of date")
        code.row_action(missed, "Run Test")
        code.agree_to("3 runs", "Run")
        expect(missed).not_to_contain_text("out of date")
        assert len(model.requests) == 12
        missed.dblclick()
        expect(code.page.locator(f'.monaco-editor[data-uri$="{CASES}"]')).to_contain_text("sort")

        model.routes[CHAT] = lambda handler: model.released.wait()
        code.row_action(rows.filter(has_text=HIT), "Run Test")
        code.agree_to("3 runs", "Run")
        wait_until(lambda: len(model.requests) > 12)
        code.command("Test: Cancel Test Run")
        expect(rows.filter(has_text=HIT).locator(".codicon-testing-skipped-icon")).to_be_visible()

        code.open(world.path(RIVAL))
        code.hover_at(3, 2, "description")
        code.code_action("Start trigger tests")
        expect(code.text).to_contain_text("should_trigger")
        code.hover_at(2, 14, "The request is empty")
