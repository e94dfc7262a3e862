"""`eval` from end to end, with an endpoint as the agent. tests/e2e has the real agents."""

import json
import signal
import threading
from xml.etree import ElementTree

import pytest

from tests.support.running import sql, start
from tests.support.scripted_model import Refuse
from tests.support.servers import KEY, configure
from tests.triggers.scene import CASES, DEPLOY, outcomes, picks, write_cases

RUN = ("eval", "--yes", "--runs", "1")


@pytest.fixture(autouse=True)
def deploy(world, scripted):
    world.skill(DEPLOY, "Deploys.")
    world.skill("~/.claude/skills/release", "Releases.")
    write_cases(world, ["ship it", "tag it"], ["a chat", "roll out dough"])
    scripted.scripts = {
        "ship it": picks("deploy"),
        "tag it": picks("release"),
        "a chat": [],
        "roll out dough": picks("deploy"),
    }


def test_the_report_has_hits_misses_with_their_taker_and_false_fires(world):
    ran = world.run("eval", "--yes", "--runs", "2", "--format", "json")
    assert outcomes(ran.json) == {
        "ship it": ("passed", ["deploy", "deploy"]),
        "tag it": ("failed", ["release", "release"]),
        "a chat": ("passed", [None, None]),
        "roll out dough": ("failed", ["deploy", "deploy"]),
    }
    score = ran.json["skills"][0]["score"]
    # Wilson's interval for one of two.
    half = {"count": 2, "runs": 4, "low": 0.095, "high": 0.905}
    assert (score["hits"], score["falseFires"]) == (half, half)
    assert (score["missedTo"], ran.status) == ([{"name": "release", "runs": 2}], 1)
    text = " ".join(world.run("eval", "--runs", "2").out.split())
    assert f"tag it Missed. It picked `release` in 2 runs. {CASES}:7" in text
    assert "This is no agent's verdict." in text


def test_it_says_the_cost_and_asks_and_needs_trust(world, scripted):
    unasked = world.run("eval")
    assert "This makes 12 runs of the endpoint with `m`, for 4 requests." in unasked.out
    assert (unasked.status, world.json("eval")["error"]["code"]) == (1, "needs-confirmation")
    world.run("trust", "--revoke")
    assert world.json(*RUN)["error"]["code"] == "needs-trust"
    dry = world.run("eval", "--dry-run", "--format", "json")
    assert (dry.status, dry.json["plannedRuns"], scripted.requests) == (0, 12, [])


def test_runs_are_reused_until_the_listing_the_request_or_the_model_changes(world):
    def made(*more):
        return world.json(*RUN, *more)["madeRuns"]

    assert (made(), made(), made("--fresh"), made("--runs", "2")) == (4, 0, 4, 4)
    world.skill(DEPLOY, "Deploys.", body="Another body.")
    write_cases(world, ["ship it", "tag it", "a chat"], ["something new"])
    assert (made(), made("--model", "other")) == (1, 4)
    world.skill("~/.claude/skills/release", "A rival's new words.")
    assert made() == 4
    world.skill("~/.claude/skills/release", "Releases.")
    assert made() == 0


def test_why_and_status_show_the_last_result_and_whether_it_is_current(world, scripted):
    def last():
        row = next(row for row in world.json("status")["skills"] if row["name"] == "deploy")
        assert world.json("why", "deploy")["copies"][0]["lastEval"] == row["lastEval"]
        return row["lastEval"] and (row["lastEval"]["label"], row["lastEval"]["current"])

    assert last() is None
    world.run(*RUN)
    assert last() == ("Endpoint: 2 of 4 passed", True)
    world.skill(DEPLOY, "Deploys and tags.")
    assert last() == (label := "Endpoint: 2 of 4 passed (out of date)", False)
    assert label in world.run("status").out and label in world.run("why", "deploy").out
    scripted.scripts["tag it"] = picks("deploy")
    (skill,) = world.json(*RUN)["skills"]
    assert skill["change"] == (
        "1 case got better and 0 got worse than in the last result, where 2 passed. "
        "So few could be chance."
    )
    assert last() == ("Endpoint: 3 of 4 passed", True)


def test_a_failure_is_an_error_that_is_asked_again_and_gives_no_key_away(world, scripted):
    scripted.scripts["a chat"] = [Refuse(429, f"Slow down, {KEY}.")]
    result = world.json("eval", "--yes", "--jobs", "1")
    assert outcomes(result)["a chat"] == ("error", [])
    assert "429" in result["cases"][2]["message"] and KEY not in json.dumps(result)
    assert (result["madeRuns"], result["skills"][0]["score"]["falseFires"]["runs"]) == (10, 3)
    scripted.scripts["a chat"] = []
    assert world.json("eval", "--yes")["madeRuns"] == 3


def test_repeated_failures_stop_the_run_and_cost_no_earlier_result(world, scripted):
    before = outcomes(world.json(*RUN))
    scripted.scripts = dict.fromkeys(scripted.scripts, (Refuse(401, "No."),))
    result = world.json(*RUN, "--fresh", "--jobs", "1")
    assert (result["madeRuns"], result["passed"]) == (3, False) and result["stopped"]
    assert outcomes(result) == dict.fromkeys(before, ("error", []))
    assert outcomes(world.json(*RUN)) == before


def test_a_time_out_is_an_error(world, scripted):
    configure(world, scripted, agent="timeout = 0.5")
    scripted.scripts["never"] = [lambda body: scripted.released.wait(30) and None]
    (case,) = world.json(*RUN, "--query", "never")["cases"]
    assert case["outcome"] == "error" and "agent.timeout" in case["message"]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_what_is_done_is_kept_however_it_ends(world, scripted, ending):
    asked = threading.Event()
    scripted.scripts["a chat"] = [lambda body: asked.set() or (scripted.released.wait(30) and None)]
    with start(world, *RUN, "--jobs", "1") as process:
        assert asked.wait(60)
        process.send_signal(ending)
        assert process.wait() in (130, -signal.SIGKILL)
    result = world.json(*RUN, "--dry-run")
    assert (result["reusedRuns"], result["plannedRuns"]) == (2, 2)


def test_a_query_is_tried_for_a_skill_or_for_none(world):
    named = world.run(*RUN, "deploy", "--query", "tag it", "--format", "json")
    assert (outcomes(named.json), named.status) == ({"tag it": ("failed", ["release"])}, 1)
    bare = world.run(*RUN, "--query", "tag it")
    assert "It picked `release` in 1 run." in bare.out and bare.status == 0
    assert world.json("why", "deploy")["copies"][0]["lastEval"] is None


@pytest.mark.parametrize(
    "written", ["Deploys.", ">\n  Deploys.\n", "'Deploys.'  # Ours.", "|-\n  Deploys."]
)
def test_a_wording_is_tried_against_the_present_one(world, scripted, written):
    before, wording = world.skill(DEPLOY, written, "license: MIT\n").read_bytes(), 'Tags: "all" #1'
    scripted.scripts["tag it"] = [lambda body: picks("deploy" if "Tags:" in str(body) else "x")[0]]
    result = world.json(*RUN, "deploy", "--description", wording)
    (skill,) = result["skills"]
    assert (skill["previous"]["passed"], skill["score"]["passed"], result["madeRuns"]) == (2, 3, 8)
    assert world.path(f"{DEPLOY}/SKILL.md").read_bytes() == before
    assert world.json("why", "deploy")["copies"][0]["lastEval"]["passed"] == 2
    world.skill(DEPLOY, f"'{wording}'")
    assert world.json(*RUN)["madeRuns"] == 0


def test_an_expected_skill_has_to_take_the_request(world):
    cases = [
        {"query": "tag it", "expected_skill": "release"},
        {"query": "a chat", "should_trigger": False, "expected_skill": "release"},
        {"query": "a chat again", "expected_skill": "not-installed"},
        {"query": "ship it", "expected_skill": "kit:deploy"},
    ]
    world.write(CASES, json.dumps(cases))
    found = [(case["shouldTrigger"], case["outcome"]) for case in world.json(*RUN)["cases"]]
    assert found == [(False, "passed"), (False, "failed"), (False, "passed"), (True, "passed")]


def test_junit_keeps_a_request_as_text(world, scripted):
    write_cases(world, ["ship it", "tag it <&]]>\x01", "broken"])
    world.skill(".claude/skills/other")
    world.write(".claude/skills/other/evals/triggers.json", "[")
    scripted.scripts["broken"] = [Refuse(500, "Down.")]
    top = ElementTree.fromstring(world.run(*RUN, "--format", "junit").out.encode())
    assert [top.get(key) for key in ("tests", "failures", "errors")] == ["4", "1", "2"]
    assert [(case.get("name"), [part.tag for part in case]) for case in top.iter("testcase")] == [
        ("ship it", []),
        ("tag it <&]]>\ufffd", ["failure"]),
        ("broken", ["error"]),
        (".claude/skills/other/evals/triggers.json:1", ["error"]),
    ]


def test_it_passes_only_if_every_case_does_and_every_file_is_read(world):
    write_cases(world, ["ship it"], ["a chat"])
    assert world.run(*RUN).status == 0
    world.write(f"{DEPLOY}/evals/evals.json", "{")
    assert world.run(*RUN).status == 1


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["--runs", "0"], "invalid-params", "1 to 100"),
        (["--query", "/deploy now"], "invalid-params", "is a call"),
        (["--query", ""], "invalid-params", "empty"),
        (["--description", "New."], "invalid-params", "one skill"),
        (["--host", "codx"], "invalid-params", "not an agent"),
        (["--host", "pi"], "unavailable", "keep Pi from acting"),
        (["--host", "codex", "--query", "hello"], "not-ready", "`codex` is not on PATH"),
        (["release"], "not-found", "has no trigger tests"),
        (["deplyo"], "not-found", "No skill is called"),
    ],
)
def test_refusals(world, scripted, arguments, code, words):
    error = world.json("eval", "--yes", *arguments)["error"]
    assert (error["code"], words in error["message"], scripted.requests) == (code, True, [])


def test_a_command_of_the_user_s_own_is_refused(world):
    configure(world, agent='command = ["my-agent"]')
    assert "from acting" in world.json(*RUN)["error"]["message"]


def test_a_store_of_the_first_release_gains_the_table_and_keeps_its_rows(world):
    sql(world, "DROP TABLE trigger_answers")
    sql(world, "PRAGMA user_version = 1")
    trusted = sql(world, "SELECT * FROM trust")
    assert world.json(*RUN)["madeRuns"] == 4
    assert trusted and sql(world, "SELECT * FROM trust") == trusted
