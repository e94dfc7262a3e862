"""Settings from several files, of which a later one overrides an earlier one key by key."""

from collections.abc import Iterable
from functools import reduce
from pathlib import PurePath
from typing import Any

from skillsight_model.hosts.parsers.settings_files import Table, table


def merge(weaker: Table, stronger: Table) -> Table:
    """Tables are merged at every depth. A key keeps the position that it had first."""
    nested = {
        key: merge(weaker[key], value)
        for key, value in stronger.items()
        if isinstance(value, dict) and isinstance(weaker.get(key), dict)
    }
    return weaker | stronger | nested


class Layers:
    def __init__(self, files: Iterable[tuple[PurePath, Table]]) -> None:
        self.files = tuple(files)
        """Weakest first."""
        self.merged: Table = reduce(merge, (settings for _, settings in self.files), {})

    def value(self, *keys: str) -> Any:
        return table(self.merged, *keys[:-1]).get(keys[-1])

    def origin(self, *keys: str) -> PurePath:
        """The strongest file that has the last of these keys. One of them must have it."""
        return next(
            path
            for path, settings in reversed(self.files)
            if keys[-1] in table(settings, *keys[:-1])
        )
