import json

import pytest
from pygls.exceptions import JsonRpcException

from tests.support.world import skill_text

MOUNT = "file:///mnt/d%C3%A9j%C3%A0%20vu"
SKILL = ".claude/skills/review/SKILL.md"


@pytest.fixture
async def mounted(world, editor):
    world.skill(".claude/skills/review", "Ours.", body="See /other.")
    world.skill(".claude/skills/other")
    world.skill("~/.claude/skills/review", "At home.")
    world.write("~/.claude/skills/review/notes.md", "Notes.")
    world.write("~/secret.txt", "Secret.")
    world.link("~/.claude/skills/review/out.txt", "~/secret.txt")
    return await editor.start(
        folders=[MOUNT], arguments=["--path-map", f"/mnt/déjà vu={world.project}"]
    )


async def test_no_uri_of_the_servers_reaches_a_client_with_a_path_map(world, mounted):
    uri = f"{MOUNT}/{SKILL}"
    mounted.open(uri, world.read(SKILL))
    diagnostics = await mounted.until(lambda: mounted.client.diagnostics.get(uri))
    related = [
        one.location.uri
        for diagnostic in diagnostics
        for one in diagnostic.related_information or ()
    ]
    assert set(related) == {f"skillsight://{world.home}/{SKILL}"}
    assert (await mounted.at("textDocument/definition", uri, 4, 6))["uri"] == (
        f"{MOUNT}/.claude/skills/other/SKILL.md"
    )
    answers = json.dumps(
        [
            await mounted.ask("skillsight/skills"),
            await mounted.ask("skillsight/why", {"name": "review"}),
            await mounted.ask("skillsight/check", {"uris": [uri]}),
            await mounted.ask("workspace/symbol", {"query": ""}),
            await mounted.ask("textDocument/documentLink", {"textDocument": {"uri": uri}}),
            await mounted.at("textDocument/rename", uri, 4, 6, newName="another"),
            await mounted.actions(uri, 1),
        ]
    )
    assert MOUNT in answers
    assert "file:" not in answers.replace(MOUNT, "")


async def test_a_file_of_a_skill_at_home_is_read_through_the_server(world, mounted):
    base = (await mounted.ask("skillsight/load", {"name": "home:claude:review"}))["baseUri"]
    assert base == f"skillsight://{world.home}/.claude/skills/review"
    for uri in (f"{base}/notes.md", f"{base}/notes.md".replace("///", "/")):
        assert await mounted.ask("skillsight/readFile", {"uri": uri}) == {
            "uri": uri,
            "text": "Notes.",
        }
    for name in ("out.txt", "../../../secret.txt", "%2e%2e/%2e%2e/%2e%2e/secret.txt"):
        with pytest.raises(JsonRpcException) as refused:
            await mounted.ask("skillsight/readFile", {"uri": f"{base}/{name}"})
        assert refused.value.data["code"] == "forbidden"


async def test_an_unmapped_file_of_the_clients_is_not_taken_for_the_servers(world, mounted):
    uri = world.path(f"~/{SKILL}").as_uri()
    mounted.open(uri, skill_text("review", body="/othe"))
    found = await mounted.at("textDocument/completion", uri, 4, 5)
    assert "other" in found["items"][0]["label"]
    assert await mounted.ask("textDocument/documentSymbol", {"textDocument": {"uri": uri}}) == []


async def test_a_windows_client_is_mapped_whatever_the_case_of_its_drive(world, editor):
    world.skill(".claude/skills/review")
    await editor.start(
        folders=["file:///c%3A/work"], arguments=["--path-map", f"C:\\work={world.project}"]
    )
    loaded = await editor.ask("skillsight/load", {"name": "review"})
    assert loaded["uri"] == f"file:///C:/work/{SKILL}"


@pytest.mark.parametrize(
    ("setup", "said"),
    [
        ({"options": {"protocolVersion": 2}}, "speaks version 2"),
        ({"folders": [MOUNT]}, "does not have the folder /mnt/déjà vu"),
        ({"folders": [MOUNT], "arguments": ["--path-map", "/mnt/other=~"]}, "/mnt/déjà vu"),
    ],
)
async def test_a_client_that_does_not_fit_is_told(editor, setup, said):
    await editor.start(**setup)
    await editor.until(lambda: editor.client.messages)
    assert said in editor.client.messages.pop().message


@pytest.mark.parametrize("mount", ["/a", "a=b", "/a=/no/such/folder"])
def test_a_bad_path_map_is_a_wrong_use(world, mount):
    ran = world.spawn("serve", "--path-map", mount)
    assert (ran.status, ran.out) == (2, "")
    assert "CLIENT=SERVER" in ran.err
