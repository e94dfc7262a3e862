"""The README and the guides are true: a page's `console` blocks are run as one session in a shell.

What a page shows of a command's output has to be its start. A line of `…` stands for the rest.
"""

import re
import shlex
import shutil
import subprocess

import pytest

from tests.support.world import REPOSITORY, SKILLSIGHT

PAGES = [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/guides/*.md"))]
MARK = "=== the next command ==="
IDENTITY = "[user]\nname = Reader\nemail = reader@example.com\n"


def steps(page):
    """Each command with the output that the page shows for it."""
    blocks = re.findall(r"(?ms)^```console\n(.*?)^```$", page)
    return re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks))


def outputs(world, commands):
    shutil.copytree(REPOSITORY / "examples", world.top / "clone/examples")
    world.write("~/.gitconfig", IDENTITY)
    script = [f'skillsight() {{ {shlex.join(SKILLSIGHT)} "$@"; }}', "exec 2>&1"]
    script += (f"{command}\necho '{MARK}'" for command in commands)
    done = subprocess.run(
        ["/bin/sh", "-c", "\n".join(script)],
        cwd=world.top / "clone",
        env=world.env | {"PATH": "/usr/bin:/bin"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    return done.stdout.split(f"{MARK}\n")[:-1]


def steady(text):
    """Without what differs from run to run: times, commits and compressed sizes."""
    return re.sub(r"\d{4}-\d\d-\d\d \d\d:\d\d|\([0-9a-f]{8}\)|\d+ bytes", "", text)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_shows_what_its_commands_print(world, page):
    commands, shown = zip(*steps(page.read_text("utf-8")), strict=True)
    for command, expected, printed in zip(commands, shown, outputs(world, commands), strict=True):
        start, cut, _ = steady(expected).partition("…\n")
        assert steady(printed)[: len(start) if cut else None] == start, command
