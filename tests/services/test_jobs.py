import itertools
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack
from datetime import UTC, datetime

from tests.support.running import make_due, sql, start
from tests.support.servers import CHAT, ITEMS, catalog, configure

BRIEFING = ("run", "daily-trend-briefing")


def only_job(world):
    (job,) = world.json("jobs")["jobs"]
    return job


def minutes_until(job):
    return round(
        (datetime.fromisoformat(job["nextRunAt"]) - datetime.now(UTC)).total_seconds() / 60
    )


def test_failures_back_off_then_pause_the_job_with_the_reason(world, model):
    configure(world, model)
    job_id = world.json(*BRIEFING, "industry_keywords=ai", "schedule_time=every 7d")["jobId"]
    working, model.routes[CHAT] = model.routes[CHAT], (500, {"message": "Down."})
    for minutes in (1, 5):
        make_due(world)
        assert world.run("jobs", "tick").status == 1
        assert minutes_until(only_job(world)) == minutes
    make_due(world)
    world.run("jobs", "tick")
    job = only_job(world)
    assert (job["state"], job["nextRunAt"]) == ("paused", None)
    assert "3 runs in a row failed" in job["reason"] and "Down." in job["reason"]
    make_due(world)
    assert world.json("jobs", "tick")["runs"] == []

    model.routes[CHAT] = working
    world.run("jobs", "resume", job_id)
    assert world.json("jobs", "now", job_id)["status"] == "success"
    job = only_job(world)
    assert (job["state"], job["failures"], minutes_until(job)) == ("active", 0, 7 * 24 * 60)
    assert world.json("jobs", "pause", job_id)["jobs"][0]["state"] == "paused"
    assert world.json("jobs", "remove", job_id)["jobs"] == []
    assert len(world.json("runs")["runs"]) == 4


def test_a_job_runs_in_its_own_workspace_and_under_todays_trust(world, model):
    configure(world, model)
    world.skill(".agents/skills/report", body="Our way.")
    world.write(".agents/skills/report/service.yaml", "runnerType: scheduled")
    world.run("trust")
    assert "needs `schedule`" in world.json("run", "report")["error"]["message"]
    world.run("run", "report", "schedule=mon 18:20")
    make_due(world)
    world.run("jobs", "tick", cwd="~/")
    assert ["Our way." in prompt for prompt in model.prompts] == [True]
    world.run("trust", "--revoke")
    make_due(world)
    assert "not trusted" in world.json("jobs", "tick")["runs"][0]["reason"]
    assert len(model.prompts) == 1


def test_a_job_does_not_follow_its_skill_into_the_cloud(world, model, tenant):
    configure(world, model, tenant)
    world.run("catalog", "sync")
    job_id = world.json("run", "digest", "topic=a")["jobId"]
    tenant.publish(catalog([ITEMS[1] | {"executionLocation": "cloud_required"}], version="8"))
    world.run("catalog", "sync")
    assert "not what you agreed to" in world.json("jobs", "now", job_id)["reason"]
    assert (model.requests, len(tenant.requests)) == ([], 2)


def test_work_stays_and_fires_what_is_due(world, model):
    configure(world, model)
    world.run(*BRIEFING, "industry_keywords=ai")
    make_due(world)
    with start(world, "jobs", "work") as process:
        assert "Waiting for jobs" in process.stderr.readline()
        assert ": success." in process.stderr.readline()
        assert process.poll() is None
        process.terminate()
    assert len(model.prompts) == 1


def test_four_processes_run_each_of_200_due_jobs_once(world, model):
    configure(world, model)
    world.run(*BRIEFING, "industry_keywords=topic-0")
    sql(
        world,
        """WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 199)
        INSERT INTO jobs (id, request, schedule, zone, due)
        SELECT 'job' || i, replace(request, 'topic-0', 'topic-' || i), schedule, zone, due
        FROM jobs, n""",
    )
    make_due(world)
    with ExitStack() as stack:
        processes = [stack.enter_context(start(world, "jobs", "tick")) for _ in range(4)]
        shares = [process.communicate(timeout=300)[1].count(": success.") for process in processes]
    assert (sum(shares), min(shares) > 0) == (200, True)
    assert len(model.prompts) == len(set(model.prompts)) == 200
    assert set(
        Counter(run["jobId"] for run in world.json("runs", "--limit", "999")["runs"]).values()
    ) == {1}


# The command line, but killed as it is about to run its nth statement that concerns the store.
DYING = """
import os, signal, sqlite3, sys
from skillsight.cli.main import main
left, connect = int(sys.argv[1]), sqlite3.connect
def count(statement):
    global left
    writes = ("CREATE", "INSERT", "UPDATE", "COMMIT", "PRAGMA user_version =")
    left -= statement.lstrip().startswith(writes)
    if left < 0:
        os.kill(os.getpid(), signal.SIGKILL)
def traced(*arguments, **options):
    db = connect(*arguments, **options)
    db.set_trace_callback(count)
    return db
sqlite3.connect = traced
main(["run", "daily-trend-briefing", "industry_keywords=ai"])
with connect(os.path.expanduser("~/.local/share/skillsight/store.sqlite")) as db:
    db.execute("UPDATE jobs SET due = 0")
main(["jobs", "tick"])
"""


def test_kill_9_at_each_step_leaves_a_store_that_opens_and_adds_up(world, model):
    configure(world, model)
    seen = set()
    for step in itertools.count():
        for path in world.path("~/.local/share/skillsight").glob("store.sqlite*"):
            path.unlink()
        done = subprocess.run(
            [sys.executable, "-c", DYING, str(step)], env=world.env, capture_output=True, timeout=60
        )
        jobs, runs = world.json("jobs")["jobs"], world.json("runs")["runs"]
        if jobs:
            assert sql(world, "PRAGMA integrity_check") == [("ok",)]
            assert jobs[0]["state"] == "active"
        seen.add((len(jobs), *(run["status"] for run in runs)))
        if done.returncode == 0:
            break
        assert done.returncode == -9, done.stderr
    assert seen == {(0,), (1,), (1, "interrupted"), (1, "success")}
