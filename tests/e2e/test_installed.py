"""Installed away from the checkout, with no development dependency and no extra."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.world import REPOSITORY, skill_text

ENVIRONMENT = dict(os.environ)  # It says where packages come from.
UV = Path(sys.executable).with_name("uv")


def call(*command):
    subprocess.run(command, env=ENVIRONMENT, check=True)


def wheel(top):
    call(UV, "build", "--quiet", "--wheel", "--out-dir", top / "dist", REPOSITORY)
    return next((top / "dist").glob("*.whl"))


def git_url(top):
    for folder in ("server", "skill_model", "protocol"):
        shutil.copytree(REPOSITORY / folder, top / "clone" / folder)
    for file in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(REPOSITORY / file, top / "clone")
    git = ["git", "-C", top / "clone", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for words in ("init --quiet", "add .", "commit --quiet --message all"):
        call(*git, *words.split())
    return f"git+{(top / 'clone').as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
async def test_it_checks_serves_and_has_its_builtins(world, editor, source, monkeypatch):
    call(UV, "venv", "--quiet", "--python", sys.executable, world.top / "venv")
    call(UV, "pip", "install", "--quiet", "--python", world.top / "venv", source(world.top))
    editor.command = [str(world.top / "venv/bin/skillsight")]
    monkeypatch.setattr("tests.support.world.SKILLSIGHT", editor.command)
    world.write(file := ".codex/skills/demo/SKILL.md", "\ufeff" + skill_text("demo"))

    assert "error[byte-order-mark]" in world.spawn("check").out
    skills = world.spawn("list", "--format", "json").json["skills"]
    builtins = [skill["path"] for skill in skills if skill["level"] == "builtin"]
    assert builtins and all(path.startswith(str(world.top / "venv")) for path in builtins)
    assert "daily-trend-briefing" in world.spawn("catalog", "list").out
    assert "hackernews/trends" in world.spawn("adapter", "list").out
    assert "[mcp]" in world.spawn("mcp").err
    await editor.start()
    await editor.shows(file, "byte-order-mark")
