"""Which of a source's adapters the user wants: patterns of ids, of which the last that fits counts.

An id after `!` is one that the user has removed.
"""

from collections.abc import Iterable
from fnmatch import fnmatchcase

AllowList = tuple[str, ...]
ALL: AllowList = ("*",)


def allows(allow_list: AllowList, adapter_id: str) -> bool:
    for pattern in reversed(allow_list):
        if pattern == f"!{adapter_id}":
            return False
        if pattern == adapter_id or fnmatchcase(adapter_id, pattern):
            return True
    return False


def extended(allow_list: AllowList, patterns: Iterable[str]) -> AllowList:
    added = tuple(dict.fromkeys(patterns))
    return (*(pattern for pattern in allow_list if pattern not in added), *added)


def without(allow_list: AllowList, adapter_id: str) -> AllowList:
    return extended(allow_list, [f"!{adapter_id}"])
