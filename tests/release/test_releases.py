"""What a release offered still works, and what users stored with it still opens.

`record.py` made each folder in `recordings` by running that release. A failure here is a broken
promise. Change a recording only where the release's result was wrong, and say so in the commit.
"""

import shutil

import pytest

from tests.release import disk, surface
from tests.release.comparing import broken_calls, losses
from tests.release.doors import DOORS
from tests.release.recording import RECORDINGS, read, restore
from tests.release.script import CONVERSATIONS

pytestmark = pytest.mark.parametrize("release", sorted(path.name for path in RECORDINGS.iterdir()))
MARKET = "~/.local/share/skillsight/market"


def assert_kept(problems):
    report = "\n".join(problems)
    assert not report, f"\n{report}"


@pytest.mark.parametrize("name", CONVERSATIONS)
def test_its_requests_get_its_answers_from_its_files(release, name, world, site):
    values = restore(release, world, site, jobs_due=name == "stored")
    requests, released = zip(*read(release, name), strict=True)
    door = DOORS[CONVERSATIONS[name][0]]
    current = disk.generalise(door(world, disk.specialise(requests, values)), values)
    assert_kept(
        loss
        for request, before, now in zip(requests, released, current, strict=True)
        for loss in losses(before, now, f"{request}: ")
    )


def test_each_of_its_operations_is_called(release):
    declared = {name for name, message in read(release, "wire").items() if "result" in message}
    declared = {name for name in declared if name.startswith("skillsight")}
    assert declared == {name for (name, _), _ in read(release, "operations")}


def test_its_interrupted_update_is_taken_back(release, world, site):
    restore(release, world, site)
    lock = world.read("skills-lock.json")
    assert "Version Two." in world.read(".agents/skills/notes/SKILL.md")
    world.run("list")
    assert "Version One." in world.read(".claude/skills/notes/SKILL.md")
    assert world.read("skills-lock.json") == lock
    assert list(world.project.rglob(".skillsight-*")) == []


@pytest.mark.parametrize(("has_receipts", "version"), [(True, "One"), (False, "Two")])
def test_its_receipts_tell_a_pull_from_an_edit(release, has_receipts, version, world, site):
    restore(release, world, site)
    if not has_receipts:
        shutil.rmtree(world.path(f"{MARKET}/receipts"))
    world.run("install", "--yes")
    assert f"Version {version}." in world.read(".agents/skills/tables/SKILL.md")


def test_its_settings_and_rule_codes_are_all_known(release, world, site):
    restore(release, world, site)
    rules = dict(read(release, "commands"))["rule"]["json"]["rules"]
    turned_off = "".join(f'{rule["code"]} = "off"\n' for rule in rules)
    world.write(".skillsight.toml", f"[rules]\n{turned_off}")
    ran = world.run("check", "--format", "json")
    codes = {finding["code"] for finding in ran.json["findings"]}
    assert (ran.status, codes, ran.err) == (0, {"unseen-skills"}, "")  # A later rule's hint.


def test_its_commands_take_its_flags_and_require_no_more(release):
    released, current = read(release, "command_line"), surface.command_line()
    flags = {name: {"flags": command["flags"]} for name, command in released.items()}
    assert_kept(losses(flags, current))
    for name, command in released.items():
        before, now = command["requires"], current[name]["requires"]
        assert now["words"] <= before["words"] and {*now["flags"]} <= {*before["flags"]}, name


def test_its_python_names_keep_their_place_and_their_order(release):
    problems = []
    for name, released in read(release, "python").items():
        current = surface.python_object(name)
        parameters = released.pop("parameters", []), current.get("parameters", [])
        problems += [*broken_calls(*parameters, name), *losses(released, current, name)]
    assert_kept(problems)


@pytest.mark.parametrize("part", [surface.wire, surface.editors])
def test_its_protocol_and_its_editors_lose_nothing(release, part):
    assert_kept(losses(read(release, part.__name__), part()))
