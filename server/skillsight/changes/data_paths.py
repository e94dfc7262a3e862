"""Where changes keep their own files. Every start imports this, to look for a journal.

All of it lies in the user's data folder. A journal in the project could come with a clone, and
tell us to move any file.
"""

from pathlib import Path

from platformdirs import user_data_path


def data_path(*names: str) -> Path:
    return user_data_path("skillsight", appauthor=False).joinpath(*names)


def journal_path() -> Path:
    """The journal is there while a change is under way, or after one was cut short."""
    return data_path("changes", "journal.json")


def install_journal_path() -> Path:
    """Where the first release kept the journal of an install."""
    return data_path("market", "journal.json")


def writer_lock_path() -> Path:
    """The first release takes this lock too, so the two take turns."""
    return data_path("market", "writer.lock")


def backups_path() -> Path:
    return data_path("market", "backups")
