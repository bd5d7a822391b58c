"""What every type of outcome supplies, and what one that has risks adds."""

from abc import abstractmethod
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from rheumrisk.arrays import Booleans, Floats, Integers
from rheumrisk.estimation.estimate import UNDEFINED, Estimate
from rheumrisk.estimation.likelihood import Likelihood
from rheumrisk.estimation.survey import Design
from rheumrisk.variables import Variable


class Outcome(Likelihood):
    """Some people's outcomes: enough to describe them, split them and estimate effects on them."""

    # As an analysis lists it among its `outcome_types`.
    name: ClassVar[str]
    # The cohort's columns that hold it, with the type that each has where the outcome is known.
    columns: ClassVar[dict[str, str]]
    # The column of a table of effects, such as odds_ratio, hazard_ratio or difference.
    effect: ClassVar[str]

    @classmethod
    @abstractmethod
    def of(cls, people: pd.DataFrame) -> Self:
        """The outcomes in these rows. An unknown one counts as none: as a control, or as censored."""

    @classmethod
    @abstractmethod
    def groups(cls, people: pd.DataFrame) -> dict[str, Booleans]:
        """The groups that Table 1 compares and that splits keep in balance, by their plural names.

        Someone whose outcome is unknown is in none.
        """

    @classmethod
    def as_variable(cls, label: str) -> Variable:
        """The outcome as a row of a descriptive table. By default, whether it happened."""
        return Variable(name=next(iter(cls.columns)), label=label, kind="binary")

    @property
    @abstractmethod
    def strata(self) -> Integers:
        """Each row's stratum for splitting."""

    @abstractmethod
    def counts(self) -> dict[str, int]:
        """`n`, and what else a table says of how much is known, such as `cases`."""

    @abstractmethod
    def is_determined_by(self, values: pd.Series, kind: str) -> bool:
        """Whether a predictor of this kind, with no missing values, can only be a copy of the outcome."""

    def effect_size(self, coefficient: float) -> float:
        """A coefficient on the scale of the effect. Ratios are the usual case."""
        return float(np.exp(coefficient))

    def effect_columns(self, estimate: Estimate, per: float = 1) -> dict[str, float]:
        """The effect of `per` units with its interval, from the coefficient of one."""
        ends = estimate.columns(self.effect)
        return {name: self.effect_size(end * per) for name, end in ends.items()}


class RiskOutcome(Outcome):
    """An outcome that happens or not, so that a model can give its risk and be judged on that.

    `score` is always a model's log odds of the event for these rows. `weight` is their sampling
    weights, which are equal by default.
    """

    def unsupported(self, weight: Floats | None = None) -> str:
        """Why these people's follow-up cannot judge a model, or nothing if it can."""
        return ""

    @abstractmethod
    def known_outcomes(self, design: Design) -> tuple[Design, Integers, Booleans]:
        """A design in which some rows stand for all, those rows, and which of them are cases."""

    @abstractmethod
    def frequency(self, design: Design) -> dict[str, float]:
        """How common it is, such as its `prevalence` with a confidence interval, as a table's columns."""

    @abstractmethod
    def risk(self, score: Floats) -> Floats: ...

    @abstractmethod
    def placements(self, score: Floats, weight: Floats | None = None) -> Floats:
        """Each row's part in the discrimination. Two models' differences give a paired comparison."""

    @abstractmethod
    def discrimination(self, design: Design, placements: Floats) -> Estimate:
        """The AUC, or a difference of AUCs, from placements."""

    def differences(self, design: Design, score: Floats, other: Floats) -> dict[str, Estimate]:
        """Measures of `score` less those of `other`, on the same people, by their columns' names."""
        placed = self.placements(score, design.weight) - self.placements(other, design.weight)
        found = {"auc": self.discrimination(design, placed), "brier": UNDEFINED}
        if not self.unsupported(design.weight):
            known, rows, case = self.known_outcomes(design)
            first, second = ((case - self.risk(each[rows])) ** 2 for each in (score, other))
            found["brier"] = known.mean(first - second)
        return found

    @abstractmethod
    def adjusted_discrimination(self, design: Design, score: Floats, strata: Integers) -> Estimate:
        """The AUC among people of the same stratum."""

    @abstractmethod
    def measures(self, design: Design, score: Floats) -> dict[str, float]:
        """A table's columns of discrimination and calibration, with 95% confidence intervals."""

    @abstractmethod
    def calibration_curve(
        self, design: Design, score: Floats, groups: int = 10
    ) -> pd.DataFrame: ...

    def smooth_calibration_curve(self, design: Design, score: Floats) -> pd.DataFrame:
        """Observed against predicted risk, without groups. By default there is none."""
        columns = ["predicted", "observed", "observed_low", "observed_high"]
        return pd.DataFrame(columns=columns, dtype=float)

    @abstractmethod
    def decision_curve(
        self, score: Floats, weight: Floats | None = None, thresholds: Floats | None = None
    ) -> pd.DataFrame: ...

    @abstractmethod
    def required_sample(self, parameters: int, score: Floats) -> float:
        """The people that a model of this size needs, given held-out scores."""
