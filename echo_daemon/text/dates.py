"""Dates as people type them, in Chinese and English, read in the asker's time zone.

- A date without a year is the most recent one, and weeks start on Monday.
- A date whose month cannot be told from its day is refused, never guessed.
- Each shape is a pattern whose named groups say what it gives: see `_readings`.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta, tzinfo
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo

from echo_daemon.core.errors import BadRequest
from echo_daemon.text.folding import fold

Unit = Literal["day", "week", "month", "year"]


class Period(NamedTuple):
    """Unix milliseconds, up to but not including `end`."""

    start: int
    end: int


_MONTHS = "january february march april may june july august september october november december".split()
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_UNITS: dict[str, Unit] = {
    "day": "day",
    "week": "week",
    "month": "month",
    "year": "year",
    "天": "day",
    "周": "week",
    "星期": "week",
    "礼拜": "week",
    "月": "month",
    "年": "year",
}
_NAMED: dict[str, tuple[Unit, int]] = {
    **dict.fromkeys(("today", "tonight", "this morning", "今天", "今日", "今晚", "今早"), ("day", 0)),
    **dict.fromkeys(("yesterday", "last night", "昨天", "昨日", "昨晚"), ("day", 1)),
    **dict.fromkeys(("the day before yesterday", "day before yesterday", "前天"), ("day", 2)),
    "大前天": ("day", 3),
    "今年": ("year", 0),
    "去年": ("year", 1),
    "前年": ("year", 2),
}
_SECONDS = {"h": 3600, "d": 86_400, "w": 7 * 86_400}
_DIGITS = "零一二三四五六七八九"

_MONTH = "|".join(f"{name}|{name[:3]}" for name in _MONTHS) + "|sept"
_NUMBER = r"[0-9]{1,3}|[一二两三四五六七八九十]{1,3}"
_DAY = r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th)?"
_YEAR = r"(?:,? (?P<year>[0-9]{4}))?"
_ENGLISH_NAMES = "|".join(sorted(filter(str.isascii, _NAMED), key=len, reverse=True))

# Each under an example. They are tried in this order, so a longer shape stands before those that are a part of it.
_SHAPE_OF = {
    "2027-01-02": r"(?P<year>[0-9]{4})[-/.](?P<month>[0-9]{1,2})[-/.](?P<day>[0-9]{1,2})",
    "20270102": r"(?P<year>20[0-9]{2})(?P<month>[01][0-9])(?P<day>[0-3][0-9])",
    "2027-01": r"(?P<year>20[0-9]{2})[-/](?P<month>[0-9]{1,2})",
    "2027年1月2日": rf"(?:(?P<year>[0-9]{{4}}) ?年 ?)?(?P<month>{_NUMBER}) ?月份?(?: ?(?P<day>{_NUMBER}) ?[日号]?)?",
    "jan 2nd, 2027": rf"(?P<month>{_MONTH})\.? {_DAY}{_YEAR}",
    "2 january 2027": rf"{_DAY}[ -](?:of )?(?P<month>{_MONTH})(?:,?[ -](?P<year>[0-9]{{4}}))?",
    "january 2027": rf"(?P<month>{_MONTH}),? (?P<year>[0-9]{{4}})",
    # A bare month only if it is the whole text, for "may" and "march" are verbs too.
    "in january": rf"(?:^|(?:in|during|last) )(?P<month>{_MONTH})(?:$|(?<=.{{6}})(?! i ))",
    "三天前": rf"(?P<count>{_NUMBER}) ?个?(?P<unit>天|周|星期|礼拜|月|年)之?前",
    "3 days ago": r"(?P<count>[0-9]{1,3}|an?) (?P<unit>day|week|month|year)s? ago",
    "the last 3 days": r"(?:the )?(?:last|past) (?P<span>[0-9]{1,3}) days",
    "最近三天": rf"(?:最近|过去|这)(?P<span>{_NUMBER}) ?天",
    "上周五": r"(?P<which>上上|上|这|本)?个?(?:周|星期|礼拜)(?P<weekday>[一二三四五六日天])",
    "last friday": rf"(?:last |on )?(?P<weekday>{'|'.join(_WEEKDAYS)})",
    "上个月": r"(?P<which>上上|上|这|本)个?(?P<unit>周|星期|礼拜|月)",
    "last week": r"(?P<which>last|this) (?P<unit>week|month|year)",
    "yesterday": rf"(?P<name>{_ENGLISH_NAMES})",
    # Not the 前天 in 之前天天.
    "昨天": r"(?P<name>大前天|(?<![之以目])前天|今[天日晚早年]|昨[天日晚]|去年|(?<![之以目])前年)",
}
_NOT_IN_A_WORD = r"(?<![a-z0-9])(?:{})(?!(?<=[a-z0-9])[a-z0-9])"
_SHAPES = [re.compile(_NOT_IN_A_WORD.format(shape) if shape.isascii() else shape) for shape in _SHAPE_OF.values()]
_YEARS_BACK = 10  # far enough to reach a February 29th
_STEPS_BACK = {"this": 0, "这": 0, "本": 0, "last": 1, "上": 1, "上上": 2}
_AGO = re.compile(r"([0-9]{1,5}) ?([hdw])")  # 3d
_CLOCK = re.compile(r"(.+?)[ t]([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}))?")  # yesterday 09:30
_YEAR_LAST = re.compile(r"([0-9]{1,2})[-/.]([0-9]{1,2})(?:[-/.]([0-9]{4}|[0-9]{2}))?")  # 31/12/2026


def time_zone(name: str | None) -> tzinfo | None:
    """An IANA name or an offset such as +08:00. None is this machine's zone."""
    if not name:
        return None
    try:
        return datetime.strptime(name, "%z").tzinfo if name[0] in "+-" else ZoneInfo(name)
    except (ValueError, KeyError, OSError):
        raise BadRequest("zone-unknown", name=name[:60]) from None


class Calendar(NamedTuple):
    now: int
    zone: tzinfo | None

    def local(self, moment: int) -> datetime:
        return datetime.fromtimestamp(moment / 1000, self.zone)

    def period(self, unit: Unit, day: date) -> Period:
        """The calendar day, week (from Monday), month or year around a day, however long the clocks make it."""
        first = _first_day(unit, day, 0)
        return Period(self._instant(first, time()), self._instant(_first_day(unit, first, -1), time()))

    def parse(self, typed: str) -> Period:
        """The period that a date stands for. A moment, such as `3d` or `2027-01-02 09:30`, starts and ends at once."""
        text = " ".join(fold(typed).split())
        with suppress(ValueError, OverflowError):
            if (moment := self._moment(text)) is not None:
                return Period(moment, moment)
            if numbers := _YEAR_LAST.fullmatch(text):
                return self._from_numbers(typed, *numbers.groups())
            for match in filter(None, (shape.fullmatch(text) for shape in _SHAPES)):
                for period in self._readings(match):
                    return period
        raise BadRequest("date-unreadable", typed=typed[:60])

    def mentioned(self, folded: str) -> tuple[list[Period], str]:
        """The periods that a sentence may mean, newest first, and the sentence without its date."""
        for match in filter(None, (shape.search(folded) for shape in _SHAPES)):
            with suppress(ValueError, OverflowError):
                if periods := list(self._readings(match)):
                    may_be_a_version = match[0].count(".") == 2  # as in pytz 2024.1.5
                    return periods, folded if may_be_a_version else f"{folded[: match.start()]} {folded[match.end() :]}"
        return [], folded

    def _moment(self, text: str) -> int | None:
        if ago := _AGO.fullmatch(text):
            return self.now - 1000 * int(ago[1]) * _SECONDS[ago[2]]
        if clock := _CLOCK.fullmatch(text):
            day = self.local(self.parse(clock[1]).start).date()
            return self._instant(day, time(int(clock[2]), int(clock[3]), int(clock[4] or 0)))
        if ":" in text:
            stamp = datetime.fromisoformat(text.upper())
            return round(stamp.replace(tzinfo=stamp.tzinfo or self.zone).timestamp() * 1000)
        return int(text) if text.isdecimal() and len(text) == 13 else None

    def _from_numbers(self, typed: str, first: str, second: str, year: str | None) -> Period:
        low, high = sorted((int(first), int(second)))
        if (high <= 12 and low != high) or len(year or "") == 2:
            raise BadRequest("date-ambiguous", typed=typed)
        return self.parse(f"{year}-{low}-{high}" if year else f"{low}月{high}日")

    def _readings(self, match: re.Match[str]) -> Iterator[Period]:
        part = {name: value for name, value in match.groupdict().items() if value}
        today = self.local(self.now).date()
        if "month" in part:
            yield from self._in_each_year(part, today)
        elif "span" in part:
            yield Period(self.now - _number(part["span"]) * 1000 * _SECONDS["d"], self.period("day", today).end)
        elif "weekday" in part:
            yield self.period("day", _weekday(part, today, is_last=match[0].startswith("last")))
        else:
            unit, back = _units_back(part)
            yield self.period(unit, _first_day(unit, today, back))

    def _in_each_year(self, part: dict[str, str], today: date) -> Iterator[Period]:
        years = [int(part["year"])] if "year" in part else range(today.year, today.year - _YEARS_BACK, -1)
        for year in years:
            with suppress(ValueError):  # February 29th, in most years
                day = date(year, _number(part["month"]), _number(part.get("day", "1")))
                if day <= today or "year" in part:
                    yield self.period("day" if "day" in part else "month", day)

    def _instant(self, day: date, clock: time) -> int:
        return int(datetime.combine(day, clock, self.zone).timestamp()) * 1000


def _weekday(part: dict[str, str], today: date, *, is_last: bool) -> date:
    name = part["weekday"]
    index = _WEEKDAYS.index(name) if name.isascii() else min(6, "一二三四五六日天".index(name))
    day = _first_day("week", today, _STEPS_BACK[part.get("which", "this")]) + timedelta(index)
    is_ahead = day > today or (day == today and is_last)
    return day - timedelta(7) if is_ahead and "which" not in part else day


def _units_back(part: dict[str, str]) -> tuple[Unit, int]:
    if "name" in part:
        return _NAMED[part["name"]]
    return _UNITS[part["unit"]], _number(part["count"]) if "count" in part else _STEPS_BACK[part["which"]]


def _first_day(unit: Unit, day: date, back: int) -> date:
    match unit:
        case "day":
            return day - timedelta(back)
        case "week":
            return day - timedelta(day.weekday() + 7 * back)
        case "month":
            year, month = divmod(day.year * 12 + day.month - 1 - back, 12)
            return date(year, month + 1, 1)
        case "year":
            return date(day.year - back, 1, 1)


def _number(word: str) -> int:
    """Digits, a Chinese numeral below 100, "a", or the name of a month."""
    if word.isdecimal():
        return int(word)
    if word.isascii():
        return 1 if word in ("a", "an") else [name[:3] for name in _MONTHS].index(word[:3]) + 1
    tens, ten, ones = word.replace("两", "二").rpartition("十")
    return (10 * _DIGITS.index(tens or "一") if ten else 0) + _DIGITS.index(ones or "零")
