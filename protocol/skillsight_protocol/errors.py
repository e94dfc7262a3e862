"""Failures that a user can do something about."""

from enum import StrEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # `check` starts without attrs.
    from skillsight_protocol.changes import Preview


class ErrorCode(StrEnum):
    INVALID_PARAMS = "invalid-params"
    """The request was put wrongly."""
    INVALID_SLOTS = "invalid-slots"
    """A slot is missing, or its value does not fit."""
    INVALID_FILE = "invalid-file"
    """A file is not what it has to be."""
    NOT_READY = "not-ready"
    """Something that a run needs is missing. The message lists all of it."""
    NEEDS_TRUST = "needs-trust"
    """Only trust is missing. Ask the user, call `skillsight.trust`, and try again."""
    NEEDS_CONFIRMATION = "needs-confirmation"
    """Show the user `data.preview`, and try again with the params of their choice."""
    NOT_FOUND = "not-found"
    """Nothing has that name or id."""
    UNAVAILABLE = "unavailable"
    """It is there, but disabled, dropped or not for this caller."""
    CONFLICT = "conflict"
    """It would overwrite or clash with something."""
    FORBIDDEN = "forbidden"
    """It would reach outside what may be read or written."""
    IO_FAILED = "io-failed"
    """The disk or the store failed."""
    FETCH_FAILED = "fetch-failed"
    """A server or a git remote could not be reached, or refused."""
    CANCELED = "canceled"
    """The user stopped it."""
    REMOTE_UNSUPPORTED = "remote-unsupported"
    """It cannot work for a remote client. The hint names what can."""


class SkillsightError(Exception):
    def __init__(
        self, code: ErrorCode, message: str, hint: str = "", preview: "Preview | None" = None
    ) -> None:
        """With a `preview`, the user can still let the request go on."""
        super().__init__(message)
        self.code, self.message, self.hint, self.preview = code, message, hint, preview

    @property
    def with_hint(self) -> str:
        """For where there is room for one text only."""
        return f"{self.message} {self.hint}".strip()

    @property
    def is_wrong_use(self) -> bool:
        return self.code in (ErrorCode.INVALID_PARAMS, ErrorCode.INVALID_SLOTS)
