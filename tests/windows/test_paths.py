"""Case and slashes. These hold on every system, and only on Windows could most of them fail."""

import pytest

from tests.support.world import IS_WINDOWS
from tests.unifying.scene import use

SKILL = ".agents/skills/pdf"


@pytest.mark.parametrize(
    ("written", "there"),
    [
        ("Forms.md", f"{SKILL}/forms.md"),
        ("References/forms.md", f"{SKILL}/references/forms.md"),
        ("../Shared/forms.md", ".agents/skills/shared/forms.md"),
        ("Docs/forms.md", "docs/forms.md"),
    ],
)
def test_a_link_in_the_wrong_case_is_found_on_any_disk(world, written, there):
    world.write(there, "Forms.")
    world.skill(SKILL, body=f"See [this]({written.lower()}), and [that]({written}).")
    (found,) = (found for found in world.findings() if found["code"] == "dead-link")
    assert found["message"].startswith(f"`{written}` ")


def test_the_case_of_a_link_and_of_a_named_file_is_mended(world):
    world.write(f"{SKILL}/references/forms.md", "Forms.")
    body = "See [forms](references/{0}.md). Then read `references/{0}.md`."
    world.skill(SKILL, body=body.format("Forms"))
    assert ("is in the wrong case" in world.run("check").out) == IS_WINDOWS
    world.run("check", "--fix")
    assert body.format("forms") in world.read(f"{SKILL}/SKILL.md")


def test_no_message_has_a_backslash(world):
    use(world, "claude-code", "codex")
    for folder in (SKILL, "~/.claude/skills/pdf", "../elsewhere/odd"):
        world.skill(folder, body="See [this](gone.md).")
    world.write(".agents/skills/taken", "")
    world.write("~/.claude/settings.json", "{")
    mixed = []
    for command in (
        "check",
        "check ../elsewhere",
        "check no/such",
        "list",
        "status",
        "why pdf",
        "why odd",
        "new fresh --description Fresh.",
        "new taken --description Taken.",
        "rename fresh stale",
        "disable pdf",
        "unify",
        "install ../elsewhere",
        "install ../elsewhere --yes",
        "uninstall odd",
        "undo",
        "run pdf",
        "trust",
        "mode",
    ):
        ran = world.run(*command.split())
        said = ran.out + ran.err
        assert said and "usage:" not in said, command
        # A diff's added line is a file's own text.
        mixed += (line for line in said.splitlines() if "\\" in line and line[0] != "+")
    assert not mixed, "\n".join(mixed)


def test_the_systems_own_error_names_a_path_in_the_same_way(world):
    world.write(".agents", "")
    ran = world.run("new", "pdf", "--description", "Reads PDFs.")
    assert f"'{world.project.as_posix()}/.agents" in ran.err
