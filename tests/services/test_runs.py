import os
import signal
import subprocess

import pytest

from skillsight.store import database
from skillsight_model import limits
from tests.support.running import (
    STUBBORN,
    make_due,
    open_terminal,
    sql,
    start,
    use_program,
    watch_agent,
)
from tests.support.servers import CHAT, KEY, SCENES, TOKEN, configure, words
from tests.support.world import IS_WINDOWS, SKILLSIGHT


@pytest.mark.parametrize("offline", [False, True])
def test_from_catalog_to_result_to_history(world, tenant, model, offline):
    configure(world, model, tenant)
    world.spawn("catalog", "sync")
    if offline:
        tenant.stop()
    assert world.json("catalog", "sync")["origin"] == ("cache" if offline else "network")

    ran = world.spawn("run", "summary", "topic=tides", "--format", "json").json
    assert (ran["kind"], ran["status"], ran["output"]) == ("localRun", "success", "Answer 1.")
    assert model.requests[0][1] == f"Bearer {KEY}"
    for name in ("digest", "watch"):
        job = world.json("run", name, "topic=tides")
        assert (job["kind"], job["schedule"], job["timeZone"]) == (
            "job",
            "每周五 16:30",
            "Europe/Berlin",
        )
        assert world.json("run", name, "topic=tides")["jobId"] == job["jobId"]
    assert world.json("jobs", "tick")["runs"] == []
    for _ in range(2):
        make_due(world)
        assert len(world.spawn("jobs", "tick", "--format", "json").json["runs"]) == 2
    assert ["<last_result>\nAnswer 3." in prompt for prompt in model.prompts] == [False] * 4 + [
        True
    ]
    assert "<last_result>" not in model.prompts[3]

    history = world.json("runs")["runs"]
    assert [(run["target"]["id"], run["output"]) for run in history[::-1]] == [
        (name, f"Answer {n}.")
        for n, name in enumerate(["summary", "digest", "watch", "digest", "watch"], 1)
    ]
    assert world.json("runs", ran["runId"][:6])["runs"] == [ran]
    assert (ran["version"], ran["slots"]) == (
        "3",
        [{"key": "topic", "value": "tides"}, {"key": "tone", "value": "dry"}],
    )
    assert [job["lastRun"]["output"] for job in world.json("jobs")["jobs"]] == [
        "Answer 4.",
        "Answer 5.",
    ]


FAILURES = {
    "401": (
        (401, {"error": {"message": f"Wrong key {KEY}"}}),
        "failed",
        "401 Unauthorized: `Wrong key [MODEL_KEY]`",
        "",
    ),
    "500": ((500, b""), "failed", "answered 500", ""),
    "timeout": (
        lambda to: to.events(words("So far"), to.server.released),
        "timeout",
        "2 seconds",
        "So far",
    ),
    "cut off": (lambda to: to.events(words("So far")), "failed", "cut off", "So far"),
    "error event": (lambda to: to.events({"error": {"message": "Full."}}), "failed", "`Full.`", ""),
    "token limit": (
        lambda to: to.events(words("A"), {"choices": [{"finish_reason": "length"}]}, "[DONE]"),
        "failed",
        "(length)",
        "A",
    ),
    "no answer": (lambda to: to.events("[DONE]"), "failed", "without an answer", ""),
}


@pytest.mark.parametrize(("answer", "status", "reason", "kept"), FAILURES.values(), ids=FAILURES)
def test_a_failure_is_recorded_as_it_is_with_the_output_so_far(
    world, model, answer, status, reason, kept
):
    configure(world, model, agent="timeout = 2")
    model.routes[CHAT] = answer
    ran = world.run("run", "write-skill", "--format", "json")
    assert (ran.status, ran.json["status"], ran.json["output"], len(model.requests)) == (
        1,
        status,
        kept,
        1,
    )
    assert reason in ran.json["reason"]
    assert KEY.encode() not in database.store_path().read_bytes()


def test_output_streams_and_a_split_credential_stays_out_of_it(world, model):
    configure(world, model)
    model.routes[CHAT] = lambda to: to.events(
        words(f"First.\n{KEY[:5]}"), to.server.released, words(KEY[5:]), "[DONE]"
    )
    with start(world, "run", "write-skill") as process:
        assert process.stdout.readline() == "First.\n"
        model.released.set()
        assert process.stdout.read() == "[MODEL_KEY]\n"


@pytest.mark.parametrize("key", ["ollama", "EMPTY", "x", "not-needed", "1234"])
def test_a_placeholder_key_is_blanked_only_where_it_stands_as_a_key(world, model, key):
    configure(world, model)
    answer = f"Next, run {key} serve. I got Bearer {key} from MODEL_KEY={key}."
    model.routes[CHAT] = lambda to: to.events(*map(words, answer), "[DONE]")
    assert world.json("run", "write-skill", env={"MODEL_KEY": key})["output"] == (
        f"Next, run {key} serve. I got Bearer [MODEL_KEY] from MODEL_KEY=[MODEL_KEY]."
    )


def test_a_command_gets_the_prompt_on_stdin_in_the_project_and_no_token(world, tenant):
    use_program(
        world,
        "import os, sys; print(os.getcwd(), os.getenv('ACME_TOKEN'), sys.argv[1:], "
        "sys.stdin.read(), end='')",
        tenant=tenant,
    )
    arguments = ["run", "write-skill", "; touch $(made) `made`"]
    prompt = world.json(*arguments, "--dry-run")["prompt"]
    assert world.json(*arguments)["output"] == f"{world.project} None [] {prompt}"
    world.run("trust", "--revoke")
    assert world.json(*arguments)["error"]["code"] == "needs-trust"


def test_a_commands_failure_and_a_missing_one(world):
    use_program(world, "import sys; print('Half'); sys.exit('Not signed in.')")
    ran = world.json("run", "write-skill")
    assert (ran["status"], ran["output"]) == ("failed", "Half\n")
    assert "exited with status 1. Not signed in." in ran["reason"]
    configure(world, agent='preset = "codex"')
    world.write("codex", "#!/bin/sh\n").chmod(0o755)
    assert (
        world.json("run", "write-skill", env={"PATH": "."})["error"]["message"]
        == "`codex` is not on PATH."
    )


def test_output_past_the_limit_is_dropped_and_says_so(world):
    use_program(world, f"print('x' * {limits.OUTPUT_BYTES + 5000})")
    output = world.json("run", "write-skill")["output"]
    assert (output.count("x"), "first 10 MiB" in output) == (limits.OUTPUT_BYTES, True)


ENDINGS = {
    "cancel": (
        lambda world, _: world.run("runs", "cancel", world.json("runs")["runs"][0]["runId"]),
        "canceled",
    ),
    "ctrl-c": (lambda _, process: process.send_signal(signal.SIGINT), "canceled"),
    "sigterm": (lambda _, process: process.terminate(), "canceled"),
    "kill -9": (lambda _, process: process.kill(), "interrupted"),
    "timeout": (lambda *_: None, "timeout"),
}


@pytest.mark.parametrize(("end", "status"), ENDINGS.values(), ids=ENDINGS)
def test_however_a_run_ends_no_process_is_left(world, end, status):
    if IS_WINDOWS and end in (ENDINGS["ctrl-c"][0], ENDINGS["sigterm"][0]):
        pytest.skip("Windows sends no signals to a single process.")
    use_program(world, STUBBORN, "timeout = 3" if status == "timeout" else "")
    all_ended = watch_agent(world)
    with start(world, "run", "write-skill") as process:
        assert process.stdout.readline() == "Begun.\n"
        end(world, process)
        assert process.wait(30) != 0
    assert all_ended()
    (run,) = world.json("runs")["runs"]
    assert (run["status"], run["output"]) == (status, "Begun.\n")


def test_at_a_terminal_missing_slots_are_asked_for(world, model):
    configure(world, model)
    leader, follower = open_terminal()
    os.write(leader, b"not a link\nhttps://example.org/v\n")
    done = subprocess.run(
        [*SKILLSIGHT, "run", "video-dubbing-language"],
        stdin=follower,
        env=world.env,
        capture_output=True,
        text=True,
        timeout=60,
    )
    os.close(leader), os.close(follower)
    assert (done.stdout, done.stderr.count("Video (")) == ("Answer 1.\n", 2)
    assert "https://example.org/v" in model.prompts[0]


def scene(status, **more):
    return 200, {"code": 200, "data": {"id": "r/1", "status": status} | more}


@pytest.fixture
def cloud(world, tenant, model, monkeypatch):
    monkeypatch.setattr("skillsight.running.cloud.POLL_SECONDS", 0)
    configure(world, model, tenant)
    world.run("catalog", "sync")
    tenant.routes[f"{SCENES}/render/runs"] = scene("queued")
    yield tenant
    assert model.requests == []


def test_a_cloud_run_needs_consent_and_can_be_picked_up_later(world, cloud):
    assert world.json("run", "render", "topic=a")["error"]["code"] == "needs-confirmation"
    assert len(cloud.requests) == 1
    cloud.routes[f"{SCENES}/runs/r%2F1"] = scene("running")
    ran = world.json("run", "render", "topic=a", "--yes")
    assert (ran["kind"], ran["status"], len(cloud.requests)) == ("cloudRun", "pending", 14)
    assert cloud.requests[1][1:] == (
        f"Bearer {TOKEN}",
        {"input": world.json("run", "render", "topic=a", "--dry-run")["prompt"]},
    )
    cloud.routes[f"{SCENES}/runs/r%2F1"] = 500, b""
    assert world.json("runs", ran["runId"])["runs"][0]["status"] == "pending"
    cloud.routes[f"{SCENES}/runs/r%2F1"] = scene("success", outputText="Rendered.")
    (run,) = world.json("runs", ran["runId"])["runs"]
    assert (run["status"], run["output"], run["reason"]) == ("success", "Rendered.", None)


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ((401, {}), "401"),
        (
            (200, {"code": 402, "message": "No credit.", "data": {"id": "1", "status": "queued"}}),
            "No credit.",
        ),
        (scene("failed", errorMessage="Too long."), "Too long."),
        (scene("success", tenantId="rival", outputText="Theirs."), "tenant `rival`"),
    ],
)
def test_a_failed_cloud_run_runs_nothing_here(world, cloud, answer, reason):
    cloud.routes[f"{SCENES}/render/runs"] = answer
    ran = world.json("run", "render", "topic=a", "--yes")
    assert (ran["status"], ran["output"]) == ("failed", "")
    assert reason in ran["reason"]


def test_a_store_is_migrated_whole_and_a_newer_one_is_left_alone(world, model, monkeypatch):
    configure(world, model)
    ran = world.json("run", "write-skill")
    with monkeypatch.context() as later:
        later.setattr(
            database, "MIGRATIONS", (*database.MIGRATIONS, ("ALTER TABLE runs ADD cost",))
        )
        assert world.json("runs")["runs"] == [ran]
    assert sql(world, "PRAGMA user_version") == [(len(database.MIGRATIONS) + 1,)]
    before = database.store_path().read_bytes()
    assert "newer Skillsight" in world.json("run", "write-skill")["error"]["message"]
    assert database.store_path().read_bytes() == before
