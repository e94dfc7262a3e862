"""The paths that `check` passes over: the `exclude` setting, and `--exclude`."""

from collections.abc import Iterable
from functools import lru_cache

from skillsight_model.gitignore import Patterns
from skillsight_model.machine import is_within

_patterns = lru_cache(maxsize=16)(Patterns)


def is_excluded(path: str, lists: Iterable[tuple[str, str]], is_folder: bool = False) -> bool:
    """Each list is a folder, and lines as in a `.gitignore` there. A later list has the last word.

    As in git, no pattern brings back a file in an excluded folder.
    """
    parts = path.replace("\\", "/").split("/")
    applying = [
        (len(folder.replace("\\", "/").rstrip("/").split("/")), _patterns(text))
        for folder, text in lists
        if is_within(path, folder)
    ]
    for end in range(1, len(parts) + 1):
        answers = (
            patterns.ignores("/".join(parts[start:end]), is_folder or end < len(parts))
            for start, patterns in reversed(applying)
            if start < end
        )
        if next((answer for answer in answers if answer is not None), False):
            return True
    return False
