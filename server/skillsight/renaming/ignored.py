"""Comparing what git ignores in a skill's folder before and after a rename."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePath

from skillsight.workspace.ignore import IGNORE_FILE
from skillsight.workspace.repository import Repository, repository_top
from skillsight_model.gitignore import Patterns
from skillsight_model.renaming.target import Target
from skillsight_model.text import BOM


class GitIgnores:
    """The ignore files above a folder. Those inside it move along, and are left out."""

    def __init__(self, target: Target, rewritten: Mapping[str, str]) -> None:
        """`rewritten` holds the texts to take in place of those on disk."""
        self._patterns: list[tuple[Path, Patterns]] = []
        """Each with the folder that it counts from, the strongest first."""
        if (top := repository_top(os.path.dirname(target.folder))) is None:
            return
        repository, users = Repository(top), target.layout.machine.xdg_config() / "git/ignore"
        above = (folder for folder in Path(target.folder).parents if folder.is_relative_to(top))
        files = [(folder, str(folder / IGNORE_FILE)) for folder in above]
        files += [(Path(top), repository.exclude_file), (Path(top), str(users))]
        for base, file in files:
            text = rewritten.get(file) or repository.text(file)
            self._patterns.append((base, Patterns(text.removeprefix(BOM))))

    def ignores(self, file: PurePath) -> bool:
        """Git does not look into an ignored folder, so no pattern brings back a file in one."""
        return self._matches(file, False) or any(self._matches(up, True) for up in file.parents)

    def _matches(self, path: PurePath, is_folder: bool) -> bool:
        answers = (
            patterns.ignores(path.relative_to(base).as_posix(), is_folder)
            for base, patterns in self._patterns
            if base in path.parents
        )
        return next((answer for answer in answers if answer is not None), False)


def changes_in_ignoring(
    target: Target, new_folder: str, rewritten: Mapping[str, str]
) -> Iterator[tuple[str, bool]]:
    """Yield each file that git would treat differently, and whether it is ignored until now."""
    before, after = GitIgnores(target, {}), GitIgnores(target, rewritten)
    for folder, _, names in os.walk(target.folder):
        for path in (PurePath(folder, name) for name in names):
            was_ignored = before.ignores(path)
            if was_ignored != after.ignores(new_folder / path.relative_to(target.folder)):
                yield str(path), was_ignored
