"""A change's effect on each agent, for its preview and its report."""

from collections.abc import Iterable

from skillsight.changes.previews import labelled
from skillsight_model.workspace.comparison import Difference, Outcome, effects_in_words
from skillsight_model.workspace.listings import Sees
from skillsight_protocol.changes import HostEffect


def effect_lines(found: Iterable[Difference], intended_harm: bool = False) -> str:
    """Notes for `propose`. A loss is a warning, unless it is what the user asked for."""
    return "".join(
        labelled("warning" if shift.is_harm and not intended_harm else "effect", text)
        for shift, text in effects_in_words(found)
    )


def effects_to_wire(found: Iterable[Difference]) -> tuple[HostEffect, ...]:
    return tuple(
        HostEffect(host.id, name, _state(before), _state(after), _sees(before), _sees(after))
        for host, name, _, before, after in found
    )


def _state(outcome: Outcome | None) -> str | None:
    return outcome.verdict.state.value if outcome else None


def _sees(outcome: Outcome | None) -> str | None:
    sees = outcome.sees if outcome else Sees.NOTHING
    return sees.value if sees else None
