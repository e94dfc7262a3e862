"""Which members of a table or a list go, stay and come as it gets a new value."""

from typing import Any, NamedTuple

Key = str | int


class Turnover(NamedTuple):
    removed: list[Key]
    kept: list[tuple[Key, Key]]
    """Each by its old and its new key."""
    added: list[Key]
    """They go last. A member that has moved is removed and added, as order can matter."""


def is_same(old: Any, new: Any) -> bool:
    """Unlike `==`, this minds the order of a table's keys."""
    return repr(old) == repr(new)


def turnover(old: Any, new: Any) -> Turnover:
    """Both are dicts, whose members match by key, or lists, whose members match by value."""
    is_table = isinstance(old, dict)
    old_keys, new_keys = (list[Any](side if is_table else range(len(side))) for side in (old, new))
    removed: list[Key] = []
    kept: list[tuple[Key, Key]] = []
    for key in old_keys:
        wanted = new_keys[len(kept) : len(kept) + 1]
        if wanted and (key == wanted[0] if is_table else old[key] == new[wanted[0]]):
            kept.append((key, wanted[0]))
        else:
            removed.append(key)
    return Turnover(removed, kept, new_keys[len(kept) :])
