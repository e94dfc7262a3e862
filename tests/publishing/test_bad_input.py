"""No manifest makes a check fail, and none makes it read outside the repository."""

import json
import random

import pytest

from skillsight_model import limits
from skillsight_model.hosts.parsers.json_places import values
from skillsight_model.hosts.table import PUBLISHING_MARKS
from tests.publishing.repositories import MARKETPLACE, market

MARKS = sorted({mark for marks in PUBLISHING_MARKS.values() for mark in marks})
KEYS = """
    name owner plugins source skills commands agents hooks metadata pluginRoot strict policy path
    dependencies version products content
"""
LEAVES = (
    None,
    True,
    5,
    "",
    ".",
    "./",
    "./kit",
    "kit",
    "local",
    "../..",
    "/",
    "~",
    "./a\0",
    "\ud800",
)


def junk(rng, depth=0):
    if depth > 3 or rng.random() < 0.5:
        return rng.choice(LEAVES)
    if rng.random() < 0.5:
        return [junk(rng, depth + 1) for _ in range(rng.randrange(3))]
    return {rng.choice(KEYS.split()): junk(rng, depth + 1) for _ in range(rng.randrange(4))}


def spoilt(rng, sound):
    return sound | {rng.choice(KEYS.split()): junk(rng) for _ in range(rng.randrange(3))}


@pytest.mark.parametrize("seed", range(12))
def test_any_json(world, seed):
    rng = random.Random(seed)
    for folder in ("skills/a", "kit/skills/b"):
        world.skill(folder)
    for name in (*MARKS, *(f"kit/{mark}" for mark in MARKS if "market" not in mark)):
        entries = [spoilt(rng, {"name": f"p{n}", "source": "./kit"}) for n in range(8)]
        sound = {"name": "kit", "version": "1", "owner": {"name": "A"}, "plugins": entries}
        world.write(name, json.dumps(spoilt(rng, sound)))
    assert [found["message"] for found in world.findings() if found["code"] == "rule-failed"] == []
    assert world.run("list").status == 0


def test_every_prefix_of_a_text_has_places():
    text = json.dumps({"a": [1, {"b": 'c"]'}, []], "d": "e"})
    assert [(keys, span.of(text)) for keys, span in values(text)][-3:] == [
        (("a", 1, "b"), '"c\\"]"'),
        (("a", 2), "["),
        (("d",), '"e"'),
    ]
    for end in range(len(text)):
        assert all(span.end <= end for _, span in values(text[:end]))
    assert len(list(values("[" * 100_000))) == limits.NESTING_LEVELS + 1


def test_a_manifest_past_the_limit_is_named(world):
    world.write(MARKETPLACE, " " * (limits.FILE_BYTES + 1))
    (finding,) = world.findings()
    assert "2 MiB" in finding["message"]


def test_links_that_leave_or_loop_are_not_followed(world):
    world.skill("~/private/skills/secret")
    world.link("out", "../home/private")
    world.link("loop", "loop")
    world.link("kit/skills/up", "..")
    market(world, *({"name": name, "source": f"./{name}"} for name in ("out", "loop", "kit")))
    assert [finding["code"] for finding in world.findings()] == ["dead-entry"] * 2
    assert world.json("list", "--host", "copilot")["published"] == []
