"""Jobs whose runs take long, and jobs under clocks and time zones that are out of the ordinary."""

from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from textwrap import indent
from zoneinfo import TZPATH, ZoneInfo

import pytest

from tests.services.test_jobs import BRIEFING, minutes_until, only_job
from tests.support.running import WATCHED, make_due, sql, start, use_program, wait_for, watch_agent
from tests.support.servers import configure
from tests.support.workflows import mount, saying

# It never ends if its prompt says "endless", and `watch_agent` sees it meanwhile.
AGENT = f"""
import sys, time
if "endless" in sys.stdin.read():
{indent(WATCHED, "    ")}
    open(os.path.expanduser("~/begun"), "w").close()
    time.sleep(3600)
print("Done.")
"""


def make_job(world, keywords="ai", schedule="every 5m", **options):
    slots = f"industry_keywords={keywords}", f"schedule_time={schedule}"
    return world.json(*BRIEFING, *slots, **options)


@contextmanager
def endless_job(world, command="work"):
    """Yield the job as it runs, its process, and what tells whether the agent has ended."""
    use_program(world, AGENT)
    has_ended = watch_agent(world)
    make_job(world, "endless")
    make_due(world)
    with start(world, "jobs", command) as process:
        wait_for(world.path("~/begun"))
        yield only_job(world), process, has_ended


def test_a_long_run_keeps_no_other_job_from_firing(world):
    with endless_job(world) as (job, process, _):
        make_job(world, "quick")
        make_due(world)
        assert "Waiting for jobs" in process.stderr.readline()
        assert ": success." in process.stderr.readline()
        assert world.json("runs", job["lastRun"]["runId"])["runs"][0]["status"] == "running"


def test_a_cancelled_run_that_outlasted_its_interval_waits_for_its_next_time(world):
    with endless_job(world, "tick") as (job, _, has_ended):
        sql(world, "UPDATE jobs SET due = due - 360")
        world.run("runs", "cancel", job["lastRun"]["runId"])
        assert has_ended()
    assert minutes_until(only_job(world)) in (3, 4)
    assert world.json("jobs", "tick")["runs"] == []


def test_removing_a_running_job_ends_its_agent_and_says_so(world):
    with endless_job(world) as (job, _, has_ended):
        removed = world.run("jobs", "remove", job["jobId"])
        assert f"{job['lastRun']['runId']} was under way, and is stopped" in removed.err
        assert has_ended()
        assert [run["status"] for run in world.json("runs")["runs"]] == ["canceled"]


def test_a_running_job_can_be_paused_and_resumed(world):
    with endless_job(world) as (job, _, _):
        paused = world.json("jobs", "pause", job["jobId"])
        (shown,) = paused["jobs"]
        assert (shown["state"], shown["lastRun"]["status"]) == ("paused", "running")
        assert "goes on" in paused["note"]
        assert world.json("jobs", "resume", job["jobId"])["jobs"][0]["state"] == "running"


@pytest.mark.parametrize(
    ("variable", "zone"),
    [
        ("JST-9", "Asia/Tokyo"),
        ("<+0545>-5:45", "Asia/Kathmandu"),
        ("EST5EDT", "America/New_York"),
        ("XST5XDT", "America/New_York"),
        ("CET-1CEST,M3.5.0,M10.5.0/3", "Europe/Berlin"),
        (":Asia/Tokyo", "Asia/Tokyo"),
        (":~/zone", "Asia/Tokyo"),
        ("", "UTC"),
    ],
)
def test_a_job_keeps_to_the_zone_however_tz_names_it(world, model, variable, zone):
    configure(world, model)
    tokyo = next(filter(Path.exists, (Path(top, "Asia/Tokyo") for top in TZPATH)))
    env = {"TZ": variable.replace("~/zone", str(world.write("~/zone", tokyo.read_bytes())))}
    for month in (1, 7):
        due = make_job(world, schedule=f"0 9 15 {month} *", env=env)["nextRunAt"]
        assert f"{datetime.fromisoformat(due).astimezone(ZoneInfo(zone)):%d %H:%M}" == "15 09:00"
    make_due(world)
    assert [run["status"] for run in world.json("jobs", "tick")["runs"]] == ["success"] * 2


@pytest.mark.parametrize("variable", ["Europe/Berln", "Tokyo", "/no/such/file"])
def test_an_unknown_zone_is_refused(world, model, variable):
    configure(world, model)
    assert f"`{variable}` is not known" in make_job(world, env={"TZ": variable})["error"]["message"]


@pytest.mark.parametrize("schedule", ["every 5m", "*/5 * * * *"])
def test_a_job_comes_back_when_the_clock_does(world, model, monkeypatch, schedule):
    configure(world, model)
    make_job(world, schedule=schedule)
    with monkeypatch.context() as patch:
        patch.setattr("skillsight.store.records.datetime", _AYearAhead)
        assert len(world.json("jobs", "tick")["runs"]) == 1
    assert world.json("jobs", "tick")["runs"] == []
    ((due,),) = sql(world, "SELECT due FROM jobs")
    assert datetime.fromtimestamp(due, UTC) <= datetime.now(UTC) + timedelta(minutes=5)


class _AYearAhead(datetime):
    @classmethod
    def now(cls, tz=None):
        return datetime.now(tz) + timedelta(days=365)


def test_a_clock_that_is_set_back_a_little_moves_no_job(world, model):
    configure(world, model)
    make_job(world)
    sql(world, "UPDATE jobs SET due = due + 120")
    assert minutes_until(only_job(world)) == 7


def test_an_interval_under_a_minute_is_refused(world, model):
    configure(world, model)
    assert "at least a minute" in make_job(world, schedule="every 30s")["error"]["message"]
    mount(world, saying("hi"))
    refused = world.json("workflow", "run", "flow", "--schedule", "every 59 seconds")["error"]
    assert "at least a minute" in refused["hint"]
    assert world.json("jobs")["jobs"] == []


def test_such_a_job_from_an_earlier_version_goes_on_firing_each_minute(world, model):
    configure(world, model)
    make_job(world)
    sql(world, "UPDATE jobs SET schedule = 'every 30s', request = replace(request, '5m', '30s')")
    make_due(world)
    assert world.json("jobs", "tick")["runs"][0]["status"] == "success"
    assert only_job(world)["schedule"] == "every 1m"
