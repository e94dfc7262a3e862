from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillsight_model.services.invocation import invocations, written
from skillsight_model.services.schedule import Cron, Every, next_due, parse_schedule
from skillsight_model.services.service import Origin, read_service
from skillsight_model.services.slots import Option, Slot, fill
from skillsight_model.skills.document import Document
from tests.support.servers import ITEMS

BERLIN = ZoneInfo("Europe/Berlin")


@pytest.mark.parametrize(
    ("kind", "value", "cleaned"),
    [
        ("text", "  a b ", "a b"),
        ("text", "a\nb", None),
        ("textarea", "a\nb", "a\nb"),
        ("url", "https://example.org/a?b=c", "https://example.org/a?b=c"),
        ("url", "example.org", None),
        ("url", "file:///etc/passwd", None),
        ("url", "http://[", None),
        ("enum", "twitter", "x"),
        ("enum", "y", None),
        ("platform", "X", "x"),
        ("region", "全球", "全球"),
        ("region", "भारत", "भारत"),
        ("region", "12", None),
        ("schedule_time", "每天 09:00", "每天 09:00"),
        ("schedule_time", "soon", None),
        ("account_list", "@a,\r\n@b\uff0c@a; Two Words", "@a, @b, Two Words"),
        ("account_list", ", ,", None),
    ],
)
def test_values(kind, value, cleaned):
    options = (Option("x", "Twitter"),) if kind in ("enum", "platform") else ()
    filled = fill([Slot("k", "K", kind, options=options)], {"k": value}, lambda *_: None)
    assert (filled.values.get("k"), "k" in filled.problems) == (cleaned, cleaned is None)


@pytest.mark.parametrize(
    ("text", "schedule"),
    [
        ("daily 09:00", Cron("0 9 * * *")),
        ("Weekdays  8:40", Cron("40 8 * * 1-5")),
        ("mon 18:20", Cron("20 18 * * 1")),
        ("every 45m", Every(2700)),
        ("every 2 hours", Every(7200)),
        ("*/5 9-17 * * MON", Cron("*/5 9-17 * * mon")),
        ("每 45 分钟", Every(2700)),
        ("每90秒", Every(90)),
        ("每日7:15", Cron("15 7 * * *")),
        ("每周三 18:20", Cron("20 18 * * 3")),
        ("每周天 1:00", Cron("0 1 * * 0")),
        ("每个工作日 8:40", Cron("40 8 * * 1-5")),
        *(
            (text, None)
            for text in (
                "",
                "daily",
                "daily 24:00",
                "daily 9:5",
                "every 0m",
                "每5秒",
                "every 3 moons",
                "0 0 30 2 *",
                "* * * * * *",
                "@daily",
                "a b c d e",
            )
        ),
    ],
)
def test_schedules(text, schedule):
    assert parse_schedule(text) == schedule


def times(text, start, count):
    moment, found = datetime.fromisoformat(start), []
    for _ in range(count):
        moment = next_due(parse_schedule(text), moment, BERLIN, moment)
        found.append(moment.astimezone(BERLIN).strftime("%d %H:%M%z"))
    return found


def test_clock_changes():
    assert times("daily 02:30", "2026-03-28T12:00Z", 2) == ["29 03:00+0200", "30 02:30+0200"]
    assert times("daily 02:30", "2026-10-24T12:00Z", 2) == ["25 02:30+0200", "26 02:30+0100"]
    assert times("daily 02:30", "2026-10-25T01:10Z", 1) == ["26 02:30+0100"]
    assert times("every 1h", "2026-10-25T00:30Z", 2) == ["25 02:30+0100", "25 03:30+0100"]


def test_an_interval_keeps_its_beat_after_missed_times():
    due, now = datetime(2026, 1, 1, 9, tzinfo=UTC), datetime(2026, 1, 3, 9, 20, tzinfo=UTC)
    assert next_due(Every(3600), now, BERLIN, due) == datetime(2026, 1, 3, 10, tzinfo=UTC)


@given(st.text(st.characters(exclude_characters="\r`")), st.text("ab\"'“\\= \n"))
def test_any_value_survives_being_written_in_a_call(first, second):
    services = {"summary": read_service(ITEMS[0], Origin.CATALOG)[0]}
    (call,) = invocations(
        services, Document(f"/summary topic={written(first)} a note tone={written(second)}\n")
    )
    assert (call.given, call.notes) == ({"topic": first, "tone": second}, "a note")


def test_curly_quotes_hold_a_value_together():
    services = {"summary": read_service(ITEMS[0], Origin.CATALOG)[0]}
    (call,) = invocations(services, Document("/summary topic=“ai, chips” now"))
    assert (call.given, call.notes) == ({"topic": "ai, chips"}, "now")
