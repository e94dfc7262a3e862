"""In both real editors: from no agent to a table, an edited approval, and tidying up."""

import pytest
from playwright.sync_api import expect

from tests.e2e.editor_scene import SETTINGS, install_server, set_scene
from tests.e2e.neovim import neovim
from tests.e2e.vscode import vscode
from tests.services.test_agent_choice import install
from tests.support.workflows import definition, mount
from tests.support.world import SKILLSIGHT

ASKING = """
- {id: sure, type: human_approval, prompt: "Send it?"}
- {id: quiet, type: assign, parameters: {value: " "}}
"""
TITLE = "Tea | *green* <b>"


@pytest.fixture(autouse=True)
def scene(world, model):
    set_scene(world, model)
    world.path(SETTINGS).unlink()
    install(world, "codex")
    mount(world, definition(ASKING))
    world.run("import", world.path("~/adapters"), "--only", "forum/top")
    model.routes["/posts"] = 200, [{"title": TITLE}]


def approved_text(world):
    (run,) = (run for run in world.json("runs")["runs"] if run["target"]["id"] == "flow")
    return world.json("runs", run["runId"])["runs"][0]["steps"][0]["output"]


def test_in_vscode(world):
    install_server(world.path(".venv/bin"))
    with vscode(world) as code:
        expect(code.status).to_contain_text("Mode: ")
        code.command("Skillsight: Run a Service Skill")
        code.choose("Release notes")
        code.choose("Codex")
        code.form.get_by_label("Version").fill("2.0")
        assert 'preset = "codex"' in world.read(SETTINGS)
        code.reload()
        expect(code.form.get_by_label("Version")).to_have_value("2.0")
        code.command("View: Close All Editors")

        code.command("Skillsight: Run a Workflow")
        code.choose("flow")
        code.enter("Run flow", "Draft one")
        expect(code.text).to_contain_text("Waiting for you: Send it?")
        code.command("Skillsight: Answer a Waiting Run")
        expect(code.form.get_by_label("Draft")).to_have_value("Draft one")
        code.form.get_by_label("Draft").fill("Draft two")
        code.form.get_by_label("Reason").fill("Looks good")
        code.form.get_by_role("button", name="Approve").click()
        expect(code.text).to_contain_text("its result is empty")
        assert approved_text(world) == "Draft two"
        code.show_side_bar()
        code.row("Runs and Jobs", "flow.*success").locator(".monaco-tl-twistie").click()
        expect(code.row("Runs and Jobs", "sure.*success")).to_be_visible()

        code.command("Skillsight: Run a Site Adapter")
        code.choose("forum/top")
        code.form.get_by_label("limit").fill("1")
        code.form.get_by_role("button", name="Run").click()
        expect(code.tab("forum/top: 1 row").get_by_role("cell")).to_have_text(TITLE)
        code.command("Skillsight: Sync Site Adapters")
        expect(code.text).to_contain_text("in step")
        for title, name, verb, said in (
            ("Remove a Site Adapter", "forum/top", "Remove", "1 removed"),
            ("Unmount a Workflow", "flow", "Unmount", "flow is unmounted"),
        ):
            code.command(f"Skillsight: {title}")
            code.choose(name)
            code.press(verb)
            code.says(said)


def test_in_neovim(world):
    with neovim(world, [*SKILLSIGHT, "serve"]) as nvim:
        nvim.command("Skillsight run release-notes")
        nvim.answer("No agent is configured", "Codex")
        nvim.answer("Version", None)
        assert 'preset = "codex"' in world.read(SETTINGS)

        nvim.command("Skillsight workflow flow Draft one")
        nvim.says("flow asks")
        nvim.command("Skillsight answer")
        nvim.answer("Send it?", "Edit the draft")
        nvim.until("vim.wo.winbar:find('gy')")
        nvim.command("s/one/two/")
        nvim.agree_to("Draft two")
        nvim.shows("its result is empty")
        assert approved_text(world) == "Draft two"
        nvim.command("Skillsight runs")
        nvim.answer("Runs", "flow")
        nvim.answer("flow", "Show steps")
        nvim.shows("sure · human_approval · success")

        nvim.command("silent only | Skillsight adapter forum/top limit=1")
        nvim.shows(TITLE)
        nvim.command("Skillsight sync-adapters")
        nvim.shows("in step")
        for words, verb, said in (
            ("remove-adapter forum/top", "Remove", "forum/top is removed"),
            ("unmount flow", "Unmount", "flow is unmounted"),
        ):
            nvim.command(f"Skillsight {words}")
            nvim.answer(verb, verb)
            nvim.says(said)
