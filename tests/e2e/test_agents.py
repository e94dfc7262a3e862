"""Fresh copies of the real agents, offline. `make conformance` does the same at length."""

import pytest

from tests.conformance import oracle
from tests.conformance.answers import fresh_answer
from tests.conformance.generate import generated_cases
from tests.conformance.judging import surprises
from tests.conformance.records import in_few_starts
from tests.support.mendable import MENDABLE

AGENTS = ["claude-code", "codex", "opencode"]


def ask(world, agent, **question):
    return oracle.ask(agent, oracle.Scene(world.top), **question)


@pytest.mark.parametrize("host", AGENTS)
def test_agents_load_fixed_files_with_the_meant_description(world, host):
    for name, (text, _) in MENDABLE.items():
        world.write(f".agents/skills/{name}/SKILL.md", text.format(name))
    world.link(".claude/skills", "../.agents/skills")
    meant = {name: description for name, (_, description) in MENDABLE.items()}

    def loaded():
        return {skill["name"]: skill["description"] for skill in ask(world, host)["skills"]}

    assert loaded() != meant
    assert world.spawn("check", "--fix").status == 0
    assert loaded() == meant


@pytest.mark.parametrize("host", AGENTS)
@pytest.mark.parametrize("files", ["recorded", "generated"])
def test_agents_do_what_skillsight_says(files, host):
    case = in_few_starts(host)[0][0] if files == "recorded" else generated_cases(0, host)[0]
    loaded = fresh_answer(case, host)["skills"]
    assert loaded
    assert surprises(case, host, loaded) == {}


def test_codex_loads_neither_of_two_namesakes(world):
    for name in ("alone", "skill-creator"):
        world.skill(f".codex/skills/{name}", body=f"Body of {name}.")
    sent = "".join(ask(world, "codex", prompt="$alone $skill-creator")["model_input"])
    assert ("Body of alone." in sent, "Body of skill-creator." in sent) == (True, False)
    assert list(world.states("--host", "codex").values())[:2] == ["active", "contested"]


def test_the_preview_is_what_pi_sends(world):
    world.skill("~/.pi/agent/skills/demo", body="Use $1 and $ARGUMENTS.")
    preview = world.json("show", "demo", "a", "b", "--host", "pi")
    sent = ask(world, "pi", prompt=f"{preview['call']} a b")["model_input"]
    assert preview["text"].replace(f"{world.top}/", "") in sent


@pytest.mark.parametrize("host", ["claude-code", "opencode"])
def test_the_advice_for_dollar_signs_holds(world, host):
    world.skill(".claude/skills/demo", body="Start `$1` `${1}` `$(1)` ! `echo` end")
    sent = "".join(ask(world, host, prompt="/demo x x")["model_input"])
    assert "` `${1}` `$(1)` ! `echo` end" in sent
    assert "Start `x" in sent


@pytest.mark.parametrize("host", AGENTS)
def test_a_new_skill_loads_and_the_preview_is_what_the_agent_sends(world, host):
    path = world.json("new", "demo")["path"]
    body = "Use $0, $1, $env, \\$2, $ARGUMENTS[0] and $ARGUMENTS in ${CLAUDE_SKILL_DIR}.\n"
    world.write(path, world.read(path).replace("\n---\n", "\narguments: env\n---\n") + body)
    sigil = "$" if host == "codex" else "/"
    sent = "\n\n".join(ask(world, host, prompt=f"{sigil}demo a b c")["model_input"])
    preview = world.json("show", "demo", "a", "b", "c", "--host", host)["text"]
    # OpenCode reads the skill twice, through the link too, and keeps either path.
    assert _anywhere(preview.replace(str(world.project), "project")) in _anywhere(sent)


def _anywhere(text):
    return text.replace(".claude/", ".agents/")
