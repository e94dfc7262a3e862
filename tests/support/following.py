"""A live workspace in the test's own process."""

import threading
from contextlib import contextmanager

from skillsight.workspace.live import LiveWorkspace


def contents(snapshot):
    """All that two snapshots of the same files agree on."""
    return snapshot.layout, {
        real: (
            skill.locations,
            skill.document.text,
            skill.file._replace(
                document=None,
                companions=[(file.path, file.document.text) for file in skill.file.companions],
            ),
            sorted(namesake.file.real for namesake in snapshot.called(skill.name)),
        )
        for real, skill in snapshot.skills.items()
    }


class Follower:
    def __init__(self):
        self.troubles, self.changed = [], set()
        self._snapshots, self._news = [], threading.Condition()

    def settled(self, snapshot, paths):
        with self._news:
            self.changed |= paths
            self._snapshots.append(snapshot)
            self._news.notify()

    def wait_until(self, condition):
        """The first snapshot comes before the watches, so it does not count."""
        with self._news:
            holds = lambda: len(self._snapshots) > 1 and condition(self._snapshots[-1])  # noqa: E731
            assert self._news.wait_for(holds, 30), self.troubles


@contextmanager
def following(workspace):
    """Yields once the watches are in place. The test takes out each trouble that it expects."""
    follower = Follower()
    follower.live = live = LiveWorkspace(workspace, follower.settled, follower.troubles.append)
    try:
        follower.wait_until(lambda _: True)
        yield follower
    finally:
        live.stop()
    assert follower.troubles == []
