"""Comparing what git ignores in a skill's folder before and after a rename."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePath

from pathspec import GitIgnoreSpec

from skillsight.workspace.disk import read_guarded
from skillsight_model.renaming.target import Target
from skillsight_model.skills.document import Document
from skillsight_model.text import BOM


class GitIgnores:
    """The ignore files above a folder. Those inside it move along, and are left out."""

    def __init__(self, target: Target, rewritten: Mapping[str, str]) -> None:
        """`rewritten` holds the texts to take in place of those on disk."""
        self._target, self._rewritten = target, rewritten
        above = Path(target.folder).parents
        top = next((folder for folder in above if (folder / ".git").exists()), None)
        files = [
            (folder, folder / ".gitignore")
            for folder in above
            if top and top in (folder, *folder.parents)
        ]
        if top:
            users = Path(target.layout.machine.xdg_config(), "git", "ignore")
            files += [(top, top / ".git/info/exclude"), (top, users)]
        self._specs = [(base, self._read(str(file))) for base, file in files if file.is_file()]
        """The strongest first."""

    def _read(self, path: str) -> GitIgnoreSpec:
        saved = read_guarded(path, self._target.layout.projects)
        text = self._rewritten.get(path, saved.text if isinstance(saved, Document) else "")
        return GitIgnoreSpec.from_lines(text.removeprefix(BOM).splitlines())

    def ignores(self, file: PurePath) -> bool:
        """Git does not look into an ignored folder, so no pattern brings back a file in one."""
        return self._matches(file, "") or any(self._matches(above, "/") for above in file.parents)

    def _matches(self, path: PurePath, ending: str) -> bool:
        for base, spec in self._specs:
            if base in path.parents:
                matched = spec.check_file(path.relative_to(base).as_posix() + ending).include
                if matched is not None:
                    return matched
        return False


def changes_in_ignoring(
    target: Target, moved: str, rewritten: Mapping[str, str]
) -> Iterator[tuple[str, bool]]:
    """Yield each file that git would treat differently, and whether it is ignored until now."""
    before, after = GitIgnores(target, {}), GitIgnores(target, rewritten)
    for folder, _, names in os.walk(target.folder):
        for path in (PurePath(folder, name) for name in names):
            was_ignored = before.ignores(path)
            if was_ignored != after.ignores(moved / path.relative_to(target.folder)):
                yield str(path), was_ignored
