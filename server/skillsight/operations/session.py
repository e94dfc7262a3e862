"""What an operation works on, and how its implementation is declared."""

from collections.abc import Callable, Collection
from typing import Any

from skillsight.workspace.workspace import Workspace
from skillsight_model.wording import code, nearest
from skillsight_protocol.errors import ErrorCode, SkillsightError
from skillsight_protocol.operation import Operation, Params, Result


class Session:
    """One front door's hold on a workspace."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace


Handler = Callable[[Session, Params], Result]
HANDLERS: dict[str, Handler[Any, Any]] = {}
"""By operation name."""


def implements(
    operation: Operation[Params, Result],
) -> Callable[[Handler[Params, Result]], Handler[Params, Result]]:
    def declare(handler: Handler[Params, Result]) -> Handler[Params, Result]:
        HANDLERS[operation.name] = handler
        return handler

    return declare


def require_known(word: str | None, known: Collection[str], kind: str) -> None:
    """Refuse a param that is set to none of the known words."""
    if word is not None and word not in known:
        hint = f"The nearest is {code(nearest(word, known) or '')}."
        raise SkillsightError(ErrorCode.INVALID_PARAMS, f"{code(word)} is not {kind}.", hint)
