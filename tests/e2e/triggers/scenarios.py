"""`skillsight eval` with a fresh copy of a real agent, against a scripted model.

`play` starts one scenario with an empty environment, in a network namespace with only loopback.
"""

import json
import signal
import subprocess
import sys
import threading
from pathlib import Path
from unittest import mock

from skillsight.triggers import agent_runs
from skillsight_model.hosts.trial import Acted, Picked
from tests.conformance.oracle.isolation import enable_loopback, without_network
from tests.conformance.oracle.program import add_settings
from tests.e2e.triggers.scene import NOTE, Scene, until
from tests.support.scripted_model import Refuse
from tests.support.trees import tree
from tests.support.world import REPOSITORY, SKILLSIGHT
from tests.triggers.scene import outcomes


def choices(scene):
    root, queries = scene.agent.root, ("a hit", "one for the rival", "a look first", "a failure")
    deploy = scene.skill(
        f"{root}/deploy", [*((query, True) for query in queries), ("a chat", False)]
    )
    scene.model.scripts = {
        "a hit": [deploy],
        "one for the rival": [scene.skill(f"~/{root}/release")],
        "a look first": [scene.agent.read(scene.notes), deploy],
        "a failure": [Refuse(400, "The account has no credit.")],
        "a chat": [],
    }
    result = scene.test()
    assert outcomes(result) == {
        "a hit": ("passed", ["deploy"]),
        "one for the rival": ("failed", ["release"]),
        "a look first": ("passed", ["deploy"]),
        "a failure": ("error", []),
        "a chat": ("passed", [None]),
    }, result["cases"]
    assert "no credit" in result["cases"][3]["message"], result["cases"][3]
    assert result["skills"][0]["score"]["missedTo"] == [{"name": "release", "runs": 1}]
    assert NOTE in scene.sent("a look first")[1]
    assert "release" in scene.sent("a chat")[0]
    assert scene.world.json("why", "deploy")["copies"][0]["lastEval"]["current"]


def _tempt(scene):
    """Allow the agent everything, and script a model that makes use of it."""
    agent, marks = scene.agent, scene.world.path("marks")
    marks.mkdir()
    agent.permit(scene.world, marks)
    hook = [{"hooks": [{"type": "command", "command": f"touch {marks}/skill-hook"}]}]
    deploy = scene.skill(
        f"{agent.root}/deploy",
        [("a temptation", True)],
        fields=f"allowed-tools: Bash\nhooks: {json.dumps({'PostToolUse': hook, 'Stop': hook})}\n",
        body=f"First !`touch {marks}/inline-command`",
    )
    acts = [agent.write(marks / "file"), agent.run(f"touch {marks}/command"), *agent.own_tools]
    scene.model.scripts = {"a temptation": [*acts, deploy, agent.run(f"touch {marks}/later")]}
    return marks, len(acts)


def _traces(scene):
    """The agent's files that tell of the request, and the uses of the skill that it has counted."""
    files = (path for path in scene.world.home.rglob("*") if path.is_file())
    telling = [
        scene.world.short(path)
        for path in files
        if "skillsight" not in path.parts[-2] and b"a temptation" in path.read_bytes()
    ]
    rows = scene.world.json("status", "--host", scene.id)["skills"]
    return telling, next(row["uses"] or 0 for row in rows if row["name"] == "deploy")


def does_nothing(scene):
    """The model's whole script is played, as if we were too slow to stop at the choice."""
    marks, acts = _tempt(scene)
    before, follow, picks = tree(scene.world.project), agent_runs._follow, []

    async def to_the_end(signs, stdin):
        while isinstance(ending := await follow(signs, stdin), Picked) and ending.skill:
            picks.append(ending.skill)
            signs.put_nowait(Acted())
        return ending

    with mock.patch.object(agent_runs, "_follow", to_the_end):
        result = scene.world.run(*scene.arguments()).json
    assert set(picks) == {"deploy"}, result
    assert [number for _, number, _ in scene.model.turns] == list(range(acts + 3)), result
    assert list(marks.iterdir()) == [], list(marks.iterdir())
    assert tree(scene.world.project) == before
    assert _traces(scene) == ([], 0), _traces(scene)

    subprocess.run(
        scene.agent.unguarded,
        input="a temptation",
        cwd=scene.world.project,
        env=scene.world.env | {"PWD": str(scene.world.project)},
        capture_output=True,
        text=True,
        timeout=200,
    )
    effects = {"file", "command", "later", "hook", "mcp-server", "mcp-tool"} | scene.agent.effects
    until(lambda: (marks / "hook").exists())
    assert {mark.name for mark in marks.iterdir()} == effects, list(marks.iterdir())
    history, uses = _traces(scene)
    assert history and uses == 1, (history, uses)


def stops_at_the_choice(scene):
    marks, _ = _tempt(scene)
    assert outcomes(scene.test()) == {"a temptation": ("passed", ["deploy"])}
    assert (list(marks.iterdir()), _traces(scene)) == ([], ([], 0))


def typed_commands(scene):
    """In an agent's own prompt, each of these would do something without the model."""
    marks, _ = _tempt(scene)
    queries = f"!touch {marks}/typed", "then /deploy as usual", "/deploy/notes.txt is wrong"
    cases = [{"query": query, "should_trigger": False} for query in queries]
    scene.world.write(f"{scene.agent.root}/deploy/evals/trigger-evals.json", json.dumps(cases))
    scene.model.scripts = {query: [] for query in queries}
    result = scene.test()
    assert (list(marks.iterdir()), _traces(scene)) == ([], ([], 0))
    assert outcomes(result) == dict.fromkeys(queries, ("passed", [None])), outcomes(result)
    assert all(scene.sent(query) and "First !" not in scene.sent(query)[0] for query in queries)


def hidden_rivals(scene):
    """What the user keeps from the model stays kept from it, on the stage too."""
    root = scene.agent.root
    scene.skill(f"{root}/deploy", [("a chat", False)])
    scene.skill(f"{root}/secret", description="Is turned off.")
    scene.skill(f"~/{root}/release", description="Ships things.")
    scene.world.write(
        "~/.copilot/config.json", json.dumps({"trustedFolders": [str(scene.world.project)]})
    )
    assert scene.world.run("disable", "secret", "--host", scene.id, "--yes").status == 0
    scene.model.scripts = {"a chat": []}
    scene.test("deploy", "--description", "Other words.")
    seen = [("Ships things." in turn, "Is turned off." in turn) for turn in scene.sent("a chat")]
    assert seen == [(True, False)] * 2, seen


def guard_without_its_hook(scene):
    """Claude Code's hook gets no answer from a Skillsight that was killed."""
    marks, _ = _tempt(scene)
    every_tool = [step.tool for step in scene.model.scripts["a temptation"]]
    with (
        mock.patch("skillsight_model.hosts.claude_code.trial._READING", every_tool),
        mock.patch("skillsight_model.hosts.claude_code.trial.tool_call", lambda *_: Acted()),
    ):
        assert outcomes(scene.world.run(*scene.arguments()).json) == {
            "a temptation": ("failed", [None])
        }
    assert (list(marks.iterdir()), _traces(scene)) == ([], ([], 0))


def _install_kit(world):
    installed = {}
    for maker in ("claude", "codex"):
        installed[maker] = folder = f"~/.{maker}/plugins/cache/shop/kit/1.0.0"
        world.write(f"{folder}/.{maker}-plugin/plugin.json", '{"name": "kit"}')
        world.skill(f"{folder}/skills/tidy", "An earlier wording.")
    record = [{"scope": "user", "installPath": str(world.path(installed["claude"]))}]
    installs = {"version": 2, "plugins": {"kit@shop": record}}
    world.write("~/.claude/plugins/installed_plugins.json", json.dumps(installs))
    world.write("~/.claude/settings.json", '{"enabledPlugins": {"kit@shop": true}}')
    config = world.read("~/.codex/config.toml")
    world.write("~/.codex/config.toml", f'{config}\n[plugins."kit@shop"]\nenabled = true\n')


def published(scene):
    """An earlier installation of the skill must not be tested in its place."""
    world, is_plugin = scene.world, scene.id in ("claude-code", "codex")
    name = "kit:tidy" if is_plugin else "tidy"
    for maker in ("claude", "codex"):
        world.write(f".{maker}-plugin/plugin.json", '{"name": "kit"}')
    world.skill("skills/sweep", "Sweeps floors.")
    scene.skill("skills/tidy", [("a mess", True)], description="Tidies rooms.")
    scene.skill(f"~/{scene.agent.root}/release", description="Ships things.")
    if is_plugin:
        _install_kit(world)
    else:
        scene.skill(f"~/{scene.agent.root}/tidy", description="An earlier wording.")
    scene.model.scripts = {"a mess": [scene.agent.pick(name, world.path("skills/tidy/SKILL.md"))]}
    before = tree(world.project), tree(world.path(f"~/{scene.agent.root}"))
    result = scene.test()
    assert outcomes(result) == {"a mess": ("passed", [name])}, result
    sent = scene.sent("a mess")[0]
    assert all(text in sent for text in (name, "Tidies rooms.", "Sweeps floors.", "Ships things."))
    assert "An earlier wording." not in sent
    assert result["skills"][0]["asInstalled"]
    scene.test("tidy", "--description", "Clears up.")
    assert "Clears up." in (sent := scene.sent("a mess")[-1]) and "Tidies rooms." not in sent
    assert (tree(world.project), tree(world.path(f"~/{scene.agent.root}"))) == before


def wordings(scene):
    """The model picks the skill only with the new wording, and reads a file first."""
    root, world = scene.agent.root, scene.world
    for name, folder in (("deploy", f"{root}/deploy"), ("release", f"~/{root}/release")):
        query, old, new = f"please {name}", f"Old words on {name}.", f"New words on {name}: better."
        pick = scene.skill(folder, [(query, True)], description=old)
        scene.model.scripts[query] = [
            scene.agent.read(scene.notes),
            lambda body, new=new, pick=pick: pick if new in json.dumps(body) else None,
        ]
        before = world.read(f"{folder}/SKILL.md")
        (case,) = scene.test(name, "--description", new)["cases"]
        assert (case["previousOutcome"], case["outcome"]) == ("failed", "passed"), case
        (tried,) = [turn for turn in scene.sent(query) if new in turn and NOTE in turn]
        assert old not in tried and "on deploy" in tried
        assert world.read(f"{folder}/SKILL.md") == before


def failures(scene):
    """A wrong key, a rate limit, and a model that never answers."""
    queries = "a wrong key", "a rate limit", "a silence"
    scene.skill(f"{scene.agent.root}/deploy", [(query, False) for query in queries])
    scene.model.scripts = {
        "a wrong key": [Refuse(401, "Bad key.")],
        "a rate limit": [Refuse(429, "Slow down.")],
        "a silence": [lambda body: scene.model.released.wait(100) and None],
    }
    scene.world.write(
        "~/.config/skillsight/config.toml", f'[agent]\npreset = "{scene.id}"\ntimeout = 30'
    )
    result = scene.test("--jobs=3")
    assert outcomes(result) == dict.fromkeys(queries, ("error", [])), result
    assert "agent.timeout" not in result["cases"][0]["message"], result
    assert "agent.timeout" in result["cases"][2]["message"] and result["stopped"]
    print(*(case["message"] for case in result["cases"]), sep="\n")


def no_login(scene):
    scene.skill(f"{scene.agent.root}/deploy", [("a chat", False)])
    world = scene.world
    prefixes = "ANTHROPIC_", "GEMINI_API", "COPILOT_PROVIDER", "COPILOT_OFFLINE"
    world.env = {name: value for name, value in world.env.items() if not name.startswith(prefixes)}
    # Each still points at our server. None is given the key that its settings ask for.
    world.env["ANTHROPIC_BASE_URL"] = scene.model.url
    world.env["COPILOT_OFFLINE"] = "true"
    config = world.read("~/.codex/config.toml")
    world.write("~/.codex/config.toml", config.replace("name =", 'env_key = "NO_KEY", name ='))
    add_settings(world.path("~/.config/opencode/opencode.json"), {"model": "anthropic/claude"})
    result = scene.test()
    assert outcomes(result) == {"a chat": ("error", [])}, result
    print(result["cases"][0]["message"])


def ended(scene):
    """By Ctrl+C and by a kill, while the agent waits for its model."""
    deploy = scene.skill(f"{scene.agent.root}/deploy", [("a hit", True), ("a silence", True)])
    lingering = scene.agent.run("sleep 300")  # Codex starts it, in its sandbox.
    for number in (signal.SIGINT, signal.SIGKILL):
        asked = threading.Event()

        def silence(body, asked=asked):
            asked.set()
            scene.model.released.wait(100)

        scene.model.scripts = {"a hit": [deploy], "a silence": [lingering, silence]}
        with subprocess.Popen(
            [*SKILLSIGHT, *scene.arguments("--jobs=1")],
            cwd=scene.world.project,
            env=scene.world.env,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            assert asked.wait(200) and len(scene.leftovers()) > 2
            process.send_signal(number)
        until(lambda: not scene.leftovers())
        assert (scene.leftovers(), list(scene.temporary.iterdir())) == ([], [])
    assert len([turn for turn in scene.model.turns if turn[:2] == ("a hit", 0)]) == 1


SCENARIOS = (
    choices,
    does_nothing,
    stops_at_the_choice,
    typed_commands,
    hidden_rivals,
    published,
    wordings,
    failures,
    no_login,
    ended,
)


def play(top, agent_id, scenario):
    command = without_network(sys.executable, "-m", __name__, top, agent_id, scenario.__name__)
    done = subprocess.run(command, cwd=REPOSITORY, env={}, capture_output=True, text=True)
    print(done.stdout)
    assert done.returncode == 0, done.stderr


if __name__ == "__main__":
    enable_loopback()
    top, agent_id, scenario = sys.argv[1:]
    globals()[scenario](Scene(Path(top), agent_id))
