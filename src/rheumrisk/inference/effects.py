"""An exposure's adjusted effect by maximum likelihood, or the reason why the data cannot give it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rheumrisk.arrays import Booleans, Floats
from rheumrisk.estimation.linear_predictor import sampling_offset
from rheumrisk.estimation.priors import FLAT_SCALE, centred_prior
from rheumrisk.estimation.regression import Regression, Summary
from rheumrisk.estimation.survey import Design
from rheumrisk.estimation.warm_start import warm_start
from rheumrisk.inference.blocks import Block, Completions
from rheumrisk.inference.pooling import PooledFit
from rheumrisk.inference.sample import AnalysisSample
from rheumrisk.outcomes.interface import Outcome
from rheumrisk.variables import Variable

# These count what `effective_size` does: for a yes or no, the cases or the controls if they are fewer.
FEWEST_IN_A_GROUP, FEWEST_PER_PARAMETER = 5, 2
FEWEST_DF = 5
# A flat prior has a say only where the likelihood has no maximum.
MOST_FROM_A_FLAT_PRIOR = 1e-4

SEPARATED = (
    "No finite estimate: the model separates the outcomes completely, or the exposure does not vary "
    "once the adjusters are known."
)


def too_sparse(outcome: Outcome, where: str = "this group") -> str:
    """Why these people cannot be compared with others. It is empty if they can."""
    if outcome.effective_size >= FEWEST_IN_A_GROUP:
        return ""
    if not len(outcome):
        return f"Nobody is in {where}."
    return f"Too sparse: {where} has fewer than {FEWEST_IN_A_GROUP} {outcome.effective_units}."


def too_few_df(df: float, tested: int = 1) -> str:
    if df >= (needed := max(FEWEST_DF, tested)):
        return ""
    return f"Too few degrees of freedom: this needs {needed} more sampling units than strata."


@dataclass(frozen=True)
class Effects:
    """The `pooled` estimates of one model on the people of `outcome`, unless there is a `reason`."""

    pooled: PooledFit
    outcome: Outcome
    parameters: int = 0
    reason: str = ""

    def test(self, indices: Sequence[int]) -> tuple[float, str]:
        """The p-value that these coefficients are all zero, or the reason why there is none."""
        if reason := self.reason or too_few_df(self.pooled.df, len(indices)):
            return np.nan, reason
        p = self.pooled.joint_test(indices).p
        return p, SEPARATED if np.isnan(p) else ""


@dataclass(frozen=True)
class EffectEstimator:
    """Fits models of some `variables` to one sample, with its design and its imputations."""

    sample: AnalysisSample
    variables: Sequence[Variable]

    @cached_property
    def values(self) -> Completions:
        return Completions(self.sample.datasets, self.variables)

    def observed(self, block: Block) -> np.ndarray:
        """A block's columns from the values as they were observed."""
        return block.encode(*(self.values.observed[name] for name in block.names))

    def fit(
        self,
        exposure: Block,
        adjusters: Sequence[Block],
        within: Block | None = None,
        weighted: bool = True,
        summary: Summary | None = None,
        with_offset: bool = False,
    ) -> Effects:
        """The coefficients of the exposure's columns, or else a `summary` of each data set's fit.

        `within` is true for the rows of a domain, and false where a value is missing.
        """
        sample, blocks = self.sample, [exposure, *adjusters]
        counted = sample.outcome[self.observed(within)] if within else sample.outcome
        width = self.values.encode(exposure, 0, slice(1)).shape[1]

        def refused(reason: str) -> Effects:
            blank = np.full((1, width + 1, width + 1), np.nan)
            return Effects(PooledFit(blank[0, :1], blank, np.nan), counted, reason=reason)

        if reason := too_sparse(counted, "this group" if within else "the sample"):
            return refused(reason)
        whole, offset = sample.design(weighted), sampling_offset(sample.people) * with_offset
        count = self.values.count([*blocks, within] if within else blocks)
        found, start, df = [], None, np.inf
        for number, x in enumerate(self.values.matrices(blocks, count)):
            rows: Booleans | slice = slice(None)
            design = whole
            if within:
                rows = self.values.encode(within, number).astype(bool)
                x, design = x.T.compress(rows, axis=1).T, whole and whole[rows]
            if design and (reason := too_few_df(design.df)):
                return refused(reason)
            try:
                fit = _regression(x, sample.outcome[rows], design, offset[rows], start)
            except (ArithmeticError, np.linalg.LinAlgError):
                return refused(SEPARATED)
            own = np.eye(x.shape[1])[1 : 1 + width]
            found.append(summary(fit) if summary else fit.contrasts(own, MOST_FROM_A_FLAT_PRIOR))
            start, df = fit.mode.coefficients, min(df, fit.df)
        if counted.effective_size < FEWEST_PER_PARAMETER * (fit.parameters - 1):
            return refused(
                f"Too sparse: there are fewer than {FEWEST_PER_PARAMETER} {counted.effective_units} for "
                "each coefficient of the model."
            )
        coefficients, covariances = map(np.array, zip(*found, strict=True))
        return Effects(PooledFit(coefficients, covariances, df), counted, fit.parameters - 1)


def _regression(
    x: Floats, outcome: Outcome, design: Design | None, offset: Floats, start: Floats | None
) -> Regression:
    prior = centred_prior(x.shape[1] - 1, FLAT_SCALE)
    weight = design.with_mean_weight_one().weight if design else 1.0
    start = warm_start(x, outcome, prior, weight, offset, start)
    return Regression.fit(x, outcome, prior, design, offset, start)
