"""Through the SDK's own client."""

import asyncio

from mcp import Client, StdioServerParameters, types

from tests.support.world import SKILLSIGHT


def connect(world, *arguments, **options):
    server = StdioServerParameters(
        command=SKILLSIGHT[0],
        args=[*SKILLSIGHT[1:], "mcp", *arguments],
        env=world.env,
        cwd=world.project,
    )
    return Client(server, read_timeout_seconds=30, **options)


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    return ("failed: " if result.is_error else "") + result.content[0].text


async def test_a_client_loads_a_skill_and_hears_of_a_new_one(world):
    world.skill(".cursor/skills/demo", body="Greet $ARGUMENTS.")
    async with (
        connect(world, "--mode", "plan") as client,
        client.listen(tools_list_changed=True) as news,
    ):
        listing = await call(client, "list_skills")
        assert ("demo" in listing, "plan-change" in listing, "write-skill" in listing) == (
            True,
            True,
            False,
        )
        assert "Greet Ada." in await call(client, "load_skill", name="demo", arguments="Ada")
        world.skill(".codex/skills/fresh", "Just arrived.")
        await asyncio.wait_for(anext(aiter(news)), 30)
        assert any(
            "Just arrived." in tool.description for tool in (await client.list_tools()).tools
        )


async def test_a_client_loads_a_plugins_skill_and_reads_its_files(world):
    plugin = "~/.codex/plugins/cache/shop/kit/1.0.0"
    world.write("~/.codex/config.toml", '[plugins."kit@shop"]\n')
    world.write(f"{plugin}/.codex-plugin/plugin.json", '{"name": "kit"}')
    world.skill(f"{plugin}/skills/tidy", body="Tidy up.")
    world.write(f"{plugin}/skills/tidy/notes.md", "Inside.")
    async with connect(world) as client:
        assert "Tidy up." in await call(client, "load_skill", name="kit:tidy")
        assert await call(client, "read_skill_file", name="kit:tidy", path="notes.md") == "Inside."


async def test_an_older_client_hears_of_it_too(world):
    messages = asyncio.Queue()
    async with connect(world, mode="legacy", message_handler=messages.put) as client:
        await client.list_tools()
        world.skill(".codex/skills/fresh")
        assert isinstance(
            await asyncio.wait_for(messages.get(), 30), types.ToolListChangedNotification
        )


async def test_reads_cannot_leave_the_skills_folder(world):
    for name in ("demo", "other"):
        world.skill(f".claude/skills/{name}")
    world.skill(".claude/skills/manual", fields="disable-model-invocation: true\n")
    world.write(".claude/skills/demo/notes/a.md", "Inside.")
    secret = world.write("~/.ssh/id", "Private.")
    world.link(".claude/skills/demo/file", "~/.ssh/id")
    world.link(".claude/skills/demo/folder", "~/.ssh")
    async with connect(world) as client:
        assert await call(client, "read_skill_file", name="demo", path="notes/a.md") == "Inside."
        for path in (
            "file",
            "folder/id",
            "../other/SKILL.md",
            "../../../../home/.ssh/id",
            str(secret),
            "notes",
            "a\0",
        ):
            assert (await call(client, "read_skill_file", name="demo", path=path)).startswith(
                "failed: "
            ), path
        assert "for the user to call" in await call(client, "load_skill", name="manual")
        assert (await call(client, "load_skill", name=3)).startswith("failed: ")
