"""Dates as people type them, in local time."""

from __future__ import annotations

import re
from datetime import datetime, timedelta

from cockpit.text.words import nfc

EXAMPLES = "30d, 2026-04, 2026-04-14, april, 4월, monday or last week"
_MONTHS = "january february march april may june july august september october november december"
_DAYS_AGO = {"today": 0, "오늘": 0, "yesterday": 1, "어제": 1}
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_CALENDAR = r"(this|last|이번|지난|저번)[ _-]?(week|month|주|달)"
_HOURS = {"h": 1, "시간": 1, "d": 24, "일": 24, "w": 168, "주": 168}
_HOURS |= {"m": 720, "mo": 720, "개월": 720, "달": 720, "y": 8760}
_NUMERIC = r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?"
_KOREAN = r"(?:(\d{4})년 ?)?(?:(\d\d?)월 ?(?:(\d\d?)일)?)?"


def period(text: str, now: float) -> tuple[float, float]:
    """The start and end of what `text` names. An age such as 30d is one moment.

    A month with no year is the latest such month, and so is a day of the week. Weeks begin on
    Monday. Raises ValueError.
    """
    try:
        start, end = _period(nfc(text).strip().lower(), datetime.fromtimestamp(now))
        return start.timestamp(), end.timestamp()
    except (ValueError, OverflowError, OSError):
        raise ValueError(f"{text!r} is not a date; try {EXAMPLES}") from None


def mentioned_month(text: str, now: float) -> tuple[float, float] | None:
    """The month that a sentence speaks of, as in "last April", "3 May, 2026" or "4월에"."""
    names, text = "|".join(_MONTHS.split()), text.lower()
    if not any(name in text for name in (*_MONTHS.split(), "월")):
        return None
    found = re.search(rf"\b({names})(?: \d\d?(?:st|nd|rd|th)?)?,? (\d{{4}})\b", text)
    found = found or re.search(rf"\b(?:in|last|of|during) ({names})\b()", text)
    if found:
        month, year = _MONTHS.split().index(found[1]) + 1, found[2]
        text = f"{year}-{month}" if year else f"{month}월"
    elif korean := re.search(r"(?:\d{4}년 ?)?(?<!\d)\d\d?월", text):
        text = korean[0]
    else:
        return None
    try:
        return period(text, now)
    except ValueError:
        return None


def _period(text: str, now: datetime) -> tuple[datetime, datetime]:
    if text in _DAYS_AGO:
        then = now - timedelta(days=_DAYS_AGO[text])
        return _span(then.year, then.month, then.day)
    if named := re.fullmatch(_CALENDAR, text):
        is_past = named[1] not in ("this", "이번")
        if named[2] in ("month", "달"):
            then = now.replace(day=1) - timedelta(days=is_past)
            return _span(then.year, then.month, None)
        then = now - timedelta(days=now.weekday() + 7 * is_past)
        monday = datetime(then.year, then.month, then.day)
        return monday, monday + timedelta(days=7)
    weekday = re.sub("^last[ _-]?", "", text)
    for number, (name, korean) in enumerate(zip(_WEEKDAYS.split(), "월화수목금토일", strict=True)):
        if (len(weekday) >= 3 and name.startswith(weekday)) or text == f"{korean}요일":
            then = now - timedelta(days=(now.weekday() - number) % 7 or 7 * (weekday != text))
            return _span(then.year, then.month, then.day)
    if (age := re.fullmatch(r"(\d{1,5}) ?(\D+)", text)) and age[2] in _HOURS:
        then = now - timedelta(hours=int(age[1]) * _HOURS[age[2]])
        return then, then
    for number, name in enumerate(_MONTHS.split(), 1):
        if len(text) >= 3 and name.startswith(text):
            text = f"{number}월"
    if text and (date := re.fullmatch(_NUMERIC, text) or re.fullmatch(_KOREAN, text)):
        year, month, day = (int(part) if part else None for part in date.groups())
        is_ahead = (month or 1, day or 1) > (now.month, now.day)
        return _span(now.year - is_ahead if year is None else year, month, day)
    moment = datetime.fromisoformat(text.upper())
    return moment, moment


def _span(year: int, month: int | None, day: int | None) -> tuple[datetime, datetime]:
    if month is None:
        return datetime(year, 1, 1), datetime(year + 1, 1, 1)
    if day is None:
        return datetime(year, month, 1), datetime(year + month // 12, month % 12 + 1, 1)
    return datetime(year, month, day), datetime(year, month, day) + timedelta(days=1)
