"""How an operation is declared. LSP, the command line and MCP all go by these declarations."""

from enum import StrEnum
from typing import Generic, TypeVar

from attrs import field, frozen, validators

Params = TypeVar("Params")
Result = TypeVar("Result")


class RemotePolicy(StrEnum):
    REMOTE_ROUTED = "remote_routed"
    """Runs on the side that holds the files, whichever side asks."""
    WORKSPACE_AGNOSTIC = "workspace_agnostic"
    """Gives the same answer anywhere."""
    LOCAL_ONLY = "local_only"
    """Concerns the machine that the user sits at."""
    REMOTE_UNSUPPORTED = "remote_unsupported"
    """Refused for a remote client."""


@frozen
class Operation(Generic[Params, Result]):
    name: str
    """`skillsight/name` for a request, `skillsight.name` for a workspace command."""
    params: type[Params]
    result: type[Result]
    remote: RemotePolicy = field(validator=validators.instance_of(RemotePolicy))
    summary: str
    needs_trust: bool = False
    refusal: tuple[str, str] | None = field(default=None)
    """What a remote client is told in place of an answer: the reason, and the alternative."""

    @refusal.validator
    def _explains_itself(self, _: object, refusal: object) -> None:
        refuses = self.remote in (RemotePolicy.LOCAL_ONLY, RemotePolicy.REMOTE_UNSUPPORTED)
        if refuses != bool(refusal):
            raise TypeError(f"{self.name} needs a refusal if, and only if, its policy refuses.")

    @property
    def is_command(self) -> bool:
        return self.name.startswith("skillsight.")


@frozen
class Notification(Generic[Params]):
    name: str
    params: type[Params]
    summary: str
