"""Giving every agent in use the same skills, from one copy."""

from typing import Literal

from attrs import frozen

from skillsight_protocol.changes import ChangeReport, Consent, HostEffect
from skillsight_protocol.operation import Operation, RemotePolicy


@frozen
class UnifyParams(Consent):
    scope: Literal["project", "user"] = "project"
    """The project's skills, or those at home."""
    names: tuple[str, ...] = ()
    """Only these skills, by name or key. By default all."""
    keep: tuple[str, ...] = ()
    """For copies that differ, the key of the one to keep. Without one they are left alone."""
    copy: bool = False
    """Make copies in place of links."""


@frozen
class SkillVersion:
    """One of the contents that the copies of a skill have."""

    key: str
    """What `keep` takes."""
    uri: str
    """Its SKILL.md."""
    label: str
    """The folders that hold it, as plain text."""
    detail: str
    """Which agents load it and when it was last changed, as plain text."""
    hosts: tuple[str, ...]
    """The agents that load it now."""
    diff: str
    """From the first version to this one, with all bundled files."""


@frozen
class DriftedSkill:
    name: str
    versions: tuple[SkillVersion, ...]


@frozen
class LeftAlone:
    """A skill that some agents will still lack, or a copy that is not folded."""

    name: str
    hosts: tuple[str, ...]
    reason: str


@frozen(kw_only=True)
class UnifyReport(ChangeReport):
    unified: bool
    """Whether nothing is left to link, fold or choose. `unify --check` fails if it is false."""
    hosts: tuple[str, ...]
    """The agents in use."""
    effects: tuple[HostEffect, ...]
    drifted: tuple[DriftedSkill, ...]
    """The skills whose copies differ, and of which `keep` names none."""
    left: tuple[LeftAlone, ...]


UNIFY = Operation(
    "skillsight.unify",
    UnifyParams,
    UnifyReport,
    RemotePolicy.REMOTE_ROUTED,
    "Link the skills that an agent in use lacks, and fold equal folders into one.",
)
