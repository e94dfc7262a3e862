"""Manifests in the editor, through the real server."""

import shutil

from skillsight_model.text import Lines
from tests.publishing.repositories import MARKETPLACE, SHOP, market, plugin
from tests.support.markup import unmark

TIDY = "kit/skills/tidy/SKILL.md"
MANIFEST = "kit/.claude-plugin/plugin.json"


async def offered(editor, name, marked):
    text, _, cursor = unmark(marked)
    editor.open(name, text, "json")
    answer = await editor.at("textDocument/completion", name, *Lines(text).position(cursor))
    editor.close(name)
    return answer and [item["textEdit"]["newText"] for item in answer["items"]]


async def test_findings_follow_the_files_and_the_unsaved_text(world, editor):
    market(world, {"name": "kit", "source": "./kit"})
    await editor.start("neovim")
    await editor.shows(MARKETPLACE, "dead-entry")
    for name in ("sort", "tidy"):
        world.skill(f"kit/skills/{name}")
    await editor.shows(MARKETPLACE)

    market(world, {"name": "kit", "source": "./", "skills": ["./kit/skills/sort"]})
    await editor.shows(TIDY, "unpublished-skill")
    market(world, {"name": "kit", "source": "./kit"})
    await editor.shows(TIDY)
    world.write(MANIFEST, "{")
    await editor.shows(MANIFEST, "rejected-manifest")

    editor.open(MANIFEST, '{"name": "kit",\n"skills": ["./skills/tidyy"]}', "json")
    (dead,) = await editor.shows(MANIFEST, "dead-entry")
    assert (dead.range.start.line, dead.range.start.character) == (1, 11)
    (fix,) = await editor.actions(MANIFEST, 1)
    assert fix["edit"]["changes"][editor.uri(MANIFEST)][0]["newText"] == '"./skills/tidy"'
    editor.type(MANIFEST, '{"name": "kit", "skills": ["./skills/tidy"]}')
    await editor.shows(MANIFEST)
    shutil.rmtree(world.path(TIDY).parent)
    await editor.shows(MANIFEST, "dead-entry")
    editor.close(MANIFEST)
    await editor.shows(MANIFEST, "rejected-manifest")

    plugin(world, "kit")
    await editor.shows(MANIFEST)
    world.write(".gitignore", "kit/\n")
    await editor.shows(MARKETPLACE, "dead-entry")


async def test_paths_complete_from_the_folder_that_they_count_from(world, editor):
    plugin(world, "kit", "sort", "tidy")
    for name in ("kit/commands/go.md", "kit/commands/notes.txt", "all/more/a", "dist/a"):
        world.write(name)
    world.write(".gitignore", "dist/\n")
    await editor.start()
    entry = f'{{{SHOP}, "metadata": {{"pluginRoot": "./all"}}, "plugins": [{{"name": "a", '
    for name, text, expected in (
        (MARKETPLACE, entry + '"source": "‸"}]}', ["./all", "./kit"]),
        (MARKETPLACE, entry + '"source": "m‸', ["more"]),
        (MARKETPLACE, entry + '"skills": ["./skills/t‸"], "source": "./kit"}]}', ["./skills/tidy"]),
        (".github/plugin/marketplace.json", entry + '"source": "./‸"}]}', ["./more"]),
        (MANIFEST, '{"skills": ["./skills/sort", "./skills/‸"]}', ["./skills/tidy"]),
        (MANIFEST, '{"commands": "./commands/‸"}', ["./commands/go.md"]),
        (MANIFEST, '{"skills": "./../‸"}', []),
        (MANIFEST, '{"description": "./‸"}', None),
    ):
        assert (text, await offered(editor, name, text)) == (text, expected)
