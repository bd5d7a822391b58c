"""The follow-up in a user's table: how long each person was followed, and how that ended."""

import pandas as pd

from rheumrisk.cohort.follow_up import with_follow_up
from rheumrisk.cohort.populations import Exclusion
from rheumrisk.cohort.settings import FollowUp
from rheumrisk.cohort.table_columns import TableColumns, stacked
from rheumrisk.cohort.table_outcome import TableOutcome
from rheumrisk.cohort.table_times import read_times, time_unit
from rheumrisk.errors import StudyError, suggestion
from rheumrisk.estimation.cox import COMPETING, EVENT
from rheumrisk.tables.events import EVENT_OR_CENSORED, Endings, read_events
from rheumrisk.tables.inference import as_labels
from rheumrisk.tables.outcome import values_seen, with_named_values
from rheumrisk.tables.words import level_key
from rheumrisk.variables import FollowUpDescription

# A time that so many more of one group lack is recorded only for the other.
UNEVEN_MISSING_SHARE, FEWEST_TO_BE_UNEVEN = 0.5, 3


def follow_up_outcome(
    people: pd.DataFrame, tables: list[TableColumns], follow_up: FollowUp
) -> TableOutcome:
    main, name = tables[0], tables[0].definition.outcome
    unit = time_unit(main, follow_up)
    flags = competing_columns(tables, follow_up)
    labels = [each for each in follow_up.competing if each not in flags]
    parts = [
        _with_status(events, each, flags).join(read_times(each, follow_up, unit))
        for events, each in zip(_events(tables, labels), tables, strict=True)
    ]
    for part, each in zip(parts, tables, strict=True):
        _refuse_times_of_one_group(part[each.included.reindex(part.index)], each, follow_up)
    found, own = stacked(parts, tables), parts[0]

    def values(rows: pd.Series) -> list[str]:
        return sorted(own.words[rows].unique())

    events = values(own.status == EVENT)
    competing = list(map(main.label, flags))
    competing += [e if _is_a_name(e) else f"{name} = {e}" for e in values(own.competing)]
    # One of several causes is better known by its own name than by the column's, such as "status".
    is_a_cause = labels and all(map(_is_a_name, events))
    no_event = f"{name} = {' or '.join(values(own.event.eq(0) & ~own.competing))}"
    words = {
        "outcome": main.wording(name).label or (" or ".join(events) if is_a_cause else name),
        "cases": f"{name} = {' or '.join(events)}",
        "controls": no_event,
        "all_controls": no_event,
    }
    first = [
        Exclusion("outcome", "No outcome", found.status.isna()),
        Exclusion("outcome", "No follow-up time", found.time.isna()),
        Exclusion("outcome", "No time of entry", found.entry.isna()),
    ]
    described = FollowUpDescription(
        unit=unit or "",
        horizons=follow_up.horizons,
        origin=follow_up.origin or (main.label(follow_up.start) if follow_up.start else ""),
        competing=" or ".join(competing),
        delayed_entry=bool((found.entry > 0).any()),
    )
    people = with_follow_up(people, found.status, found.time, found.entry)
    return TableOutcome(people, words, first[: 2 + bool(follow_up.entry)], [], described)


def competing_columns(tables: list[TableColumns], follow_up: FollowUp) -> list[str]:
    """Those of `competing` that are columns. The others are values of the outcome's column."""
    main, outcome = tables[0], tables[0].definition.outcome
    codes = main.wording(outcome).options
    for name in follow_up.competing:
        is_value = level_key(name) in map(level_key, codes.values()) or any(
            each.cells(outcome).among([name]).any() for each in tables
        )
        if is_value and main.has(name):
            raise StudyError(
                f"follow_up.competing: '{name}' is both a column of {main.table.name} and a value "
                f"of '{outcome}'. Rename the column."
            )
        if not (is_value or main.has(name)):
            choices = [*values_seen(main.cells(outcome)), *list(main.table.cells)[:40]]
            raise StudyError(
                f"follow_up.competing: '{name}' is neither a value of '{outcome}' nor a column of "
                f"{main.table.name}. {suggestion(name, choices)}"
            )
    return list(filter(main.has, follow_up.competing))


def _events(tables: list[TableColumns], competing: list[str]) -> list[pd.DataFrame]:
    definition, options = (
        tables[0].definition,
        tables[0].wording(tables[0].definition.outcome).options,
    )
    named = [definition.cases or [], definition.controls or [], competing]
    columns, labels = with_named_values(
        [each.cells(definition.outcome) for each in tables],
        [name for names in named for name in names],
        options
        if any(named) or EVENT_OR_CENSORED.keys() & map(level_key, options.values())
        else {},
    )
    return read_events(columns, Endings(*(as_labels(names, labels) for names in named)))


def _with_status(events: pd.DataFrame, table: TableColumns, flags: list[str]) -> pd.DataFrame:
    """A blank in a competing event's column matters only where nothing else is known to have happened."""
    competing, unknown = events.competing, pd.Series(False, events.index)
    for name in flags:
        cells = table.cells(name)
        answers = cells.yes_or_no(EVENT_OR_CENSORED)
        if (stray := answers.isna() & ~cells.absent).any():
            problem = "is not yes/no, true/false or 0/1, as a competing event's column must be."
            raise cells.table.fault(cells.header, cells.spread(stray), problem)
        happened = cells.spread(answers)
        if (both := (happened == 1) & (events.event == 1) & table.included).any():
            outcome = table.definition.outcome
            raise cells.table.fault(
                cells.header,
                both,
                f"says that a competing event ended follow-up, and '{outcome}' that the event did. "
                "Only the first of the two counts. If that is always the event, define "
                f"`first_{name}: {name} and not {outcome}` under `derived`, and name it instead.",
            )
        competing, unknown = competing | (happened == 1), unknown | happened.isna()
    no_event = events.event == 0
    status = events.event.mask(no_event & unknown).mask(no_event & competing, COMPETING)
    return events.assign(status=status)


def _refuse_times_of_one_group(
    rows: pd.DataFrame, table: TableColumns, follow_up: FollowUp
) -> None:
    """A date of death is blank for survivors. To leave them out would make the risks far too high."""
    missing = rows.time.isna().groupby(rows.status).agg(["mean", "sum", "size"])
    uneven = missing["mean"] - missing["mean"].min() >= UNEVEN_MISSING_SHARE
    for status in missing.index[uneven & (missing["sum"] >= FEWEST_TO_BE_UNEVEN)]:
        who = ["who were censored", "with the event", "with a competing event"][int(status)]
        raise StudyError(
            f"{table.table.name}: '{follow_up.time or follow_up.end}' gives no time for "
            f"{missing['sum'][status]:,} of the {missing['size'][status]:,} people {who}, so "
            "leaving those out would bias every risk. Everyone needs the time at which their "
            "follow-up ended: that of their event, or else the last at which they were seen."
        )


def _is_a_name(word: str) -> bool:
    return any(map(str.isalpha, word)) and word not in ("yes", "y", "true", "t", "event")
