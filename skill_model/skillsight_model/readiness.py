"""What a run needs and does not have."""

from typing import NamedTuple

TRUST = "trust"
UNTRUSTED_CURE = "If you trust it, run `skillsight trust` there."


class Lack(NamedTuple):
    need: str
    """One word, such as `model`, `browser`, `tool` or `trust`."""
    reason: str
    cure: str


AGENT_IN_UNTRUSTED_PROJECT = Lack(
    TRUST, "The agent would start in this project, which is not trusted.", UNTRUSTED_CURE
)
