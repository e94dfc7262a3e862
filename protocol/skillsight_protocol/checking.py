"""Checking skills, and fixing them."""

from typing import Literal

from attrs import frozen

from skillsight_protocol.operation import Operation, RemotePolicy

Severity = Literal["error", "warning", "hint"]


@frozen
class CheckParams:
    uris: tuple[str, ...] = ()
    """Files or folders. Without any, the project's files are checked."""
    host: str | None = None
    """The one agent to consider."""


@frozen
class Related:
    uri: str
    line: int
    column: int
    message: str


@frozen
class OfferedFix:
    title: str
    safe: bool
    """Whether `skillsight.fix` applies it."""


@frozen
class Finding:
    """Lines and columns count from 1, columns in code points. The end is exclusive."""

    uri: str
    line: int
    column: int
    end_line: int
    end_column: int
    code: str
    severity: Severity
    message: str
    hosts: tuple[str, ...]
    """The agents that it concerns."""
    excerpt: str
    """The line on which it starts, or the part around it of a very long one."""
    excerpt_column: int
    """The column at which the excerpt starts."""
    fix: OfferedFix | None
    related: tuple[Related, ...]


@frozen
class CheckResult:
    findings: tuple[Finding, ...]
    checked: int
    """The number of skills."""


@frozen
class FixParams(CheckParams):
    dry_run: bool = False
    """Work out the changes, and write nothing."""


@frozen
class FixedFile:
    uri: str
    codes: tuple[str, ...]
    """The rule of each finding that was mended."""
    diff: str


@frozen
class FixResult(CheckResult):
    """The findings are those in the files as they now are."""

    fixed: tuple[FixedFile, ...]


@frozen
class RulesParams:
    code: str | None = None


@frozen
class Rule:
    code: str
    summary: str
    explanation: str
    """Markdown."""


@frozen
class RulesResult:
    rules: tuple[Rule, ...]


CHECK = Operation(
    "skillsight/check",
    CheckParams,
    CheckResult,
    RemotePolicy.REMOTE_ROUTED,
    "The findings in saved files.",
)
FIX = Operation(
    "skillsight.fix",
    FixParams,
    FixResult,
    RemotePolicy.REMOTE_ROUTED,
    "Apply the safe fixes to saved files.",
)
RULES = Operation(
    "skillsight/rules",
    RulesParams,
    RulesResult,
    RemotePolicy.WORKSPACE_AGNOSTIC,
    "All rules, or one.",
)
