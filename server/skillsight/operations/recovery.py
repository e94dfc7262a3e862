"""Settling a change whose process was killed. Every start imports this."""

from collections.abc import Callable

from skillsight.changes.data_paths import install_journal_path, journal_path
from skillsight.path_wording import slashed
from skillsight_protocol.errors import SkillsightError


def finish_interrupted(tell: Callable[[str], None]) -> None:
    """Whatever has started goes on, even if the change cannot be settled."""
    if not (journal_path().exists() or install_journal_path().exists()):
        return
    # Only a start after a kill pays for these imports.
    from skillsight.changes.journal import settle, sole_writer
    from skillsight.market.old_journal import settle_old_install

    try:
        with sole_writer(wait=False) as is_abandoned:
            backups = [settle_old_install(), settle()] if is_abandoned else []
    except (OSError, SkillsightError) as error:
        tell(f"A change was cut short, and cannot be settled yet: {error}")
        return
    for backup in filter(None, backups):
        tell(f"A change was cut short. What was edited since is kept in {slashed(backup)}.")
