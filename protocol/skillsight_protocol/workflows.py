"""The workspace's catalog of workflows, its services, and the gateway. None of it takes YAML."""

from typing import Literal

from attrs import frozen

from skillsight_protocol.changes import Preview
from skillsight_protocol.operation import Operation, RemotePolicy
from skillsight_protocol.runs import Run


@frozen
class MountParams:
    skill: str | None = None
    """A name or a key."""
    uri: str | None = None
    """In its place, a skill's folder or any saved file in it."""
    dry_run: bool = False
    confirmed: bool = False
    """The user approves the diffs. Without a `token`, it is refused if this server has shown other
    diffs for the skill that are still unanswered, and the error comes again."""
    ask: bool = False
    """The server asks for that approval itself, with `window/showMessageRequest`."""
    token: str | None = None
    """A preview's. With it, `confirmed` holds for exactly what that showed."""


@frozen
class Note:
    line: int
    code: str
    """The rule."""
    message: str


@frozen
class Drift:
    service: str | None
    """The one that is not on the newest revision. Null where it is the file that differs."""
    message: str


@frozen
class Mounted:
    id: str
    revision: str
    changed: bool
    """False if this content was the newest revision already."""
    previous: str | None
    uri: str
    diff: str
    warnings: tuple[Note, ...]
    drift: tuple[Drift, ...]
    """As it is after the mount."""


@frozen
class Refused:
    id: str | None
    uri: str
    line: int
    reason: str
    """The first of its problems."""
    problems: tuple[Note, ...]


@frozen
class MountResult:
    skill: str
    """Its key."""
    mounted: tuple[Mounted, ...]
    """In a dry run, what would be."""
    refused: tuple[Refused, ...]
    text: str = ""
    """All of it but the diffs, as plain text."""
    preview: Preview | None = None
    """In a dry run, if there is something to approve."""


@frozen
class WorkflowsParams:
    id: str | None = None


@frozen
class WorkflowRevision:
    revision: str
    mounted_at: str


@frozen
class WorkflowService:
    name: str
    workflow: str
    revision: str
    bound_at: str
    slug: str | None
    """What the gateway knows it by, as the user recorded it."""
    exposed_at: str | None


@frozen
class Workflow:
    id: str
    description: str
    revision: str
    """The newest, which a run takes unless it names another."""
    revisions: tuple[WorkflowRevision, ...]
    """The newest first."""
    skill: str
    """Its key."""
    uri: str | None
    """Null if its file is gone."""
    file_revision: str | None
    services: tuple[WorkflowService, ...]
    drift: tuple[Drift, ...]


@frozen
class Unmounted:
    id: str
    skill: str
    uri: str


@frozen
class WorkflowsResult:
    workflows: tuple[Workflow, ...]
    unmounted: tuple[Unmounted, ...]
    """What skills ship that is not in the catalog."""


@frozen
class UnmountParams:
    id: str


@frozen
class BindParams:
    id: str
    revision: str | None = None
    """By default the newest. Its start will do."""
    service: str | None = None
    """By default the workflow's id."""


@frozen
class UnbindParams:
    service: str


@frozen
class ExposeParams:
    service: str
    slug: str | None = None
    """Null takes the record back."""


@frozen
class AnswerParams:
    run_id: str
    approved: bool
    """False rejects an approval, or declines to give input."""
    text: str = ""
    """The input, the edited text that is approved, or the reason for rejecting."""
    question: int | None = None
    """Its `number`. Needed only if several wait."""


@frozen
class RemoteServicesParams:
    pass


@frozen
class RemoteService:
    id: str
    slug: str
    name: str
    description: str
    connected: bool
    """False if the gateway lacks the user's credential for it."""


@frozen
class RemoteServicesResult:
    services: tuple[RemoteService, ...]


@frozen
class CallRemoteParams:
    slug: str
    text: str = ""
    """The prompt, for a workflow service."""
    path: str = "invoke/chat:stream"
    """Below the address that the gateway has for the service."""
    method: str | None = None
    """By default POST if there is a prompt or a body to send, else GET."""
    body: str | None = None
    """JSON, in place of the prompt."""


@frozen
class Proxied(Run):
    """A call through the gateway. Whatever its status, nothing ran on this machine."""

    kind: Literal["proxied"]
    http_status: int | None
    request_id: str | None
    """Of the approval that is pending, or was refused."""
    approve_url: str | None


_ROUTED = RemotePolicy.REMOTE_ROUTED
WORKFLOWS = Operation(
    "skillsight/workflows",
    WorkflowsParams,
    WorkflowsResult,
    _ROUTED,
    "The mounted workflows, with their services and drift.",
)
MOUNT = Operation(
    "skillsight.mountWorkflows",
    MountParams,
    MountResult,
    _ROUTED,
    "Take a skill's saved workflows into the catalog. New content needs confirmation.",
)
UNMOUNT = Operation(
    "skillsight.unmountWorkflow",
    UnmountParams,
    WorkflowsResult,
    _ROUTED,
    "Remove all revisions of a workflow that no service uses and no job starts.",
)
BIND = Operation(
    "skillsight.bindWorkflow",
    BindParams,
    WorkflowService,
    _ROUTED,
    "Put a service on one revision, until it is bound again.",
)
UNBIND = Operation(
    "skillsight.unbindWorkflow", UnbindParams, WorkflowsResult, _ROUTED, "Remove a service."
)
EXPOSE = Operation(
    "skillsight.exposeWorkflow",
    ExposeParams,
    WorkflowService,
    _ROUTED,
    "Record a service's slug in the gateway. Nothing is sent there.",
)
ANSWER = Operation(
    "skillsight.answerRun",
    AnswerParams,
    Run,
    _ROUTED,
    "Give the user's answer to one of a run's `questions`, whichever process runs it.",
)
REMOTE_SERVICES = Operation(
    "skillsight/remoteServices",
    RemoteServicesParams,
    RemoteServicesResult,
    _ROUTED,
    "Ask the gateway for its services.",
)
CALL_REMOTE = Operation(
    "skillsight.callRemote",
    CallRemoteParams,
    Proxied,
    _ROUTED,
    "Call one of the gateway's services. It is tracked as a run, and returns when that has ended.",
)
OPERATIONS = (WORKFLOWS, MOUNT, UNMOUNT, BIND, UNBIND, EXPOSE, ANSWER, REMOTE_SERVICES, CALL_REMOTE)
