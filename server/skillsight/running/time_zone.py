"""The machine's time zone, in which jobs are scheduled."""

from tzlocal import get_localzone_name

from skillsight_protocol.errors import ErrorCode, SkillsightError


def local_zone_name() -> str:
    try:
        return get_localzone_name() or "UTC"
    except (LookupError, ValueError) as error:
        hint = "Set `TZ` to a name such as `Europe/Berlin`."
        raise SkillsightError(
            ErrorCode.NOT_READY, "This machine's time zone has no known name.", hint
        ) from error
