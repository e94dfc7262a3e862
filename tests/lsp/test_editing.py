import pytest
from pygls.exceptions import JsonRpcException

from skillsight_model.text import Edit, Lines, Span, apply_edits
from tests.support.markup import unmark, unpack

SKILLS = """
=== .claude/skills/deploy/SKILL.md
---
name: deploy
description: Ships it.
argument-hint: "[environment] [--dry run]"
---
=== .claude/skills/deploy/docs/the steps.md
=== ~/.agents/skills/deploy/SKILL.md
---
name: deploy
description: Mine.
---
=== ~/.agents/skills/redeploy/SKILL.md
---
name: redeploy
description: Again.
arguments: tag
---
=== .agents/skills/deploy-notes/SKILL.md
---
name: deploy-notes
description: For the model.
user-invocable: false
---
"""
DEPLOY = ".claude/skills/deploy/SKILL.md"


async def ask_at(editor, method, marked, name="AGENTS.md", **more):
    """Type a text into a buffer, and ask at its `‸`."""
    text, _, cursor = unmark(marked)
    (editor.type if name in editor.texts else editor.open)(name, text)
    encoding = editor.capabilities.position_encoding
    return await editor.at(
        f"textDocument/{method}", name, *Lines(text).position(cursor, encoding), **more
    )


async def labels(editor, marked, name="AGENTS.md"):
    found = await ask_at(editor, "completion", marked, name)
    return [item["label"] for item in found["items"]] if found else []


def span_of(editor, text, range_):
    encoding = editor.capabilities.position_encoding
    return Span(
        *(
            Lines(text).offset(
                line=range_[side]["line"], column=range_[side]["character"], encoding=encoding
            )
            for side in ("start", "end")
        )
    )


@pytest.mark.parametrize("profile", ["visual-studio-code", "neovim"])
async def test_completion_of_skills(world, editor, profile):
    unpack(world, SKILLS)
    await editor.start(profile)
    offered = ["deploy", "redeploy", "home:agents:deploy"]
    for marked in (
        "/dep‸",
        "😀 then $Dep‸ it",
        "Run `/dep‸`",
        "(/dep‸)",
        "使用/dep‸",
        "/a then\r\n/dep‸",
    ):
        assert await labels(editor, marked) == offered, marked
    assert await labels(editor, "/dep‸", "untitled:Untitled-1") == offered
    assert await labels(editor, "/home:ag‸") == ["home:agents:deploy", "home:agents:redeploy"]
    assert await labels(editor, "/plan-‸") == ["builtin:skillsight:planning/plan-change"]
    for marked in (
        "src/dep‸",
        "./dep‸",
        "~/dep‸",
        "/dep‸/x",
        "/usr/dep‸",
        "https://dep‸",
        "https:/‸",
        "[a](/dep‸",
        "</dep‸",
        "a$dep‸",
        "$1‸",
        "```\n/dep‸",
        "~~~\n/dep‸\n~~~",
        "dep‸",
    ):
        assert await labels(editor, marked) == [], marked

    first = (await ask_at(editor, "completion", "😀 /de‸pxx now"))["items"][0]
    assert span_of(editor, "😀 /depxx now", first["textEdit"]["range"]) == (3, 8)
    assert first["detail"] == "[environment] [--dry run] · project · claude-code"
    assert "documentation" not in first
    assert (
        "Ships it." in (await editor.ask("completionItem/resolve", first))["documentation"]["value"]
    )


async def test_completion_knows_how_each_agent_in_use_calls_a_skill(world, editor):
    world.write(".skillsight.toml", 'hosts = ["codex", "opencode", "pi"]')
    world.skill("~/.agents/skills/deploy")
    await editor.start()
    item = (await ask_at(editor, "completion", "Run /skill:dep‸ now"))["items"][0]
    assert span_of(editor, "Run /skill:dep now", item["textEdit"]["range"]) == (11, 14)
    assert item["label"] == "deploy"
    assert item["detail"].endswith("$deploy in Codex · /skill:deploy in Pi")
    target = await ask_at(editor, "definition", "Run `/skill:dep‸loy` now")
    assert target["uri"] == editor.uri("~/.agents/skills/deploy/SKILL.md")


async def test_a_long_list_is_capped_and_filtered_by_the_server(world, editor):
    for index in range(250):
        world.skill(f".agents/skills/task-{index:03}")
    await editor.start()
    found = await ask_at(editor, "completion", "/‸")
    assert found["isIncomplete"]
    assert 0 < len(found["items"]) <= 200
    assert await labels(editor, "/k-249‸") == ["task-249"]


async def test_completion_in_front_matter_and_links(world, editor):
    unpack(world, SKILLS)
    await editor.start()
    keys = await labels(editor, "---\nname: deploy\n‸\n---\n", DEPLOY)
    assert {"description", "context", "license"} <= set(keys)
    assert not {"name", "icon"} & set(keys)
    assert "context" not in await labels(editor, "---\nco‸", ".codex/skills/new/SKILL.md")
    assert await labels(editor, "---\nshell: ‸\n---\n", DEPLOY) == ["bash", "powershell"]
    assert await labels(editor, "---\nname: ‸\n---\n", DEPLOY) == ["deploy"]
    assert await labels(editor, "---\ndescription: After /red‸\n---\n", DEPLOY) == ["redeploy"]
    assert await labels(editor, "---\nname: deploy\n---\nna‸", DEPLOY) == []
    (file,) = (await ask_at(editor, "completion", "See [it](ste‸)", DEPLOY))["items"]
    assert file["textEdit"]["newText"] == "docs/the%20steps.md"


async def test_hover(world, editor):
    unpack(world, SKILLS)
    for mark in ("~/.codex/config.toml", "~/.cursor/mcp.json"):
        world.write(mark)
    await editor.start()

    async def hover(marked, name="AGENTS.md"):
        found = await ask_at(editor, "hover", marked, name)
        return found and found["contents"]["value"]

    card = await hover("Run /de‸ploy.")
    for fact in (
        "Ships it.",
        f"From `{DEPLOY}`",
        "Enabled in the mode `agentic`",
        "Shadows `~/.agents/skills/deploy/SKILL.md`",
        "**Codex**: unseen",
    ):
        assert fact in card
    assert "Shadowed by" in await hover("$home:agents:de‸ploy")
    assert await hover("/unk‸nown") is await hover("```\n/de‸ploy\n```") is None
    meaning = await hover("---\ncon‸text: fork\n---\n", DEPLOY)
    assert "Honoured by Claude Code." in meaning
    assert "Ignored by Codex, OpenCode" in meaning


async def test_signature_help(world, editor):
    unpack(world, SKILLS)
    await editor.start()

    async def active(marked):
        found = await ask_at(editor, "signatureHelp", marked)
        signature = found and found["signatures"][0]
        return (
            found
            and signature["label"][
                slice(*signature["parameters"][found["activeParameter"]]["label"])
            ]
        )

    assert await active("/deploy ‸") == await active('/deploy "new st‸') == "[environment]"
    assert await active('Then /deploy "new stage" ‸') == "[--dry run]"
    assert await active("/deploy x then $redeploy ‸") == "[tag]"
    assert (
        await active("/deploy‸")
        is await active("`/deploy` and ‸")
        is await active("/deploy\n‸")
        is None
    )


async def test_definition_symbols_and_links(world, editor):
    unpack(world, SKILLS)
    await editor.start()
    found = await ask_at(editor, "definition", "$redep‸loy")
    assert (found["uri"], found["range"]["start"]) == (
        editor.uri("~/.agents/skills/redeploy/SKILL.md"),
        {"line": 1, "character": 6},
    )
    text = (
        "---\nname: deploy\n---\n# A\n/redeploy [s](docs/the%20st‸eps.md)\n## B\n```\n# no\n"
        "```\n# C\n"
    )
    steps = editor.uri(".claude/skills/deploy/docs/the steps.md")
    assert (await ask_at(editor, "definition", text, DEPLOY))["uri"] == steps
    document = {"textDocument": {"uri": editor.uri(DEPLOY)}}
    links = await editor.ask("textDocument/documentLink", document)
    assert [link["target"] for link in links] == [found["uri"], steps]

    def tree(symbol):
        return {symbol["name"]: [tree(child) for child in symbol["children"]]}

    (root,) = await editor.ask("textDocument/documentSymbol", document)
    assert tree(root) == {"deploy": [{"name": []}, {"A": [{"B": []}]}, {"C": []}]}
    symbols = await editor.ask("workspace/symbol", {"query": "REDEP"})
    assert [(symbol["name"], symbol["containerName"]) for symbol in symbols] == [
        ("redeploy", "home:agents:redeploy")
    ]


USES = """
=== .claude/skills/deploy/SKILL.md
---
name: «deploy»
description: Call /«deploy» to ship.
---
=== .claude/skills/release/SKILL.md
---
name: release
description: A.
---
First $«deploy», see [it](../«deploy»/SKILL.md#top), not /deploy-notes or [this](deploy/x.md).
=== .claude/skills/release/more.md
Or /project:claude:«deploy», never /home:agents:deploy.
=== .claude/commands/ship.md
\ufeff😀 `/«deploy»`\r
=== docs/guide.md
/«deploy» is not /deploy/x or api/deploy.
```
GET /deploy
python .claude/skills/«deploy»/go.py ~/.claude/skills/deploy/x
```
<a href="/deploy"> `cd /deploy`
=== .claude/skills/other/SKILL.md
---
name: other
description: A.
arguments: [deploy]
---
Target is $deploy.
=== .skillsight.toml
modes.debug = { "project:claude:«deploy»" = "disabled" }
[modes.plan]
«deploy» = "explicit"
=== .gitignore
build/
=== build/out.md
/deploy
=== ~/.agents/skills/deploy/SKILL.md
---
name: deploy
description: Mine.
---
"""


def apply_workspace_edit(world, editor, edit):
    for change in edit["documentChanges"]:
        if change.get("kind") == "rename":
            world.path(change["oldUri"][7:]).rename(change["newUri"][7:])
            continue
        if change["textDocument"]["uri"].startswith("untitled:"):
            continue
        name = world.short(change["textDocument"]["uri"][7:])
        mark = "\ufeff" * world.read(name).startswith("\ufeff")
        text = editor.texts.get(name, world.read(name).removeprefix(mark))
        edits = [
            Edit(span_of(editor, text, text_edit["range"]), text_edit["newText"])
            for text_edit in change["edits"]
        ]
        world.write(name, mark + apply_edits(text, edits))


@pytest.mark.parametrize("profile", ["visual-studio-code", "neovim"])
async def test_rename_changes_the_folder_the_name_and_every_reference(world, editor, profile):
    files = unpack(world, USES)
    world.write("CLAUDE.md", "Saved.")
    await editor.start(profile)
    marked = "Unsaved /dep‸loy"
    found = await ask_at(
        editor, "references", marked, "CLAUDE.md", context={"includeDeclaration": True}
    )
    assert sorted(world.short(location["uri"][7:]) for location in found) == [
        ".claude/commands/ship.md",
        DEPLOY,
        DEPLOY,
        ".claude/skills/release/SKILL.md",
        ".claude/skills/release/more.md",
        "CLAUDE.md",
        "docs/guide.md",
    ]
    assert (await ask_at(editor, "prepareRename", marked, "CLAUDE.md"))["placeholder"] == "deploy"
    apply_workspace_edit(
        world, editor, await ask_at(editor, "rename", marked, "CLAUDE.md", newName="ship-it")
    )
    assert world.read("CLAUDE.md") == "Unsaved /ship-it"
    for name, (text, spans, _) in files.items():
        expected = apply_edits(text, [Edit(Span(*edges), "ship-it") for _, *edges in spans])
        assert (
            world.read(name.replace(".claude/skills/deploy", ".claude/skills/ship-it")) == expected
        )


async def test_rename_refuses_what_would_clash_or_break(world, editor):
    unpack(world, SKILLS)
    world.write(".claude/skills/in-the-way/notes.txt")
    world.skill("~/library/linked")
    world.link(".claude/skills/linked", "~/library/linked")
    world.skill(".claude/skills/unwanted")
    world.write(".claude/settings.json", '{"skillOverrides": {"unwanted": "off"}}')
    await editor.start()
    for marked, name, words in (
        ("/dep‸loy", "redeploy", "is taken by “~/.agents/skills/redeploy/SKILL.md”"),
        ("/dep‸loy", "in-the-way", "is already there"),
        ("/dep‸loy", "../Up", "lower-case letters"),
        ("/dep‸loy", "synced", "Claude Code keeps the name"),
        ("/lin‸ked", "other", "a link to a folder elsewhere"),
        ("/unw‸anted", "other", "restricts it by name"),
        ("/write-sk‸ill", "other", "built in"),
    ):
        with pytest.raises(JsonRpcException, match=words):
            await ask_at(editor, "rename", marked, newName=name)


async def test_links_follow_a_renamed_folder(world, editor):
    world.run("new", "notes")
    await editor.start("neovim")
    apply_workspace_edit(
        world, editor, await ask_at(editor, "rename", "$no‸tes", "untitled:1", newName="memo")
    )
    await editor.until(lambda: "project:claude:memo" in str(editor.notifications))
    assert world.states() == {"project:claude:memo": "active"}


async def test_a_near_miss_in_any_markdown_follows_the_skills(world, editor):
    unpack(world, SKILLS)
    await editor.start("neovim")
    editor.open("notes.md", "Use /depoly, /relase and /unknown.")
    await editor.shows("notes.md", "near-miss")
    (fix,) = await editor.actions("notes.md", 0)
    assert fix["edit"]["changes"][editor.uri("notes.md")][0]["newText"] == "deploy"
    world.skill(".claude/skills/closed", body="See /relase.")
    await editor.ask("skillsight.reload")
    world.skill(".claude/skills/release")
    await editor.shows("notes.md", "near-miss", "near-miss")
    await editor.shows(".claude/skills/closed/SKILL.md", "near-miss")


async def test_actions_end_a_clash_and_reach_another_agent(world, editor):
    loser = ".codex/skills/deploy/SKILL.md"
    world.skill(".claude/skills/deploy", "Winner.")
    world.skill(".codex/skills/deploy", "Loser.")
    await editor.start()
    editor.open(loser)
    actions = {action["title"]: action for action in await editor.actions(loser, 1)}

    async def run(title):
        command = actions[title]["command"]
        return await editor.ask(command["command"], *command["arguments"])

    await run(f"Open the winner, {DEPLOY}")
    assert [
        document.uri for document in await editor.until(lambda: editor.client.shown_documents)
    ] == [editor.uri(DEPLOY)]
    assert "Link into .claude/skills, for Claude Code" not in actions  # It has another copy.
    with pytest.raises(JsonRpcException, match="already there"):
        await editor.ask("skillsight.link", {"name": "project:codex:deploy", "host": "claude-code"})
    apply_workspace_edit(world, editor, actions["Rename this copy to deploy-codex"]["edit"])
    assert set(world.states().values()) == {"active"}

    editor.open(DEPLOY)
    await editor.ask("skillsight.reload")
    actions = {action["title"]: action for action in await editor.actions(DEPLOY, 1)}
    assert "codex" in (await run("Link into .codex/skills, for Codex"))["hosts"]
    assert world.path(".codex/skills/deploy").readlink().as_posix() == "../../.claude/skills/deploy"


async def test_every_feature_answers_for_every_prefix(world, editor):
    unpack(world, SKILLS)
    await editor.start()
    text = '\ufeff---\r\nname: deploy\r\nx: [😀\r\n---\r\n# A\r\n/deploy "a [b](docs/\ud83d `$re'
    editor.open(DEPLOY, "")
    for end in range(len(text) + 1):
        editor.type(DEPLOY, text[:end])
        line = text[:end].count("\n")
        for method in (
            "completion",
            "hover",
            "signatureHelp",
            "definition",
            "documentSymbol",
            "documentLink",
        ):
            assert isinstance(
                await editor.at(f"textDocument/{method}", DEPLOY, line, 99), dict | list | None
            )
        assert isinstance(await editor.actions(DEPLOY, line), list)
