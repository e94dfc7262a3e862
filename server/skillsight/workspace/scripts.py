"""What decides whether a script starts: its run bit, on the disk and in git, and its text."""

import os
import stat
from collections.abc import Callable, Sequence

from skillsight.workspace.disk import escapes, read_document
from skillsight.workspace.repository import Repository, repository_top
from skillsight_model.skills.document import Document
from skillsight_model.skills.scripts import Script


def read_script(path: str, projects: Sequence[str], exists: Callable[[str], bool]) -> Script | None:
    """None if it is no file, or an untrusted project links to it. `exists` is asked for the index.

    That is how the editor learns which files a finding rests on.
    """
    real = os.path.realpath(path)
    if not os.path.isfile(real) or escapes(path, real, projects):
        return None
    read = read_document(real)
    text = read if isinstance(read, Document) and read.utf8 and "\0" not in read.text else None
    on_disk = None if os.name == "nt" else bool(os.stat(real).st_mode & stat.S_IXUSR)
    top = repository_top(os.path.dirname(real))
    repository = Repository(top) if top else None
    in_git = repository.has_run_bit(real) if repository and exists(repository.index) else None
    return Script(text, on_disk, in_git)
