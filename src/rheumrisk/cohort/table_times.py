"""When each person in a user's table entered follow-up and left it."""

import logging
from collections.abc import Callable

import pandas as pd

from rheumrisk.cohort.settings import FollowUp
from rheumrisk.cohort.table_columns import TableColumns
from rheumrisk.errors import StudyError
from rheumrisk.tables.cells import Cells
from rheumrisk.tables.dates import read_dates
from rheumrisk.tables.extremes import extreme_value_note
from rheumrisk.tables.identifiers import is_date
from rheumrisk.tables.inference import parse_column
from rheumrisk.tables.times import days_in_durations, missing_codes, unit_named_in
from rheumrisk.variables import UNITS_IN_A_YEAR, TimeUnit, Variable

log = logging.getLogger("rheumrisk")


def time_unit(columns: TableColumns, follow_up: FollowUp) -> TimeUnit | None:
    """The unit that the study gives, or that the time column plainly names. Dates give years."""
    if not follow_up.time:
        return follow_up.unit or "years"
    in_days = days_in_durations(columns.cells(follow_up.time)) is not None
    return follow_up.unit or _unit_of(columns, follow_up.time) or ("days" if in_days else None)


def read_times(columns: TableColumns, follow_up: FollowUp, unit: TimeUnit | None) -> pd.DataFrame:
    """Each row's `time` and `entry`. Faults count only among those whom the study includes."""
    entry = columns.cells(follow_up.entry) if follow_up.entry else None
    if follow_up.time:
        ended = columns.cells(follow_up.time)
        times = {"time": _numbers(columns, follow_up.time, unit)}
    else:
        started, ended = (columns.cells(str(name)) for name in (follow_up.start, follow_up.end))
        dated = [started, ended, *([entry] if entry and is_date(entry) else [])]
        start, *later = read_dates(dated, follow_up.date_order)
        per_day = UNITS_IN_A_YEAR[unit or "years"] / UNITS_IN_A_YEAR["days"]
        # Rounded, so that the same length of time is a tie whatever the dates.
        lengths = [((date - start).round(7) * per_day).round(10) for date in later]
        times = dict(zip(("time", "entry"), lengths, strict=False))
        _refusal(columns, ended)(times["time"] < 0, f"is before the date in '{started.header}'.")
    if entry and "entry" not in times:
        times["entry"] = _numbers(columns, str(follow_up.entry), unit)
    if entry:
        _refusal(columns, entry)(
            times["entry"] > times["time"],
            f"is after the end of follow-up in '{ended.header}'. Both count from the same origin, "
            "in the same unit.",
        )
    found = pd.DataFrame({"entry": 0.0} | times)
    if note := extreme_value_note(found.time[columns.included]):
        log.warning("%s, follow-up times %s", columns.table.name, note)
    # Someone who entered before the clock started was at risk from the start.
    return found.assign(time=found.time.where(found.time >= 0), entry=found.entry.clip(lower=0))


def _unit_of(columns: TableColumns, name: str) -> TimeUnit | None:
    wording, header = columns.wording(name), columns.cells(name).header
    texts = wording.unit, header, wording.label, columns.table.column_labels.get(header, "")
    return next(filter(None, map(unit_named_in, texts)), None)


def _numbers(columns: TableColumns, name: str, unit: TimeUnit | None) -> pd.Series:
    cells = columns.cells(name)
    if unit and (named := _unit_of(columns, name)) not in (None, unit):
        ratio = UNITS_IN_A_YEAR[str(named)] / UNITS_IN_A_YEAR[unit]
        raise StudyError(
            f"follow_up: '{name}' seems to be in {named}, but the study's unit is {unit}. `unit` "
            f"converts nothing: give the unit and the horizons in {named}, or convert the column "
            f"under `derived`, as in `{unit}: {name} / {ratio:.6g}`, and name that."
        )
    if is_date(cells):
        raise StudyError(
            f"follow_up: '{name}' holds dates, not lengths of time. Name the dates on which "
            "follow-up starts and ends as `start` and `end`, in place of `time`."
        )
    limits, or_missing = columns.wording(name).limits, "list it under `missing` for this column"
    variable = Variable(name=name, kind="number", unit=unit or "", limits=limits)
    if unit and (days := days_in_durations(cells)) is not None:
        times = days * (UNITS_IN_A_YEAR[unit] / UNITS_IN_A_YEAR["days"])
    else:
        times = parse_column(cells, variable, True, advice=f"Mend it, or {or_missing}.")
    refuse = _refusal(columns, cells)
    refuse(times < 0, f"is a negative time. Mend it or, if it is a code, {or_missing}.")
    if not limits:
        refuse(
            missing_codes(times),
            f"looks like a code for an unknown time. If it is, {or_missing}. If it is a real time, "
            "give the column `limits` that take it in.",
        )
    return times


def _refusal(columns: TableColumns, cells: Cells) -> Callable[[pd.Series, str], None]:
    def refuse(rows: pd.Series, problem: str) -> None:
        if (rows := rows & columns.included.reindex(rows.index)).any():
            raise cells.table.fault(cells.header, rows, problem)

    return refuse
