"""The real server under a seeded storm. The client sends no file events."""

import asyncio
import os
import random

import pytest

from skillsight.uris import to_path
from skillsight_model.wording import as_plain_text
from tests.support.storm import change_something

SEEDS, ROUNDS = int(os.environ.get("STORM_SEEDS", 3)), 25


def shown(editor):
    return sorted(
        (to_path(uri), item.range.start.line + 1, item.code, item.message)
        for uri, diagnostics in editor.client.diagnostics.items()
        for item in diagnostics
    )


@pytest.mark.parametrize("seed", range(SEEDS))
async def test_the_diagnostics_equal_a_fresh_check_in_every_round(world, editor, seed):
    rng, most = random.Random(seed), 0
    await editor.start("neovim")
    for number in range(ROUNDS):
        for _ in range(rng.randint(1, 8)):
            change_something(world, rng)
            await asyncio.sleep(rng.choice((0, 0, 0, 0.001, 0.11)))  # Some meet a walk under way.
        fresh = sorted(
            (finding["path"], finding["line"], finding["code"], as_plain_text(finding["message"]))
            for finding in world.findings()
        )
        await editor.until(
            lambda fresh=fresh: shown(editor) == fresh,
            lambda fresh=fresh, number=number: f"Round {number}: {set(shown(editor)) ^ set(fresh)}",
        )
        most = max(most, len(fresh))
    assert most > 5
