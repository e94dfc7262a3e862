"""Matching an agent's globs. As one regular expression, `*a*a*a…` would take exponential time."""

import re
from collections.abc import Mapping


def fits(glob: str, wildcards: Mapping[str, str], text: str) -> bool:
    """`wildcards` has a regular expression for each sign. A longer sign comes before its parts."""
    ends = {0}
    for part in re.split(f"({'|'.join(map(re.escape, wildcards))})", glob):
        if part in wildcards:
            covers = re.compile(wildcards[part]).fullmatch
            later = range(min(ends), len(text) + 1)
            ends = {end for end in later if any(covers(text, at, end) for at in ends if at <= end)}
        else:
            ends = {at + len(part) for at in ends if text.startswith(part, at)}
        if not ends:
            return False
    return len(text) in ends
