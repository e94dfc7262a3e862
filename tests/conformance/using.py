"""Holding the counts of `status` against the records that real agents leave.

Each agent runs twice, offline, with a scripted model. First the model picks the skill `by-model`,
then the user calls `by-user`. `--record` keeps the lines that tell of these, and which skills
reached the model, in `recorded/uses.json`.
"""

import argparse
import json
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from skillsight_model.hosts.use_logs import use_log
from skillsight_model.machine import Machine
from tests.conformance.oracle import DRIVERS, PINNED, REPOSITORY, Scene, installed_version
from tests.conformance.oracle.agents import codex, copilot, gemini, hermes, opencode, pi
from tests.conformance.oracle.isolated import environment
from tests.conformance.oracle.isolation import enable_loopback, without_network
from tests.conformance.oracle.program import Program, add_settings
from tests.conformance.records import RECORDED
from tests.support.scripted_model import GEMINI_MODEL, ScriptedModel, Use
from tests.support.world import World

FILE = RECORDED / "uses.json"
BY_MODEL, BY_USER, BY_NOBODY = SKILLS = "by-model", "by-user", "by-nobody"
REQUEST = "pick one now"
KEY = "placeholder"


def _claude_code(program, model, prompt):
    program.run("-p", prompt, ANTHROPIC_BASE_URL=model.url, ANTHROPIC_API_KEY=KEY)


def _codex(program, model, prompt):
    provider = f'model_providers.mock={{name="mock",base_url="{model.url}/v1"}}'
    options = codex.options_for(provider, 'model_provider="mock"', 'model="mock"')
    program.run(*options, "exec", "--skip-git-repo-check", prompt.replace("/", "$"))


def _opencode(program, model, prompt):
    variable = f"{program.executable.name.upper()}_CONFIG_CONTENT"
    # Its skill tool lists the skill's files with ripgrep, which it would have to download.
    ripgrep = Path(program.env["TMPDIR"], "rg")
    ripgrep.write_text("#!/bin/sh\nexit 1\n")
    ripgrep.chmod(0o755)
    words = ["--command", prompt[1:]] if prompt.startswith("/") else [prompt]
    options = ("--pure", "--title", "uses", "--model", "mock/mock")
    program.run("run", *options, *words, **{variable: json.dumps(opencode.mock_config(model.url))})


def _copilot(program, model, prompt):
    program.run("--trust-folder", "-p", prompt, **copilot.mock_variables(model.url))


def _gemini(program, model, prompt):
    add_settings(program.scene.home / ".gemini/settings.json", gemini.USE_KEY)
    options = ("--model", GEMINI_MODEL, "--allowed-tools", "activate_skill")
    program.run(*options, "-p", prompt, **gemini.mock_variables(model.url))


def _pi(program, model, prompt):
    providers = {"providers": {"mock": pi.mock_provider(model.url)}}
    add_settings(program.scene.home / ".pi/agent/models.json", providers)
    program.run("--model", "mock/mock", "-p", prompt.replace("/", "/skill:"))


def _qwen(program, model, prompt):
    env = {"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": f"{model.url}/v1", "OPENAI_MODEL": "mock"}
    program.run("--yolo", "-p", prompt, **env)  # Nobody is there to approve of the skill.


def _cline(program, model, prompt):
    provider = ("-p", "openai-compatible", "-k", KEY, "-m", "mock", "-b", f"{model.url}/v1")
    program.run("auth", *provider, check=False)
    program.run("--act", "--json", f"{prompt} please")


def _droid(program, model, prompt):
    custom = {"model": "mock", "displayName": "mock", "baseUrl": f"{model.url}/v1", "apiKey": KEY}
    custom["provider"] = "generic-chat-completion-api"
    add_settings(program.scene.home / ".factory/settings.json", {"customModels": [custom]})
    program.run("exec", "-m", "custom:mock-0", prompt)


def _kimi(program, model, prompt):
    env = {"NAME": "mock", "API_KEY": KEY, "BASE_URL": f"{model.url}/v1", "PROVIDER_TYPE": "openai"}
    program.run("-p", prompt, **{f"KIMI_MODEL_{name}": value for name, value in env.items()})


def _hermes(program, model, prompt):
    if prompt == REQUEST:
        hermes.use_mock(program, model)
    program.run("-z", prompt)


AGENTS = {
    "claude-code": (_claude_code, "Skill", "skill", BY_MODEL),
    "codex": (_codex, "exec_command", "cmd", "cat {file}"),
    "opencode": (_opencode, "skill", "name", BY_MODEL),
    "copilot": (_copilot, "skill", "skill", BY_MODEL),
    "gemini": (_gemini, "activate_skill", "name", BY_MODEL),
    "pi": (_pi, "read", "path", "{file}"),
    "qwen": (_qwen, "skill", "skill", BY_MODEL),
    "cline": (_cline, "skills", "skill", BY_MODEL),
    "kilo": (_opencode, "skill", "name", BY_MODEL),
    "droid": (_droid, "Skill", "skill", BY_MODEL),
    "kimi": (_kimi, "Skill", "skill", BY_MODEL),
    "hermes": (_hermes, "skill_view", "name", BY_MODEL),
}
"""How to run a turn, and the tool, argument and value with which the model picks a skill."""


def set_up(world, agent):
    """Returns the file of the skill that the model will pick."""
    world.write("~/.config/skillsight/config.toml", f'hosts = ["{agent}"]\n')
    first, *_ = [world.skill(world.top / DRIVERS[agent].root / name) for name in SKILLS]
    return first


def counted(world):
    return {row["name"]: row["uses"] for row in world.json("status")["skills"]}


def _in_namespace(agent, installation, top):
    """Prints the skills whose bodies reached the model."""
    enable_loopback()
    world, driver, model = World(top, git=False), DRIVERS[agent], ScriptedModel()
    run_turn, tool, argument, value = AGENTS[agent]
    file = set_up(world, agent)
    for name in SKILLS:
        world.skill(file.parents[1] / name, body=f"Body of {name}.")
    model.scripts[REQUEST] = [Use(tool, {argument: value.format(file=file)})]
    scene = Scene(top)
    env = driver.prepare(scene) | driver.quiet | environment(scene, installation, top / "bin")
    for prompt in (REQUEST, f"/{BY_USER}"):
        run_turn(Program(installation / "bin" / driver.program, scene, env), model, prompt)
    sent = json.dumps(model.requests)
    print(json.dumps({name: int(f"Body of {name}." in sent) for name in SKILLS}))


def _telling_lines(world, agent):
    """By file. The agent's own prompts, which list every skill, are left out."""
    if not (log := use_log(agent)):
        state = json.loads(world.read("~/.claude.json"))
        return {"~/.claude.json": [json.dumps({"skillUsage": state["skillUsage"]})]}
    files = {}
    for path in sorted(Path(log.folder(Machine("linux", world.home, {}))).glob(log.files)):
        if log.query:
            with closing(sqlite3.connect(path)) as database:
                lines = [line for (line,) in database.execute(log.query)]
        elif log.markers:
            lines = path.read_text("utf-8").splitlines()
        else:
            record = json.loads(path.read_text("utf-8"))
            lines = [
                json.dumps({key: record[key] for key in ("messages", *SKILLS) if key in record})
            ]
        telling = (line for line in lines if BY_MODEL in line or BY_USER in line)
        kept = [line.replace(str(world.top), "/w") for line in telling if BY_NOBODY not in line]
        files[world.short(path).replace(world.top.name, "w")] = kept
    return files


def observe(agent, installation):
    """What reached the model, what `status` counts, and the lines from which it does."""
    with tempfile.TemporaryDirectory(prefix="uses-", ignore_cleanup_errors=True) as top:
        command = (sys.executable, "-m", __spec__.name, "--installation", installation)
        inside = without_network(*command, "--top", top, agent)
        uses = json.loads(subprocess.check_output(inside, cwd=REPOSITORY, env={}))
        world = World(Path(top), git=False)
        return uses, counted(world), _telling_lines(world, agent)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("agents", nargs="*", default=list(AGENTS), metavar="ID")
    parser.add_argument("--record", action="store_true")
    parser.add_argument("--installation", type=Path, default=PINNED)
    parser.add_argument("--top", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    installation = options.installation.resolve()
    if options.top:
        return _in_namespace(*options.agents, installation, options.top)
    script = REPOSITORY / "scripts/install-agents"
    subprocess.run([script, installation, *options.agents], check=True)
    recorded, surprises = json.loads(FILE.read_text("utf-8")), 0
    for agent in options.agents:
        version = installed_version(agent, installation)
        uses, counts, files = observe(agent, installation)
        print(f"{agent} {version}: used {uses}, counted {counts}")
        surprises += uses != counts
        recorded[agent] = {"version": version, "uses": uses, "files": files}
    if options.record:
        FILE.write_text(json.dumps(recorded, indent=1) + "\n", "utf-8")
    return surprises


if __name__ == "__main__":
    sys.exit(main())
