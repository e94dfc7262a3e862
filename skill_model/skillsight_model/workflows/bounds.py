"""How far a workflow may go."""

from skillsight_model.limits import KIB, MIB

TEMPLATE_CHARACTERS = 256 * KIB
TEMPLATE_ITERATIONS = 10_000
VALUE_CHARACTERS = 4 * MIB
RUN_CHARACTERS = 256 * MIB
"""The limit on the outputs of all steps together."""
STEPS = 10_000
DEPTH = 16
"""How deeply steps may run other steps or workflows."""
WORKERS = 20


class StepError(Exception):
    """Why a step failed, in sentences. Its `retry` and `on_error` apply."""


def within_limit(characters: int, what: str) -> None:
    if characters > VALUE_CHARACTERS:
        raise StepError(f"{what} is longer than {VALUE_CHARACTERS // MIB} MiB.")
