"""A large `check` forks. It has to say what one process would."""

import json
import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs a core to fork for"
)


def output_of(script):
    prelude = "import os, signal\nfrom skillsight.cores import map_on_cores\nparent = os.getpid()\n"
    done = subprocess.run([sys.executable, "-c", prelude + script], capture_output=True, text=True)
    return done.stdout.strip() or done.stderr.strip().splitlines()[-1]


@pytest.mark.parametrize("flags", [(), ("--host", "codex"), ("--host", "claude-code")])
def test_a_large_check_finds_what_one_process_finds(world, monkeypatch, flags):
    for index in range(330):
        root = (".claude", ".codex", "packages/web/.claude")[index % 3]
        body = "See [the notes](gone.md)." if index % 50 == 0 else "Body."
        world.skill(f"{root}/skills/task-{index}", f"Does task {index}. " * 30, body=body)
    shared = json.loads(world.spawn("check", "--format", "json", *flags).out)
    monkeypatch.setattr("skillsight.operations.checking._WORTH_MORE_CORES", 1000)
    assert shared == world.json("check", *flags)
    assert {finding["code"] for finding in shared["findings"]} >= {"dead-link", "listing-budget"}


def test_helpers_do_the_work_while_the_parent_is_busy():
    script = """
reader, writer = os.pipe()
def work(number):
    os.write(writer, b".")
    return number, os.getpid() != parent
answers = map_on_cores(work, range(500), meanwhile=lambda: os.read(reader, 1))
print([number for number, _ in answers] == list(range(500)), answers[0][1])
"""
    assert output_of(script) == "True True"


def test_the_work_of_a_killed_helper_is_done_again():
    script = """
reader, writer = os.pipe()
def work(number):
    if os.getpid() != parent:
        os.write(writer, b".")
        os.kill(os.getpid(), signal.SIGKILL)
    return number
print(map_on_cores(work, range(500), meanwhile=lambda: os.read(reader, 1)) == list(range(500)))
"""
    assert output_of(script) == "True"


def test_an_error_in_a_helper_is_raised_in_the_parent():
    script = """
reader, writer = os.pipe()
def work(number):
    os.write(writer, b".")
    return 1 / number
map_on_cores(work, range(500), meanwhile=lambda: os.read(reader, 1))
"""
    assert output_of(script) == "ZeroDivisionError: division by zero"
