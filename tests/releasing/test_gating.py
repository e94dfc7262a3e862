"""What a check passes over, what fails it, and which file a CI service is shown."""

import pytest

BROKEN = "No front matter.\n"


def paths(world, *arguments, **options):
    return sorted({world.short(found["path"]) for found in world.findings(*arguments, **options)})


@pytest.fixture
def three(world):
    for name in ("old/a", "old/b", "lib/old/c"):
        world.write(f"{name}/SKILL.md", BROKEN)
    return world


@pytest.mark.parametrize(
    ("patterns", "left"),
    [
        (["old"], []),
        (["/old/"], ["lib/old/c"]),
        (["./old"], ["lib/old/c"]),
        (["old/*", "!old/b"], ["lib/old/c", "old/b"]),
        (["**/c/SKILL.md"], ["old/a", "old/b"]),
    ],
)
def test_patterns_are_those_of_git(three, patterns, left):
    expected = [f"{name}/SKILL.md" for name in left]
    assert paths(three, *(f"--exclude={pattern}" for pattern in patterns)) == expected
    three.write(".skillsight.toml", f"exclude = {patterns}")
    assert paths(three) == paths(three, ".") == expected
    assert three.json("check")["checked"] == len(left)


def test_the_setting_counts_from_its_file_and_gives_way_to_a_named_path(three):
    three.write(".skillsight.toml", 'exclude = ["lib/old"]')
    assert paths(three, cwd="lib") == []
    assert paths(three, "lib/old") == ["lib/old/c/SKILL.md"]
    assert paths(three, "lib/old", "--exclude", "c") == []


def test_an_excluded_skill_is_not_fixed_and_still_loads(world):
    file = world.write(".codex/skills/old/SKILL.md", "\ufeff---\nname: old\ndescription: D.\n---\n")
    before = file.read_bytes()
    assert world.run("check", "--fix", "--exclude", "old").status == 0
    world.write(".skillsight.toml", 'exclude = ["old"]')
    assert world.run("check", "--fix").status == 0
    assert file.read_bytes() == before and "project:codex:old" in world.states()


def test_fail_on_names_the_mildest_finding_that_fails(world):
    def statuses():
        levels = ("never", "error", "warning", "hint")
        return [world.run("check", "--fail-on", level).status for level in levels]

    world.skill(".claude/skills/tidy", body="[Notes](notes.md)")
    for level, expected in [
        ("hint", [0, 0, 0, 1]),
        ("warning", [0, 0, 1, 1]),
        ("error", [0, 1, 1, 1]),
    ]:
        world.write(".skillsight.toml", f'rules.dead-link = "{level}"')
        assert statuses() == expected


def test_reports_name_the_tracked_file_from_the_top(world):
    world.write("app/lib/tidy/SKILL.md", BROKEN)
    world.link("app/.codex/skills/tidy", "../../lib/tidy")
    world.link("app/.codex/skills/gone", "../../nowhere")
    world.write("~/far/SKILL.md", BROKEN)
    world.link("app/.codex/skills/far", "~/far")
    expected = {"app/lib/tidy/SKILL.md", "app/.codex/skills/gone", "app/.codex/skills/far"}
    (run,) = world.run("check", "--format", "sarif", cwd="app").json["runs"]
    places = (result["locations"][0]["physicalLocation"] for result in run["results"])
    assert {place["artifactLocation"]["uri"] for place in places} == expected
    lines = world.run("check", "--format", "github", cwd="app").out.splitlines()
    assert {line.split("file=")[1].split(",")[0] for line in lines} == expected
