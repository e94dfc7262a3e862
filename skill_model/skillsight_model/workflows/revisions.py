"""A workspace's catalog of workflows, and how files and services have drifted from it."""

import hashlib
import shlex
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from difflib import unified_diff
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from skillsight_model.text import BOM, LINE_BREAK
from skillsight_model.wording import code

_MATCHED_LINES = 3000
"""difflib's time can grow with the square of this."""


def command(*words: str) -> str:
    """A `workflow` command, as a message quotes it."""
    return code(shlex.join(["skillsight", "workflow", *words]), 600)


def canonical(text: str) -> str:
    """Strip a text of what an editor or git may add to it on the way."""
    return LINE_BREAK.sub("\n", text.removeprefix(BOM)).rstrip() + "\n"


def revision_of(text: str) -> str:
    return hashlib.sha256(canonical(text).encode(errors="replace")).hexdigest()[:12]


class Source(NamedTuple):
    """Where a revision was mounted from."""

    skill: str
    skill_key: str
    path: str
    project: str
    """The project that has to be trusted. Empty for one of the user's own skills."""


class Revision(NamedTuple):
    id: str
    revision: str
    text: str
    calls: tuple[str, ...]
    """The ids of the workflows that it calls."""
    source: Source
    mounted_at: datetime
    turn: int = 0
    """Rises with each mount. The workflows of one mount share it."""


class Binding(NamedTuple):
    """A service: a name that is bound to fixed revisions of a workflow."""

    name: str
    id: str
    revisions: Mapping[str, str]
    """The revisions of the workflow and of all that it calls, by id."""
    bound_at: datetime
    slug: str | None = None
    exposed_at: datetime | None = None

    @property
    def revision(self) -> str:
        return self.revisions[self.id]


class Drift(NamedTuple):
    service: str | None
    """None where it is the file that differs."""
    message: str


class Catalog(NamedTuple):
    history: Mapping[str, tuple[Revision, ...]]
    """Each id's revisions in the order of mounting. Content that comes back is in it again."""
    bindings: Mapping[str, Binding]

    def newest(self, workflow_id: str, before: int | None = None) -> Revision | None:
        mounted = reversed(self.history.get(workflow_id, ()))
        return next(
            (revision for revision in mounted if before is None or revision.turn < before), None
        )

    def revisions(self, workflow_id: str) -> list[Revision]:
        """List a workflow's revisions, the newest first and each as it was last mounted."""
        latest = {revision.revision: revision for revision in self.history.get(workflow_id, ())}
        return sorted(latest.values(), key=lambda revision: revision.turn, reverse=True)

    def matching(self, workflow_id: str, start: str) -> list[Revision]:
        return [
            revision
            for revision in self.revisions(workflow_id)
            if revision.revision.startswith(start)
        ]

    def with_callees(self, first: Revision) -> dict[str, Revision]:
        """An older revision calls those that were the newest for as long as it was."""
        later = (revision.turn for revision in self.history[first.id] if revision.turn > first.turn)
        superseded = next(later, None)
        reached, pending = {first.id: first}, list(first.calls)
        while pending:
            name = pending.pop()
            if name not in reached and (callee := self.newest(name, superseded)):
                reached[name] = callee
                pending += callee.calls
        return reached

    def after(self, mounted: Iterable[Revision]) -> "Catalog":
        """The catalog as it would be with these revisions as the newest."""
        longer = {
            revision.id: (*self.history.get(revision.id, ()), revision) for revision in mounted
        }
        return self._replace(history={**self.history, **longer})

    def services(self, workflow_id: str) -> list[Binding]:
        return [binding for binding in self.bindings.values() if binding.id == workflow_id]

    def drift(self, workflow_id: str, file_revision: str | None) -> Iterator[Drift]:
        """`file_revision` is None if no file has that id any more."""
        if not (newest := self.newest(workflow_id)):
            return
        if file_revision is None:
            yield Drift(None, f"Its file is gone or unreadable. Runs use {newest.revision}.")
        elif file_revision != newest.revision:
            message = (
                f"The file ({file_revision}) differs from the newest revision, "
                f"{newest.revision}, which runs use. Mount it to use the change."
            )
            yield Drift(None, message)
        for name, binding in self.bindings.items():
            # A workflow's own service has drifted too if one that it calls has moved on.
            ids = [
                bound_id for bound_id in binding.revisions if workflow_id in (bound_id, binding.id)
            ]
            latest = (self.history[bound_id][-1] for bound_id in ids)
            if moved := next(
                (last for last in latest if last.revision != binding.revisions[last.id]), None
            ):
                again = command("bind", binding.id, "--service", name)
                message = (
                    f"The service {code(name)} is on revision {binding.revisions[moved.id]} of "
                    f"{code(moved.id)}, and the newest is {moved.revision}. To move it: {again}."
                )
                yield Drift(name, message)


def difference(old: Revision | None, text: str, path: str) -> str:
    before = old.text.split("\n")[:-1] if old else []
    label = f"{old.id}@{old.revision}" if old else "/dev/null"
    after = canonical(text).split("\n")[:-1]
    lines: Iterable[str] = unified_diff(before, after, label, path, lineterm="")
    if min(len(before), len(after)) > _MATCHED_LINES:
        lines = [f"--- {label}", f"+++ {path}", *_one_hunk(before, after)]
    return "".join(f"{line}\n" for line in lines)


def _one_hunk(before: list[str], after: list[str]) -> list[str]:
    """Write one hunk that reaches from the first changed line to the last."""
    same = len(list(takewhile(bool, map(eq, before, after))))
    before, after = before[same:], after[same:]
    tail = len(list(takewhile(bool, map(eq, reversed(before), reversed(after)))))
    before, after = before[: len(before) - tail], after[: len(after) - tail]
    head = f"@@ -{same + bool(before)},{len(before)} +{same + bool(after)},{len(after)} @@"
    return [head, *(f"-{line}" for line in before), *(f"+{line}" for line in after)]
