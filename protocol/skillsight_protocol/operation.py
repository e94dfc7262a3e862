"""How an operation is declared. LSP, the command line and MCP all go by these declarations."""

from enum import StrEnum
from typing import Generic, NamedTuple, TypeVar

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


class Operation(Generic[Params, Result]):
    def __init__(
        self,
        name: str,
        params: type[Params],
        result: type[Result],
        remote: RemotePolicy,
        summary: str,
        needs_trust: bool = False,
        refusal: tuple[str, str] | None = None,
    ) -> None:
        """`refusal` is what a remote client is told instead: the reason, and the alternative."""
        if not isinstance(remote, RemotePolicy):
            raise TypeError(f"{name} needs a remote policy.")
        if bool(refusal) != (remote in (RemotePolicy.LOCAL_ONLY, RemotePolicy.REMOTE_UNSUPPORTED)):
            raise TypeError(f"{name} needs a refusal if, and only if, its policy refuses.")
        self.name, self.params, self.result, self.summary = name, params, result, summary
        self.remote, self.needs_trust, self.refusal = remote, needs_trust, refusal

    @property
    def is_command(self) -> bool:
        return names_command(self.name)


def names_command(name: str) -> bool:
    """`skillsight/name` is a request, and `skillsight.name` a workspace command."""
    return name.startswith("skillsight.")


class Notification(NamedTuple, Generic[Params]):
    name: str
    params: type[Params]
    summary: str
