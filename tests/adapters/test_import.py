import hashlib
import os
import shutil
import subprocess

import pytest

from skillsight.store import adapters
from tests.support.adapters import source
from tests.support.audit import audited

PATH = os.environ["PATH"]


def write(world, name, pipeline="- fetch: https://api.example.com/x"):
    return world.write(
        f"~/src/demo/{name}.yaml", source(pipeline).replace("name: rows", f"name: {name}")
    )


def imported(world):
    return [
        adapter["id"]
        for adapter in world.json("adapter", "list")["adapters"]
        if adapter["source"] != "builtin"
    ]


def changes(result):
    return result["added"], result["changed"], result["removed"]


def test_the_audit_imports_nothing_and_all_asks_first(world):
    write(world, "a")
    write(world, "b", "- tap: {}")
    world.write("~/src/ci.yaml", "pipeline: [build]")
    audit = world.run("import", world.path("~/src"), "--dry-run")
    assert audit.out.splitlines() == [
        "ok       demo/a  Reaches api.example.com, example.com. Needs no browser.",
        "refused  demo/b  demo/b.yaml:10",
        "         `tap` calls into the site's own code. Only steps that read are supported.",
        "To be added: demo/a",
        "1 adapter would be imported, 1 refused.",
    ]
    unasked = world.run("import", world.path("~/src"), "--all")
    assert (unasked.status, unasked.out, "`--yes`" in unasked.err) == (1, audit.out, True)
    assert world.run("import", world.path("~/src")).status == 2
    assert imported(world) == []


def test_imports_report_changes_and_can_be_undone(world):
    def again():
        return world.json("import", world.path("~/src"), "--all", "--yes")

    first, second, _ = (write(world, name) for name in "abc")
    result = again()
    assert changes(result) == (["demo/a", "demo/b", "demo/c"], [], [])
    assert result["imported"][0]["hash"] == hashlib.sha256(first.read_bytes()).hexdigest()
    assert changes(again()) == ([], [], [])
    write(world, "a", "- fetch: https://api.example.com/y")
    second.unlink()
    write(world, "c", "- fetch: [half typed")
    write(world, "d")
    assert changes(again()) == (["demo/d"], ["demo/a"], ["demo/b"])
    assert changes(world.json("adapter", "remove", "demo/c")) == ([], [], ["demo/c"])
    assert changes(world.json("adapter", "rollback")) == (["demo/c"], [], [])
    assert changes(world.json("adapter", "rollback")) == (["demo/b"], ["demo/a"], ["demo/d"])
    world.run("adapter", "rollback")
    assert imported(world) == []
    assert "nothing to undo" in world.run("adapter", "rollback").err


def test_an_allow_list_adds_to_what_is_there(world):
    for name in ("top", "new", "newest"):
        write(world, name)
    ran = world.run(
        "import", world.path("~/src"), "--only", "demo/top", "demo/tpo", "--format", "json"
    )
    assert (ran.status, [refusal["id"] for refusal in ran.json["refused"]]) == (1, ["demo/tpo"])
    assert world.run("import", world.path("~/src"), "--only", "demo/new*").status == 0
    assert imported(world) == ["demo/new", "demo/newest", "demo/top"]
    assert [
        adapter["id"] for adapter in world.json("adapter", "search", "EXAMPLE", "top")["adapters"]
    ] == ["demo/top"]


def test_a_git_url_is_read_at_its_ref(world):
    def git(*words):
        command = [
            shutil.which("git", path=PATH),
            "-c",
            "user.name=T",
            "-c",
            "user.email=t@example.com",
        ]
        return subprocess.check_output(
            [*command, *words], cwd=world.path("~/src"), text=True
        ).strip()

    world.env["PATH"] = PATH
    write(world, "old")
    world.write("~/outside.yaml", source("- fetch: https://example.com"))
    world.link("~/src/demo/out.yaml", "~/outside.yaml")
    for words in (
        "init -q",
        "add .",
        "commit -qm one",
        "tag v1",
        "rm -q demo/old.yaml",
        "commit -qm two",
    ):
        git(*words.split())
    result = world.json("import", f"{world.path('~/src').as_uri()}#v1", "--all", "--yes")
    assert [(adapter["id"], adapter["commit"]) for adapter in result["imported"]] == [
        ("demo/old", git("rev-parse", "v1"))
    ]
    assert "leads out" in result["refused"][0]["reason"]
    world.run("import", ".", "--ref", "v1", "--all", "--yes", cwd="~/src")
    assert adapters.current()["demo/old"].project == str(world.path("~/src"))


def test_an_adapter_from_a_project_runs_only_once_that_is_trusted(world):
    world.run("import", world.write("a.yaml", source("- evaluate: '1'")), "--all", "--yes")
    assert world.json("adapter", "run", "demo/rows", cwd="~/")["error"]["code"] == "needs-trust"
    world.run("trust")
    assert world.json("adapter", "run", "demo/rows")["rows"] == [{"value": 1}]


async def test_what_is_imported_is_what_was_audited(world, editor):
    params = {"uri": write(world, "a").as_uri(), "all": True}
    await editor.start()
    audit = await editor.ask("skillsight.import", params | {"dryRun": True})
    write(world, "a", "- fetch: https://elsewhere.example/x")
    with pytest.raises(Exception, match="has changed since"):
        await editor.ask(
            "skillsight.import", params | {"confirmed": True, "digest": audit["digest"]}
        )


async def test_an_open_adapter_gets_the_refusal_as_a_diagnostic(world, editor):
    await editor.start()
    editor.open("a.yaml", source("- tap: {}"), "yaml")
    (found,) = await editor.shows("a.yaml", "refused-adapter")
    assert (found.range.start.line, found.range.start.character) == (9, 2)
    editor.type("a.yaml", source("- fetch: https://example.com"))
    await editor.shows("a.yaml")


async def test_starting_importing_and_listing_start_nothing(world, editor, site):
    editor.command = audited(
        "subprocess.Popen", "os.posix_spawn", "os.fork", "socket.connect", "socket.getaddrinfo"
    )
    events = world.write("~/events")
    world.write("~/.config/skillsight/config.toml", f'[browser]\nurl = "{site.url}"')
    world.write("~/src/a.yaml", source("- navigate: SITE\n- evaluate: fetch('SITE')", "", site))
    write(world, "b", f"- fetch: {site.url}")
    await editor.start(options={"plugin": True})
    await editor.ask("skillsight.import", {"uri": editor.uri("~/src"), "only": ["demo/*"]})
    assert len((await editor.ask("skillsight/adapters", {"query": "demo"}))["adapters"]) == 2
    await editor.ask("skillsight/services")
    assert (events.read_text(), site.requests) == ("", [])

    await editor.ask("skillsight.run", {"target": {"kind": "adapter", "id": "demo/b"}})
    await editor.until(
        lambda: any(params.get("run", {}).get("reason") for _, params in editor.notifications)
    )
    assert {"subprocess.Popen", "socket.connect"} <= set(events.read_text().split())


def test_an_import_that_only_removes_asks_too(world):
    first = write(world, "a")
    write(world, "b", "- tap: {}")
    world.run("import", world.path("~/src"), "--all", "--yes")
    first.unlink()
    assert "removes 1" in world.run("import", world.path("~/src"), "--all").err
    assert imported(world) == ["demo/a"]


def test_a_file_is_named_for_its_place_and_a_site_is_no_id(world):
    world.write("~/src/demo/bare.yaml", "browser: false\rpipeline: [fetch: 'https://example.com']")
    (refused,) = world.json("import", world.path("~/src"), "--only", "demo", "demo/bare")["refused"]
    assert ("`demo/*`" in refused["reason"], imported(world)) == (True, ["demo/bare"])
