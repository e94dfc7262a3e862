"""Comparing what git ignores in a skill's folder before and after a rename."""

import os
from collections.abc import Iterator, Mapping
from pathlib import PurePath

from skillsight.workspace.git_ignores import GitIgnores
from skillsight_model.renaming.target import Target


def changes_in_ignoring(
    target: Target, new_folder: str, rewritten: Mapping[str, str]
) -> Iterator[tuple[str, bool]]:
    """Yield each file that git would treat differently, and whether it is ignored until now."""
    # The ignore files inside the folder move along, and are left out.
    above, machine = PurePath(target.folder).parent, target.layout.machine
    before, after = GitIgnores(above, machine), GitIgnores(above, machine, rewritten)
    for folder, _, names in os.walk(target.folder):
        for path in (PurePath(folder, name) for name in names):
            was_ignored = before.ignores(path)
            if was_ignored != after.ignores(new_folder / path.relative_to(target.folder)):
                yield str(path), was_ignored
