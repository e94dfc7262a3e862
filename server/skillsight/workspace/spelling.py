"""Whether a path is there as Linux would see it, on a disk that ignores case too."""

import os
from collections.abc import Collection
from itertools import takewhile

from skillsight.workspace.paths import lineage


def exists_as_spelled(path: str, given: Collection[str]) -> bool:
    """`given` are folders that no skill has spelled, so that their own case does not count."""
    if not os.path.exists(path):
        return False
    written = takewhile(lambda step: step not in given, lineage(path))
    return not any(map(_has_other_case, written))


def _has_other_case(path: str) -> bool:
    folder, name = os.path.split(path)
    if not os.path.lexists(os.path.join(folder, name.swapcase())):
        return False  # This disk minds case, which spares the listing.
    try:
        names = os.listdir(folder)
    except OSError:
        return False
    return name not in names and name.lower() in map(str.lower, names)
