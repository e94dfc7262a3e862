"""The market as an editor uses it."""

import pytest
from pygls.exceptions import JsonRpcException

from tests.market.sources import serve_artifacts
from tests.support.world import skill_text

INSTALLED = ".agents/skills/pdf/SKILL.md"


@pytest.fixture
async def editor(editor):
    await editor.start()
    await editor.ask("skillsight/listing")
    return editor


async def failure(editor, method, params):
    with pytest.raises(JsonRpcException) as caught:
        await editor.ask(method, params)
    return caught.value.data["code"]


def listing_diffs(editor):
    return [
        [
            (kind, skill["name"])
            for kind in ("added", "changed", "removed")
            for skill in params[kind]
        ]
        for method, params in editor.notifications
        if method == "skillsight/listingChanged"
    ]


async def test_each_change_sends_a_listing_diff(world, editor, site):
    serve_artifacts(site, {"pdf": skill_text("pdf")})
    source = {"source": site.url}
    assert (await editor.ask("skillsight.browse", source))["skills"][0]["name"] == "pdf"
    assert await failure(editor, "skillsight.install", source) == "needs-confirmation"
    await editor.ask("skillsight.install", source | {"confirmed": True})
    serve_artifacts(site, {"pdf": skill_text("pdf", "Does more.")})
    assert (await editor.ask("skillsight.outdated"))["skills"][0]["state"] == "outdated"
    await editor.ask("skillsight.update", {"confirmed": True})
    assert await failure(editor, "skillsight.uninstall", {"confirmed": True}) == "invalid-params"
    await editor.ask("skillsight.uninstall", {"names": ["pdf"], "confirmed": True})
    assert listing_diffs(editor) == [[(kind, "pdf")] for kind in ("added", "changed", "removed")]


async def test_what_is_installed_is_what_was_previewed(world, editor):
    world.skill("~/source/pdf", body="Shown.")
    params = {"uri": editor.uri("~/source")}
    preview = await editor.ask("skillsight.install", params | {"dryRun": True})
    world.skill("~/source/pdf", body="Swapped.")
    await editor.ask(
        "skillsight.install", params | {"confirmed": True, "planId": preview["planId"]}
    )
    assert "Shown." in world.read(INSTALLED)

    first = await editor.ask("skillsight.update", {"dryRun": True})
    world.skill("~/source/pdf", body="Swapped again.")
    await editor.ask("skillsight.update", {"dryRun": True})
    agreed = {"confirmed": True, "planId": first["planId"]}
    assert await failure(editor, "skillsight.update", agreed) == "conflict"

    last = await editor.ask("skillsight.update", {"dryRun": True})
    world.write(INSTALLED, "Edited while the question was open.")
    agreed = {"confirmed": True, "planId": last["planId"]}
    assert await failure(editor, "skillsight.update", agreed) == "conflict"
    assert world.read(INSTALLED).startswith("Edited")
