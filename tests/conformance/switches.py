"""Holds `disable`, `hide` and `enable` against the real agents.

python -m tests.conformance.switches [--installation FOLDER] [AGENT...]
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.conformance import oracle
from tests.support.world import World

HOME_ROOTS = {
    "claude-code": "~/.claude/skills",
    "hermes": "~/.hermes/skills",
    "kilo": "~/.kilo/skills",
}
NAMES = {"near-off", "near-hidden", "far-off", "far-hidden", "stays"}


def offered(world, agent, installation=oracle.PINNED):
    """Which of the names the agent's model gets to see."""
    answer = oracle.ask(agent, oracle.Scene(world.top), installation=installation)
    return {skill["name"] for skill in answer["skills"] if skill.get("model_visible")}


def surprises(agent, top, installation):
    """After each command, the real agent must offer just what Skillsight says that it does."""
    world, driver = World(top), oracle.DRIVERS[agent]
    world.write(".skillsight.toml", f'hosts = ["{agent}"]\n')
    world.env |= driver.prepare(oracle.Scene(top))
    for name in NAMES:
        far = HOME_ROOTS.get(agent, "~/.agents/skills")
        world.skill(f"{far if name.startswith('far') else top / driver.root}/{name}")
    switched = sorted(NAMES - {"stays"})
    for commands, expected in (
        ([("disable", "near-off", "far-off"), ("hide", "near-hidden", "far-hidden")], {"stays"}),
        ([("enable", *switched)], NAMES),
    ):
        reports = [world.json(*words, "--edit-skill", "--yes") for words in commands]
        refused = (
            words for words, report in zip(commands, reports, strict=True) if "error" in report
        )
        expected = expected.union(*(words[1:] for words in refused))
        listed = world.json("list", "--host", agent)["skills"]
        said = {skill["name"] for skill in listed if skill["modelVisible"]} & NAMES
        seen = offered(world, agent, installation)
        print(f"{agent}: after {commands[0][0]} it offers {', '.join(sorted(seen))}", flush=True)
        if not seen == said == expected:
            yield f"{agent}: offers {sorted(seen)}, said {sorted(said)}, meant {sorted(expected)}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agents", nargs="*", default=list(oracle.DRIVERS))
    parser.add_argument("--installation", type=Path, default=oracle.PINNED)
    arguments, found = parser.parse_args(), []
    installer = oracle.REPOSITORY / "scripts/install-agents"
    subprocess.run([installer, arguments.installation, *arguments.agents], check=True)
    for agent in arguments.agents:
        with tempfile.TemporaryDirectory() as top:
            found += surprises(agent, Path(top).resolve(), arguments.installation)
    sys.exit("\n".join(found) or None)


if __name__ == "__main__":
    main()
