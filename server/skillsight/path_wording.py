"""Paths in messages. They have forward slashes on every system, as those in skills do."""

import os

from skillsight_model.wording import code


def slashed(path: str | os.PathLike[str]) -> str:
    return os.fspath(path).replace(os.sep, "/")


def quoted_path(path: str | os.PathLike[str]) -> str:
    return code(slashed(path), 400)


def system_message(error: OSError) -> str:
    """Python's own text for an error, in which it has doubled each backslash of a path."""
    text = str(error)
    for path in (error.filename, error.filename2):
        if isinstance(path, str):
            text = text.replace(repr(path), repr(slashed(path)))
    return text
