"""Columns of follow-up times: their unit, their faults, and how to know one by its name."""

import re

import pandas as pd

from rheumrisk.tables.cells import Cells
from rheumrisk.tables.identifiers import words_in
from rheumrisk.variables import TimeUnit

_UNITS: dict[TimeUnit, str] = {
    "years": r"[a-z]*(years|yrs)|year|yr",
    "months": r"[a-z]*months|month|mos?|mths?",
    "weeks": r"[a-z]*weeks|week|wks?",
    "days": r"[a-z]*days|day",
    "hours": r"[a-z]*hours|hour|hrs",
}
_ANY_UNIT = r"(years?|yrs?|months?|mos?|mths?|weeks?|wks?|days?|hours?)"
_FOLLOW_UP = r"(followup|fup?|surv(ival)?|os|pfs|dfs|rfs|efs|dss)"
_END = r"(event|death|censor\w*|relapse|recurrence|progression|last(followup|contact|seen))"
_FOLLOW_UP_TIME = re.compile(
    rf"[dr]?time(in)?{_ANY_UNIT}?|years|months|days|p(erson)?(years|yrs|time)|tte|tstop|permth\w*"
    rf"|followup|{_FOLLOW_UP}(time|duration|length|{_ANY_UNIT})(in)?{_ANY_UNIT}?"
    rf"|(time|duration|length|{_ANY_UNIT})(of)?{_FOLLOW_UP}{_ANY_UNIT}?"
    rf"|(time|{_ANY_UNIT})(to|until|2)?{_END}{_ANY_UNIT}?|{_END}time{_ANY_UNIT}?"
)
_MISSING_CODE = re.compile(r"9{2,}[78]?(\.9+)?|8{3,}|7{3,}")
# A code stands out by lying this far past every other time, or by being this much commoner than
# its neighbours.
GAP, SPIKE, NEIGHBOURS = 1.5, 5, 10


def unit_named_in(text: str) -> TimeUnit | None:
    """The one unit of time that a header or label names. That of "5 years" is a length, and no unit."""
    words = words_in(re.sub(r"\d+[\W_]*[A-Za-z][a-z]*", " ", text))
    named = [unit for unit, word in _UNITS.items() if any(re.fullmatch(word, w) for w in words)]
    return named[0] if len(named) == 1 else None


def is_follow_up_time(cells: Cells) -> bool:
    """Whether a column of numbers has a name such as futime, os_months or days_to_death."""
    if not _FOLLOW_UP_TIME.fullmatch("".join(words_in(cells.header))):
        return False
    return bool(cells.numbers.nunique() > 2)


def days_in_durations(cells: Cells) -> pd.Series | None:
    """Each row's days, if the column is pandas's difference of two dates, such as "3 days 06:00:00"."""
    written = cells.written[~cells.absent]
    if written.empty or not written.str.fullmatch(r"-?\d+ days?( \+?[\d:.]+)?").all():
        return None
    return cells.spread(
        (pd.to_timedelta(written) / pd.Timedelta(days=1)).reindex(cells.absent.index)
    )


def missing_codes(times: pd.Series) -> pd.Series:
    """Which times are such as 999, and stand apart from the others."""
    counts, codes = times.value_counts().sort_index(), []
    candidates = counts.index[counts.index >= 97]
    for value in candidates[(candidates * 100).round(6) % 1 == 0]:
        if _MISSING_CODE.fullmatch(f"{value:.10g}"):
            codes.append(value)
    others = counts.drop(codes)

    def stands_apart(code: float) -> bool:
        position = others.index.searchsorted(code)
        near = others.iloc[max(0, position - NEIGHBOURS) : position + NEIGHBOURS]
        return bool(code > GAP * others.index.max() or counts[code] > SPIKE * near.mean())

    return times.isin(list(filter(stands_apart, codes)))
