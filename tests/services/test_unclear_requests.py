"""A request that could only run as something else than was meant is refused, with the cause."""

import pytest
from pygls.exceptions import JsonRpcException

from skillsight_model.wording import as_plain_text
from tests.support.running import make_due
from tests.support.servers import configure

SKILL = ".agents/skills/report"
SLOTS = """\
slotSchema:
  - {key: audience, required: true, defaultValue: engineers}
  - {key: tone, defaultValue: dry}
"""
BROKEN = {
    "runnerType: sheduled": "not `sheduled`",
    "enabled: false\ntitle: [a": "cannot be read",
    "enabled: false\nrunnerType: sheduled": "not `sheduled`",
    "title: a\ntitle: b": "set twice",
    "- a list": "not an object",
    "id: ''": "`id` is missing",
    b"title: \xff": "not UTF-8",
}


@pytest.fixture(autouse=True)
def report(world, model):
    configure(world, model)
    world.skill(SKILL, body="For $audience, in the tone '$tone'. $ARGUMENTS")
    world.write(f"{SKILL}/service.yaml", SLOTS)
    world.run("trust")


@pytest.mark.parametrize(("text", "fault"), BROKEN.items())
def test_a_skill_with_a_broken_service_file_does_not_run(world, model, text, fault):
    world.write(f"{SKILL}/service.yaml", text)
    for name in ("report", "project:agents:report"):
        ran = world.run("run", name, "audience=customers")
        assert (ran.status, fault in ran.err, "service.yaml" in ran.err) == (1, True, True)
    assert (model.requests, world.json("runs")["runs"]) == ([], [])


def test_nothing_else_runs_under_a_broken_service_skills_id(world, model):
    world.write(f"{SKILL}/service.yaml", "id: digest\nrunnerType: sheduled")
    world.skill("~/.agents/skills/digest")
    assert "not `sheduled`" in world.json("run", "digest")["error"]["message"]
    assert model.requests == []


def test_a_job_says_that_its_service_file_has_broken(world):
    world.write(f"{SKILL}/service.yaml", "runnerType: scheduled")
    job_id = world.json("run", "report", "schedule=daily 9:00")["jobId"]
    world.write(f"{SKILL}/service.yaml", "runnerType: [scheduled")
    assert "cannot be read" in world.json("jobs", "now", job_id)["reason"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (SLOTS, "`skillsight run report`"),
        (f"id: digest\n{SLOTS}", "`skillsight run digest`"),
        (f"id: daily-trend-briefing\n{SLOTS}", "another `id`"),
        ("enabled: false", "turned off"),
    ],
)
def test_a_key_does_not_get_round_the_service_file(world, model, text, reason):
    world.write(f"{SKILL}/service.yaml", text)
    assert reason in world.run("run", "project:agents:report").err
    assert model.requests == []


def test_a_service_skill_whose_body_needs_no_slot_still_runs_by_its_key(world):
    world.skill(SKILL, body="Report.")
    assert world.json("run", "project:agents:report")["status"] == "success"


UNCLEAR = {
    "audiance=customers": "The nearest is `audience`",
    "be brief audiance=customers": "The nearest is `audience`",
    'audience="our customers': "never closed",
    'solve x="5 tone=warm': "never closed",
    "tone=warm tone=cold": "given twice",
    'audience="the "big" ones"': "follows the closing quote",
    "audience = customers": "`audience=value`",
    "--audience=customers": "`audience=value`",
    "audience: customers": "`audience=value`",
    "tone= warm": "right after `=`",
}


async def lens_of(editor, words):
    editor.type("notes.md", f"/report {words}")
    document = {"textDocument": {"uri": editor.uri("notes.md")}}
    (lens,) = await editor.ask("textDocument/codeLens", document)
    return lens["command"]


@pytest.mark.parametrize("options", [{"plugin": True}, None])
async def test_an_unclear_call_line_cannot_be_run(editor, model, options):
    await editor.start(options=options)
    editor.open("notes.md", "")
    for words, reason in UNCLEAR.items():
        command = await lens_of(editor, words)
        assert command["title"].startswith("Cannot run: "), words
        with pytest.raises(JsonRpcException, match=reason if options else as_plain_text(reason)):
            await editor.ask(command["command"], *command["arguments"])
        actions = await editor.actions("notes.md", 0)
        assert [action for action in actions if "command" in action] == []
    editor.open("other.md", "/report audience = customers")
    assert "“audience=value”" in (await editor.shows("other.md", "bad-slot"))[0].message
    assert model.requests == []


async def test_notes_keep_a_word_that_only_looks_like_a_slot(world, editor):
    await editor.start(options={"plugin": True})
    editor.open("notes.md", "")
    (params,) = (await lens_of(editor, "solve x=5 tone=warm in this tone: now"))["arguments"]
    assert (params["slots"], params["text"]) == ({"tone": "warm"}, "solve x=5 in this tone: now")
    await editor.shows("notes.md")
    prompt = world.json("run", "report", "solve", "x=5", "tone=warm", "--dry-run")["prompt"]
    assert "in the tone 'warm'. solve x=5" in prompt


@pytest.mark.parametrize("words", ["note audiance=all", "tone=a tone=b", "tone = warm", "x=5"])
def test_the_command_line_refuses_unclear_words_too(world, model, words):
    assert world.json("run", "report", *words.split())["error"]["code"] == "invalid-slots"
    assert model.requests == []


def test_an_emptied_slot_does_not_get_its_default_back(world, model):
    assert "in the tone ''" in world.json("run", "report", "tone=", "--dry-run")["prompt"]
    assert "needs `audience`" in world.json("run", "report", "audience=")["error"]["message"]
    world.write(f"{SKILL}/service.yaml", f"runnerType: scheduled\n{SLOTS}")
    world.run("run", "report", "tone=", "schedule=daily 9:00")
    make_due(world)
    world.run("jobs", "tick")
    assert ["For engineers, in the tone ''" in prompt for prompt in model.prompts] == [True]
