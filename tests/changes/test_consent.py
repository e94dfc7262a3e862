"""An approval holds for what was shown, whichever request showed it."""

import pytest

from skillsight.cli.output import here
from skillsight.operations.table import HANDLERS
from skillsight_protocol.errors import SkillsightError
from skillsight_protocol.wire import from_json
from tests.support.servers import configure
from tests.support.workflows import mount, saying, ship

REQUESTS = {
    "skillsight.mountWorkflows": {"skill": "demo"},
    "skillsight/load": {"name": "demo"},
    "skillsight.run": {"target": {"kind": "skill", "id": "demo"}},
}


@pytest.fixture
def ask(world, model, monkeypatch):
    """Makes requests as one editor does, and gives the preview that is left to answer."""
    configure(world, model)
    monkeypatch.setenv("MODEL_KEY", world.env["MODEL_KEY"])
    ship(world, saying("first"))
    world.run("trust")
    session = here()

    def request(name, more=()):
        handler = HANDLERS[name]
        params = from_json(REQUESTS.get(name, {}) | dict(more), handler.operation.params)
        try:
            result = handler(session, params)
        except SkillsightError as error:
            return error.preview
        if run_id := getattr(result, "run_id", None):
            session.runner.wait(run_id)
        return getattr(result, "preview", None)

    return request


def mounted_output(world):
    return world.json("workflow", "run", "flow").get("output")


@pytest.mark.parametrize("has_token", [True, False], ids=["token", "bare"])
@pytest.mark.parametrize("name", REQUESTS)
def test_approving_one_preview_does_not_mount_a_later_one(world, ask, name, has_token):
    def approve(preview):
        return ask(name, preview.choices[0].params if has_token else {"confirmed": True})

    first = ask(name)
    ship(world, saying("second"))
    assert "second" in ask(name).diff  # The user dismisses this one.
    anew = approve(first)
    assert ("second" in anew.diff, mounted_output(world)) == (True, None)
    assert (approve(anew), mounted_output(world)) == (None, "second")


def test_a_bare_yes_to_a_run_is_for_what_a_load_showed(world, ask):
    ask("skillsight/load")
    ship(world, saying("second"))
    assert ask("skillsight.run", {"confirmed": True})
    assert mounted_output(world) is None


def test_a_token_mounts_its_own_text_once_the_file_is_back(world, ask):
    first = ask("skillsight.mountWorkflows")
    ship(world, saying("second"))
    ask("skillsight.mountWorkflows")
    ship(world, saying("first"))
    ask("skillsight.mountWorkflows", first.choices[0].params)
    assert mounted_output(world) == "first"


def test_a_bare_yes_after_two_previews_installs_neither(world, ask):
    source = {"uri": world.path("~/source").as_uri()}
    for body in ("First.", "Second."):
        world.skill("~/source/pdf", body=body)
        ask("skillsight.install", source | {"dryRun": True})
    assert ask("skillsight.install", source | {"confirmed": True})
    assert not world.path(".agents/skills/pdf").exists()


def test_an_undo_is_for_the_change_that_was_shown(world, ask):
    world.run("new", "first")
    preview = ask("skillsight.undo")
    world.run("new", "second")
    assert "`second`" in ask("skillsight.undo", preview.choices[0].params).text
    assert world.path(".agents/skills/second").exists()


def test_an_update_shows_the_diff_from_what_is_installed(world, ask):
    world.skill("~/source/pdf", body="First.")
    world.run("install", world.path("~/source"), "--yes")
    world.skill("~/source/pdf", body="Second.")
    assert "-First.\n+Second.\n" in ask("skillsight.update").diff


def test_a_mount_is_undone_unless_a_service_runs_it(world):
    mount(world, saying("first"))
    mount(world, saying("second"))
    world.run("workflow", "bind", "flow", "--service", "live")
    assert "The service `live`" in world.run("undo", "--yes").err
    world.run("workflow", "unbind", "live")
    world.run("undo", "--yes")
    assert mounted_output(world) == "first"
    world.run("undo", "--yes")
    assert world.json("workflow", "list")["workflows"] == []
