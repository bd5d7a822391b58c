"""Variables that are tested on the same people, with the same weights and adjusters."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rheumrisk.analyses.scan.candidates import LogEntry
from rheumrisk.analyses.scan.ready_study import ReadyStudy
from rheumrisk.analyses.scan.statuses import Status
from rheumrisk.arrays import Booleans, Floats
from rheumrisk.cohort.populations import in_cohort
from rheumrisk.errors import StudyError
from rheumrisk.estimation.survey import Design
from rheumrisk.formulas.dependencies import needed_for
from rheumrisk.inference.blocks import as_numbers
from rheumrisk.inference.imputation.datasets import Datasets
from rheumrisk.inference.many_effects import ManyEffects
from rheumrisk.inference.sample import AnalysisSample
from rheumrisk.outcomes.interface import Outcome
from rheumrisk.variables import Description, Variable, cohort_name

MOST_COLUMNS = 200

type Row = dict[str, Any]


@dataclass(frozen=True)
class Scanned:
    """A variable under the `name` that a study gives it, with its `values` for a sample's people.

    A factor's values are its levels' positions. `undetected` is given for a laboratory's numbers.
    """

    name: str
    table: str
    variable: Variable
    values: Floats
    ready: ReadyStudy
    reference: int = 0
    undetected: Booleans | None = None
    facts: Row = field(default_factory=dict)
    notes: Sequence[str] = ()

    def logged(self, status: Status, detail: str) -> LogEntry:
        label = self.variable.label
        return LogEntry(
            variable=self.name, table=self.table, label=label, status=status, detail=detail
        )


@dataclass(frozen=True)
class CompleteCases:
    """Those `rows` of a sample's people who have every adjuster, as a domain of their design."""

    rows: Booleans
    outcome: Outcome
    design: Design | None
    # Each adjuster's columns of the model, as rows.
    columns: Sequence[Floats]

    @cached_property
    def weight(self) -> Floats:
        return self.design.weight if self.design else np.ones(len(self.outcome))

    def models(self, *more: Floats) -> ManyEffects:
        columns = np.vstack([np.empty((0, len(self.outcome))), *self.columns, *more])
        return ManyEffects(columns, self.outcome, self.design)


@dataclass(frozen=True)
class ScanSample:
    """`people` are everyone in the data, the external people too."""

    people: pd.DataFrame
    about: Description
    ready: ReadyStudy
    scanned: Sequence[Scanned]

    def variable(self, name: str) -> Variable:
        read = (*self.about.predictors, *self.about.also_read)
        return next(each for each in read if each.name == cohort_name(name))

    def numbers(self, name: str) -> Floats:
        return as_numbers(self.people[cohort_name(name)], self.variable(name))

    @property
    def outcome_parts(self) -> dict[str, Floats]:
        """The numbers that the outcome is made from."""
        study = self.ready.study
        names = needed_for(study.outcome_parts, study.formulas)
        parts = self.people.filter(map(cohort_name, names)).select_dtypes("number")
        return {
            str(name): values.to_numpy(float, na_value=np.nan) for name, values in parts.items()
        }

    def complete_cases(
        self, external: bool, adjust: Sequence[str], among: Booleans | bool = True
    ) -> CompleteCases | None:
        """None if nobody is one."""
        needed = [cohort_name(name) for name in (*self.ready.predictors, *adjust)]
        part = self.people.external.to_numpy() == external
        rows = (
            part
            & among
            & (in_cohort(self.people) & self.people[needed].notna().all(axis=1)).to_numpy()
        )
        if "weight" in self.people:
            rows = rows & (self.people.weight.to_numpy() > 0)
        if not rows.any():
            return None
        sample = AnalysisSample(self.people[part], rows[part], Datasets(self.people[rows]))
        columns = [model_columns(self.numbers(name)[rows], self.variable(name)) for name in adjust]
        if (width := sum(map(len, columns))) > MOST_COLUMNS:
            raise StudyError(
                f"scan: the adjusters make {width} columns; the limit is {MOST_COLUMNS}."
            )
        return CompleteCases(rows, sample.outcome, sample.design(weighted=True), columns)


def model_columns(values: Floats, variable: Variable) -> Floats:
    """A number in its typical spread about its median, or a dummy for each level but the commonest."""
    if variable.kind == "number":
        centre, scale = centre_and_scale(values)
        return ((values - centre) / scale)[None]
    present, counts = np.unique(values, return_counts=True)
    return (np.delete(present, counts.argmax())[:, None] == values).astype(float)


def centre_and_scale(values: Floats) -> tuple[float, float]:
    """The median and the interquartile range, which an extreme value does not stretch."""
    places = np.arange(1, 4) * len(values) // 4
    low, middle, high = np.sort(values)[places]
    return float(middle), float(high - low or values.std() or 1)
