from pathlib import PurePosixPath

from hypothesis import given
from hypothesis import strategies as st

from skillsight_model.hosts import ECOSYSTEMS
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import Location
from skillsight_model.skills.skill import SkillFile, assemble
from skillsight_model.workspace.layout import lay_out, rank_roots
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.view import standing
from tests.hosts.test_platforms import LINUX, Files
from tests.support.markup import check_findings
from tests.support.world import skill_text


def test_the_loser_names_the_winner_and_the_winner_hears_of_the_drift(world):
    (winner,) = check_findings(
        world,
        """
        === .agents/skills/review/SKILL.md
        ---
        name: review
        description: A.
        ---
        Old steps.
        === .claude/skills/review/SKILL.md
        ---
        name: review
        description: A.
        ---
        «warning drifted-copy|New steps.»
        """,
    )
    (loser,) = world.findings(".agents")
    assert (
        "by `.claude/skills/review/SKILL.md`, as `.claude` comes before `.agents`"
        in loser["message"]
    )
    assert [(related["path"], related["line"]) for related in loser["related"]] == [
        (winner["path"], 2)
    ]
    assert [(related["path"], related["line"]) for related in winner["related"]] == [
        (loser["path"], 5)
    ]


def test_the_winner_is_told_where_an_agent_picks_the_other(world):
    world.skill(".claude/skills/deploy", "Team.")
    home = world.skill("~/.claude/skills/deploy", "Mine.")
    (finding,) = world.findings()
    assert (finding["code"], finding["hosts"]) == ("shadowed-in-agent", ["claude-code"])
    assert finding["related"][0]["path"] == str(home)
    assert world.states() == {"project:claude:deploy": "active", "home:claude:deploy": "shadowed"}


def test_equal_copies_are_no_warning(world):
    world.skill(".claude/skills/demo")
    world.write(".codex/skills/demo/SKILL.md", skill_text("demo").replace("\n", "\r\n"))
    assert world.findings() == []
    world.skill(".agents/skills/demo")
    assert {(finding["severity"], *finding["hosts"]) for finding in world.findings()} == {
        ("hint", "codex")
    }


def test_a_namesake_of_a_builtin_is_reported(world):
    world.skill(".codex/skills/skill-creator")
    world.skill(".claude/skills/claude-api")
    codes = [finding["code"] for finding in world.findings()]
    assert codes == ["shadowed-in-agent", "unseen-skills"] * 2


def test_a_dropped_copy_shadows_nothing(world):
    world.write(".codex/skills/demo/SKILL.md", "---\nname: demo\n---\nBody.\n")
    world.skill("~/.agents/skills/demo")
    assert world.states() == {"project:codex:demo": "dropped", "home:agents:demo": "active"}
    world.write(".claude/skills/demo/SKILL.md", "Claude Code takes this line.\n")
    assert world.states()["home:agents:demo"] == "shadowed"


def test_the_order_of_roots_is_a_setting_and_keys_do_not_move(world):
    world.skill(".claude/skills/demo")
    world.skill(".agents/skills/b", name="demo")
    world.skill(".agents/skills/a", name="demo")
    world.write(".skillsight.toml", 'root_order = [".agents"]')
    assert world.states() == {
        "project:agents:a": "active",
        "project:agents:b": "shadowed",
        "project:claude:demo": "shadowed",
    }


START = PurePosixPath("/src/app")
FILES = Files({"/src/.git": "", "/c.toml": "roots = ['/one', '/two']"})
LAYOUT = lay_out(LINUX, FILES, [START], PurePosixPath("/c.toml"))
ROOTS = [root for root in LAYOUT.roots if root.listed]


def winners(roots, placed):
    ranked = {
        root.path: root for root in rank_roots(roots, LAYOUT.settings.root_order, [str(START)])
    }
    skills = {}
    for path, folder, name in placed:
        real = f"{path}/{folder}/SKILL.md"
        file = SkillFile(real, folder, Document(skill_text(name)))
        skills[real] = assemble(file, [Location(ranked[path], real, real, folder, folder)])
    snapshot = Snapshot(LAYOUT).changed(skills, frozenset())
    return {
        real: (standing(snapshot, skill).winner or skill).file.real
        for real, skill in skills.items()
    }


@given(
    placed=st.lists(
        st.tuples(
            st.sampled_from([root.path for root in ROOTS]),
            st.sampled_from("xyz"),
            st.sampled_from("ab"),
        ),
        min_size=3,
    ),
    labels=st.lists(
        st.sampled_from([ecosystem.source for ecosystem in ECOSYSTEMS]) | st.text(),
        min_size=len(ROOTS),
        max_size=len(ROOTS),
    ),
)
def test_relabelling_sources_never_changes_a_winner(placed, labels):
    relabelled = [root._replace(source=label) for root, label in zip(ROOTS, labels, strict=True)]
    assert winners(relabelled, placed) == winners(ROOTS, placed)
