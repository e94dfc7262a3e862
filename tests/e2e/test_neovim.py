"""The plug-in in a real Neovim, with the server beside it and behind a real sshd."""

import json
import re
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from skillsight_protocol import PROTOCOL_VERSION
from tests.e2e.editor_scene import (
    AT_HOME,
    BROKEN,
    INSTALLED,
    SETTINGS,
    SHADOWED,
    WINNER,
    WORKFLOW,
    install_server,
    program,
    publish_skill,
    set_scene,
)
from tests.e2e.neovim import PLUGIN, neovim, neovim_over_ssh
from tests.support.world import REPOSITORY

USE_LENS = """
local client, document = vim.lsp.get_clients()[1], vim.lsp.util.make_text_document_params()
local reply = client:request_sync('textDocument/codeLens', { textDocument = document }, 60000)
for _, lens in ipairs(reply.result) do
  if vim.startswith(lens.command.title, ...) then
    client:exec_cmd(lens.command)
  end
end
"""
LSP_NAMES = {
    "documentChanges",
    "executeCommand",
    "protocolVersion",
    "publishDiagnostics",
    "textDocument",
    "triggerSuggest",
}


@pytest.fixture
def scene(world, model, tenant):
    set_scene(world, model, tenant)
    world.path("~/.cursor").mkdir()  # An agent is named only to those who have it.
    install_server(world.top / "bin")
    return world


@pytest.fixture
def local(scene):
    with neovim(scene) as editor:
        yield editor


@pytest.fixture
def remote(scene, tmp_path_factory):
    with neovim_over_ssh(scene, tmp_path_factory.mktemp("client")) as editor:
        yield editor


@pytest.fixture(params=["local", "remote"])
def nvim(request):
    return request.getfixturevalue(request.param)


def test_from_a_parse_error_to_a_finished_run(nvim, world, model):
    nvim.edit(BROKEN)
    assert nvim.findings(1)[0]["code"] == "invalid-yaml"
    nvim.type("3Ggra")
    nvim.answer("Code actions", "Put the value in quotes")
    nvim.findings(0)
    nvim.command("write")
    assert 'description: "Rolls production' in world.read(BROKEN)

    nvim.edit(SHADOWED)
    nvim.type("2G$K")
    hover = nvim.shows("**review** · shadowed")
    assert f"Shadowed by `{WINNER}`" in hover
    assert "**Cursor** (by its documentation): contested. Cursor also finds" in hover

    nvim.edit("todo.md")
    nvim.type("i/release-notes audience=<C-x><C-o>")
    offered = nvim.until("vim.fn.pumvisible() == 1 and vim.fn.complete_info().items")
    assert [item["word"] for item in offered] == ["customers", "engineers"]
    nvim.type("<C-n><C-n><C-y><Esc>gra")
    nvim.answer("Code actions", "Run Release notes")
    nvim.answer("Version", "1.4.0")
    nvim.answer("Trust it", "Trust this project")
    assert "Last words." not in nvim.shows("First wörds.")
    model.released.set()
    nvim.shows("# Release notes\n\nFirst wörds. Last words.")
    nvim.says("release-notes: success.")
    assert "Write the notes of 1.4.0 for engineers." in model.prompts[0]


def test_a_shadowing_diagnostic_shows_once_and_clears_when_the_other_copy_is_deleted(nvim, world):
    nvim.edit(SHADOWED)
    (finding,) = nvim.findings(1)
    assert (finding["code"], finding["lnum"], finding["col"]) == ("shadowed", 1, 6)
    assert WINNER in finding["message"]
    world.path(WINNER).unlink()
    # Claude Code does not read the root of the copy that is left.
    nvim.until("#vim.diagnostic.get(0) == 1 and vim.diagnostic.get(0)[1].code == 'unseen-skills'")
    change = nvim.until("events[1]")
    assert [skill["key"] for skill in change["changed"]] == ["project:agents:review"]


@pytest.mark.parametrize("mapped", [True, False])
def test_a_skill_in_the_remote_home_opens_read_only(scene, tmp_path_factory, mapped):
    scene.write("todo.md", "/standup\n")
    with neovim_over_ssh(scene, tmp_path_factory.mktemp("client"), mapped) as nvim:
        assert nvim.get("vim.uv.fs_stat(...)", str(scene.home)) is None
        assert (nvim.get("vim.fn.getcwd()") != str(scene.project)) == mapped
        nvim.edit("todo.md")
        nvim.type("l<Cmd>lua vim.lsp.buf.definition()<CR>")
        assert nvim.shows("Yesterday") + "\n" == scene.read(AT_HOME)
        assert nvim.get("{ vim.bo.modifiable, vim.fn.line('.') }") == [False, 2]
        nvim.type("$K")
        nvim.shows("**standup** · active")
        scene.write(AT_HOME, scene.read(AT_HOME) + "And thanks.\n")
        nvim.shows("blockers.\nAnd thanks.")

        nvim.command("Skillsight skills")
        nvim.answer("Skills", "write-skill")
        nvim.shows("name: write-skill")


def test_a_remote_file_that_is_no_skills_is_refused(remote, world):
    remote.edit("todo.md")
    remote.command(f"edit skillsight://{world.path(SETTINGS)}")
    remote.says("is not a skill's file")
    assert remote.get("screen()") == ""


def test_history_and_jobs_outlast_a_dropped_connection(remote, world):
    world.run("trust")
    world.run("catalog", "sync")
    remote.edit(SHADOWED)
    remote.command("Skillsight run digest topic=chips")
    remote.says("digest is scheduled")
    remote.command("Skillsight run release-notes version=2 audience=customers")
    remote.shows("First wörds.")
    remote.lua("vim.uv.kill(vim.api.nvim_get_proc_children(vim.fn.getpid())[1], 'sigkill')")
    remote.shows("The server stopped before this run ended.")
    remote.until("#vim.lsp.get_clients() == 0")

    remote.command("Skillsight jobs")
    remote.answer("Jobs", "digest · active")
    remote.answer("digest", "Pause")
    remote.says("The job digest is paused.")
    remote.command("Skillsight runs")
    remote.answer("Runs", "release-notes · interrupted")
    remote.answer("release-notes", "Show output")
    assert "First wörds." in remote.shows("lost its connection")
    remote.command(f"only | buffer {SHADOWED}")
    remote.until("#vim.lsp.get_clients({ bufnr = 0 }) == 1")
    remote.type("2G$K")
    remote.shows("**review** · shadowed")


def test_slots_are_asked_for_until_they_fit_and_a_run_can_be_cancelled(local, world, model):
    world.run("trust")
    local.command("Skillsight run")
    local.answer("Service skills", "release-notes")
    local.answer("Version", "2 | 'β'")
    assert local.answer("Audience", "customers") == ["customers", "engineers"]
    local.answer("Milestone · optional", "soon")
    local.answer("takes an address", "")
    local.shows("First wörds.")
    local.command("Skillsight runs")
    local.answer("Runs", "running")
    local.answer("release-notes", "Cancel")
    local.shows("canceled: It was cancelled.")

    model.released.set()
    local.command("Skillsight runs")
    (run,) = world.json("runs")["runs"]
    started = datetime.fromisoformat(run["startedAt"]).astimezone(ZoneInfo(world.env["TZ"]))
    local.answer("Runs", f"canceled · {started:%Y-%m-%d %H:%M} ·")
    local.answer("release-notes", "Run again")
    local.shows("Last words.")
    assert ["of 2 | 'β' for customers" in prompt for prompt in model.prompts] == [True, True]


@pytest.mark.parametrize("typed", ['"1 or 2"', "'1 or 2'", r"1\ or\ 2"])
def test_a_slots_value_may_hold_spaces(local, world, typed):
    world.run("trust")
    local.command(f"Skillsight run release-notes version={typed} be brief audience=customers")
    local.shows("First wörds.")
    (run,) = world.json("runs")["runs"]
    assert [slot["value"] for slot in run["slots"]] == ["1 or 2", "customers"]
    assert run["text"] == "be brief"


def test_nothing_runs_if_trust_is_declined(local, world):
    local.command("Skillsight run review the last commit")
    local.answer("Trust it", "Cancel")
    local.command("Skillsight runs")
    local.says("Runs: there are none.")
    assert world.json("run", "review")["error"]["code"] == "needs-trust"


def test_the_other_subcommands_and_their_completion(local):
    local.command("Skillsight why review")
    assert "runs: shadowed" in local.shows("project:agents:review")
    local.command("Skillsight sync")
    local.says("version 7")
    local.command("Skillsight mode plan")
    assert "plan-change" in [skill["name"] for skill in local.until("events[1]")["added"]]
    local.command("Skillsight reload")
    local.says("Read 12 skills.")
    local.command("Skillsight why reviw")
    local.says("“review”")
    local.command("Skillsight wyh")
    local.says("“wyh” is no subcommand.")

    assert local.completions("Skillsight ru") == ["run", "runs"]
    assert local.completions("Skillsight mode deep-rev") == ["deep-review"]
    assert local.completions("Skillsight run rel") == ["release-notes"]
    assert local.completions("Skillsight run release-notes a") == ["audience="]
    assert local.completions("Skillsight run summary tone=") == ["tone=dry", "tone=warm"]


def test_adapters_are_audited_chosen_and_run(nvim, world):
    world.path("~/adapters").rename(world.path("adapters"))
    nvim.command("Skillsight import adapters")
    assert "forum/like · like.yaml · line 5" in nvim.agree_to("forum/top · The best posts")
    nvim.answer("Import", "forum/top")
    nvim.says("Adapters: 1 added")
    assert nvim.completions("Skillsight adapter forum") == ["forum/top"]
    nvim.command("Skillsight adapter forum/top limit=few")
    nvim.answer("“few”", "1")
    nvim.answer("Trust it", "Trust this project")
    assert "Black tea" not in nvim.shows("Green tea")


def test_an_adapter_that_changes_after_its_audit_is_not_imported(local, world):
    local.command("Skillsight import ~/adapters forum/top")
    local.shows("forum/top")
    world.write("~/adapters/top.yaml", world.read("~/adapters/top.yaml").replace("posts", "mail"))
    local.agree_to("forum/top")
    local.answer("Import", "forum/top")
    local.says("has changed since the audit")
    assert local.completions("Skillsight adapter forum") == []


def test_a_browser_is_offered_and_does_not_start_unasked(local, world):
    (world.top / "bin/chromium").symlink_to(program("chromium"))
    world.run("import", world.path("~/adapters"), "--only", "forum/page")
    local.command("Skillsight adapter forum/page")
    assert "Start Chromium for this run" in local.answer("needs a browser", "Cancel")
    assert world.json("runs")["runs"] == []


def test_a_skill_is_found_installed_updated_and_removed(nvim, world, model):
    nvim.command("Skillsight search pdf")
    nvim.answer("Skills found", "About pdf.")
    nvim.answer("Install", "in this project")
    nvim.shows("Install pdf from")
    assert not world.path(INSTALLED).exists()
    nvim.agree_to("Install pdf from")
    nvim.shows("Installed pdf")

    world.write(INSTALLED, world.read(INSTALLED) + "My own line.\n")
    publish_skill(model, "Second edition.")
    nvim.command("Skillsight update")
    nvim.answer("Installed skills", "pdf · outdated · changed locally")
    assert "+My own line." in nvim.agree_to("Skipped pdf")
    nvim.agree_to("kept in a backup")
    nvim.shows("Updated pdf")
    assert world.read(INSTALLED).endswith("Second edition.\n")

    nvim.command("Skillsight uninstall")
    nvim.answer("Installed skills", "pdf")
    nvim.agree_to("Remove pdf")
    nvim.shows("Removed pdf")
    assert not world.path(INSTALLED).exists()

    nvim.command(f"Skillsight install {model.url}")
    nvim.answer("Skills", "pdf")
    nvim.answer("Install", "at home")
    nvim.agree_to("~/.agents/skills/pdf")
    nvim.shows("Installed pdf")


def test_undo_takes_back_a_change_of_the_command_line_and_refuses_after_an_edit(nvim, world):
    world.run("new", "notes")
    world.run("mode", "plan")
    nvim.command("Skillsight undo")
    assert '-mode = "plan"' in nvim.agree_to("Undo: Switch the mode")
    nvim.says("Undone: Switch the mode")
    assert world.json("mode")["mode"] == "agentic"
    world.write(".agents/skills/notes/mine.md", "Mine.")
    nvim.command("Skillsight undo")
    nvim.says("“.agents/skills/notes” has changed since")
    assert world.read(".agents/skills/notes/mine.md") == "Mine."


def test_a_workflow_that_changes_under_review_is_shown_again(local, world):
    local.command("Skillsight mount rollback")
    local.shows("+name: greet")
    world.write(WORKFLOW, world.read(WORKFLOW).replace("Send it?", "Really?"))
    local.agree_to("Send it?")
    local.shows("has changed since it was shown")
    assert world.json("workflow", "list")["workflows"] == []
    local.agree_to("Really?")
    local.says("Mounted greet as")


def test_a_further_choice_has_its_own_key(local, world):
    for name in ("one", "two"):
        world.skill(f"~/source/{name}")
    world.run("install", world.path("~/source"), "--yes")
    world.skill("~/source/one", body="New.")
    world.skill("~/source/two", body="New.")
    world.skill(".agents/skills/two", body="Mine.")
    local.command(f"Skillsight install {world.path('~/source')} one two")
    local.answer("Install", "in this project")
    local.until("vim.wo.winbar:find('g2: Install Anyway')")
    local.command("normal g2")
    local.agree_to("kept in a backup")
    local.shows("Updated two")


def test_a_workflow_is_mounted_run_and_answered(nvim, world):
    world.run("trust")
    nvim.command("Skillsight mount")
    nvim.answer("Workflows to mount", "greet · not mounted")
    nvim.agree_to("+name: greet")
    nvim.says("Mounted greet as")
    nvim.command("Skillsight workflow greet green tea")
    nvim.says("greet asks: Who gets green tea?")
    nvim.command("Skillsight answer")
    nvim.answer("Who gets green tea?", "Zoë")
    nvim.says("greet asks: Send it?")
    nvim.command("Skillsight answer")
    nvim.answer("Send it? · Zoë", "Approve")
    nvim.shows("Sent to Zoë.")


def test_the_lenses_of_a_workflow_mount_a_change_and_run_it(local, world):
    def use_lens(title):
        local.edit(WORKFLOW)
        local.lua(USE_LENS, title)

    world.run("trust")
    world.run("workflow", "mount", "rollback", "--yes")
    world.write(WORKFLOW, world.read(WORKFLOW).replace("Send it?", "Really?"))
    use_lens("Mount")
    assert '-  - {id: sure, type: human_approval, prompt: "Send it?"}' in local.agree_to("Really?")
    local.says("Mounted greet as")
    use_lens("Run")
    local.answer("Input", "tea")
    local.says("Who gets tea?")
    local.command("Skillsight answer")
    local.answer("Who gets", "Bo")
    local.says("Really?")
    local.command("Skillsight answer")
    local.answer("Really?", "Reject")
    local.answer("The reason", "Too soon.")
    local.shows("The user rejected it. Too soon.")


def test_a_file_that_two_servers_report_on_shows_each_diagnostic_once(local, world):
    world.write("vendor/.git/HEAD")
    world.write("vendor/SKILL.md", world.read(BROKEN))
    local.edit("todo.md")
    local.lua("vim.lsp.get_clients()[1]:request_sync('skillsight/skills', nil, 60000)")
    local.edit("vendor/SKILL.md")
    local.type("3Ggra")
    local.answer("Code actions", None)
    assert local.get("#vim.lsp.get_clients()") == 2
    codes = local.get("vim.tbl_map(function(each) return each.code end, vim.diagnostic.get(0))")
    assert codes.count("invalid-yaml") == 1


def test_a_version_mismatch_is_told_once(local):
    local.lua("require('skillsight.server').PROTOCOL_VERSION = 99")
    local.lua("vim.lsp.config('skillsight', { init_options = { protocolVersion = 99 } })")
    local.edit("todo.md")
    local.command("checkhealth skillsight")
    local.shows(f"and the server version {PROTOCOL_VERSION}. Update the server.")
    said = "table.concat(messages) .. vim.fn.execute('messages')"  # 0.11 echoes it; 0.12 notifies.
    local.until(f"({said}):find('Upgrade the older of the two')")
    assert local.get(said).count("99") == 1


def test_health_and_help(local):
    local.edit("todo.md")
    local.command("checkhealth skillsight")
    assert not re.search("ERROR|WARNING", local.shows("12 skills, in the mode agentic"))

    manual = (PLUGIN / "doc/skillsight.txt").read_text()
    tags = re.findall(r"\*:Skillsight-([a-z-]+)\*", manual)
    assert sorted(tags) == local.completions("Skillsight ")


def test_a_missing_server_is_reported_with_how_to_install_it(world):
    with neovim(world) as nvim:
        nvim.command("Skillsight skills")
        nvim.says("pipx install")
        nvim.command("checkhealth skillsight")
        nvim.shows("`skillsight` was not found.")


def test_a_server_that_does_not_start_is_reported_with_the_log_that_says_why(world):
    with neovim(world, ["/bin/sh", "-c", "echo No route >&2; exit 255"]) as nvim:
        log = world.path("~/.local/state/nvim/lsp.log")
        nvim.command("Skillsight skills")
        nvim.says(f"did not start. See {log}.")
        nvim.command("checkhealth skillsight")
        nvim.shows(f"see {log}.")


def test_the_plug_in_uses_only_names_that_the_protocol_has():
    schema = json.loads((REPOSITORY / "docs/protocol.schema.json").read_text())
    source = "".join(file.read_text() for file in PLUGIN.rglob("*.lua"))
    modules = {f"skillsight.{file.stem}" for file in PLUGIN.glob("lua/skillsight/*.lua")}
    sent = set(re.findall(r"'(skillsight[./]\w+)'", source)) - modules
    assert sent and sent <= {*schema["operations"], *schema["notifications"]}
    assert set(re.findall(r"'(needs-\w+)'", source)) <= set(schema["errorCodes"])
    assert f"PROTOCOL_VERSION = {schema['protocolVersion']}," in source
    fields = {key for definition in schema["$defs"].values() for key in definition["properties"]}
    assert set(re.findall(r"(?<!skillsight.)(?<!\\)\b[a-z]+[A-Z]\w*", source)) - fields <= LSP_NAMES
