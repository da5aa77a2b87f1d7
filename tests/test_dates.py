from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from echo_daemon.core.errors import BadRequest
from echo_daemon.text.dates import Calendar
from support.home import in_english, texts

SHANGHAI = ZoneInfo("Asia/Shanghai")


def at(text, zone=SHANGHAI):
    return int(datetime.fromisoformat(text).replace(tzinfo=zone).timestamp() * 1000)


CALENDAR = Calendar(at("2027-01-02 00:30"), SHANGHAI)


@pytest.mark.parametrize(
    ("spellings", "start", "end"),
    [
        (
            "2027-01-02|2027/1/2|2027.1.2|20270102|２０２７－０１－０２|1月2日|2027年1月2号|"
            "一月二日|Jan 2|2 January 2027| Today |今天",
            "2027-01-02",
            "2027-01-03",
        ),
        ("yesterday|昨天|Friday|周五", "2027-01-01", "2027-01-02"),
        ("前天|2 days ago|两天前|12月31日|12/31|31/12/2026|Dec 31st, 2026", "2026-12-31", "2027-01-01"),
        ("last week|上周|上個星期", "2026-12-21", "2026-12-28"),
        ("last month|2026-12|12月|december", "2026-12-01", "2027-01-01"),
        ("3d|72h|2026-12-30 00:30|2026-12-29T16:30:00Z", "2026-12-30 00:30", "2026-12-30 00:30"),
    ],
)
def test_dates_as_people_type_them(spellings, start, end):
    assert {typed: CALENDAR.parse(typed) for typed in spellings.split("|")} == dict.fromkeys(
        spellings.split("|"), (at(start), at(end))
    )


@pytest.mark.parametrize(
    ("typed", "reason"), [("1/2/2027", "ambiguous"), ("3/4", "ambiguous"), ("2027-02-30", "cannot"), ("soon", "cannot")]
)
def test_a_doubtful_date_is_refused(typed, reason):
    with pytest.raises(BadRequest, match=reason), in_english():
        CALENDAR.parse(typed)


@given(st.text("0123456789-/.: dhwt年月日十二前天", max_size=14))
def test_any_text_is_a_period_or_a_refusal(typed):
    try:
        with in_english():
            start, end = CALENDAR.parse(typed)
    except BadRequest as refusal:
        assert repr(typed) in str(refusal) or "as a date" in str(refusal)
    else:
        assert start <= end


def test_a_daylight_saving_day_has_23_hours():
    start, end = Calendar(0, ZoneInfo("America/New_York")).parse("2026-03-08")
    assert end - start == 23 * 3_600_000


@pytest.mark.parametrize("zone", ["Asia/Shanghai", "CST-8"])
def test_the_day_is_the_askers_whatever_the_daemons_zone(home, zone):
    home.log().say("the night before", at=at("2026-06-01 23:30")).say(
        "just after midnight", "and on", at=at("2026-06-02 00:30")
    )
    with home.daemon(TZ="America/Los_Angeles"):
        assert texts(home.ask("day", "2026/6/2", "--include-expired", TZ=zone)) == ["just after midnight", "and on"]
        buckets = home.ask("bucket", "--include-expired", TZ=zone)["buckets"]
        assert [(bucket["from"], bucket["count"]) for bucket in buckets] == [
            (at("2026-06-02"), 2),
            (at("2026-06-01"), 1),
        ]
