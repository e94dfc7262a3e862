"""In both real editors: a run gets exactly what was typed, and a running job can be changed."""

import threading

import pytest
from playwright.sync_api import expect

from tests.e2e.editor_scene import install_server, set_scene
from tests.e2e.neovim import neovim
from tests.e2e.vscode import vscode
from tests.support.running import make_due
from tests.support.servers import CHAT
from tests.support.world import SKILLSIGHT

SERVICE = """\
title: Report
runnerType: scheduled
slotSchema:
  - {key: topic, label: Topic, required: true}
  - {key: tone, label: Tone, defaultValue: dry}
  - {key: when, label: When, type: schedule_time, defaultValue: every 5m}
"""


@pytest.fixture(autouse=True)
def scene(world, model):
    set_scene(world, model)
    world.skill(".claude/skills/report", body="On $topic, in the tone '$tone'. $ARGUMENTS")
    world.write(".claude/skills/report/service.yaml", SERVICE)
    world.run("trust")


def start_the_job(world, model):
    """Return once the editor's server has fired it, and the model holds back its answer."""
    asked = threading.Event()
    model.routes[CHAT] = lambda handler: (asked.set(), handler.rfile.read())
    make_due(world)
    assert asked.wait(90)


def test_in_vscode(world, model):
    install_server(world.path(".venv/bin"))
    world.write("todo.md", '/report topic="tides\n\n/report solve x=5\n')
    with vscode(world) as code:
        expect(code.status).to_contain_text("Mode: ")
        code.open(world.path("todo.md"))
        lenses = code.page.locator(".codelens-decoration a")
        lenses.filter(has_text="Cannot run").click()
        code.says("The quote is never closed")
        lenses.filter(has_text="Schedule Report").click()
        expect(code.form.get_by_label("Notes")).to_have_value("solve x=5")
        code.form.get_by_label("Topic").fill("tides")
        code.form.get_by_label("Tone").fill("")
        code.form.get_by_role("button", name="Schedule").click()
        code.says("report is scheduled")

        start_the_job(world, model)
        code.show_side_bar()
        expect(code.row("Runs and Jobs", "report.*running · every")).to_be_visible()
        code.command("Skillsight: Pause a Job")
        code.choose("report")
        code.says("goes on")
        expect(code.row("Runs and Jobs", "report.*paused · every")).to_be_visible()
        code.command("Skillsight: Resume a Job")
        code.choose("report")
        code.row_action(code.row("Runs and Jobs", "report.*running · every"), "Remove")
        code.press("Remove")
        code.says("was under way, and is stopped")
    assert "On tides, in the tone ''. solve x=5" in model.prompts[0]
    assert [run["status"] for run in world.json("runs")["runs"]] == ["canceled"]


def test_in_neovim(world, model):
    with neovim(world, [*SKILLSIGHT, "serve"]) as nvim:
        for words, reason in (
            ('topic="tides', "never closed"),
            ("topic=a topic=b", "given twice"),
            ("topic=a tonne=warm", "The nearest is “tone”"),
        ):
            nvim.command(f"Skillsight run report {words}")
            nvim.says(reason)
        nvim.command("Skillsight run report solve x=5")
        for prompt, answer in (("Topic", "tides"), ("Tone", ""), ("When", "every 5m")):
            nvim.answer(prompt, answer)
        nvim.says("report is scheduled")

        start_the_job(world, model)
        for state, action, said in (
            ("running", "Pause", "goes on"),
            ("paused", "Resume", "is active"),
            ("running", "Remove", "was under way, and is stopped"),
        ):
            nvim.command("Skillsight jobs")
            nvim.answer("Jobs", f"report · {state}")
            nvim.answer("report", action)
            nvim.says(said)
    assert "On tides, in the tone ''. solve x=5" in model.prompts[0]
    assert [run["status"] for run in world.json("runs")["runs"]] == ["canceled"]
