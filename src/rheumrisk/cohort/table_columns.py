"""A table's columns and a study's derived variables, read alike."""

from dataclasses import dataclass

import pandas as pd

from rheumrisk.cohort.settings import CohortDefinition, ColumnNotes, Data
from rheumrisk.tables.cells import Cells
from rheumrisk.tables.table import Table
from rheumrisk.variables import Wording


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


def stacked(parts: list[pd.DataFrame], tables: list[TableColumns]) -> pd.DataFrame:
    """Something of each table's rows, in the order of the study's people."""
    in_order = [part.loc[each.people.index] for part, each in zip(parts, tables, strict=True)]
    return pd.concat(in_order, ignore_index=True)
