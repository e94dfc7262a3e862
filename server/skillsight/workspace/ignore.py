"""What a walk through a repository leaves out: dependency folders, and what git ignores."""

import os
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from skillsight.workspace.disk import list_folder, read_document
from skillsight.workspace.paths import lineage
from skillsight.workspace.repository import Repository, repository_top
from skillsight_model import limits
from skillsight_model.gitignore import Patterns
from skillsight_model.machine import is_within
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import SKILL_FILE
from skillsight_model.text import BOM

IGNORE_FILE = ".gitignore"
DEPENDENCY_FOLDERS = frozenset(
    {
        "node_modules",
        "bower_components",
        "vendor",
        "site-packages",
        "venv",
        ".venv",
        ".tox",
        "__pycache__",
    }
)

_patterns = lru_cache(maxsize=256)(Patterns)
"""One text gives one object, so rules that have not changed compare as equal."""


class _IgnoreFile(NamedTuple):
    prefix: str
    """The folder that its patterns count from, with a separator at the end."""
    patterns: Patterns


class Ignores(NamedTuple):
    """The rules for the entries of one folder. As in git, they never hide a tracked file."""

    files: tuple[_IgnoreFile, ...] = ()
    """Innermost first."""
    repository: Repository | None = None
    is_ignored: bool = False
    """Whether the folder itself is ignored, and is entered only for its tracked files."""

    def with_file_in(self, folder: str) -> "Ignores":
        """These, and the folder's own `.gitignore`. git follows no link to one."""
        path = os.path.join(folder, IGNORE_FILE)
        document = None if os.path.islink(path) else read_document(path)
        if not isinstance(document, Document):
            return self
        return self._adding(folder, document.text.removeprefix(BOM))

    def entering(self, folder: str, name: str) -> "Ignores | None":
        """What a subfolder inherits, or None if it is left out."""
        if name == ".git" or (
            name in DEPENDENCY_FOLDERS and not os.path.exists(os.path.join(folder, SKILL_FILE))
        ):
            return None
        return self.below(folder)

    def below(self, folder: str) -> "Ignores | None":
        """As `entering`, by git's rules alone."""
        if not self._matches(folder, True):
            return self
        return self._replace(is_ignored=True) if self._tracks(folder, True) else None

    def skips_file(self, path: str) -> bool:
        return self._matches(path, False) and not self._tracks(path, False)

    def sparing(self, path: str) -> "Ignores":
        """These, without any list of patterns that matches this file."""
        kept = (file for file in self.files if not Ignores((file,))._matches(path, False))
        return self._replace(files=tuple(kept))

    def _adding(self, folder: str, text: str) -> "Ignores":
        added = _IgnoreFile(os.path.join(folder, ""), _patterns(text))
        return self._replace(files=(added, *self.files)) if added.patterns else self

    def _matches(self, path: str, is_folder: bool) -> bool:
        if self.is_ignored:
            return True
        for prefix, patterns in self.files:
            relative = path[len(prefix) :].replace(os.sep, "/")
            if (is_ignored := patterns.ignores(relative, is_folder)) is not None:
                return is_ignored
        return False

    def _tracks(self, path: str, is_folder: bool) -> bool:
        return bool(self.repository and self.repository.tracks(path, is_folder))


def inherited_by(start: str) -> Ignores:
    """The rules that reach a folder from its repository, without its own `.gitignore`.

    Whoever starts in an ignored folder wants what is in it, so there they do not count.
    """
    if (top := repository_top(start)) is None:
        return Ignores()
    repository = Repository(top)
    ignores = Ignores(repository=repository)._adding(top, repository.text(repository.exclude_file))
    for folder in reversed([step for step in lineage(start) if is_within(step, top)][:-1]):
        ignores = ignores.with_file_in(os.path.dirname(folder))
        if ignores._matches(folder, True):
            return Ignores(repository=repository)
    return ignores


def rules_in(folder: str, personal: str) -> Ignores:
    """All rules for a folder's entries, even if it is ignored. `personal` are the weakest."""
    if top := repository_top(folder):
        repository = Repository(top)
        own = f"{personal}\n{repository.text(repository.exclude_file)}"
        ignores = Ignores(repository=repository)._adding(top, own)
    else:
        ignores = Ignores()._adding(top := folder, personal)
    for step in reversed([step for step in lineage(folder) if is_within(step, top)]):
        ignores = ignores.with_file_in(step)
    return ignores


def project_files(top: str) -> Iterator[str]:
    """Every file below a folder that is not left out. Other repositories in it are left out too."""
    pending, visited = [(top, inherited_by(top))], 0
    while pending and visited <= limits.ROOT_ENTRIES:
        folder, ignores = pending.pop()
        try:
            entries = list_folder(folder)
        except OSError:
            continue
        visited += len(entries)
        if entries.pop(".git", None) and folder != top:
            continue
        if IGNORE_FILE in entries:
            ignores = ignores.with_file_in(folder)
        for name, entry in entries.items():
            if not entry.is_dir(follow_symlinks=False):
                if not ignores.skips_file(entry.path):
                    yield entry.path
            elif inherited := ignores.entering(entry.path, name):
                pending.append((entry.path, inherited))
