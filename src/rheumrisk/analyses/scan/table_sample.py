"""The columns of a user's table as variables to test, each read as a study that named it would."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from rheumrisk.analyses.scan.candidates import LogEntry
from rheumrisk.analyses.scan.ready_study import ReadyStudy
from rheumrisk.analyses.scan.roles import require_no_other_role
from rheumrisk.analyses.scan.samples import Scanned, ScanSample
from rheumrisk.analyses.scan.settings import EVERY_COLUMN
from rheumrisk.analyses.scan.statuses import LeftOutError, Status, why_no_exposure
from rheumrisk.arrays import Floats, Integers
from rheumrisk.cohort.settings import Data
from rheumrisk.cohort.table_columns import column_cells, column_notes, row_ids, variable_in
from rheumrisk.errors import StudyError
from rheumrisk.inference.blocks import as_numbers
from rheumrisk.study import Study
from rheumrisk.tables.cells import Cells
from rheumrisk.tables.extremes import extreme_values
from rheumrisk.tables.identifiers import is_date, is_identifier
from rheumrisk.tables.inference import parse_column
from rheumrisk.tables.reading import read_user_table
from rheumrisk.tables.table import Table
from rheumrisk.variables import Description, Variable

EXTREME_VALUE = (
    "It has a value far from the rest, which may be an error or a code for a missing value."
)


@dataclass(frozen=True)
class TableReader:
    """`people` and `about` are the study's cohort files. `data` has the tables' real paths."""

    ready: ReadyStudy
    data: Data
    people: pd.DataFrame
    about: Description

    @cached_property
    def study(self) -> Study:
        return self.ready.study

    @cached_property
    def tables(self) -> list[Table]:
        data, wanted = self.data, self.study.source_variables
        paths = filter(None, [data.table, data.external])
        return [read_user_table(path, wanted, data.sheet, data.decimal) for path in paths]

    def sample(self, listed: list[str]) -> tuple[ScanSample, list[LogEntry]]:
        """The variables that can be tested, and what became of the others."""
        main, whole = self.tables[0], ScanSample(self.people, self.about, self.ready, [])
        scanned, left_out = [], []
        for name in self._names(listed):
            try:
                scanned.append(self._scanned(name, whole, by_name=name in listed))
                continue
            except LeftOutError as why:
                status, detail = why.status, why.detail
            except StudyError as error:
                status, detail = Status.UNCLEAR, str(error)
            label = column_notes(self.data, name).label or main.column_labels.get(name, name)
            left_out.append(
                LogEntry(variable=name, table=main.name, label=label, status=status, detail=detail)
            )
        return ScanSample(self.people, self.about, self.ready, scanned), left_out

    def _names(self, listed: list[str]) -> list[str]:
        """A column goes by the study's own spelling of it, which is the key of any notes on it."""
        main, study = self.tables[0], self.study
        named = [name for name in listed if name != EVERY_COLUMN]
        for key, names in (("data.columns", list(self.data.columns)), ("scan.variables", named)):
            for name in (each for each in names if each not in (*study.analysed, *study.derived)):
                try:
                    main.header(name)
                except StudyError as error:
                    raise StudyError(f"{key}: {error}") from None
        spelt = (name for name in (*study.source_variables, *self.data.columns))
        spellings = {header: name for name in spelt if (header := main.find(name))}
        if EVERY_COLUMN in listed:
            columns = [spellings.get(header, header) for header in main.cells if header]
            named = [name for name in columns if name not in study.derived] + named
        else:
            named = [
                n if n in study.derived else spellings.get(main.find(n) or n, n) for n in named
            ]
        return list(dict.fromkeys(named))

    def _header(self, name: str) -> list[str]:
        return [self.tables[0].find(name) or name]

    def _scanned(self, name: str, whole: ScanSample, by_name: bool) -> Scanned:
        main, study, notes = self.tables[0], self.study, []
        follow_up = [
            each for each in study.follow_up_names if each in study.derived or main.find(each)
        ]
        require_no_other_role(name, study, self.ready.adjust, self._header, follow_up)
        for role in ("id", "weight", "stratum", "cluster"):
            if (column := getattr(self.data, role)) and self._header(column) == self._header(name):
                raise LeftOutError(Status.NO_EXPOSURE, f"It is the study's data.{role}.")
        if name in study.analysed:
            variable, values = whole.variable(name), whole.numbers(name)
        else:
            cells = column_cells(main, name, self.data)
            if not (by_name or name in self.data.columns):
                _require_a_measurement(cells)
            variable = variable_in(cells, name, self.data)
            values = np.full(len(self.people), np.nan)
            values[self._places[0]] = self._numbers(cells, variable)
            try:
                for table in self.tables[1:]:
                    external = Cells(table, table.header(name), variable.missing)
                    values[self._places[1]] = self._numbers(external, variable)
            except StudyError:
                notes.append(
                    "The external table lacks it, or has values that the study's own lacks."
                )
        if variable.kind == "number" and extreme_values(pd.Series(values)).any():
            notes.append(EXTREME_VALUE)
        return Scanned(name, main.name, variable, values, self.ready, notes=notes)

    def _numbers(self, cells: Cells, variable: Variable) -> Floats:
        has_limits = bool(column_notes(self.data, variable.header).limits)
        if list(cells.missing) != variable.missing:
            cells = replace(cells, missing=variable.missing)
        return as_numbers(parse_column(cells, variable, has_limits), variable)

    @cached_property
    def _places(self) -> list[Integers]:
        """Where each table's rows are among the people."""
        ids = pd.Index(self.people.id)
        return [ids.get_indexer(row_ids(t, self.data, bool(n))) for n, t in enumerate(self.tables)]


def _require_a_measurement(cells: Cells) -> None:
    if reason := why_no_exposure(cells.header, cells.header.replace("_", " ")):
        raise LeftOutError(Status.NO_EXPOSURE, reason)
    if is_date(cells):
        raise LeftOutError(Status.NO_EXPOSURE, "A date.")
    if is_identifier(cells):
        raise LeftOutError(Status.NO_EXPOSURE, "An ID.")
