"""Hundreds of skills, the skills extension, and the gateway's services."""

import json
import re

import pytest
from mcp import MCPError
from mcp.extensions.skills.client import SkillsClientExtension

from tests.mcp_server.test_mcp import call, connect
from tests.support.workflows import PROXY, saying, ship, use_gateway


def pile(world):
    for number in range(333):
        world.skill(f"~/.cursor/skills/task-{number}", f"Does the task {number}. " * 15)
    world.skill(".cursor/skills/ledger", "Does the task of matching invoices, or 发票.")


def names_in(page):
    return re.findall(r'<skill name="([^"]+)"', page)


async def test_a_long_listing_comes_in_pages_and_can_be_searched(world):
    pile(world)
    async with connect(world) as client:
        first = await call(client, "list_skills")
        last = int(re.search(r"page 1 of (\d+)", first)[1])
        pages = [await call(client, "list_skills", page=page) for page in range(1, last + 1)]
        assert max(map(len, pages)) < 13_000
        listed = [skill["name"] for skill in world.json("listing")["skills"]]
        assert [name for page in pages for name in names_in(page)] == listed
        assert f"The last is {last}." in await call(client, "list_skills", page=last + 1)
        assert "failed: " in await call(client, "list_skills", page="2")
        for query in ("the task with INVOICES", "发票"):
            assert names_in(await call(client, "list_skills", query=query))[0] == "ledger"
        assert "No skill has a word" in await call(client, "list_skills", query="zebra")
        assert len(client.instructions) <= 2048
        assert re.search(r"ledger, .*, and \d+ more skills$", client.instructions)


async def test_the_extension_serves_files_that_its_client_can_verify(world):
    pile(world)
    world.skill(".claude/skills/odd", "Long. " * 200, "metadata:\n  version: 2\n", "Be odd.")
    world.skill(".claude/skills/manual", fields="disable-model-invocation: true\n")
    ship(world, saying("marker"))
    for name, content in {"a b/notes.md": "Inside.", "logo.png": b"\x89\0", ".env": "K=1"}.items():
        world.write(f".claude/skills/demo/{name}", content)
    world.write("~/.ssh/id", "Private.")
    world.link(".claude/skills/demo/key", "~/.ssh/id")
    async with connect(world, extensions=[SkillsClientExtension()]) as client:
        reader = client.extension(SkillsClientExtension)
        skills = {skill.name: skill for skill in (await reader.list_skills()).skills}
        assert list(skills) == [skill["name"] for skill in world.json("listing")["skills"]]
        demo = (await reader.get_skill("skill://demo/SKILL.md")).skill
        files = {resource.uri.removeprefix("skill://demo/") for resource in demo.resources}
        assert files == {"SKILL.md", "a%20b/notes.md", "logo.png"}
        saved = world.read(".claude/skills/demo/SKILL.md")
        assert (await reader.read_file(demo, "SKILL.md")).text == saved
        assert (await reader.read_file(demo, "a b/notes.md")).text == "Inside."
        assert (await reader.read_file(demo, "logo.png")).content == b"\x89\0"
        assert (await reader.read_file(skills["odd"], "SKILL.md")).text.endswith("Be odd.\n")
        page = await client.list_resources()
        assert (page.resources[0].name, bool(page.next_cursor)) == (next(iter(skills)), True)
        for path in ("manual/SKILL.md", "demo/key", "demo/.env", "demo/workflows/flow.yaml"):
            with pytest.raises(MCPError, match="no file of a skill"):
                await client.read_resource(f"skill://{path}")


async def test_a_missing_workflow_leads_to_the_gateway_and_calls_nothing(world, tenant):
    async with connect(world) as client:
        assert not any("gateway" in tool.name for tool in (await client.list_tools()).tools)
    use_gateway(world, tenant)
    tenant.routes[f"{PROXY}/services"] = 200, {"services": [{"id": "1", "slug": "desk"}]}
    tenant.routes[f"{PROXY}/s/desk/people"] = 200, ["Ada"]
    async with connect(world) as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert not tools["call_gateway_service"].annotations.read_only_hint
        refused = await call(client, "start_workflow", workflow_id="desk")
        assert "Nothing was run." in refused and "`list_gateway_services`" in refused
        assert tenant.requests == []
        (service,) = json.loads(await call(client, "list_gateway_services"))["services"]
        reply = await call(client, "call_gateway_service", slug=service["slug"], path="/people")
        assert (json.loads(reply)["kind"], json.loads(reply)["output"]) == ("proxied", '["Ada"]')
        failed = await call(client, "call_gateway_service", slug="gone", input="Hello")
        assert failed.startswith("failed: ") and '"httpStatus": 404' in failed
    assert [run["kind"] for run in world.json("runs")["runs"]] == ["proxied", "proxied"]
