"""Fetching skills, and changing what is installed. Every start imports this one file."""

from collections.abc import Callable
from pathlib import Path

from platformdirs import user_data_path


def state_path(name: str) -> Path:
    return user_data_path("skillsight", appauthor=False) / "market" / name


def journal_path() -> Path:
    """It is there while a change is under way, or after one was cut short."""
    return state_path("journal.json")


def finish_interrupted(tell: Callable[[str], None]) -> None:
    """Settle a change whose process was killed. Whatever has started goes on if that fails."""
    if journal_path().exists():
        from skillsight.market.publishing import settle_if_abandoned

        settle_if_abandoned(tell)
