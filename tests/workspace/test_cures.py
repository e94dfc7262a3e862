"""Advice is true, and following it leaves no agent in use worse off."""

import random
import re
import shutil
from pathlib import Path

import pytest

from tests.support.markup import check_findings
from tests.support.world import World

IN_USE = ("claude-code", "codex", "opencode")
ROOTS = (".claude", ".codex", ".agents", ".opencode", "~/.claude", "~/.agents", "~/.codex", "pub")


def cures(world, name, host):
    copies = world.json("why", name)["copies"]
    verdicts = ((copy["key"], verdict) for copy in copies for verdict in copy["verdicts"])
    return {key: verdict["cure"] for key, verdict in verdicts if verdict["host"]["id"] == host}


def twins(world, first="print(1)", second="print(1)"):
    for root, script in ((".codex", first), (".agents", second)):
        world.skill(f"{root}/skills/demo")
        world.write(f"{root}/skills/demo/scripts/run.py", script)


def test_equal_folders_are_folded_into_one(world):
    twins(world)
    world.write("~/.codex/config.toml", "[features]\nomit_skill_descriptions = false\n")
    world.write(".codex/skills/demo/scripts/__pycache__/run.pyc", "cache")
    assert "The two are equal." in world.json("why", "demo")["copies"][1]["reason"]
    assert set(cures(world, "demo", "codex").values()) == {
        "The folders are equal. Replace `.codex/skills/demo` with a link to `.agents/skills/demo`."
    }


@pytest.mark.parametrize("difference", ["content", "extra file", "run bit"])
def test_copies_that_differ_beside_their_skill_md_are_not_equal(world, difference):
    twins(world, second="print(2)" if difference == "content" else "print(1)")
    if difference == "extra file":
        world.write(".agents/skills/demo/scripts/more.py")
    if difference == "run bit":
        world.path(".agents/skills/demo/scripts/run.py").chmod(0o755)
    text = world.run("why", "demo").out
    assert "equal" not in text
    assert "remove" not in text.lower()
    drifted = [finding for finding in world.findings() if finding["code"] == "drifted-copy"]
    assert re.match(r"`scripts/(run|more)\.py` differs", drifted[0]["message"])


async def test_a_server_notices_when_a_bundled_file_drifts(world, editor):
    twins(world)
    await editor.start()
    await editor.shows(name := ".codex/skills/demo/SKILL.md", "shadowed-in-agent")
    world.write(".agents/skills/demo/scripts/run.py", "print(2)")
    await editor.shows(name, "drifted-copy")
    world.write(".agents/skills/demo/scripts/run.py", "print(1)")
    await editor.shows(name, "shadowed-in-agent")


def test_no_link_is_advised_for_an_agent_that_loads_another_copy(world):
    world.skill(".claude/skills/demo", "Claude's.")
    world.skill("~/.codex/skills/demo", "Codex's.")
    assert cures(world, "demo", "codex")["project:claude:demo"].startswith("Rename this copy first")
    world.skill("~/.codex/skills/demo", "Claude's.")
    assert cures(world, "demo", "codex")["project:claude:demo"] == ""


def test_no_link_is_advised_that_clashes_once_the_folder_is_trusted(world):
    world.write(".skillsight.toml", 'hosts = ["claude-code", "gemini"]')
    world.skill(".claude/skills/demo", "Claude's.")
    world.skill(".agents/skills/demo", "The others'.")
    assert cures(world, "demo", "gemini")["project:claude:demo"].startswith("Rename this copy")


def test_no_link_is_advised_that_makes_a_clash_in_another_agent(world):
    world.write(".skillsight.toml", 'hosts = ["claude-code", "opencode"]')
    world.skill(".codex/skills/demo", "Codex's.")
    world.skill(".opencode/skills/demo", "OpenCode's.")
    cure = cures(world, "demo", "claude-code")["project:codex:demo"]
    assert cure.startswith("Rename this copy first")


def test_a_dangling_link_names_only_the_agents_that_look_there(world):
    world.write(".skillsight.toml", 'hosts = ["claude-code", "codex", "opencode"]\nroots = ["own"]')
    for link in (".claude/skills/group/deep", "own/demo", "published/demo/SKILL.md"):
        world.link(link, "gone")
    named = {world.short(finding["path"]): finding["hosts"] for finding in world.findings()}
    assert named == {
        ".claude/skills/group/deep": ["opencode"],
        "own/demo": [],
        "published/demo/SKILL.md": [],
    }
    assert "specification" not in world.run("check").out


def test_a_link_into_a_large_tree_is_named(world):
    for number in range(2100):
        world.path(f"~/big/{number % 30}/{number}").mkdir(parents=True)
    world.write("~/small/notes.md")
    archive = """
        === .opencode/skills/demo/SKILL.md
        ---
        name: «warning large-link|demo»
        description: A.
        ---
        === .opencode/skills/demo/data -> ~/big
        === .opencode/skills/demo/notes -> ~/small
    """
    (finding,) = check_findings(world, archive)
    assert finding["message"].startswith("The link `data` leads to 2,130 files and folders.")


def generate(world, seed):
    """A few copies of one name, of which some are equal, broken, linked or turned off."""
    chance = random.Random(seed)
    world.write(".skillsight.toml", f"hosts = {list(IN_USE)}")
    folders = [f"{root}/skills/demo" for root in chance.sample(ROOTS, chance.randint(1, 4))]
    for folder in folders:
        edition = chance.choice("AAB")
        if folder != folders[0] and chance.random() < 0.15:
            world.path(folder).parent.mkdir(parents=True)
            world.path(folder).symlink_to(world.path(folders[0]))
            continue
        description = "" if chance.random() < 0.15 else "description: Does it.\n"
        world.write(f"{folder}/SKILL.md", f"---\nname: demo\n{description}---\n{edition}\n")
        world.write(f"{folder}/notes.md", chance.choice("AAAB"))
    if chance.random() < 0.2:
        path = world.path(chance.choice(folders)).resolve() / "SKILL.md"
        world.write("~/.codex/config.toml", f'[[skills.config]]\npath = "{path}"\nenabled = false')


def holdings(world):
    """For each agent and each distinct content, the most that the agent has of it."""
    best = {}
    for host in IN_USE:
        for skill in world.json("list", "--host", host)["skills"]:
            path, state = Path(skill["path"]), skill["state"]
            content = host, path.read_text()[-2], (path.parent / "notes.md").read_text()
            benefit = state in ("active", "contested"), state == "active", skill["modelVisible"]
            best[content] = max(best.get(content, benefit), benefit)
    return best


def follow(world, folder, cure):
    """Do on disk what each sentence of a cure says. One that is not known fails the test."""
    for step in re.split(r"(?<=\.) (?=[A-Z])", cure):
        paths = [world.path(path) for path in re.findall("`(.*?)`", step)]
        if step.startswith(("Rename this", "Rename one of them")):
            folder = rename(world, folder.resolve())
        elif step.startswith("Link the skill's folder into"):
            paths[0].mkdir(parents=True, exist_ok=True)
            (paths[0] / folder.name).symlink_to(folder)
        elif step.startswith("Replace"):
            shutil.rmtree(paths[0])
            paths[0].symlink_to(paths[1])
        elif step.startswith(("Say there what the skill does", "Write one")):
            text = (folder / "SKILL.md").read_text()
            (folder / "SKILL.md").write_text(text.replace("\n", "\ndescription: Does it.\n", 1))
        elif step == "Remove that setting.":
            world.path("~/.codex/config.toml").unlink()
        elif step.startswith("Set `omit_skill_descriptions = false`"):
            settings = world.read(paths[-1]) if paths[-1].exists() else ""
            world.write(paths[-1], f"{settings}\n[features]\nomit_skill_descriptions = false\n")
        else:
            assert step.startswith(("The folders are equal.", "It would still drop")), step


def rename(world, folder):
    places = (world.path(f"{root}/skills/demo") for root in ROOTS)
    links = [place for place in places if place.is_symlink() and place.resolve() == folder]
    renamed = folder.rename(folder.with_name("other"))
    text = (renamed / "SKILL.md").read_text()
    (renamed / "SKILL.md").write_text(text.replace("name: demo", "name: other"))
    for link in links:
        link.unlink()
        link.with_name("other").symlink_to(renamed)
    if (settings := world.path("~/.codex/config.toml")).exists():
        settings.write_text(settings.read_text().replace(str(folder), str(renamed)))
    return renamed


@pytest.mark.parametrize("seed", range(40))
def test_following_any_cure_leaves_no_agent_worse_off(world, seed):
    generate(world, seed)
    before = holdings(world)
    offered = {
        (world.short(copy["path"]), verdict["cure"])
        for copy in world.json("why", "demo")["copies"]
        for verdict in (copy, *copy["verdicts"])
        if verdict["cure"]
    }
    for number, (path, cure) in enumerate(sorted(offered)):
        trial = World(world.top / str(number))
        generate(trial, seed)
        follow(trial, trial.path(path).parent, cure)
        after = holdings(trial)
        nothing = (False, False, False)
        worse = [held for held, benefit in before.items() if after.get(held, nothing) < benefit]
        assert not worse, f"{path}: {cure}"
