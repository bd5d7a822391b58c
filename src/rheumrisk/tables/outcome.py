"""A column's cells as cases and controls."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from rheumrisk.errors import StudyError, suggestion
from rheumrisk.tables.cells import YES_OR_NO, Cells
from rheumrisk.tables.inference import as_labels
from rheumrisk.tables.table import plain
from rheumrisk.tables.words import as_code, is_non_answer, level_key

CASE_OR_CONTROL = YES_OR_NO | {"case": 1.0, "cases": 1.0, "control": 0.0, "controls": 0.0}
# A column with more values than this is likelier to be a measurement than a set of codes.
MOST_CODES = 10


def read_outcomes(
    columns: Sequence[Cells],
    cases: list[str] | None,
    controls: list[str] | None,
    options: Mapping[int, str],
) -> list[pd.DataFrame]:
    """The outcome in the study's table, and then in any external one.

    Each row has its `case`, its `group` in words, and whether `controls` has `narrowed` it out.
    A code that the study names stands for its label in the study's own table.
    """
    says_which = cases or CASE_OR_CONTROL.keys() & map(level_key, options.values())
    named = [*(cases or []), *(controls or [])]
    columns, labels = with_named_values(columns, named, options if says_which else {})
    cases, controls = (as_labels(names, labels) if names else None for names in (cases, controls))
    return [_read_outcome(cells, cases, controls) for cells in columns]


def with_named_values(
    columns: Sequence[Cells], named: Sequence[str], options: Mapping[int, str]
) -> tuple[list[Cells], dict[str, str]]:
    """The columns under the first one's labels, and those labels. Each named value must occur."""
    labels = columns[0].value_labels or {str(code): word for code, word in options.items()}
    labelled = [
        replace(cells, missing=as_labels(cells.missing, labels)).with_labels(labels)
        for cells in columns
    ]
    for name in as_labels(named, labels):
        if not any(cells.among([name]).any() for cells in labelled):
            own = labelled[0]
            raise StudyError(
                f"{own.table.name}: '{own.header}' is never '{name}'. {suggestion(name, values_seen(own))}"
            )
    return labelled, labels


def outcome_words(cells: Cells) -> pd.Series:
    """Each distinct value in one spelling."""
    return cells.words.map(as_code).map(plain).groupby(cells.keys).transform("first")


def _read_outcome(
    cells: Cells, cases: list[str] | None, controls: list[str] | None
) -> pd.DataFrame:
    known = ~cells.absent
    words = outcome_words(cells)
    if cases is None:
        case = cells.yes_or_no(CASE_OR_CONTROL)
        if (stray := case.isna() & known).any():
            hint = (
                "If it means that the outcome is unknown, list it under `missing` for this column. "
                "Otherwise give `cases` and `controls`"
                if case.nunique() == 2
                else "For a measurement, set `outcome_type: continuous`. Otherwise say which are "
                "the cases with `cases`"
                if cells.words[known].nunique() > MOST_CODES
                else "Say which are the cases with `cases`"
            )
            problem = (
                f"is not yes/no, true/false or 0/1. {hint}, from: {', '.join(values_seen(cells))}."
            )
            raise cells.table.fault(cells.header, cells.spread(stray), problem)
        words = case.map({1: "yes", 0: "no"})
    else:
        case = cells.among(cases, by_code=False).astype(float).where(known)
        if not case.any():
            raise StudyError(
                f"{cells.table.name}: '{cells.header}' is never '{cases[0]}'. Add this table's "
                f"word for a case to `cases`. It has: {', '.join(values_seen(cells))}."
            )
        others = words[case == 0]
        if controls is None and (others.nunique() > 1 or any(map(is_non_answer, others))):
            raise StudyError(
                f"Besides the cases, '{cells.header}' has {', '.join(sorted(others.unique())[:8])}. "
                "List the controls, as in `controls: [...]`, and any code for unknown under `missing`."
            )
    narrowed = known & False
    if controls:
        listed = cells.among(controls, by_code=False)
        if (both := listed & (case == 1)).any():
            raise cells.table.fault(
                cells.header, cells.spread(both), "is among both the cases and the controls."
            )
        unlisted = (case == 0) & ~listed
        if cases is not None:
            # The saved model takes the other groups for controls, so each must be known not to be
            # a case. A bare code is not, nor is a third answer beside No.
            beside_no = cells.keys[listed].map(YES_OR_NO).eq(0).any()
            bare_code = words.str.fullmatch(r"[+-]?[\d.,]+")
            case = case.mask(unlisted & (words.map(is_non_answer) | bare_code | beside_no))
        narrowed = unlisted & case.notna()
    columns = {"case": case.astype("Int8"), "group": words.where(known, ""), "narrowed": narrowed}
    return pd.DataFrame({name: cells.spread(values) for name, values in columns.items()})


def values_seen(cells: Cells) -> list[str]:
    return sorted(cells.words[~cells.absent].map(plain).unique())[:20]
