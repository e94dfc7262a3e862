"""Whether git would ignore a file, which need not exist yet."""

from collections.abc import Mapping
from pathlib import Path, PurePath

from skillsight.workspace.ignore import IGNORE_FILE
from skillsight.workspace.repository import Repository, repository_top
from skillsight_model.gitignore import Patterns
from skillsight_model.machine import Machine
from skillsight_model.text import BOM


class GitIgnores:
    """The ignore files in a folder and above it."""

    def __init__(
        self, folder: PurePath, machine: Machine, rewritten: Mapping[str, str] | None = None
    ) -> None:
        """`rewritten` holds the texts to take in place of those on disk."""
        self._patterns: list[tuple[Path, Patterns]] = []
        """Each with the folder that it counts from, the strongest first."""
        if (top := repository_top(str(folder))) is None:
            return
        repository, users = Repository(top), machine.xdg_config() / "git/ignore"
        above = (Path(up) for up in (folder, *folder.parents) if up.is_relative_to(top))
        files = [(up, str(up / IGNORE_FILE)) for up in above]
        files += [(Path(top), repository.exclude_file), (Path(top), str(users))]
        for base, file in files:
            text = (rewritten or {}).get(file) or repository.text(file)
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
