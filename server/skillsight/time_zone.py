"""The machine's time zone, under a name from which any later process gets the same rules."""

import io
import os
from contextlib import suppress
from pathlib import Path
from zoneinfo import ZoneInfo

from skillsight_model.wording import code
from skillsight_protocol.errors import ErrorCode, SkillsightError

_SYSTEM_FILE = "/etc/localtime"
# A zone file with no past: two empty headers, after which a POSIX rule governs all times.
_EMPTY_ZONE_FILE = b"TZif2".ljust(44, b"\0") * 2
_USUAL_SUMMER = ",M3.2.0,M11.1.0"
"""The dates that the C library assumes for a rule that has a summer time and gives none."""


def local_zone_name() -> str:
    """Return a name such as `Asia/Tokyo` or, for a zone without one, a rule such as `JST-9`."""
    variable = os.environ.get("TZ")
    try:
        name = _system_zone() if variable is None else variable.removeprefix(":") or "UTC"
        name = name.rpartition("/zoneinfo/")[2]
        if os.path.isabs(name):  # A zone file's last line is the rule that holds from now on.
            name = Path(name).read_bytes().splitlines()[-1].decode()
        zone_named(name)
    except (LookupError, ValueError, OSError) as error:
        zone = f"The time zone {code(variable)}" if variable else "This machine's time zone"
        hint = "Set `TZ` to a name such as `Europe/Berlin`."
        raise SkillsightError(ErrorCode.NOT_READY, f"{zone} is not known.", hint) from error
    return name


def _system_zone() -> str:
    from tzlocal import get_localzone_name  # It is slow to import, and only a new job needs it.

    return get_localzone_name() or (_SYSTEM_FILE if os.path.exists(_SYSTEM_FILE) else "UTC")


def zone_named(name: str) -> ZoneInfo:
    with suppress(LookupError, ValueError):
        return ZoneInfo(name)
    with suppress(ValueError):
        return _ruled_by(name)
    return _ruled_by(name + _USUAL_SUMMER)


def _ruled_by(rule: str) -> ZoneInfo:
    if not any(map(str.isdigit, rule.partition(",")[0])):  # Python 3.11 would take it for UTC.
        raise ValueError(f"{rule} has no offset.")
    return ZoneInfo.from_file(io.BytesIO(_EMPTY_ZONE_FILE + f"\n{rule}\n".encode()))
