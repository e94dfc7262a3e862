"""Checking skills, and fixing them. Named tuples, so that `check` need not import attrs."""

from typing import Literal, NamedTuple

from skillsight_protocol.operation import Operation, RemotePolicy

Severity = Literal["error", "warning", "hint"]


class CheckParams(NamedTuple):
    uris: tuple[str, ...] = ()
    """Files or folders. Without any, the project's files are checked."""
    host: str | None = None
    """The one agent to consider, or `claude-ai` for the rules of an upload there."""
    exclude: tuple[str, ...] = ()
    """Patterns to pass over, as in a `.gitignore` in the first workspace folder."""
    since: str | None = None
    """A git revision. The findings that it has too are left out."""


class Related(NamedTuple):
    uri: str
    line: int
    column: int
    message: str


class OfferedFix(NamedTuple):
    title: str
    safe: bool
    """Whether `skillsight.fix` applies it."""


class Finding(NamedTuple):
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


class CheckResult(NamedTuple):
    findings: tuple[Finding, ...]
    checked: int
    """The number of skills."""
    known: int = 0
    """How many findings `since` left out."""
    notes: tuple[str, ...] = ()
    """What the answer rests on or lacks, where a user could not tell."""


class FixParams(NamedTuple):
    uris: tuple[str, ...] = ()
    host: str | None = None
    dry_run: bool = False
    """Work out the changes, and write nothing."""
    exclude: tuple[str, ...] = ()
    only: str | None = None
    """The URI of the one file to change, such as a script that one of the skills calls."""


class FixedFile(NamedTuple):
    uri: str
    codes: tuple[str, ...]
    """The rule of each finding that was mended."""
    diff: str


class UnfixedFile(NamedTuple):
    uri: str
    reason: str


class FixResult(NamedTuple):
    findings: tuple[Finding, ...]
    """Those in the files as they now are."""
    checked: int
    fixed: tuple[FixedFile, ...]
    failed: tuple[UnfixedFile, ...] = ()
    """The files that have safe fixes, and had to be left as they were."""


class RulesParams(NamedTuple):
    code: str | None = None


class Rule(NamedTuple):
    code: str
    summary: str
    explanation: str
    """Markdown."""


class RulesResult(NamedTuple):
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
