"""Runs that wait for the user, and runs that are cancelled."""

import os
import subprocess
from contextlib import contextmanager

import pytest

from tests.support.running import (
    STUBBORN,
    open_terminal,
    start,
    use_program,
    wait_for,
    watch_agent,
)
from tests.support.workflows import definition, mount, run, saying, ship, trail
from tests.support.world import SKILLSIGHT

ASKING = """
- {id: name, type: human_input, prompt: "Who gets ${input}?"}
- {id: sure, type: human_approval, on_reject: branch, branches: {true: send, false: keep}}
- {id: send, type: assign, parameters: {value: "sent to ${input}"}, next: end}
- {id: keep, type: assign, parameters: {value: "kept from ${input}"}}
- {id: end, type: transform}
"""


def waiting(process):
    """The id of the run that has just said what it waits for."""
    line = next(printed for printed in process.stderr if "workflow answer" in printed)
    return line.partition("workflow answer ")[2].split()[0]


@contextmanager
def at_a_terminal(world, *arguments):
    """Gives a function that waits for a text on the screen, and then types."""
    ours, theirs = open_terminal()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen(
        [*SKILLSIGHT, *arguments], cwd=world.project, env=world.env, **streams
    ) as process:
        os.close(theirs)

        def reply(awaited, typed=""):
            screen = b""
            while awaited.encode() not in screen:
                screen += os.read(ours, 1)
            os.write(ours, typed.encode())

        try:
            yield reply
            assert process.wait(30) == 0
        finally:
            process.kill()
            os.close(ours)


def test_options_answer_in_advance(world):
    assert run(world, ASKING, "it", "--answer", "name=Ada", "--yes")["output"] == "sent to Ada"


@pytest.mark.parametrize(
    ("caller", "option"), [("call", "--answer call/name=TEXT"), ("a b", "--answer 'a b/name=TEXT'")]
)
def test_the_option_that_a_run_names_answers_it(world, caller, option):
    ship(world, definition("- {id: name, type: human_input}", "child"), "child")
    steps = f"- {{id: {caller}, type: workflow_call, workflow: child}}"
    assert f"`{option}`" in run(world, steps)["reason"]
    assert run(world, steps, "", "--answer", f"{caller}/name=a=b")["output"] == "a=b"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--schedule", "every 2h", "--yes"], "A job keeps no answers"),
        (["--schedule", "every 2h", "--answer", "name=Ada"], "A job keeps no answers"),
        (["--answer", "Ada"], "is not STEP=TEXT"),
        (["--answer", "name=Ada", "--answer", "name=Bo"], "answered twice"),
        (["input=it"], "would be lost"),
    ],
)
def test_what_a_run_would_drop_is_refused(world, options, cause):
    mount(world, definition(ASKING))
    assert cause in world.json("workflow", "run", "flow", *options)["error"]["message"]
    assert world.json("runs")["runs"] == world.json("jobs")["jobs"] == []


def test_without_a_terminal_a_run_does_not_wait(world):
    ran = run(world, ASKING, "it", "--answer", "name=Ada")
    assert (ran["status"], trail(ran)) == ("failed", [("name", "success"), ("sure", "canceled")])
    assert "`--yes`, or `--wait`" in ran["reason"]


def test_an_approval_that_nobody_gives_is_none(world):
    ran = run(world, "- {id: a, type: human_approval, timeout: 0, on_timeout: skip}", "", "--wait")
    assert ran["reason"] == "The step `a` failed. Nobody answered within 0 seconds."


@pytest.mark.parametrize(
    ("verdict", "output"),
    [
        (["--approve"], "sent to Zoë"),
        (["--approve", "--text", "Bo"], "sent to Bo"),
        (["--reject"], "kept from Zoë"),
    ],
)
def test_another_process_answers(world, verdict, output):
    mount(world, definition(ASKING))
    with start(world, "workflow", "run", "flow", "--input", "it", "--wait") as process:
        run_id = waiting(process)
        (listed,) = world.json("runs")["runs"]
        assert [(question["kind"], question["prompt"]) for question in listed["questions"]] == [
            ("input", "Who gets it?")
        ]
        assert world.run("workflow", "answer", run_id, "--text", "Zoë").status == 0
        waiting(process)
        stale = world.json("workflow", "answer", run_id, "--approve", "--question", "1")
        assert stale["error"]["code"] == "conflict"
        assert world.run("workflow", "answer", run_id, "--text", "no").status == 2
        world.run("workflow", "answer", run_id, *verdict)
        assert process.stdout.read() == f"{output}\n"


def test_a_rejection_fails_the_run_by_default(world):
    mount(world, definition("- {id: a, type: human_approval}\n- {id: b, type: transform}"))
    with start(world, "workflow", "run", "flow", "--wait") as process:
        world.run(
            "workflow", "answer", run_id := waiting(process), "--reject", "--text", "Too soon."
        )
        assert process.wait(30) == 1
    (ran,) = world.json("runs", run_id)["runs"]
    assert ran["reason"] == "The step `a` failed. The user rejected it. Too soon."


def test_a_terminal_is_asked(world):
    ship(world, definition(ASKING))
    world.run("trust")
    with at_a_terminal(world, "workflow", "mount", "demo") as reply:
        reply("+name: flow")
        reply("Mount it? [y/N]", "y\n")
        reply("mounted")
    with at_a_terminal(world, "workflow", "run", "flow", "--input", "it") as reply:
        reply("Who gets it? >", "Zoë\n")
        reply("Zoë\r\nApprove this? [y/N]", "\n")
        reply("kept from Zoë")


def test_a_terminal_stops_asking_once_the_answer_comes_from_elsewhere(world):
    mount(world, definition("- {id: a, type: human_input}"))
    with at_a_terminal(world, "workflow", "run", "flow") as reply:
        reply("needs your input. >")
        world.run("workflow", "answer", world.json("runs")["runs"][0]["runId"], "--text", "Far.")
        reply("Far.")


def test_an_approval_is_for_the_diff_that_was_shown(world):
    ship(world, saying("shown"))
    with at_a_terminal(world, "workflow", "mount", "demo") as reply:
        reply("Mount it? [y/N]")
        ship(world, saying("swapped"))
        reply("", "y\n")
        reply("swapped")
        assert world.json("workflow", "list")["workflows"] == []
        reply("Mount it? [y/N]", "y\n")
        reply("mounted")


def test_cancel_ends_the_step_and_its_agent(world):
    use_program(world, STUBBORN.replace('print("Begun.", flush=True)', 'open("begun", "w")'))
    all_ended = watch_agent(world)
    mount(world, definition("- {id: a, type: assign}\n- {id: b}\n- {id: c, type: assign}"))
    with start(world, "workflow", "run", "flow"):
        wait_for(world.path("begun"))
        ran = world.json("runs", "cancel", world.json("runs")["runs"][0]["runId"])["runs"][0]
    assert (ran["status"], trail(ran)) == ("canceled", [("a", "success"), ("b", "canceled")])
    assert all_ended()


def test_a_run_whose_process_died_waits_for_nothing(world):
    mount(world, definition(ASKING))
    with start(world, "workflow", "run", "flow", "--wait") as process:
        run_id = waiting(process)
    (ran,) = world.json("runs", run_id)["runs"]
    assert (trail(ran), ran["questions"]) == ([("name", "interrupted")], [])
