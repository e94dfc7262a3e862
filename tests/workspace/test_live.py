"""Random changes on disk, seen by the real watcher."""

import random
import shutil
import threading
from contextlib import suppress

import pytest

from skillsight.operations.assistant import announce, listing
from skillsight.operations.session import Client, Session
from skillsight.workspace.live import LiveWorkspace
from skillsight.workspace.workspace import Workspace
from skillsight_protocol.assistant import ListingParams
from tests.support.following import contents, following

ROOTS = (".claude/skills", ".agents/skills", "~/.codex/skills", "~/library")
FOLDERS = ("a", "b", "group/c", "a/inner")


def change_something(world, rng):
    root, other = (f"{rng.choice(ROOTS)}/{rng.choice(FOLDERS)}" for _ in range(2))
    whole, other_whole = rng.choice(ROOTS), rng.choice(ROOTS)

    def remove(name):
        path = world.path(name)
        path.unlink() if path.is_symlink() else shutil.rmtree(path)

    def rename(name, to):
        world.path(to).parent.mkdir(parents=True, exist_ok=True)
        world.path(name).rename(world.path(to))

    changes = {
        (lambda: world.skill(root, f"Version {rng.randrange(9)}.", name=rng.choice("xyz"))): 8,
        (lambda: world.write(f"{root}/SKILL.md", "---\nname: [")): 1,
        (
            lambda: world.write(
                f"{root}/agents/openai.yaml", "policy: {allow_implicit_invocation: false}"
            )
        ): 1,
        (lambda: world.path(f"{root}/SKILL.md").unlink()): 1,
        (lambda: remove(root)): 2,
        (lambda: remove(whole)): 1,
        (lambda: rename(root, other)): 3,
        (lambda: rename(whole, other_whole)): 1,
        (lambda: world.link(root, str(world.path(other)))): 3,
        (lambda: world.link(f"{root}/SKILL.md", str(world.path(f"{other}/SKILL.md")))): 1,
        (lambda: world.link(whole, str(world.path(other_whole)))): 1,
        (
            lambda: world.write(
                ".skillsight.toml", f'modes.agentic.{rng.choice("xyz")} = "disabled"'
            )
        ): 1,
    }
    with suppress(OSError):  # Many of them cannot be done to the tree as it is.
        rng.choices(list(changes), list(changes.values()))[0]()


class Follower(Client):
    """Knows the listing from its diffs alone."""

    revision, entries = 0, None

    def notify(self, notification, diff):
        assert diff.revision == self.revision + 1
        assert diff.added or diff.changed or diff.removed
        self.revision = diff.revision
        for entry in (*diff.changed, *diff.removed):
            del self.entries[entry.name]
        for entry in (*diff.added, *diff.changed):
            assert entry.name not in self.entries
            self.entries[entry.name] = entry


@pytest.mark.parametrize("seed", range(4))
def test_the_live_snapshot_equals_a_fresh_scan_and_the_diffs_add_up(world, seed):
    rng, follower, troubles, settled = random.Random(seed), Follower(), [], threading.Condition()
    session = Session(Workspace([world.project]), follower)
    follower.entries = {entry.name: entry for entry in listing(session, ListingParams()).skills}
    latest = {}

    def on_settled(*_):
        with settled:
            latest["contents"] = contents(announce(session)[1])
            settled.notify()

    live = LiveWorkspace(session.workspace, on_settled, troubles.append)
    try:
        for step in range(40):
            for _ in range(rng.randint(1, 4)):
                change_something(world, rng)
            fresh = Session(Workspace([world.project]))
            expected = contents(fresh.workspace.survey())
            with settled:
                settled.wait_for(lambda expected=expected: latest.get("contents") == expected, 10)
                assert latest["contents"] == expected, step
                assert follower.entries == {
                    entry.name: entry for entry in listing(fresh, ListingParams()).skills
                }
    finally:
        live.stop()
    assert troubles == []
    assert follower.revision > 5


def test_an_editors_report_of_an_unrelated_file_wakes_nothing(world):
    with following(Workspace([world.project])) as follower:
        unrelated, skill = str(world.write("README.md")), str(world.skill("skills/demo"))
        follower.live.changed([unrelated, skill])
        follower.wait_until(lambda snapshot: skill in follower.changed and skill in snapshot.skills)
        assert unrelated not in follower.changed
