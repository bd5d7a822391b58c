"""A table's columns and a study's derived variables, read alike."""

import logging
from dataclasses import dataclass

import pandas as pd

from rheumrisk.cohort.settings import CohortDefinition, ColumnNotes, Data
from rheumrisk.tables.cells import Cells
from rheumrisk.tables.inference import amounts_note, infer_variable
from rheumrisk.tables.rows import read_ids
from rheumrisk.tables.table import Table
from rheumrisk.variables import Variable, Wording

log = logging.getLogger("rheumrisk")


@dataclass(frozen=True)
class TableColumns:
    """`people` has the derived variables, and `included` who meets the rules, by the table's rows."""

    table: Table
    people: pd.DataFrame
    included: pd.Series
    data: Data
    definition: CohortDefinition

    def has(self, name: str) -> bool:
        return name in self.definition.derived or self.table.find(name) is not None

    def cells(self, name: str) -> Cells:
        if name in self.definition.derived:
            return Cells(Table(self.table.name, self.people[[name]].sort_index()), name)
        return column_cells(self.table, name, self.data)

    def wording(self, name: str) -> Wording:
        return self.definition.derived.get(name, column_notes(self.data, name))

    def label(self, name: str) -> str:
        return self.wording(name).label or name


def column_notes(data: Data, name: str) -> ColumnNotes:
    return data.columns.get(name, ColumnNotes())


def column_cells(table: Table, name: str, data: Data) -> Cells:
    return Cells(table, table.header(name), column_notes(data, name).missing)


def column_variable(table: Table, name: str, data: Data) -> Variable:
    return variable_in(column_cells(table, name, data), name, data)


def variable_in(cells: Cells, name: str, data: Data) -> Variable:
    notes = column_notes(data, name)
    variable = infer_variable(cells, name, notes, notes.kind, notes.reference, data.smallest_cell)
    if variable.kind == "factor" and not notes.kind and (note := amounts_note(cells)):
        log.warning("'%s' is taken as %d categories. %s", name, len(variable.levels), note)
    return variable


def row_ids(table: Table, data: Data, external: bool) -> pd.Series:
    """Each row's ID: the table's own, or else its position."""
    if data.id:
        return read_ids(table, data.id, unique=True)
    rows = table.cells.index
    return pd.Series([f"{'external-' * external}{n + 1}" for n in range(len(rows))], rows)


def stacked(parts: list[pd.DataFrame], tables: list[TableColumns]) -> pd.DataFrame:
    """Something of each table's rows, in the order of the study's people."""
    in_order = [part.loc[each.people.index] for part, each in zip(parts, tables, strict=True)]
    return pd.concat(in_order, ignore_index=True)
