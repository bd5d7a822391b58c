"""Dates as people and programs write them. The order of day and month is never guessed."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rheumrisk.tables.cells import Cells
from rheumrisk.variables import DateOrder

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]*"
_CLOCK = (
    r"(?:[ t:]+(?P<hour>\d\d?):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))? ?(?P<half>[ap]m)?"
    r" ?(?:z|utc|(?P<zone_hours>[+-]\d\d):?(?P<zone_minutes>\d\d)?)?)?"
)
# Layouts that name the month or start with the year leave no doubt of the order.
_CLEAR = [
    r"(?P<year>\d{4})[-/. ]+(?P<month>\d\d?)[-/. ]+(?P<day>\d\d?)",
    r"(?P<year>(?:1[89]|2\d|99)\d\d)(?P<month>\d\d)(?P<day>\d\d)",
    rf"(?P<day>\d\d?)(?:st|nd|rd|th)?[-/. ]*(?P<month>{_MONTH})[-/., ]*(?P<year>\d{{4}}|\d\d)",
    rf"(?P<month>{_MONTH})[-/. ]*(?P<day>\d\d?)(?:st|nd|rd|th)?[-/., ]+(?P<year>\d{{4}}|\d\d)",
]
_THREE_NUMBERS = r"(?P<first>\d\d?)[-/.] ?(?P<middle>\d\d?)[-/.] ?(?P<last>\d{4}|\d\d)"
_ORDERS: dict[DateOrder, dict[str, str]] = {
    "day_first": {"first": "day", "middle": "month", "last": "year"},
    "month_first": {"first": "month", "middle": "day", "last": "year"},
    "year_first": {"first": "year", "middle": "month", "last": "day"},
}
_PARTS = ["year", "month", "day", "hour", "minute", "second", "half", "zone_hours", "zone_minutes"]
# What databases and spreadsheets hold where there is no date.
_CODES = np.array(
    ["1800-01-01", "1899-12-30", "1899-12-31", "1900-01-01", "2099-12-31"], "datetime64[D]"
).astype(float)
_YEAR_2999 = np.datetime64("2999-01-01").astype(float)
# Two-digit years within a span this short can have only one order.
MOST_YEARS_WITH_TWO_DIGITS = 50
FEWEST_TO_SHOW_A_SWAP = 10


def read_dates(columns: Sequence[Cells], order: DateOrder | None = None) -> list[pd.Series]:
    """Each column's dates, as days since 1970. One order of day and month holds for them all.

    Times of day count only if every column has them.
    """
    parts = [_parts(cells) for cells in columns]
    readings = {
        each: _with_centuries([_in_order(part, each) for part in parts])
        for each in ([order] if order else _ORDERS)
    }
    days = {each: list(map(_days, reading)) for each, reading in readings.items()}
    counts = {each: sum(column.count() for column in found) for each, found in days.items()}
    best, *equals = [each for each in days if counts[each] == max(counts.values())]
    for index, cells in enumerate(columns):
        _refuse_faults(cells, days[best][index], parts[index])
        for other in equals:
            differs = (days[best][index] != days[other][index]) & ~cells.absent
            if differs.any():
                choices = " or ".join([best, *equals])
                problem = (
                    f"can be read as more than one date. Set `follow_up.date_order` to {choices}."
                )
                raise cells.table.fault(cells.header, cells.spread(differs), problem)
    _refuse_unclear_centuries(columns, readings[best], days[best])
    clocks = list(map(_time_of_day, parts))
    timed = all(clock.nunique() > 1 for clock in clocks)
    return [
        cells.spread(day + (clock - _zone(part) if timed else 0))
        for cells, part, day, clock in zip(columns, parts, days[best], clocks, strict=True)
    ]


def _parts(cells: Cells) -> pd.DataFrame:
    """The pieces of each distinct date, as text."""
    words, found = cells.written[~cells.absent].str.lower(), []
    for layout in [*_CLEAR, _THREE_NUMBERS]:
        pieces = words.str.extract(f"^{layout}{_CLOCK}$").dropna(how="all")
        found.append(pieces)
        words = words.drop(pieces.index)
    columns = [*_PARTS, "first", "middle", "last"]
    return pd.concat(found).reindex(index=cells.written.index, columns=columns).astype(str)


def _in_order(parts: pd.DataFrame, order: DateOrder) -> pd.DataFrame:
    """The year, month and day as numbers, and whether the year is `short` of its century."""
    text = {name: parts[name].fillna(parts[place]) for place, name in _ORDERS[order].items()}
    named = text["month"].str[:3].map({name: n for n, name in enumerate(_MONTHS, start=1)})
    numbers = pd.DataFrame(text).apply(pd.to_numeric, errors="coerce").astype(float)
    return numbers.assign(
        month=numbers.month.fillna(named.astype(float)), short=text["year"].str.len() == 2
    )


def _with_centuries(dates: list[pd.DataFrame]) -> list[pd.DataFrame]:
    """Two-digit years in the century that keeps all the years closest together."""
    years = np.unique(pd.concat(dates).year.dropna() % 100)
    if not len(years):
        return dates
    earliest = years[np.argmax(np.diff(years, prepend=years[-1] - 100))]
    earliest += 1900 if earliest >= 50 else 2000
    return [
        each.assign(year=each.year.mask(each.short, earliest + (each.year - earliest) % 100))
        for each in dates
    ]


def _days(dates: pd.DataFrame) -> pd.Series:
    """NaN where the calendar has no such date."""
    months = ((dates.year - 1970) * 12 + dates.month - 1).fillna(0).to_numpy(int)
    first, following = (
        each.astype("datetime64[M]").astype("datetime64[D]").astype(float)
        for each in (months, months + 1)
    )
    day = first + dates.day - 1
    return day.where(dates.month.between(1, 12) & (dates.day >= 1) & (day < following))


def _time_of_day(parts: pd.DataFrame) -> pd.Series:
    hour, minute, second = (parts[name].astype(float).fillna(0) for name in _PARTS[3:6])
    hour = hour.mask(parts.half.notna(), hour % 12 + 12 * (parts.half == "pm"))
    return (hour + minute / 60 + second / 3600) / 24


def _zone(parts: pd.DataFrame) -> pd.Series:
    hours, minutes = (parts[name].astype(float).fillna(0) for name in _PARTS[-2:])
    return (hours + np.copysign(minutes, hours) / 60) / 24


def _refuse_faults(cells: Cells, days: pd.Series, parts: pd.DataFrame) -> None:
    unread, or_missing = days.isna() & ~cells.absent, "list it under `missing` for this column"
    # A spreadsheet that expects the other order makes dates of those it can, and leaves the rest text.
    converted = parts.day.dropna().astype(float)
    swapped = len(converted) >= FEWEST_TO_SHOW_A_SWAP and 1 < converted.max() <= 12
    for rows, problem in (
        (
            days.isin(_CODES) | (days >= _YEAR_2999),
            "looks like a code for no date. If the person was still being followed, give the last "
            f"date on which they were; otherwise {or_missing}.",
        ),
        (
            unread & cells.written.str.fullmatch(r"-?\d{1,6}([.,]\d+)?|\d{10,}(\.\d+)?"),
            "is a number, not a date. Format the column as dates; or, for day numbers or years, "
            "subtract the start from the end under `derived` and name that as `follow_up.time`.",
        ),
        (
            unread & parts.middle.notna(),
            "is not a date, if day and month are in the same order as in the other dates. Mend it.",
        ),
        (
            cells.written.str.fullmatch(r"date .*"),
            "cannot be read, since one of the column's dates is outside the calendar. Mend that one.",
        ),
        (unread, f"is not a date, such as 2019-03-28. Mend it, or {or_missing}."),
        (
            parts.middle.notna() & swapped,
            "is text among dates that all fall on the first 12 days of a month, so a spreadsheet "
            "seems to have swapped their day and month. Import the dates again.",
        ),
    ):
        if rows.any():
            raise cells.table.fault(cells.header, cells.spread(rows), problem)


def _refuse_unclear_centuries(
    columns: Sequence[Cells], dates: Sequence[pd.DataFrame], days: Sequence[pd.Series]
) -> None:
    everyone = pd.concat(days)
    if (everyone.max() - everyone.min()) / 365.25 > MOST_YEARS_WITH_TWO_DIGITS:
        for cells, each in zip(columns, dates, strict=True):
            if each.short.any():
                problem = "could be in either century. Save the years with four digits."
                raise cells.table.fault(cells.header, cells.spread(each.short), problem)
