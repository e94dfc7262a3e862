"""What an operation works on, and how its implementation is declared."""

import os
import threading
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import TYPE_CHECKING, Generic, NamedTuple

from skillsight.operations.trust_gate import require_ready, untrusted_projects
from skillsight.path_wording import system_message
from skillsight.workspace.workspace import Workspace
from skillsight_model.hosts import HOSTS, UPLOAD
from skillsight_model.readiness import Lack
from skillsight_model.wording import code, nearest
from skillsight_protocol.errors import ErrorCode, SkillsightError
from skillsight_protocol.operation import Notification, Operation, Params, Result

if TYPE_CHECKING:
    from skillsight.running.runner import Runner
    from skillsight_model.assistant.listing import Listing
    from skillsight_model.user_only_settings import CatalogSource


class Client:
    """The way back to whoever asked. It may be called on any thread. This one hears nothing."""

    shows_start_of_long_text = False
    """An editor does. A terminal shows its end."""

    def notify(self, notification: Notification[Params], params: Params) -> None:
        pass

    def show(self, uri: str) -> None:
        pass

    def warn(self, message: str) -> None:
        pass


class Session:
    """One front door's hold on a workspace."""

    def __init__(self, workspace: Workspace, client: Client | None = None) -> None:
        self.workspace, self.client = workspace, client or Client()
        self.is_remote = bool(os.environ.get("SSH_CONNECTION"))
        """Whether the user sits at another machine."""
        self.lock = threading.Lock()
        self.runner: Runner | None = None
        """Made for the first run, so that looking at a workspace imports none of that."""
        self.sync_failures: dict[CatalogSource | None, str | None] = {}
        """For each catalog that was synced, why the last try failed, if it did."""
        self.announced: tuple[int, Listing] | None = None
        """The listing that the client knows of, and its revision."""
        self.unanswered: dict[object, set[str | None]] = {}
        """For each request that was previewed, the tokens that the user has yet to approve."""


Handler = Callable[[Session, Params], Result]


class Prepared(NamedTuple, Generic[Result]):
    """An operation's work, not yet started, and all that is missing for it."""

    start: Callable[[], Result]
    lacks: Sequence[Lack] = ()


class Implementation(Generic[Params, Result]):
    """An operation's one implementation. Whichever way it is called, it fails alike."""

    def __init__(
        self, operation: Operation[Params, Result], prepare: Handler[Params, Prepared[Result]]
    ) -> None:
        self.operation, self._prepare = operation, prepare

    def __call__(self, session: Session, params: Params) -> Result:
        if self.operation.refusal and session.is_remote:
            raise SkillsightError(ErrorCode.REMOTE_UNSUPPORTED, *self.operation.refusal)
        try:
            prepared = self._prepare(session, params)
            require_ready(self.operation, prepared.lacks)
            return prepared.start()
        except OSError as error:
            hint = "Check the permissions and the free space."
            raise SkillsightError(ErrorCode.IO_FAILED, f"{system_message(error)}.", hint) from error


def implements(
    operation: Operation[Params, Result],
) -> Callable[[Handler[Params, Result]], Handler[Params, Result]]:
    """Make a function the implementation of an operation.

    If the operation needs trust, it is refused unless every project of the workspace has that.
    """

    def declare(handler: Handler[Params, Result]) -> Handler[Params, Result]:
        def prepare(session: Session, params: Params) -> Prepared[Result]:
            lacks = untrusted_projects(session.workspace.snapshot) if operation.needs_trust else ()
            return Prepared(partial(handler, session, params), lacks)

        return implements_start(operation)(prepare)

    return declare


def implements_start(
    operation: Operation[Params, Result],
) -> Callable[[Handler[Params, Prepared[Result]]], Handler[Params, Result]]:
    """As `implements`, for a handler that works out itself what lacks, and whose trust."""
    return partial(Implementation, operation)


def require_known(word: str | None, known: Collection[str], kind: str) -> None:
    """Refuse a param that is set to none of the known words."""
    if word == UPLOAD and known is HOSTS:
        message = f"{code(word)} is an upload, and no agent that reads your folders."
        hint = f"See `skillsight check --host {UPLOAD}` and `skillsight pack`."
        raise SkillsightError(ErrorCode.INVALID_PARAMS, message, hint)
    if word is not None and word not in known:
        hint = f"The nearest is {code(nearest(word, known) or '')}."
        raise SkillsightError(ErrorCode.INVALID_PARAMS, f"{code(word)} is not {kind}.", hint)
