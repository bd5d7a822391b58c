"""Each predictor's odds ratio or hazard ratio, adjusted for the others."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd

from rheumrisk.arrays import Floats
from rheumrisk.cohort.populations import in_cohort
from rheumrisk.estimation.multiplicity import FALSE_DISCOVERY_RATE, q_values
from rheumrisk.features.basis import Basis, spline_basis, terms_basis
from rheumrisk.features.encoding import Column
from rheumrisk.inference.effects import FEWEST_PER_PARAMETER, too_few_df
from rheumrisk.inference.imputation.datasets import Imputation
from rheumrisk.inference.pooling import PooledFit
from rheumrisk.inference.proportional_hazards import period_label, periods_of, time_trends
from rheumrisk.inference.sample import AnalysisSample
from rheumrisk.outcomes.time_to_event import TimeToEvent
from rheumrisk.presentation.formats import levels_compared
from rheumrisk.variables import Description, FollowUpDescription

NOT_ESTIMABLE = (
    "Not estimable: this level or its reference has no weight, {}, or the other predictors "
    "determine it."
)
TESTED_FITS = ("plain", "weighted")
PERIOD_COLUMNS = [
    "fit", "period", "start", "end", "term", "label", "kind", "unit", "per", "comparison",
    "hazard_ratio", "hazard_ratio_low", "hazard_ratio_high", "n", "cases", "note",
]  # fmt: skip


@dataclass(frozen=True)
class FirstOrderModel:
    """The regression of the outcome on every predictor, in the study's own cohort."""

    sample: AnalysisSample
    about: Description
    prior_scale: float

    @classmethod
    def of(
        cls, eligible: pd.DataFrame, about: Description, prior_scale: float, imputation: Imputation
    ) -> "FirstOrderModel":
        own = eligible[~eligible.external]
        sample = AnalysisSample.of(own, in_cohort(own), about.predictors, imputation)
        return cls(sample, about, prior_scale)

    @cached_property
    def basis(self) -> Basis:
        return terms_basis(self.sample.datasets.first, self.about.predictors)

    @cached_property
    def splines(self) -> Basis:
        return spline_basis(self.sample.datasets.first, self.about.predictors)

    def effects(self) -> pd.DataFrame:
        """The fit that is plain, design-based, and adjusted for the survey's cycle.

        Where anything is imputed, the fits to complete cases follow. The plain and design-based
        fits also test what one ratio assumes: a straight line, and proportional hazards.
        """
        sample = self.sample
        fits = {"plain": sample} | ({"weighted": sample} if sample.has_weights else {})
        if self.about.instrument_changes:
            fits["cycle"] = sample
        if sample.is_imputed:
            fits["complete_cases"] = complete = sample.complete_cases()
            fits |= {"complete_cases_weighted": complete} if sample.has_weights else {}
        parts = []
        for name, fitted in fits.items():
            weighted, tested = name.endswith("weighted"), name in TESTED_FITS
            columns = self._with_cycles if name == "cycle" else self.basis.transform
            fit = fitted.fit(columns, self.prior_scale, weighted)
            rows = pd.DataFrame(self._rows(name, fitted, fit, weighted))
            rows["nonlinearity_p"] = pd.Series(
                self._nonlinearity(weighted) if tested else {}, dtype=float
            )
            if self.about.follow_up and tested:
                rows = rows.join(self._proportional_hazards(weighted))
            parts.append(rows)
        return pd.concat(parts, ignore_index=True)

    def effects_by_period(
        self, effects: pd.DataFrame, follow_up: FollowUpDescription
    ) -> pd.DataFrame:
        """For the predictors whose hazards are not proportional, by the design if there is one."""
        name = "weighted" if (weighted := self.sample.has_weights) else "plain"
        tests = effects[effects.fit == name]
        changing = set(tests.term[tests.proportional_hazards_q < FALSE_DISCOVERY_RATE])
        rows = []
        for period in periods_of(TimeToEvent.of(self.sample.people)) if changing else []:
            during = self.sample.during(period)
            fit = during.fit(self.basis.transform, self.prior_scale, weighted)
            keys = {"period": period_label(period, follow_up), "start": period[0], "end": period[1]}
            rows += [
                row | keys
                for row in self._rows(name, during, fit, weighted)
                if row["term"] in changing
            ]
        return pd.DataFrame(rows, columns=PERIOD_COLUMNS)

    def _rows(
        self, name: str, fitted: AnalysisSample, fit: PooledFit, weighted: bool
    ) -> Iterator[dict[str, object]]:
        counts = fitted.counted(weighted).counts()
        lacks = "no events" if self.about.follow_up else "no cases or no controls"
        for index, column in enumerate(self.basis.columns):
            step = 1 if column.binary else self.sample.people[column.variable.name].std(ddof=0)
            estimate = fit.coefficient(index + 1)
            yield {
                "fit": name,
                **column.described,
                "per": "0 to 1" if column.binary else step_in_words(step, column),
                **fitted.outcome.effect_columns(estimate, step / self.basis.scale[index]),
                **counts,
                "note": NOT_ESTIMABLE.format(lacks) if np.isnan(estimate.estimate) else "",
                "comparison": comparison_in_words(step, column),
            }

    def _with_cycles(self, people: pd.DataFrame) -> Floats:
        cycles = pd.get_dummies(people.cycle, drop_first=True, dtype=float)
        return np.column_stack([self.basis.transform(people), cycles])

    def _nonlinearity(self, weighted: bool) -> dict[int, float]:
        """By its column, the p-value of each number's curvature in a model with splines of them all."""
        basis = self.splines
        size = self.sample.counted(weighted).effective_size
        if not basis.knots or size < FEWEST_PER_PARAMETER * basis.width:
            return {}
        fit = self.sample.fit(basis.transform, self.prior_scale, weighted)
        return {
            column: fit.joint_test(range(1 + curve.start, 1 + curve.stop)).p
            for (column, _), curve in zip(basis.knots, basis.curves, strict=True)
            if not too_few_df(fit.df)
        }

    def _proportional_hazards(self, weighted: bool) -> pd.DataFrame:
        """Each column's share in its predictor's one test, corrected over the predictors."""
        names = pd.Series([column.variable.name for column in self.basis.columns])
        # A factor's columns stand together, so the trends come in the order of the columns.
        terms = {name: rows.index.tolist() for name, rows in names.groupby(names, sort=False)}
        trends = partial(
            time_trends, terms=[[1 + each for each in term] for term in terms.values()]
        )
        fit = self.sample.fit(self.basis.transform, self.prior_scale, weighted, summary=trends)
        tests = pd.Series({name: fit.joint_test(term).p for name, term in terms.items()}).dropna()
        tests = tests[:0] if too_few_df(fit.df) else tests
        corrected = pd.Series(q_values(tests.to_numpy(float)), tests.index)
        return pd.DataFrame(
            {
                "proportional_hazards_p": names.map(tests),
                "proportional_hazards_q": names.map(corrected),
            }
        )


def step_in_words(step: float, column: Column) -> str:
    """Such as "17.2 years". A scale's `unit` describes its ends, and cannot follow a number."""
    unit, size = (
        column.variable.unit,
        np.format_float_positional(step, 3, fractional=False, trim="-"),
    )
    if re.search(r"\d.* to \d", unit):
        return f"{size} points on the scale ({unit})"
    return (
        f"{size} \N{MULTIPLICATION SIGN} {unit}" if unit[:1].isdigit() else f"{size} {unit}".strip()
    )


def comparison_in_words(step: float, column: Column) -> str:
    return levels_compared(column) if column.binary else f"per {step_in_words(step, column)}"
