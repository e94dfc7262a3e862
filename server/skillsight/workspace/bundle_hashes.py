"""Hashing bundled files, for the few skills that only those could tell from a namesake."""

import os
import stat
from collections.abc import Iterable
from functools import lru_cache

from skillsight_model.skills.skill import Skill
from skillsight_model.workspace.snapshot import Snapshot

_MOST_FILES = 1000


def with_twins_hashed(snapshot: Snapshot, touched: Iterable[str]) -> Snapshot:
    """`touched` are the real paths of the skills whose folders may have changed."""
    skills = (skill for real in touched if (skill := snapshot.skills.get(real)))
    hashed: dict[str, Skill] = {}
    for skill in (skill for skill in skills if skill.file.bundled):
        twins = _twins(snapshot, skill) if snapshot.has_other(skill.name, skill) else []
        for copy in (skill, *twins) if twins else ():
            if copy.file.real not in hashed:
                hashed[copy.file.real] = _hashed(copy)
    changed = {real: copy for real, copy in hashed.items() if copy is not snapshot.skills[real]}
    return snapshot.changed(changed, snapshot.cut_short) if changed else snapshot


def _twins(snapshot: Snapshot, skill: Skill) -> list[Skill]:
    if len(skill.file.bundled) > _MOST_FILES:
        return []
    return [
        other
        for other in snapshot.called(skill.name)
        if other is not skill
        and other.file.authored == skill.file.authored
        and other.document.same_text(skill.document)
    ]


def _hashed(skill: Skill) -> Skill:
    folder = os.path.realpath(skill.file.folder)
    hashes = frozenset(
        (name, _hash(os.path.join(folder, *name.split("/")), folder))
        for name in skill.file.authored
    )
    if hashes == skill.file.hashes:
        return skill
    return Skill(skill.file._replace(hashes=hashes), skill.locations, skill.name)


def _hash(path: str, folder: str) -> str:
    """A link counts by where it leads, and what lies there is not opened."""
    if (real := os.path.realpath(path)) != path:
        return f"link to {real.removeprefix(folder + os.sep)}"
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            return path
        content = _content_hash(path, status.st_ino, status.st_size, status.st_ctime_ns)
    except OSError:
        return path  # What cannot be read equals nothing.
    return f"{content} {'runs' if status.st_mode & stat.S_IXUSR else 'plain'}"


@lru_cache(maxsize=20_000)
def _content_hash(path: str, *signature: int) -> str:
    from hashlib import file_digest  # Most workspaces have no twins, and `check` starts sooner.

    with open(path, "rb") as file:
        return file_digest(file, "sha256").hexdigest()
