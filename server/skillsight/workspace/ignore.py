"""What a walk through a repository leaves out: ignored files and dependency folders."""

import os
import re
from collections.abc import Container
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple
from warnings import catch_warnings

from skillsight.workspace.disk import read_document
from skillsight_model.skills.document import Document
from skillsight_model.skills.roots import SKILL_FILE
from skillsight_model.text import BOM

if TYPE_CHECKING:
    from pathspec import PathSpec, Pattern

_DEPENDENCIES = frozenset(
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


class Ignores(NamedTuple):
    specs: tuple[tuple[str, "PathSpec[Pattern]"], ...] = ()
    """Each with the folder that its patterns count from, innermost first."""
    named: frozenset[str] = frozenset()
    """Paths that the user asked for, and that are therefore never left out."""

    @property
    def named_depth(self) -> int:
        return 1 if self.named else 0

    def entering(self, folder: str, names: Container[str]) -> "Ignores":
        """These, and those of a folder with these entries."""
        ignores = self
        for marker, file in ((".git", ".git/info/exclude"), (".gitignore", ".gitignore")):
            if marker in names and (spec := _read_spec(os.path.join(folder, file))):
                ignores = ignores._replace(specs=((os.path.join(folder, ""), spec), *ignores.specs))
        return ignores

    def skips(self, path: str, is_folder: bool) -> bool:
        if path in self.named:
            return False
        if is_folder and os.path.basename(path) in _DEPENDENCIES:
            return not os.path.exists(os.path.join(path, SKILL_FILE))  # A skill may have that name.
        for folder, spec in self.specs:
            matched = spec.check_file(path[len(folder) :] + "/" * is_folder).include
            if matched is not None:
                return matched
        return False


def inherited(folder: str, named: frozenset[str] = frozenset()) -> Ignores:
    """The ignores in force in a folder: its own, and those above it in its repository."""
    chain = [folder]
    while not os.path.exists(os.path.join(chain[-1], ".git")):
        if (parent := os.path.dirname(chain[-1])) == chain[-1]:
            chain = [folder]
            break
        chain.append(parent)
    ignores = Ignores()
    for each in reversed(chain):
        ignores = ignores.entering(each, (".git", ".gitignore"))
    # Whoever asks for an ignored folder wants what is in it.
    wanted_anyway = any(ignores.skips(each, True) for each in named or chain[:-1][:1])
    return Ignores(() if wanted_anyway else ignores.specs, named)


def _read_spec(path: str) -> "PathSpec[Pattern] | None":
    document = read_document(path)
    lines = document.text.removeprefix(BOM).splitlines() if isinstance(document, Document) else []
    written = [line for line in lines if line.strip(" /") and not line.startswith("#")]
    if not written:
        return None
    from pathspec import PathSpec

    patterns: list[Pattern] = []
    for line in written:
        # Git skips a line that is no pattern, where pathspec raises or warns.
        with suppress(ValueError, re.error), catch_warnings(action="ignore"):
            patterns += PathSpec.from_lines("gitignore", [line]).patterns
    return PathSpec(patterns)
