"""What the server watches on Linux, what a change costs it, and what it does when watches fail."""

import os
import signal
import sys
from pathlib import Path

import pytest
from lsprotocol import types as lsp

from skillsight.workspace.workspace import Workspace
from tests.support.audit import audited
from tests.support.git import git

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It counts inotify's watches.")
CUT = "Issue #1"
RUNNING_OUT = """
import ctypes, errno, os
from watchdog.observers import inotify_c
from skillsight.cli.main import run
add_watch = inotify_c.inotify_add_watch
def refuse_once_told(*arguments):
    if not os.path.exists(os.path.expanduser("~/no-watches")):
        return add_watch(*arguments)
    ctypes.set_errno(errno.ENOSPC)
    return -1
inotify_c.inotify_add_watch = refuse_once_told
run()
"""


async def catch_up(world, editor):
    """Wait until the server has seen a change that no scan could have, and so all before it."""
    for description, codes in ((CUT, ["description-cut"]), ("Fine.", [])):
        world.skill(".codex/skills/probe", description)
        await editor.shows(".codex/skills/probe/SKILL.md", *codes)


async def start(world, editor):
    world.skill(".codex/skills/probe")
    await editor.start("neovim")
    await editor.ask("skillsight/skills")
    await catch_up(world, editor)


def watches(editor):
    descriptors = Path(f"/proc/{editor.client._server.pid}/fdinfo").iterdir()
    return sum(descriptor.read_text().count("inotify wd:") for descriptor in descriptors)


def many_folders(world, holder, count=300):
    for number in range(count):
        world.path(f"{holder}/{number}").mkdir(parents=True)


async def warning(editor):
    await editor.until(lambda: editor.client.messages)
    return editor.client.messages.pop().message


async def test_neither_dependencies_nor_a_links_neighbours_are_watched(world, editor):
    for package in ("api", "web"):
        world.skill(f"packages/{package}/skills/{package}")
        many_folders(world, f"packages/{package}/node_modules")
    many_folders(world, "packages/api/skills/api/node_modules")
    many_folders(world, "packages/api/src")
    for name in "abcdefgh":
        world.skill(f"~/src/{name}")
        world.link(f".codex/skills/{name}", f"~/src/{name}")
    many_folders(world, "~/src/unrelated")
    await start(world, editor)
    assert 20 < watches(editor) <= 100
    world.skill("~/src/h", CUT)
    world.skill("packages/web/skills/web", CUT)
    await editor.shows(".codex/skills/h/SKILL.md", "description-cut")
    await editor.shows("packages/web/skills/web/SKILL.md", "description-cut")


async def test_saving_an_unrelated_file_lists_no_folder(world, editor):
    names = ("README.md", "packages/api/README.md", "packages/api/src/299/main.py")
    world.skill("packages/api/skills/demo")
    world.write(".gitignore", "dist/\n")
    many_folders(world, "packages/api/src")
    editor.command = audited("os.scandir", "os.listdir")
    await start(world, editor)
    await catch_up(world, editor)
    world.write("~/events")
    for name in names:
        world.write(name, "Saved.")
        editor.client.text_document_did_save(lsp.DidSaveTextDocumentParams(editor.identify(name)))
    await catch_up(world, editor)
    listed = world.read("~/events").splitlines()
    assert listed
    assert [line for line in listed if "/.codex/skills" not in line] == []


def test_the_readme_counts_only_for_whether_it_offers_npx_skills(world):
    world.skill("packages/api/skills/demo")
    readme, workspace = world.write("README.md", "Notes."), Workspace([world.project])
    workspace.survey()
    world.write("README.md", "Other notes.")
    assert workspace.is_indifferent_to(str(readme))
    world.write("README.md", "Run `npx skills add acme/shop`.")
    assert not workspace.is_indifferent_to(str(readme))
    readme.unlink()
    assert not workspace.is_indifferent_to(str(readme))


async def test_findings_follow_a_readme_that_comes_to_offer_npx_skills(world, editor):
    world.skill("skills/demo", body="Read [it](../../notes.md).")
    world.write(".claude-plugin/plugin.json", '{"name": "kit"}')
    world.write("notes.md")
    world.write("README.md", "Notes.")
    await start(world, editor)
    for text, severity in (("Run `npx skills add a/b`.", "Warning"), ("Notes.", "Hint")):
        world.write("README.md", text)
        await catch_up(world, editor)
        (found,) = await editor.shows("skills/demo/SKILL.md", "lost-path")
        assert lsp.DiagnosticSeverity(found.severity).name == severity


@pytest.mark.parametrize("has_ignored_files", [False, True])
async def test_a_checkout_brings_skills_where_nothing_is_watched(world, editor, has_ignored_files):
    many_folders(world, "packages")
    arrivals = ["skills/one", "packages/99/.codex/skills/two", "packages/98/deep/in/three"]
    git(world, "init")
    world.write(".gitignore", "dist/\n")
    world.write("dist/bundle.js" if has_ignored_files else "main.js")
    for package in ("98", "99"):
        world.write(f"packages/{package}/package.json", "{}")
    for branch, folders in (("main", []), ("feature", arrivals)):
        git(world, "checkout", "-b", branch)
        for folder in folders:
            world.skill(folder, CUT)
        git(world, "add", "--all")
        git(world, "commit", "--message", branch)
    git(world, "checkout", "main")
    await start(world, editor)
    for branch, codes in (("feature", ["description-cut"]), ("main", [])) * 2:
        git(world, "checkout", branch)
        for folder in arrivals:
            await editor.shows(f"{folder}/SKILL.md", *codes)


async def test_an_ignored_skill_counts_while_git_tracks_it(world, editor):
    git(world, "init")
    world.write(".gitignore", "build/\n")
    world.skill("build/demo", CUT)
    await start(world, editor)
    git(world, "add", "--force", "build")
    await editor.shows("build/demo/SKILL.md", "description-cut")
    git(world, "rm", "--cached", "-r", "build")
    await editor.shows("build/demo/SKILL.md")


async def test_a_package_that_is_made_step_by_step_in_a_large_repository(world, editor):
    many_folders(world, "packages")
    await start(world, editor)
    folder = Path()
    for name in ("tools", "new", ".codex", "skills", "demo"):
        world.path(folder := folder / name).mkdir()
        await catch_up(world, editor)
    world.skill(folder, CUT)
    await editor.shows(f"{folder}/SKILL.md", "description-cut")


async def test_a_skill_that_is_moved_into_a_new_folder_stays_watched(world, editor):
    world.skill(folder := ".codex/skills/demo")
    await start(world, editor)
    for number in range(4):
        world.path(group := f".codex/skills/group-{number}").mkdir()
        world.path(folder).rename(world.path(folder := f"{group}/demo"))
        await catch_up(world, editor)
        world.skill(folder, CUT)
        await editor.shows(f"{folder}/SKILL.md", "description-cut")
        world.skill(folder)
        await editor.shows(f"{folder}/SKILL.md")


async def test_a_link_in_the_middle_of_a_chain_is_watched(world, editor):
    world.skill("~/one/demo")
    world.skill("~/two/demo", CUT)
    world.link("~/current", "one")
    world.link(".codex/skills/demo", "~/current/demo")
    await start(world, editor)
    world.path("~/current").unlink()
    world.link("~/current", "two")
    await editor.shows(".codex/skills/demo/SKILL.md", "description-cut")


async def test_after_an_overflow_it_warns_and_reads_all_again(world, editor):
    world.skill(".codex/skills/demo")
    await start(world, editor)
    queue_length = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    noise = [world.write(f".codex/skills/probe/{name}") for name in "ab"]
    editor.client._server.send_signal(signal.SIGSTOP)
    try:
        os.waitid(os.P_PID, editor.client._server.pid, os.WSTOPPED | os.WNOWAIT)
        for number in range(queue_length + 1):  # Two equal events in a row would be merged.
            os.utime(noise[number % 2])
        world.skill(".codex/skills/demo", CUT)
        world.skill("skills/new", CUT)
    finally:
        editor.client._server.send_signal(signal.SIGCONT)
    assert "reads all skills again" in await warning(editor)
    await editor.shows(".codex/skills/demo/SKILL.md", "description-cut")
    await editor.shows("skills/new/SKILL.md", "description-cut")
    world.skill("skills/new")
    await editor.shows("skills/new/SKILL.md")


async def test_when_watches_run_out_after_the_start_it_warns_and_polls(world, editor):
    editor.command = [sys.executable, "-c", RUNNING_OUT]
    await start(world, editor)
    world.write("~/no-watches")
    world.skill(".codex/skills/late", CUT)
    await editor.shows(".codex/skills/late/SKILL.md", "description-cut")
    assert "max_user_watches" in await warning(editor)
    world.skill(".codex/skills/late")
    await editor.shows(".codex/skills/late/SKILL.md")
