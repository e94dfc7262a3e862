"""Running, the runs that it leaves, jobs, and trust."""

from typing import Any, Literal, cast

from attrs import Factory, frozen

from skillsight_protocol.changes import Preview
from skillsight_protocol.operation import Notification, Operation, RemotePolicy

TargetKind = Literal["service", "skill", "adapter", "workflow", "remote"]


@frozen
class Target:
    kind: TargetKind
    id: str
    """A service skill's, adapter's or workflow's id, or a skill's name or key. A `remote` target
    is a gateway's slug, which only `skillsight.callRemote` calls."""


@frozen
class RunParams:
    target: Target
    slots: dict[str, str] = Factory(dict)
    """For a workflow, variables."""
    text: str = ""
    """A skill's arguments, notes for a service skill, or a workflow's input."""
    dry_run: bool = False
    confirmed: bool = False
    """The user has agreed to what a `needs-confirmation` error, or a dry run's `confirm`, said."""
    browser: Literal["existing_session", "managed_cdp"] | None = None
    """For an adapter that needs one: the user's own, or one without a window for this run."""
    revision: str | None = None
    """Of a workflow; by default the newest. Its start will do."""
    service: str | None = None
    """Run a workflow as this service does, at the revision that it is bound to."""
    schedule: str | None = None
    """Make a job of a workflow. Without a `revision`, it takes the newest each time."""
    mount: bool = True
    """Whether a skill's workflows are mounted first. New content needs confirmation."""
    token: str | None = None
    """A preview's. With it, `confirmed` holds for exactly what that showed."""
    once: bool = False
    """Run it now, even if it is a service skill that would make a job."""


@frozen
class SlotValue:
    key: str
    value: str


@frozen
class RunStep:
    number: int
    """From 1, in the order of starting. Each attempt has its own."""
    id: str
    """`each_item_0` for one that a step runs, and `call/first` for one of a called workflow."""
    type: str
    workflow: str
    revision: str
    attempt: int
    status: str
    """As a run's, or `waiting` for the user."""
    output: str
    """Its first 500 characters."""
    error: str | None
    started_at: str
    finished_at: str | None


@frozen
class Question:
    number: int
    step: str
    kind: Literal["input", "approval"]
    prompt: str
    text: str
    """The step's input. For an approval, what is to be approved."""


@frozen
class Run:
    kind: str
    """`localRun`, `cloudRun` or `proxied`."""
    run_id: str
    target: Target
    version: str | None
    skill: str | None
    """The key of the skill whose text was sent."""
    slots: tuple[SlotValue, ...]
    text: str
    status: str
    """`running`; `pending`, for a cloud run that is still open; then `success`, `failed`,
    `canceled`, `timeout` or `interrupted`. A proxied call may also end as `awaitingApproval`,
    `denied`, `notRegistered` or `unreachable`."""
    reason: str | None
    """Why it did not succeed."""
    started_at: str
    finished_at: str | None
    job_id: str | None
    workspace_uri: str
    output: str
    """In a list or a notification, only its first 500 characters."""
    columns: tuple[str, ...] | None
    rows: tuple[dict[str, Any], ...] | None
    """What its adapter returned. Null in a list or a notification."""
    revision: str | None
    """Of its workflow. For a proxied call, the one that the service reported."""
    service: str | None
    """The bound service that it ran as."""
    steps: tuple[RunStep, ...]
    """Of its workflow. A notification has those that changed, and a list has up to `stepLimit`."""
    questions: tuple[Question, ...]
    """What it waits for. `skillsight.answerRun` answers one."""


@frozen
class LocalRun(Run):
    kind: Literal["localRun"]


@frozen
class CloudRun(Run):
    kind: Literal["cloudRun"]


@frozen
class Job:
    job_id: str
    target: Target
    slots: tuple[SlotValue, ...]
    text: str
    schedule: str
    time_zone: str
    state: str
    """`active`, `running` or `paused`. The `lastRun` of a paused job may still be running."""
    reason: str | None
    """Why it is paused."""
    failures: int
    """Failed runs in a row."""
    next_run_at: str | None
    last_run: Run | None
    workspace_uri: str
    revision: str | None
    """The one that a workflow's job stays on. Null if it takes the newest."""


@frozen
class CreatedJob(Job):
    created: bool
    """False if the very same job was there already."""
    kind: Literal["job"] = "job"


@frozen
class Lack:
    need: str
    """`model`, `browser`, `adapter`, `skill`, `project`, `account`, `trust`, `tool`,
    `gateway` or `workflow`."""
    reason: str
    cure: str


@frozen
class DryRun:
    target: Target
    route: str
    """The kind of result that running it would give."""
    binding: str | None
    version: str | None
    skill: str | None
    slots: tuple[SlotValue, ...]
    missing: tuple[Lack, ...]
    confirm: str | None
    prompt: str
    adapter: str | None
    """The one that would run first. Its rows would follow the prompt."""
    revision: str | None
    kind: Literal["dryRun"] = "dryRun"
    preview: Preview | None = None
    """If the user has to agree to something first."""


RunResult = LocalRun | CloudRun | CreatedJob | DryRun


@frozen
class RunsParams:
    run_id: str | None = None
    """One run, with all its output. The start of an id will do. A pending one is asked after."""
    limit: int = 50
    before: str | None = None
    """For the next page, the id of the last run of this one."""
    only_open: bool = False
    """Only those that are running or pending, however old."""
    step_limit: int = 0
    """How many of its last steps each run of a list has."""


@frozen
class RunsResult:
    runs: tuple[Run, ...]
    """The newest first, of every workspace."""
    has_older: bool = False
    table: tuple[tuple[str, ...], ...] | None = None
    """For one run whose whole result is an adapter's rows: the head, then each row, as text."""


@frozen
class RunIdParams:
    run_id: str


@frozen
class RerunWay:
    label: str
    job_id: str | None
    """For `skillsight.runJob`."""
    params: RunParams | None
    """In its place, for `skillsight.run`."""


@frozen
class Rerun:
    ways: tuple[RerunWay, ...]
    notice: str
    """What differs from the first time. If it is not empty, show it and let the user choose."""


@frozen
class RunOutput:
    uri: str
    """A read-only file with the run's output."""


@frozen
class RunUpdated:
    run: Run
    appended: str
    """The output since the last notification."""


@frozen
class JobsParams:
    pass


@frozen
class JobsResult:
    jobs: tuple[Job, ...]
    note: str | None = None
    """After a change to a job that was running, what became of its run."""


@frozen
class JobParams:
    job_id: str
    action: Literal["pause", "resume", "remove"]


@frozen
class JobIdParams:
    job_id: str
    refuse_untrusted: bool = False
    """Answer `needs-trust`, for a client that can ask for it. Otherwise the run fails for that."""


@frozen
class TrustParams:
    revoke: bool = False
    job_id: str | None = None
    """The projects of this job's workspace, in place of the present one's."""


@frozen
class TrustResult:
    trusted: bool
    uris: tuple[str, ...]
    """The projects."""


_ROUTED = RemotePolicy.REMOTE_ROUTED
RUN = Operation(
    "skillsight.run",
    RunParams,
    cast(type[RunResult], RunResult),
    _ROUTED,
    "Run a skill, a service skill, an adapter or a workflow. It returns once the run has started.",
    needs_trust=True,
)
RUN_IN_WINDOW = Operation(
    "skillsight.runInWindow",
    RunParams,
    RUN.result,
    RemotePolicy.REMOTE_UNSUPPORTED,
    "As `skillsight.run` with `managed_cdp`, but in a browser window that the user can watch.",
    needs_trust=True,
    refusal=(
        "The browser's window would open on the server's machine, where you cannot see it.",
        "Run it without a window (`managed_cdp`), or in a browser that is up (`existing_session`).",
    ),
)
RUNS = Operation("skillsight/runs", RunsParams, RunsResult, _ROUTED, "Past and present runs.")
RERUN = Operation(
    "skillsight/rerun", RunIdParams, Rerun, _ROUTED, "The ways in which a run can be repeated."
)
CANCEL_RUN = Operation(
    "skillsight.cancelRun", RunIdParams, Run, _ROUTED, "End a run, whichever process started it."
)
OPEN_RUN = Operation(
    "skillsight.openRun", RunIdParams, RunOutput, _ROUTED, "Ask the editor to show a run's output."
)
JOBS = Operation("skillsight/jobs", JobsParams, JobsResult, _ROUTED, "The jobs of every workspace.")
CHANGE_JOB = Operation(
    "skillsight.changeJob",
    JobParams,
    JobsResult,
    _ROUTED,
    "Pause, resume or remove a job. Removing it cancels its run.",
)
RUN_JOB = Operation(
    "skillsight.runJob", JobIdParams, Run, _ROUTED, "Run a job now, out of turn.", needs_trust=True
)
TRUST = Operation(
    "skillsight.trust",
    TrustParams,
    TrustResult,
    _ROUTED,
    "Trust the workspace's projects, or stop trusting them. It never asks.",
)
RUN_UPDATED = Notification(
    "skillsight/runUpdated",
    RunUpdated,
    "A run of this server has started, written output, taken steps or ended.",
)
