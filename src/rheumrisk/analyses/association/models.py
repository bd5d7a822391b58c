"""One exposure's models, and their estimates as the rows of a table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from rheumrisk.analyses.association.coding import Coding, Comparison, Exposure
from rheumrisk.analyses.association.samples import Roles
from rheumrisk.analyses.association.settings import Association
from rheumrisk.arrays import Booleans, Floats
from rheumrisk.estimation.estimate import UNDEFINED, Estimate
from rheumrisk.estimation.linear_predictor import sampling_offset
from rheumrisk.estimation.survey import Design
from rheumrisk.inference.blocks import Block
from rheumrisk.inference.effects import SEPARATED, EffectEstimator, Effects, too_sparse
from rheumrisk.inference.sample import AnalysisSample
from rheumrisk.outcomes.interface import Outcome
from rheumrisk.variables import Description, FollowUpDescription, Variable, cohort_name

type Row = dict[str, Any]


@dataclass(frozen=True)
class ExposureModels:
    """`codings` come from the leading sample, so that another sample's estimates have the same units."""

    roles: Roles
    association: Association
    estimator: EffectEstimator
    exposure: Exposure
    codings: dict[str, Coding]
    case_control: bool
    follow_up: FollowUpDescription | None

    @classmethod
    def of(
        cls, sample: AnalysisSample, roles: Roles, association: Association, about: Description
    ) -> Self:
        estimator, codings = EffectEstimator(sample, roles.variables + cycles_of(sample)), {}
        for variable in roles.variables:
            known = ~np.isnan(values := estimator.values.observed[variable.name])
            weight = sample.weighted_design.weight[known]
            codings[variable.name] = Coding(variable, values[known], weight)
        own = codings[roles.exposure.name]
        exposure = Exposure(own.variable, own.values, own.weight, association.groups)
        return cls(
            roles, association, estimator, exposure, codings, about.case_control, about.follow_up
        )

    def on(self, sample: AnalysisSample) -> Self:
        return replace(self, estimator=EffectEstimator(sample, self.roles.variables))

    @property
    def sample(self) -> AnalysisSample:
        return self.estimator.sample

    @property
    def main_set(self) -> str:
        return list(self.roles.sets)[-1]

    def is_curved(self, adjuster: Variable) -> bool:
        asked = adjuster.name in map(cohort_name, self.association.splines)
        return asked and bool(self.codings[adjuster.name].knots)

    def adjusters(self, adjustment: str, without: str = "") -> list[Block]:
        return [
            self.codings[each.name].spline if self.is_curved(each) else self.codings[each.name].line
            for each in self.roles.sets[adjustment]
            if each.name != without
        ]

    def fit(self, block: Block, adjustment: str) -> Effects:
        """Several tables show the same model, which is fitted once."""
        if (block, adjustment) not in self._fitted:
            self._fitted[block, adjustment] = self.estimator.fit(block, self.adjusters(adjustment))
        return self._fitted[block, adjustment]

    @cached_property
    def _fitted(self) -> dict[tuple[Block, str], Effects]:
        return {}

    @cached_property
    def population(self) -> Design | None:
        """The design that makes the sample stand for its population, if any can."""
        design, people = self.sample.weighted_design, self.sample.people
        if not self.case_control:
            return design
        if "offset" not in people:
            return None
        oversampled = sampling_offset(people) * self.sample.outcome.groups(people)["cases"]
        return replace(design, weight=design.weight * np.exp(-oversampled))

    @property
    def observed(self) -> Floats:
        return self.estimator.values.observed[self.exposure.name]

    def sides(self, comparison: Comparison, among: Booleans | bool = True) -> dict[str, Outcome]:
        sides = self.exposure.sides(comparison, self.observed)
        return {where: self.sample.outcome[rows & among] for where, rows in sides.items()}

    def sparseness(self, comparison: Comparison, among: Booleans | bool = True) -> str:
        reasons = (too_sparse(side, where) for where, side in self.sides(comparison, among).items())
        return next(filter(None, reasons), "")

    def effect_row(
        self, effects: Effects, comparison: Comparison, among: Booleans | bool = True
    ) -> Row:
        """`among` are the rows of the domain that was fitted."""
        reason = effects.reason or self.sparseness(comparison, among)
        estimate = UNDEFINED if reason else effects.pooled.contrast(comparison.weights)
        return {
            "term": comparison.term,
            "reference": "" if comparison.group is None else next(iter(self.exposure.groups)),
            **self.on_effect_scale(estimate),
            "p": estimate.p,
            **effects.outcome.counts(),
            "df": estimate.df if np.isfinite(estimate.df) else np.nan,
            "fewest": min(side.effective_size for side in self.sides(comparison, among).values()),
            "note": reason or (SEPARATED if np.isnan(estimate.estimate) else ""),
        }

    def on_effect_scale(self, estimate: Estimate) -> Row:
        outcome = self.sample.outcome
        ends = outcome.effect_columns(estimate).values()
        return {"measure": outcome.effect} | dict(
            zip(("estimate", "low", "high"), ends, strict=True)
        )

    def test_row(
        self, term: str, effects: Effects, indices: Sequence[int], reason: str = ""
    ) -> Row:
        p, reason = (np.nan, reason) if reason else effects.test(indices)
        return self.blank_row(term, reason, effects.outcome) | {"p": p}

    def blank_row(self, term: str, reason: str, outcome: Outcome) -> Row:
        return {
            "term": term,
            **self.on_effect_scale(UNDEFINED),
            "p": np.nan,
            **outcome.counts(),
            "fewest": outcome.effective_size,
            "note": reason,
        }


def cycles_of(sample: AnalysisSample) -> list[Variable]:
    """The survey's cycle as a factor, if there are several."""
    cycles = sorted(sample.people.cycle.unique()) if "cycle" in sample.people else []
    levels = {cycle: cycle.replace("-", "–") for cycle in cycles}
    return [Variable(name="cycle", label="Cycle", kind="factor", levels=levels)] * (len(cycles) > 1)
