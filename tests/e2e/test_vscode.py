"""The packaged extension in real VS Code. Starting that is slow, so each test is a whole visit."""

import json
import os
import re
import signal
import sys
import threading

from playwright.sync_api import expect

from tests.e2e.editor_scene import (
    AT_HOME,
    BROKEN,
    INSTALLED,
    SHADOWED,
    WINNER,
    WORKFLOW,
    install_server,
    publish_skill,
    set_scene,
    wait_until,
)
from tests.e2e.vscode import EXTENSION, vscode
from tests.support.servers import CHAT

NEWER_SERVER = f"""#!{sys.executable}
import os, pathlib, skillsight_protocol
pathlib.Path.home().joinpath("pid").write_text(str(os.getpid()))
skillsight_protocol.PROTOCOL_VERSION = 99
from skillsight.cli.main import run
run()
"""


def test_from_a_parse_error_to_a_finished_run(world, model):
    set_scene(world, model)
    install_server(world.path(".venv/bin"))
    with vscode(world) as code:
        expect(code.status).to_contain_text("Mode: agentic")
        fix_the_parse_error(code, world)
        hover_on_the_shadowed_skill(code, world)
        complete_a_call_and_run_it(code, world, model)
        import_an_adapter_and_run_it(code)
        hear_how_a_quick_import_ended(code)
        cancel_a_search_that_hangs(code, model)
        install_and_update_a_skill(code, world, model)
        undo_the_update(code, world)
        mount_a_workflow_and_answer_its_run(code, world)
        explain_the_shadowed_skill(code)
    assert "Write the notes of <b>1.4</b> for engineers." in model.prompts[0]


def fix_the_parse_error(code, world):
    code.open(world.path(BROKEN))
    code.page.locator(".squiggly-error").first.wait_for(state="attached")
    code.hover_at(3, 16, "The front matter is not valid YAML")
    code.code_action("Put the value in quotes")
    expect(code.text).to_contain_text('description: "Rolls production')
    expect(code.page.locator(".squiggly-error")).to_have_count(0)


def hover_on_the_shadowed_skill(code, world):
    code.open(world.path(SHADOWED))
    code.hover_at(2, 8, "review · shadowed · project:agents:review")
    expect(code.hover).to_contain_text(f"Shadowed by {WINNER}")


def complete_a_call_and_run_it(code, world, model):
    code.open(world.path("todo.md"))
    code.keys.type("/release-notes audience=")
    code.page.locator(".suggest-widget .monaco-list-row", has_text="engineers").click()
    expect(code.text).to_have_text("/release-notes audience=engineers")
    code.code_action("Run Release notes")

    expect(code.form.get_by_label("Audience")).to_have_value("engineers")
    milestone = code.form.get_by_label("Milestone")
    milestone.fill("soon")
    expect(milestone).to_have_accessible_description(re.compile("takes an address"))
    milestone.fill("https://example.com/14")
    expect(milestone).to_have_accessible_description("")
    code.form.get_by_role("button", name="Run").click()
    expect(code.form.get_by_label("Version")).to_have_accessible_description("This is required.")
    code.form.get_by_label("Version").fill("<b>1.4</b>")
    code.form.get_by_role("button", name="Run").click()
    code.press("Trust")

    expect(code.text).to_contain_text("First wörds.")
    expect(code.text).not_to_contain_text("Last words.")
    model.released.set()
    expect(code.text).to_contain_text("First wörds. Last words.")


def import_an_adapter_and_run_it(code):
    code.command("Skillsight: Import Site Adapters")
    code.enter("Import Site Adapters", "~/adapters")
    code.agree_to("forum/like · like.yaml · line 5", "Choose Adapters")
    code.choose("forum/page")  # That takes its tick away.
    code.page.get_by_role("button", name="OK", exact=True).click()
    code.says("Adapters: 1 added")
    code.command("Skillsight: Run a Site Adapter")
    code.choose("forum/top")
    code.form.get_by_label("limit").fill("1")
    code.form.get_by_role("button", name="Run").click()
    expect(code.tab("forum/top: 1 row").get_by_role("cell")).to_have_text(["Green tea"])
    code.page.get_by_role("tab", name="forum/top: 1 row").click(button="middle")  # To close it.


def hear_how_a_quick_import_ended(code):
    """Its requests would use up VS Code's pop-ups if each showed its progress."""
    code.command("Skillsight: Import Site Adapters")
    code.enter("Import Site Adapters", "~/adapters/top.yaml")
    code.form.get_by_role("button", name="Import").dispatch_event("click")  # Without a pause.
    code.says("Adapters: 0 added")


def cancel_a_search_that_hangs(code, market):
    routes, asked, hung_up = market.routes, threading.Event(), threading.Event()

    def hang(handler):
        asked.set()
        handler.rfile.read()
        hung_up.set()

    market.routes = dict.fromkeys(routes, hang)
    code.command("Skillsight: Search the Market")
    code.enter("Search the Market", "pdf")
    code.says("Searching")
    assert asked.wait(60)
    code.press("Cancel")
    assert hung_up.wait(20), "The download went on."  # It gives up by itself after 30 seconds.
    market.routes = routes


def install_and_update_a_skill(code, world, market):
    code.command("Skillsight: Search the Market")
    code.enter("Search the Market", "pdf")
    code.choose("About pdf.")
    code.choose("This project")
    code.agree_to("Install pdf from", "Install")
    expect(code.text).to_contain_text("Installed pdf")
    world.write(INSTALLED, world.read(INSTALLED) + "My own line.\n")
    publish_skill(market, "Second edition.")
    code.command("Skillsight: Update Installed Skills")
    code.choose("changed locally")
    code.agree_to("+My own line.", "Update Anyway")
    code.agree_to("kept in a backup", "Update")
    expect(code.text).to_contain_text("Updated pdf")
    assert world.read(INSTALLED).endswith("Second edition.\n")


def undo_the_update(code, world):
    code.command("Skillsight: Undo the Last Change")
    code.agree_to("+My own line.", "Undo")
    code.says("Undone: Update")
    assert world.read(INSTALLED).endswith("My own line.\n")


def mount_a_workflow_and_answer_its_run(code, world):
    code.open(world.path(WORKFLOW))
    lens = code.page.locator(".codelens-decoration a", has_text="Mount")
    lens.click()
    code.agree_to("+name: greet", "Cancel")
    expect(code.page.locator("iframe.webview")).to_have_count(0)
    assert world.json("workflow", "list")["workflows"] == []
    lens.click()
    code.agree_to("+name: greet", "Mount")
    code.says("Mounted greet as")
    code.command("Skillsight: Run a Workflow")
    code.choose("greet")
    code.enter("Run greet", "tea")
    code.says("greet asks: Who gets tea?")
    code.press("Answer…")
    code.form.get_by_label("Answer").fill("Zoë")
    code.form.get_by_role("button", name="Send").click()
    code.show_side_bar()
    code.says("greet asks: Send it?")
    code.row_action(code.row("Runs and Jobs", "greet.*waiting for you"), "Answer")
    expect(code.form.get_by_label("Draft")).to_have_value("Zoë")
    code.form.get_by_role("button", name="Approve").click()
    expect(code.text).to_contain_text("Sent to Zoë.")


def explain_the_shadowed_skill(code):
    code.command("Skillsight: Explain Which Agents Load a Skill")
    code.choose("Reviews a change against")
    expect(code.form.locator("body")).to_contain_text("Reviews $(pwd) for style.")
    expect(code.form.locator("body")).to_contain_text("runs: shadowed")


def test_the_side_bar_and_the_status_bar(world, model, tenant):
    set_scene(world, model, tenant)
    world.run("catalog", "sync")
    world.run("run", "digest", "topic=chips")
    tenant.routes.clear()
    install_server(world.top / "bin")
    # With a path map, the home is out of the editor's reach.
    arguments = ["serve", "--path-map", f"{world.project}={world.project}"]
    world.write(".vscode/settings.json", json.dumps({"skillsight.arguments": arguments}))
    with vscode(world) as code:
        code.show_side_bar()
        code.toggle("Skills")  # It leaves the other views little room.
        expect(code.view("Service Skills")).to_contain_text(
            re.compile("cache.*Catalog.*Local", re.S)
        )
        switch_skills_and_modes(code, world)
        manage_runs_and_jobs(code, model)
        open_an_empty_window(code)


def switch_skills_and_modes(code, world):
    world.write(".codex/skills/bare/SKILL.md", "No front matter.")
    for view in ("Mode", "Service Skills"):
        code.toggle(view)
    expect(code.view("Mode")).to_contain_text("not what your agents load")
    expect(code.row("Mode", "bare")).to_contain_text("dropped")
    code.row_action(code.row("Mode", "review.*shadowed"), "Compare with the Winner")
    expect(code.page.locator(".monaco-diff-editor")).to_contain_text("tests, migrations")

    code.tick(code.row("Mode", "standup"), False, code.row("Mode", "standup.*disabled"))
    assert world.states()["home:claude:standup"] == "disabled"
    assert world.states("--host", "claude-code")["home:claude:standup"] == "active"
    code.tick(code.row("Mode", "standup"), True, code.row("Mode", "standupClaude Code"))
    assert "standup" not in world.read(".skillsight.toml")
    code.status.get_by_text("Mode: agentic").click()
    code.choose("deep-review")
    expect(
        code.status.get_by_role("button", name=re.compile("deep-review.* 6 skills"))
    ).to_be_visible()
    assert world.json("mode")["mode"] == "deep-review"

    code.row("Mode", "standup").click()
    served = code.page.locator('.monaco-editor[data-uri^="skillsight:"]')
    expect(served).to_contain_text("Yesterday")
    world.write(AT_HOME, world.read(AT_HOME) + "And thanks.\n")
    expect(served).to_contain_text("And thanks.")
    for view in ("Mode", "Service Skills"):
        code.toggle(view)


def manage_runs_and_jobs(code, model):
    code.row_action(code.row("Runs and Jobs", "digest.*active"), "Pause")
    code.row("Runs and Jobs", "digest.*paused").click()
    expect(code.row("Runs and Jobs", "topic")).to_contain_text("chips")

    code.row("Service Skills", "Summary").click()
    code.form.get_by_label("Topic").fill("tea")
    code.form.get_by_label("Topic").press("Enter")
    expect(code.text).to_contain_text("First wörds.")
    code.row_action(code.row("Runs and Jobs", "summary.*running"), "Cancel")
    expect(code.text).to_contain_text("canceled: It was cancelled.")
    model.routes[CHAT] = (500, {"error": {"message": "[Out](command:quit) of tea."}})
    code.row_action(code.row("Runs and Jobs", "summary.*canceled"), "Run Again")
    expect(code.row("Runs and Jobs", "summary.*failed")).to_contain_text("of tea.")
    code.says("[Out] (command:quit) of tea.")


def open_an_empty_window(code):
    code.page.goto(code.page.url.partition("?")[0] + "?ew=true")
    code.show_side_bar()
    expect(code.view("Skills")).to_contain_text("standup")
    expect(code.view("Skills")).not_to_contain_text("release-notes")


def test_restricted_mode_takes_no_server_from_the_project_and_runs_nothing(world, model):
    set_scene(world, model)
    world.run("trust")
    install_server(world.path(".venv/bin"))
    world.write(".vscode/settings.json", '{"skillsight.path": ".venv/bin/skillsight"}')
    with vscode(world, trusted=False) as code:
        code.says("server was not found")
        code.says("pipx install")
        world.write("~/.local/bin/skillsight", NEWER_SERVER).chmod(0o755)
        code.press("Try Again")
        code.says("and the server version 99.")
        expect(code.page.locator(".notification-toast", has_text="protocol")).to_have_count(1)
        expect(code.status).to_contain_text("Mode: agentic")
        code.command("Skillsight: Switch the Mode")
        code.choose("plan")
        expect(code.status).to_contain_text("Mode: plan")
        server = world.read("~/pid")
        code.command("Skillsight: Restart Server")
        wait_until(lambda: world.read("~/pid") not in ("", server))
        code.command("Skillsight: Run a Skill")
        code.choose("release-notes")
        code.enter("Run release-notes", "")
        code.says("nothing in Restricted Mode")
        crash_and_fail_to_start(code, world)
    assert model.prompts == []


def crash_and_fail_to_start(code, world):
    code.command("Notifications: Clear All Notifications")
    world.write("~/.local/bin/skillsight", f"#!{sys.executable}\nimport lost")
    server = int(world.read("~/pid"))
    os.kill(server, signal.SIGSTOP)
    code.command("Skillsight: Search the Market")
    code.enter("Search the Market", "pdf")
    code.command("Notifications: Show Notifications")  # In a burst, some would get no toast.
    centre = code.page.locator(".notifications-center")
    told = centre.locator(".notification-list-item-message")
    expect(told).to_have_text(["Searching"])
    os.kill(server, signal.SIGKILL)
    expect(centre).to_contain_text("Skillsight's server stopped before it answered.")
    expect(centre).to_contain_text(re.compile("did not start as .* No module named 'lost'"))
    expect(told).to_have_count(2)
    world.write("~/.local/bin/skillsight", NEWER_SERVER)
    centre.get_by_role("button", name="Try Again").click()
    expect(code.status).to_contain_text("Mode: plan")


def test_every_command_is_in_the_palette():
    contributed = json.loads((EXTENSION / "package.json").read_text())["contributes"]
    declared = [
        contribution["command"].removeprefix("skillsight.action.")
        for contribution in contributed["commands"]
    ]
    source = "".join(file.read_text() for file in EXTENSION.glob("src/**/*.ts"))
    tables = "".join(re.findall(r"(?ms): Commands = \{$(.*?)^\};", source))
    assert sorted(re.findall(r"(?m)^  (?:async )?(\w+)[(:]", tables)) == sorted(declared)
    assert "commandPalette" not in contributed["menus"]
