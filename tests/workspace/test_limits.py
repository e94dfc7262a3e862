"""Each limit from both sides, in a process that is killed if it takes much memory or CPU time."""

import json
import os
import resource
import subprocess

import pytest

from skillsight_model import limits
from skillsight_model.json_data import JsonError, parse_json
from tests.support.servers import catalog
from tests.support.world import SKILLSIGHT, skill_text

FILE = ".codex/skills/demo/SKILL.md"
FIELDS = "name: demo\ndescription: Does one thing.\n"


def capped(world, *arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (1024 * limits.MIB,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    command = [*SKILLSIGHT, *arguments, "--format", "json"]
    done = subprocess.run(command, env=world.env, preexec_fn=cap, capture_output=True, text=True)
    assert (done.returncode in (0, 1), done.stderr) == (True, "")
    return json.loads(done.stdout)


def messages(world):
    world.skill(".claude/skills/good")
    world.write(".skillsight.toml", '[rules]\nunseen-skills = "off"\n')
    return [finding["message"] for finding in capped(world, "check")["findings"]]


def with_nodes(count):
    """The mapping, two fields, two keys and a list make 8. Each alias stands for 100."""
    aliases, singles = divmod(count - 8 - 100, 100)
    items = ", ".join(["*a"] * aliases + ["x"] * singles)
    return skill_text("demo", fields=f"a: &a [{', '.join('x' * 99)}]\nb: [{items}]\n")


@pytest.mark.parametrize(
    ("make", "limit", "named"),
    [
        (lambda size: skill_text("demo").ljust(size), limits.FILE_BYTES, "2 MiB"),
        (lambda size: f"---\n{f'{FIELDS}x: '.ljust(size - 1, 'y')}\n---\n", 65_536, "64 KiB"),
        (
            lambda deep: skill_text("demo", fields=f"x: {'[' * (deep - 1)}{']' * (deep - 1)}\n"),
            64,
            "64 levels",
        ),
        (with_nodes, limits.NODES, "100,000 nodes"),
    ],
)
def test_a_skills_limits(world, make, limit, named):
    world.write(FILE, make(limit))
    assert messages(world) == []
    world.write(FILE, make(limit + 1))
    assert [named in message for message in messages(world)] == [True]


@pytest.mark.parametrize(
    ("make", "limit", "named"),
    [
        (lambda size: json.dumps(catalog([])).ljust(size), limits.CATALOG_BYTES, "20 MiB"),
        (
            lambda deep: json.dumps(catalog([], x=0)).replace(
                ": 0", f": {'[' * (deep - 1)}1{']' * (deep - 1)}"
            ),
            64,
            "64 levels",
        ),
    ],
)
def test_a_catalogs_limits(world, make, limit, named):
    assert capped(world, "catalog", "check", world.write("c.json", make(limit)))["version"] == "7"
    refused = capped(world, "catalog", "check", world.write("c.json", make(limit + 1)))
    assert named in refused["error"]["message"]


def test_other_json_is_bounded_by_its_values_too():
    assert len(parse_json(json.dumps([0] * (limits.NODES - 1)).encode())) == limits.NODES - 1
    with pytest.raises(JsonError, match="100,000 values"):
        parse_json(json.dumps([0] * limits.NODES).encode())


def test_findings_past_the_limit_are_counted(world):
    world.skill(".codex/skills/demo", body="[a](gone.md)\n" * 500)
    assert {"does not exist" in message for message in messages(world)} == {True}
    world.skill(".codex/skills/demo", body="[a](gone.md)\n" * 501)
    assert [message[:15] for message in messages(world)[500:]] == ["1 more finding "]


def test_a_root_past_the_limit_costs_only_itself(world):
    folder = world.skill(".codex/skills/demo").parent
    for index in range(limits.ROOT_ENTRIES - 2):  # The folder and its SKILL.md count too.
        if index % 50_000 == 0:  # Links are made faster than files, but a file takes only so many.
            (first := folder / str(index)).touch()
        else:
            os.link(first, f"{folder}/{index}")
    assert messages(world) == []
    (folder / "one more").touch()
    assert ["250,000 entries" in message for message in messages(world)] == [True]


RUNS = [
    "[",
    "](",
    "[a](b",
    "`",
    "`a",
    "```\n",
    "/a",
    " /near-demo",
    " $1",
    "!`",
    "<!--",
    "\n[a]:",
    "\r",
    "# skillsight: ignore",
]


@pytest.mark.parametrize("run", RUNS)
def test_a_long_run_below_the_limit_is_checked(world, run):
    """Work that grew with the square of its length would be killed."""
    body = "[a](gone.md) $1 !`\n\n" + run * (500_000 // len(run))
    world.skill(".codex/skills/demo", body=body)
    assert any("gone.md" in message for message in messages(world))
