"""Dates as people type them, in Chinese and English, read in the asker's time zone."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta, tzinfo
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo

from echo_daemon.errors import BadRequest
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
_SHAPES = [
    re.compile(rf"(?<![a-z0-9])(?:{shape})(?!(?<=[a-z0-9])[a-z0-9])" if shape.isascii() else shape)
    for shape in (
        r"(?P<year>[0-9]{4})[-/.](?P<month>[0-9]{1,2})[-/.](?P<day>[0-9]{1,2})",
        r"(?P<year>20[0-9]{2})(?P<month>[01][0-9])(?P<day>[0-3][0-9])",
        r"(?P<year>20[0-9]{2})[-/](?P<month>[0-9]{1,2})",
        rf"(?:(?P<year>[0-9]{{4}}) ?年 ?)?(?P<month>{_NUMBER}) ?月份?(?: ?(?P<day>{_NUMBER}) ?[日号]?)?",
        rf"(?P<month>{_MONTH})\.? {_DAY}{_YEAR}",
        rf"{_DAY}[ -](?:of )?(?P<month>{_MONTH})(?:,?[ -](?P<year>[0-9]{{4}}))?",
        rf"(?P<month>{_MONTH}),? (?P<year>[0-9]{{4}})",
        rf"(?:^|(?:in|during|last) )(?P<month>{_MONTH})(?:$|(?<=.{{6}})(?! i ))",
        rf"(?P<count>{_NUMBER}) ?个?(?P<unit>天|周|星期|礼拜|月|年)之?前",
        r"(?P<count>[0-9]{1,3}|an?) (?P<unit>day|week|month|year)s? ago",
        r"(?:the )?(?:last|past) (?P<span>[0-9]{1,3}) days",
        rf"(?:最近|过去|这)(?P<span>{_NUMBER}) ?天",
        r"(?P<which>上上|上|这|本)?个?(?:周|星期|礼拜)(?P<weekday>[一二三四五六日天])",
        rf"(?:last |on )?(?P<weekday>{'|'.join(_WEEKDAYS)})",
        r"(?P<which>上上|上|这|本)个?(?P<unit>周|星期|礼拜|月)",
        r"(?P<which>last|this) (?P<unit>week|month|year)",
        rf"(?P<name>{'|'.join(sorted(filter(str.isascii, _NAMED), key=len, reverse=True))})",
        r"(?P<name>大前天|(?<![之以目])前天|今[天日晚早年]|昨[天日晚]|去年|(?<![之以目])前年)",
    )
]
_STEPS_BACK = {"this": 0, "这": 0, "本": 0, "last": 1, "上": 1, "上上": 2}
_AGO = re.compile(r"([0-9]{1,5}) ?([hdw])")
_CLOCK = re.compile(r"(.+?)[ t]([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}))?")
_YEAR_LAST = re.compile(r"([0-9]{1,2})[-/.]([0-9]{1,2})(?:[-/.]([0-9]{4}|[0-9]{2}))?")


def time_zone(name: str | None) -> tzinfo | None:
    """An IANA name or an offset such as +08:00. None is this machine's zone."""
    if not name:
        return None
    try:
        return datetime.strptime(name, "%z").tzinfo if name[0] in "+-" else ZoneInfo(name)
    except (ValueError, KeyError, OSError):
        raise BadRequest(f"unknown time zone {name[:60]!r}; use a name such as Asia/Shanghai") from None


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
                for period in self._readings(match, years=9):
                    return period
        raise BadRequest(f"cannot read {typed[:60]!r} as a date; try 2027-01-02, 1月2日, yesterday or 3d")

    def mentioned(self, folded: str) -> tuple[list[Period], str]:
        """The periods that a sentence may mean, newest first, and the sentence without its date."""
        for match in filter(None, (shape.search(folded) for shape in _SHAPES)):
            with suppress(ValueError, OverflowError):
                if periods := list(self._readings(match, years=10)):
                    return periods, f"{folded[: match.start()]} {folded[match.end() :]}"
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
            raise BadRequest(f"{typed!r} is ambiguous: which number is the month? Write it as 2027-01-02 or 1月2日")
        return self.parse(f"{year}-{low}-{high}" if year else f"{low}月{high}日")

    def _readings(self, match: re.Match[str], years: int) -> Iterator[Period]:
        part = {name: value for name, value in match.groupdict().items() if value}
        today = self.local(self.now).date()
        if "month" in part:
            for year in [int(part["year"])] if "year" in part else range(today.year, today.year - years, -1):
                with suppress(ValueError):  # February 29th, in most years
                    day = date(year, _number(part["month"]), _number(part.get("day", "1")))
                    if day <= today or "year" in part:
                        yield self.period("day" if "day" in part else "month", day)
        elif "span" in part:
            yield Period(self.now - _number(part["span"]) * 1000 * _SECONDS["d"], self.period("day", today).end)
        elif weekday := part.get("weekday"):
            index = _WEEKDAYS.index(weekday) if weekday.isascii() else min(6, "一二三四五六日天".index(weekday))
            day = _first_day("week", today, _STEPS_BACK[part.get("which", "this")]) + timedelta(index)
            is_ahead = day > today or (day == today and match[0].startswith("last"))
            yield self.period("day", day - timedelta(7) if is_ahead and "which" not in part else day)
        else:
            if "name" in part:
                unit, back = _NAMED[part["name"]]
            else:
                unit = _UNITS[part["unit"]]
                back = _number(part["count"]) if "count" in part else _STEPS_BACK[part["which"]]
            yield self.period(unit, _first_day(unit, today, back))

    def _instant(self, day: date, clock: time) -> int:
        return int(datetime.combine(day, clock, self.zone).timestamp()) * 1000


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
