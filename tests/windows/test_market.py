"""A skill's whole life from a local folder, which needs no git and works with links or copies."""

from tests.support.trees import tree
from tests.unifying.scene import loaded, use

PLACES = (".agents/skills/pdf", ".claude/skills/pdf")


def test_a_skill_is_installed_updated_removed_and_brought_back(world):
    use(world, "claude-code", "codex")
    world.skill("../源 source/pdf")
    world.write("../源 source/pdf/references/forms.md", "One.\r\n")
    assert world.run("install", world.top / "源 source", "--yes").status == 0
    assert "pdf" in loaded(world, "claude-code")

    world.write("../源 source/pdf/references/forms.md", "Two.\r\n")
    assert world.run("update", "--yes").status == 0
    assert [world.read(f"{place}/references/forms.md") for place in PLACES] == ["Two.\r\n"] * 2

    installed = tree(world.project)
    assert world.run("uninstall", "pdf", "--yes").status == 0
    assert not any(world.path(place).exists() for place in PLACES)
    assert world.run("undo", "--yes").status == 0
    assert tree(world.project) == installed
