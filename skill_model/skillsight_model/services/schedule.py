"""When a job is due."""

import re
from datetime import UTC, datetime, timedelta, tzinfo
from typing import NamedTuple

from skillsight_model.text import on_one_line

EXAMPLES = ("daily 09:00", "weekdays 8:40", "mon 18:20", "every 45m", "0 9 1 * *")

_SHORTEST_SECONDS, _LONGEST_SECONDS = 60, 366 * 86_400
_DRIFT = timedelta(minutes=5)
"""A clock that is set back by less than this does not make a job fire a second time."""
_UNITS = {
    **dict.fromkeys(("s", "sec", "second", "seconds", "秒"), 1),
    **dict.fromkeys(("m", "min", "minute", "minutes", "分", "分钟"), 60),
    **dict.fromkeys(("h", "hour", "hours", "时", "小时"), 3600),
    **dict.fromkeys(("d", "day", "days"), 86_400),
}
_WEEK = ("sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday")
_DAYS = {
    **dict.fromkeys(("daily", "每天", "每日"), "*"),
    **dict.fromkeys(("weekdays", "工作日", "每个工作日"), "1-5"),
    **{name: str(day) for day, whole in enumerate(_WEEK) for name in (whole, whole[:3])},
    **{f"每周{name}": str(day % 7) for day, name in enumerate("日一二三四五六天")},
}
_INTERVAL = re.compile(r"(?:every|每) ?([0-9]{1,9}) ?(\D+)")
_AT_A_TIME = re.compile(r"(\D+?) ?([01]?[0-9]|2[0-3])[:\uff1a]([0-5][0-9])")


class Every(NamedTuple):
    seconds: int


class Cron(NamedTuple):
    expression: str


Schedule = Every | Cron


def is_too_frequent(text: str) -> bool:
    """Whether the text is an interval of less than a minute, which no job can have."""
    return 0 < _interval_seconds(text) < _SHORTEST_SECONDS


def _interval_seconds(text: str) -> int:
    interval = _INTERVAL.fullmatch(on_one_line(text.lower()))
    return int(interval[1]) * _UNITS.get(interval[2], 0) if interval else 0


def parse_schedule(text: str) -> Schedule | None:
    if seconds := _interval_seconds(text):
        return Every(seconds) if _SHORTEST_SECONDS <= seconds <= _LONGEST_SECONDS else None
    words = on_one_line(text.lower())
    if (timed := _AT_A_TIME.fullmatch(words)) and timed[1] in _DAYS:
        return Cron(f"{int(timed[3])} {int(timed[2])} * * {_DAYS[timed[1]]}")
    # With six fields cronsim would read seconds, where most people mean a year.
    return (
        Cron(words)
        if words.count(" ") == 4 and _first_after(words, datetime(2000, 1, 1, tzinfo=UTC))
        else None
    )


def next_due(
    schedule: Schedule, now: datetime, zone: tzinfo, last_due: datetime | None = None
) -> datetime:
    """Return the first time after `now`. Times that were missed are not made up one by one."""
    if isinstance(schedule, Every):
        step, start = timedelta(seconds=schedule.seconds), min(last_due or now, now)
        return start + step * ((now - start) // step + 1)
    after = now.astimezone(zone)
    # In the hour that comes twice, the next time on the clock can lie in the past.
    while (due := _first_after(schedule.expression, after)) and due.astimezone(UTC) <= now:
        after = due
    assert due, "A schedule that parsed comes round again."
    return due.astimezone(UTC)


def is_beyond_next(schedule: Schedule, now: datetime, zone: tzinfo, due: datetime) -> bool:
    """Whether waiting until `due` would pass over one of the schedule's times."""
    return due > next_due(schedule, now + _DRIFT, zone)


def _first_after(expression: str, moment: datetime) -> datetime | None:
    from cronsim import CronSim, CronSimError  # `check` starts without it.

    try:
        return next(CronSim(expression, moment), None)
    except (CronSimError, ValueError):
        return None
