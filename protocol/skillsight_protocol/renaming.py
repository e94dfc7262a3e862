"""Giving a skill another name."""

from typing import Literal

from attrs import frozen

from skillsight_protocol.changes import ChangeReport, Consent
from skillsight_protocol.operation import Operation, RemotePolicy

Certainty = Literal["certain", "doubtful", "unlikely"]


@frozen
class RenameParams(Consent):
    name: str
    """A name or a key."""
    new_name: str


@frozen
class LeftMention:
    """A place where the old name still stands after the rename."""

    uri: str
    """Where the file lies once the rename is done."""
    line: int
    column: int
    """Both count from 1, in code points, in the text as it is before the rename."""
    certainty: Certainty
    """How surely it means this skill. A certain one is in a file that a rename does not edit."""
    reason: str


@frozen(kw_only=True)
class RenameReport(ChangeReport):
    mentions: tuple[LeftMention, ...]
    """The surest first."""
    warnings: tuple[str, ...]


RENAME = Operation(
    "skillsight.rename",
    RenameParams,
    RenameReport,
    RemotePolicy.REMOTE_ROUTED,
    "Rename a skill and all that certainly means it, and list every other mention.",
)
