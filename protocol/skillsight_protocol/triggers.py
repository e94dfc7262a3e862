"""Trigger tests: whether the user's own agent picks a skill for the requests that it should."""

from typing import Literal

from attrs import frozen

from skillsight_protocol.changes import Consent, Preview
from skillsight_protocol.operation import Notification, Operation, RemotePolicy

Outcome = Literal["passed", "failed", "error"]


@frozen
class TriggerCase:
    id: str
    """It stays the same while the skill, the request and what is expected of it do."""
    skill: str | None
    """Its name. Null for a `query` that was tried without one."""
    key: str | None
    """That skill's key."""
    query: str
    should_trigger: bool | None
    expected_skill: str | None
    """Another skill that should take the request."""
    uri: str | None
    """The file that has the case. Null for a `query`, and so are the four numbers."""
    line: int | None
    column: int | None
    end_line: int | None
    end_column: int | None
    """Where the request is written: from 1, in code points, and with the end exclusive."""
    picked: tuple[str | None, ...]
    """For each run that ended, the skill that the agent loaded, or null for none."""
    outcome: Outcome | None
    """Null if it has not been run. `error` says nothing about the skill."""
    message: str
    """What happened, in a sentence. Empty if it has not been run."""
    current: bool
    """False once the listing, the agent or the model has changed since the runs."""
    reused: bool = False
    """Whether all its runs were made earlier."""
    previous_outcome: Outcome | None = None
    """Its outcome before this request; with a `description`, that of the present wording."""


@frozen
class Rate:
    count: int
    """The runs in which the skill was picked."""
    runs: int
    low: float
    high: float
    """The 95% interval of the share. The runs of one request count as one observation."""


@frozen
class Taker:
    name: str | None
    """Null for the runs in which the agent picked no skill."""
    runs: int


@frozen
class TriggerScore:
    host: str
    """An agent's id, or `endpoint`, which is no agent's verdict."""
    passed: int
    failed: int
    errors: int
    untried: int
    """Those four count cases."""
    hits: Rate
    false_fires: Rate
    missed_to: tuple[Taker, ...]
    """Who took the runs that the skill should have had. The most first."""
    tested_at: str
    current: bool
    """Whether every case has been run, with today's listing, agent and model."""
    label: str
    """For a lens or a table, such as `Claude Code: 17 of 20 passed`."""
    text: str
    """All of it in whole sentences."""


@frozen
class TriggerProblem:
    uri: str
    line: int
    column: int
    severity: Literal["error", "warning", "hint"]
    message: str


@frozen
class TestedSkill:
    name: str
    key: str
    uri: str
    """Its SKILL.md."""
    uris: tuple[str, ...]
    """Its case files."""
    blocked: str | None
    """Why the agent's model is not offered it. Nothing is run for such a skill."""
    model_sees: str | None
    """`full`, `cut`, `name` or `nothing`. Null if that is not known."""
    as_installed: bool
    """Whether it is a published skill, which is tried as if it were installed."""
    score: TriggerScore | None
    """Null if none of its cases has been run."""
    previous: TriggerScore | None = None
    """The score before this request; with a `description`, that of the present wording."""
    change: str | None = None
    """From `previous` to `score`, in a sentence."""
    notes: tuple[str, ...] = ()


@frozen(kw_only=True)
class EvalParams(Consent):
    names: tuple[str, ...] = ()
    """Names or keys. Without any, each skill of the project that has cases."""
    case_ids: tuple[str, ...] = ()
    """Only these cases."""
    host: str | None = None
    """In place of the configured agent."""
    model: str | None = None
    """In place of the one that the agent is set to use."""
    runs: int = 3
    """For each request."""
    jobs: int = 3
    """How many runs are under way at once."""
    query: str | None = None
    """Try this one request in place of the case files. The named skills should take it."""
    description: str | None = None
    """Try this wording for the one named skill against its present one. No file is touched."""
    fresh: bool = False
    """Reuse no earlier run."""
    ask: bool = False
    """The server asks for trust and consent itself, with `window/showMessageRequest`."""


@frozen
class EvalResult:
    host: str
    """An agent's id, or `endpoint`."""
    model: str | None
    """Null for the agent's default."""
    skills: tuple[TestedSkill, ...]
    cases: tuple[TriggerCase, ...]
    problems: tuple[TriggerProblem, ...]
    """What is wrong in the case files."""
    planned_runs: int
    made_runs: int
    reused_runs: int
    stopped: str | None
    """Why it gave up before the end."""
    passed: bool
    """Whether every case passed and no case file has an error. In a dry run, only the latter."""
    notes: tuple[str, ...]
    preview: Preview | None
    """In a dry run, if there are runs to make."""

    def by_skill(self) -> list[tuple[TestedSkill | None, list[TriggerCase]]]:
        """Each skill with its cases. None stands for a `query` that was tried without a skill."""
        skills = {skill.key: skill for skill in self.skills}
        cases: dict[str | None, list[TriggerCase]] = {key: [] for key in skills}
        for case in self.cases:
            cases.setdefault(case.key, []).append(case)
        return [(skills.get(key or ""), own) for key, own in cases.items()]


@frozen
class EvalsParams:
    names: tuple[str, ...] = ()
    """Names or keys. Without any, each skill of the project that has cases."""
    host: str | None = None
    """By default the agent that was tested here last, or else the configured one."""


@frozen
class EvalsResult:
    host: str | None
    """Null if no agent was tested or is configured."""
    skills: tuple[TestedSkill, ...]
    cases: tuple[TriggerCase, ...]
    problems: tuple[TriggerProblem, ...]


@frozen
class CaseTested:
    case: TriggerCase


EVAL = Operation(
    "skillsight.eval",
    EvalParams,
    EvalResult,
    RemotePolicy.REMOTE_ROUTED,
    "Ask the user's agent which skill it picks for each request. It says first how many runs that "
    "takes, shows progress, and returns at the end. A cancel keeps the runs that are done.",
    needs_trust=True,
)
EVALS = Operation(
    "skillsight/evals",
    EvalsParams,
    EvalsResult,
    RemotePolicy.REMOTE_ROUTED,
    "The trigger tests with their last results. It starts no agent.",
)
CASE_TESTED = Notification(
    "skillsight/caseTested", CaseTested, "`skillsight.eval` has the outcome of one more case."
)
