"""Failures that cost one skill, plugin or market, while the rest of a command goes on."""

from collections.abc import Iterator
from contextlib import contextmanager

from skillsight_model.market.refusal import RefusedError
from skillsight_model.wording import code
from skillsight_protocol import market as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError

Refusals = dict[str, SkillsightError]
"""By the name of what was refused."""


@contextmanager
def refusing(name: str, refusals: Refusals) -> Iterator[None]:
    """Note a failure under this name instead of raising it. A cancel still ends the command."""
    try:
        yield
    except RefusedError as error:
        refusals[name] = SkillsightError(ErrorCode.INVALID_FILE, str(error))
    except OSError as error:
        hint = "Check the permissions and the free space."
        refusals[name] = SkillsightError(ErrorCode.IO_FAILED, f"{error}.", hint)
    except SkillsightError as error:
        if error.code is ErrorCode.CANCELED:
            raise
        refusals[name] = error


def as_refusals(refusals: Refusals) -> tuple[wire.Refusal, ...]:
    return tuple(wire.Refusal(name, error.with_hint) for name, error in refusals.items())


def as_failure(refusals: Refusals) -> SkillsightError:
    """Join the refusals into one error, for a command that has nothing else to report."""
    first = next(iter(refusals.values()))
    message = " ".join(
        f"{code(name)} is refused. {error.message}" for name, error in refusals.items()
    )
    return SkillsightError(first.code, message, first.hint)
