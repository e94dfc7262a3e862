"""What Windows does otherwise with programs, open files and line ends."""

import subprocess
import sys

import pytest

from skillsight.programs import find_program
from tests.support.running import start, use_program
from tests.support.servers import configure
from tests.support.world import IS_WINDOWS, SKILLSIGHT

only_on_windows = pytest.mark.skipif(not IS_WINDOWS, reason="No other system does this.")


@only_on_windows
def test_a_run_ends_though_its_lock_cannot_be_deleted(world):
    waiting = "while not os.path.exists('go'): time.sleep(0.05)"
    use_program(world, f"import os, time\nprint('Begun.', flush=True)\n{waiting}")
    with start(world, "run", "write-skill") as process:
        assert process.stdout.readline() == "Begun.\n"
        (lock,) = world.path("~/.local/share/skillsight/running").iterdir()
        with lock.open("rb"):
            world.write("go")
            assert process.wait(30) == 0
    assert [run["status"] for run in world.json("runs")["runs"]] == ["success"]


@only_on_windows
def test_an_agent_from_npm_is_found_on_the_path_and_never_in_the_project(world):
    world.write("agent.cmd", "@echo The project's.\r\n")
    assert find_program("agent") is None
    world.write("../bin/agent", "#!/bin/sh\n")  # npm writes both.
    world.write("../bin/agent.cmd", f'@"{sys.executable}" -c "print(42)"\r\n')
    configure(world, agent='command = ["agent"]')
    world.run("trust")
    assert world.json("run", "write-skill")["output"].strip() == "42"


def test_an_answer_is_passed_on_to_the_byte(world):
    answer = "一\r\ntwo\n".encode()
    use_program(world, f"import sys\nsys.stdout.buffer.write({answer!r})")
    command = [*SKILLSIGHT, "run", "write-skill"]
    assert subprocess.run(command, env=world.env, input=b"", capture_output=True).stdout == answer
