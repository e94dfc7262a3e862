"""The values of a run's `status`. The store needs them too, so this module imports no attrs."""

from enum import StrEnum


class RunStatus(StrEnum):
    RUNNING = "running"
    PENDING = "pending"
    SUCCESS = "success"
    FAILED = "failed"
    CANCELED = "canceled"
    TIMEOUT = "timeout"
    INTERRUPTED = "interrupted"
    # Only a call through the gateway ends in one of these.
    AWAITING_APPROVAL = "awaitingApproval"
    DENIED = "denied"
    NOT_REGISTERED = "notRegistered"
    UNREACHABLE = "unreachable"
