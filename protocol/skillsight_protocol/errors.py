"""Failures that a user can do something about."""

from enum import StrEnum


class ErrorCode(StrEnum):
    INVALID_PARAMS = "invalid-params"
    """The request was put wrongly."""
    NOT_FOUND = "not-found"
    UNAVAILABLE = "unavailable"
    """It is there, but disabled, dropped or not for this caller."""
    CONFLICT = "conflict"
    """It would overwrite or clash with something."""
    FORBIDDEN = "forbidden"
    IO_FAILED = "io-failed"


class SkillsightError(Exception):
    def __init__(self, code: ErrorCode, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.code, self.message, self.hint = code, message, hint
