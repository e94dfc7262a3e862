"""After `unify`, fresh copies of the real agents load the same skills."""

import shutil

from tests.conformance import oracle
from tests.support.trees import tree
from tests.unifying.scene import FIVE, use

FOLDERS = (
    ".agents/skills/shared",
    ".agents/skills/team/grouped",
    ".claude/skills/from-claude",
    ".codex/skills/from-codex",
    ".opencode/skills/from-opencode",
    ".github/skills/from-copilot",
    ".gemini/skills/from-gemini",
    ".agents/skills/twin",
    ".claude/skills/twin",
    ".codex/skills/twin",
    "~/.claude/skills/personal",
)
NAMES = sorted({folder.rpartition("/")[2] for folder in FOLDERS})


def test_five_agents_load_each_skill_once_and_undo_restores_every_byte(world, tmp_path_factory):
    def ask(agent, prompt="say hi"):
        """In a copy, since an agent writes where it starts."""
        top = tmp_path_factory.mktemp(agent).resolve()
        shutil.copytree(world.top, top, symlinks=True, dirs_exist_ok=True)
        return oracle.ask(agent, oracle.Scene(top), prompt)

    def names(answer):
        return sorted(skill["name"] for skill in answer["skills"])

    use(world, *FIVE)
    world.env["XDG_DATA_HOME"] = str(world.top / "data")
    for folder in FOLDERS:
        world.skill(folder, body="The very body.")
    before = tree(world.project), tree(world.home)
    answer = ask("codex", "$twin")
    assert (names(answer) == NAMES, "The very body." in str(answer["model_input"])) == (
        False,
        False,
    )

    assert world.spawn("unify", "--yes").status == 0
    assert world.spawn("unify", "--global", "--yes").status == 0
    answers = {agent: ask(agent, "$twin") for agent in FIVE}
    assert {agent: names(answers[agent]) for agent in FIVE} == dict.fromkeys(FIVE, NAMES)
    assert "The very body." in str(answers["codex"]["model_input"])

    assert [world.spawn("undo", "--yes").status for _ in range(2)] == [0, 0]
    assert (tree(world.project), tree(world.home)) == before
