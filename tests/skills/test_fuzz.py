"""Seeded fuzzing of the parsers that are our own. `HYPOTHESIS_PROFILE=long` tries far more."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from hypothesis import example, given
from hypothesis import strategies as st

from skillsight.services.published import builtin_services
from skillsight.workspace.workspace import Workspace
from skillsight_model.checks.check import check_calls, check_skill
from skillsight_model.checks.fixing import fix_skill
from skillsight_model.services.schedule import next_due, parse_schedule
from skillsight_model.skills.document import Document


def texts(*pieces, most=12):
    return st.lists(st.sampled_from(pieces) | st.characters(codec="utf-8"), max_size=most).map(
        "".join
    )


FRONT_MATTER = texts(
    *(
        "name: demo\n",
        "description: ",
        "metadata:\n",
        "paths: ",
        "---",
        "\n",
        "\r\n",
        "  ",
        "\t",
        "a",
    ),
    *(
        ": ",
        " #",
        '"',
        "'",
        "[",
        "]",
        "{",
        "}",
        "|",
        ">",
        "&a ",
        "*a",
        "!!",
        "? ",
        "- ",
        "\\",
        "`",
        "\ufeff",
    ),
)
CALLS = texts(
    "platform=",
    "industry_keywords=",
    "x",
    " ",
    '"',
    "'",
    "\\",
    "`",
    "=",
    "\n",
    " /daily-trend-briefing",
)
SCHEDULES = texts(
    *(
        "daily ",
        "every ",
        "mon ",
        "每周",
        "三",
        "每",
        "分钟",
        "m",
        "d",
        "9",
        "0",
        "31",
        "2",
        ":",
        " ",
        "* * ",
        "* ",
    ),
    *("*/", "-", ",", "L", "#", "feb", "²", "٣"),
    most=9,
) | st.lists(
    st.sampled_from(["*", "0", "31", "29", "2", "*/0", "5-1", "L", "1#5", "LW", "7", "²"]),
    min_size=5,
    max_size=5,
).map(" ".join)


def within(findings, text):
    assert not [finding.message for finding in findings if finding.code == "rule-failed"]
    edits = [edit for finding in findings if finding.fix for edit in finding.fix.edits]
    return all(
        0 <= placed.span.start <= placed.span.end <= len(text) for placed in (*findings, *edits)
    )


def test_any_front_matter_is_judged_by_every_agent_and_its_fixes_settle(world):
    path = str(world.skill(".agents/skills/demo"))
    world.link(".claude/skills", "../.agents/skills")
    world.write(
        ".skillsight.toml", 'hosts = ["claude-code", "codex", "opencode", "cursor", "bitfun"]'
    )
    snapshot = Workspace([world.project]).snapshot

    @given(FRONT_MATTER, st.sampled_from(["---\n", "---\nname: demo\ndescription: "]))
    @example("? ---", "---\n")
    @example("# a\n? b", "---\n")
    def holds(middle, head):
        skill = snapshot.skills[path].with_text(path, text := f"{head}{middle}\n---\nBody.\n")
        assert within(check_skill(snapshot, skill, bool), text)
        mended, _ = fix_skill(snapshot, skill, bool, None)
        assert mended.document.text.endswith("\nBody.\n")
        assert fix_skill(snapshot, mended, bool, None)[0].document.text == mended.document.text

    holds()


def test_any_call_gets_findings_inside_its_text(world):
    snapshot, services = (
        Workspace([world.project]).snapshot,
        {service.id: service for service in builtin_services()},
    )

    @given(CALLS)
    def holds(rest):
        text = f"/daily-trend-briefing {rest}"
        assert within(
            check_calls(snapshot, services, "a.md", Document(text), lambda *_: None), text
        )

    holds()


@given(SCHEDULES, st.datetimes(datetime(2020, 1, 1), datetime(2050, 1, 1), timezones=st.just(UTC)))
def test_a_schedule_is_refused_or_comes_round(text, now):
    if schedule := parse_schedule(text):
        assert next_due(schedule, now, ZoneInfo("Europe/Berlin")) > now
