"""Settling an install that Skillsight 0.1.0 was killed in. It kept a journal of its own.

Its stages are like today's. The last move is the lock's, and the install has happened if the new
lock has left its stage.
"""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from skillsight.changes.data_paths import install_journal_path
from skillsight.changes.disk_entries import is_there, write_whole
from skillsight.changes.journal import Swap, back_up, remove_stages, revert, unreadable
from skillsight.market.folders import fingerprint_at


def settle_old_install() -> Path | None:
    """Only inside `sole_writer`. Returns a backup, if it had to make one."""
    if not is_there(path := install_journal_path()):
        return None
    journal, swaps = _read(path)
    backup = None
    if journal["swapping"]:
        *skill_swaps, lock_swap = swaps
        for swap in skill_swaps if is_there(lock_swap.stage / "new") else ():
            revert(swap)
        for swap in skill_swaps:
            for side, expected in (("old", swap.old), ("new", swap.new)):
                if fingerprint_at(swap.stage / side) not in (None, expected):
                    backup = back_up(swap.stage / side, swap.path, journal["id"])
        write_whole(path, json.dumps(journal | {"swapping": False}))
    if remove_stages(swaps):
        path.unlink()
    return backup


def _read(path: Path) -> tuple[dict[str, Any], list[Swap]]:
    with suppress(ValueError, LookupError, TypeError):
        journal = json.loads(path.read_bytes())
        if journal["version"] == 1 and {"id", "swapping"} <= journal.keys():
            return journal, [
                Swap(Path(move["path"]), Path(move["stage"]), move["old"], move["new"])
                for move in journal["moves"]
            ]
    raise unreadable(path)
