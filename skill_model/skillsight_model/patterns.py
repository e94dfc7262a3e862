"""Regular expressions that cost nothing until they are used."""

import re
from typing import Any, cast


def lazy_pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    """Stands in for `re.compile` at the top of a module. Call its methods, not those of `re`.

    Most patterns are for faults that few files have. Compiling all would take a twentieth of the
    time of a small `check`.
    """
    return cast(re.Pattern[str], _LazyPattern(source, flags))


class _LazyPattern:
    def __init__(self, source: str, flags: int) -> None:
        self._source, self._flags = source, flags

    def __getattr__(self, name: str) -> Any:
        attribute = getattr(re.compile(self._source, self._flags), name)
        setattr(self, name, attribute)  # The next call does not come here.
        return attribute
