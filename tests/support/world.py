"""A scratch project and home, and the command line run in them."""

import contextlib
import io
import json
import os
import re
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import pytest

from skillsight.cli.main import main

SKILLSIGHT = [sys.executable, "-m", "skillsight"]
REPOSITORY = Path(__file__).parents[2]
IS_WINDOWS = sys.platform == "win32"
# Tests name Skillsight's own folders as Linux has them.
_OWN_FOLDERS_ON_WINDOWS = {
    "~/.config/skillsight": "~/AppData/Local/skillsight",
    "~/.local/share/skillsight": "~/AppData/Local/skillsight",
    "~/.cache/skillsight": "~/AppData/Local/skillsight/Cache",
}
# Programs for Windows do not work without these, which say nothing of the developer.
_SYSTEM_VARIABLES = {
    name: value
    for name, value in os.environ.items()
    if IS_WINDOWS and (name in ("SYSTEMROOT", "COMSPEC", "PATHEXT", "TEMP") or name[:4] == "WINE")
}


def native(name):
    """A path from `~`, with Skillsight's own folders where this system has them."""
    for on_linux, on_windows in _OWN_FOLDERS_ON_WINDOWS.items() if IS_WINDOWS else ():
        name = name.replace(on_linux, on_windows)
    return name


def symlink(path, target):
    """The test is skipped where no link comes of it. Wine even reports success."""
    try:
        path.symlink_to(target, (path.parent / target).is_dir())
    except OSError:
        if not IS_WINDOWS:
            raise
    if not path.is_symlink():
        pytest.skip("This system makes no symbolic links.")


def skill_text(name, description="Does one thing.", fields="", body="Body."):
    return f"---\nname: {name}\ndescription: {description}\n{fields}---\n{body}\n"


def split_files(archive):
    """`=== path` starts a file, and `=== path -> target` is a link."""
    parts = re.split(
        r"(?m)^=== (.+)\n",
        textwrap.dedent(archive).lstrip("\n") + "\n" * (archive[-1] not in " \n"),
    )
    return dict(zip(parts[1::2], parts[2::2], strict=True))


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class World:
    """Paths are relative to the project, or start with `~/`."""

    def __init__(self, top, git=True):
        self.top, self.project, self.home = top, top / "project", top / "home"
        for folder in (self.project, self.home, top / "bin"):
            folder.mkdir(parents=True, exist_ok=True)
        if git:
            (self.project / ".git").mkdir(exist_ok=True)
        self.env = {"HOME": str(self.home), "PATH": str(top / "bin"), "LANG": "C.UTF-8"}
        if IS_WINDOWS:
            local = str(self.home / "AppData/Local")
            self.env |= _SYSTEM_VARIABLES | {
                "USERPROFILE": str(self.home),
                "APPDATA": str(self.home / "AppData/Roaming"),
                "LOCALAPPDATA": local,
                "WIN_PD_OVERRIDE_LOCAL_APPDATA": local,  # Or platformdirs would ask the system.
            }

    def path(self, name):
        name = native(str(name))
        return self.home / name[2:] if name.startswith("~/") else self.project / name

    def short(self, path):
        path = Path(path)
        if path.is_relative_to(self.home):
            return f"~/{path.relative_to(self.home).as_posix()}"
        is_inside = path.is_relative_to(self.project)
        return (path.relative_to(self.project) if is_inside else path).as_posix()

    def write(self, name, content=""):
        path = self.path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def read(self, name):
        return self.path(name).read_bytes().decode()

    def link(self, name, target):
        self.path(name).parent.mkdir(parents=True, exist_ok=True)
        symlink(self.path(name), self.path(target) if target.startswith("~/") else target)

    def skill(self, folder, description="Does one thing.", fields="", body="Body.", name=None):
        return self.write(
            f"{folder}/SKILL.md", skill_text(name or Path(folder).name, description, fields, body)
        )

    def unpack(self, archive):
        for name, content in split_files(archive).items():
            if " -> " in name:
                self.link(*name.split(" -> "))
            else:
                self.write(name, content)

    def run(self, *arguments, cwd=".", env=None):
        """The command line, in this process."""
        out, err = io.StringIO(), io.StringIO()
        with (
            contextlib.chdir(self.path(cwd)),
            mock.patch.dict("os.environ", self.env | (env or {}), clear=True),
            mock.patch("sys.stdin", io.StringIO()),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
        ):
            status = main([str(argument) for argument in arguments])
        return Ran(status, out.getvalue(), err.getvalue())

    def spawn(self, *arguments, env=None):
        """The command line, as a process of its own."""
        done = subprocess.run(
            [*SKILLSIGHT, *arguments],
            cwd=self.project,
            env=self.env | (env or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        return Ran(done.returncode, done.stdout, done.stderr)

    def json(self, *arguments, **options):
        return self.run(*arguments, "--format", "json", **options).json

    def findings(self, *arguments, **options):
        return self.json("check", *arguments, **options)["findings"]

    def verdicts(self, name, host, **options):
        """What `why` says that one agent does with each copy of a name, by the copy's path."""
        return {
            self.short(copy["path"]): verdict
            for copy in self.json("why", name, **options)["copies"]
            for verdict in copy["verdicts"]
            if verdict["host"]["id"] == host
        }

    def states(self, *arguments, **options):
        """The state of each of the user's skills, by key."""
        skills = self.json("list", *arguments, **options)["skills"]
        return {skill["key"]: skill["state"] for skill in skills if skill["level"] != "builtin"}
