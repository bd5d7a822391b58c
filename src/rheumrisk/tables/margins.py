"""Rows that are not people: empty ones, more headings under the header, and totals."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from rheumrisk.errors import StudyError
from rheumrisk.tables.table import Table, plain
from rheumrisk.tables.words import MISSING, is_non_answer

TOTALS = r"(?i)\s*((grand |sub ?)?totals?|sum|mean|average|count)\s*:?\s*"
# Qualtrics writes each question under the header, and then a row of these.
IMPORT_ID = '{"ImportId"'
MOST_HEADING_ROWS = 3
_NUMBER = re.compile(r"[<>]?[+-]?[\d.,]*\d(e[+-]?\d+)?")


def without_margins(table: Table) -> Table:
    cells = _without_import_ids(table.cells.drop(_empty_rows(table.cells)))
    people = _without_totals(cells)
    _refuse_second_header(table.name, people)
    return replace(table, cells=people, total_rows=len(cells) - len(people))


def _empty_rows(cells: pd.DataFrame) -> pd.Index:
    rows = np.arange(len(cells))
    for _, column in cells.items():
        values = column.iloc[rows]
        blank = values.str.strip() == "" if pd.api.types.infer_dtype(values) == "string" else False
        if not len(rows := rows[values.isna() | blank]):
            break
    return cells.index[rows]


def _without_import_ids(cells: pd.DataFrame) -> pd.DataFrame:
    for position, row in enumerate(cells.iloc[:MOST_HEADING_ROWS, :2].to_numpy()):
        if all(str(cell).startswith(IMPORT_ID) for cell in row):
            return cells.iloc[position + 1 :]
    return cells


def _refuse_second_header(name: str, cells: pd.DataFrame) -> None:
    """Refuse a first row that has different words, and no number, in the columns of numbers."""
    headings = []
    for column in cells.iloc[:50, :100].astype(object).fillna("").to_numpy().T:
        words = [str(cell).strip() for cell in column]
        below = [word for word in words[MOST_HEADING_ROWS:] if plain(word) not in MISSING]
        if len(below) >= 5 and all(map(_NUMBER.fullmatch, below)):
            if _NUMBER.match(words[0]):
                return
            headings += [] if is_non_answer(words[0]) else words[:1]
    if len(set(headings)) > 1:
        raise StudyError(
            f"{name}, row {cells.index[0]}: '{headings[0]}' and '{headings[1]}' stand above columns "
            "of numbers, so the row looks like a second header, of questions or units. Remove the "
            "rows between the header and the first person."
        )


def _without_totals(cells: pd.DataFrame) -> pd.DataFrame:
    """Drop each last row that is a word such as Total, found nowhere above it, and then numbers."""
    while len(cells) > 1:
        last = cells.iloc[-1].reset_index(drop=True).dropna().astype(str)
        last = last[last.str.strip() != ""]
        if last.empty or not re.fullmatch(TOTALS, word := last.iloc[0]):
            break
        above = map(plain, cells.iloc[:-1, last.index[0]].unique())
        if last.iloc[1:].str.contains(r"[^\W\deE]").any() or plain(word) in above:
            break
        cells = cells.iloc[:-1]
    return cells
