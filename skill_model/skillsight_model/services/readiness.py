"""What a run needs and does not have."""

from typing import NamedTuple

UNTRUSTED_CURE = "If you trust it, run `skillsight trust` there."


class Lack(NamedTuple):
    need: str
    """One word, such as `model`, `browser`, `tool` or `trust`."""
    reason: str
    cure: str
