"""A project, a home and a scripted model, in which one real agent is tested."""

import json
import os
import time
from contextlib import suppress
from pathlib import Path

from tests.conformance.oracle import DRIVERS, PINNED
from tests.e2e.preset_trial import point_agents_at
from tests.e2e.triggers.agents import AGENTS
from tests.support.scripted_model import ScriptedModel
from tests.support.world import World

NOTE = "The words in the notes."


class Scene:
    def __init__(self, top, agent_id):
        self.world, self.model = World(top), ScriptedModel()
        self.id, self.agent, self.temporary = agent_id, AGENTS[agent_id], top / "tmp"
        self.temporary.mkdir()
        world = self.world
        point_agents_at(world, self.model.url)
        world.env |= DRIVERS[agent_id].quiet | {"TMPDIR": str(self.temporary)}
        world.env["NODE_COMPILE_CACHE"] = str(PINNED / "cache/node")
        config = world.read("~/.codex/config.toml")
        world.write("~/.codex/config.toml", f"features.omit_skill_descriptions = false\n{config}")
        world.write(".git/HEAD", "ref: refs/heads/main\n")
        self.notes = world.write("notes.txt", NOTE)
        world.run("trust")

    def skill(self, folder, cases=(), **text):
        """Returns the step with which the model picks it."""
        path = self.world.skill(folder, **text)
        if cases:
            listed = [{"query": query, "should_trigger": wanted} for query, wanted in cases]
            self.world.write(f"{folder}/evals/trigger-evals.json", json.dumps(listed))
        return self.agent.pick(path.parent.name, path)

    def arguments(self, *more):
        return "eval", f"--host={self.id}", "--runs=1", "--jobs=2", "--yes", "--format=json", *more

    def test(self, *more):
        result = self.world.spawn(*self.arguments(*more)).json
        assert "error" not in result, result
        assert self.leftovers() == [], self.leftovers()
        return result

    def leftovers(self):
        return [*self.temporary.glob("skillsight-*"), *_other_processes()]

    def sent(self, query):
        """All that the model was sent for a request, turn by turn."""
        return [json.dumps(body) for key, _, body in self.model.turns if key == query]


def _other_processes():
    """All that was started in a scenario shares its network namespace."""
    ours = os.readlink("/proc/self/ns/net")
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if int(folder.name) != os.getpid() and os.readlink(folder / "ns/net") == ours:
                yield (folder / "cmdline").read_text()


def until(condition):
    """Nothing tells us when another's child has ended."""
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
