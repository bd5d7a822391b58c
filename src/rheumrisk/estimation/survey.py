"""Design-based errors by Taylor linearisation, as in R's survey package.

An unweighted sample of independent people is the simplest design, so every measure is written once.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rheumrisk.arrays import Booleans, Floats, Integers
from rheumrisk.estimation.estimate import UNDEFINED, Estimate
from rheumrisk.estimation.logistic import risk_from


@dataclass(frozen=True)
class Design:
    """Each row's weight and sampling unit, and each unit's stratum.

    A subset keeps every unit of the whole design, as a subpopulation's variance requires.
    """

    weight: Floats
    unit: Integers
    strata: Integers

    @classmethod
    def of(cls, people: pd.DataFrame, weighted: bool) -> Self:
        """The design in the columns `weight`, `stratum` and `psu` or `cluster`, where they exist.

        Unweighted, only `cluster` counts.
        """
        keys = [key for key in ("stratum", "psu") if weighted and key in people]
        if "psu" not in keys:
            keys.append("cluster" if "cluster" in people else "row")
        people = people.assign(row=np.arange(len(people)))
        unit = people.groupby(keys, sort=False).ngroup().to_numpy()
        strata = np.zeros(unit.max() + 1, dtype=int)
        if "stratum" in keys:
            strata[unit] = pd.factorize(people.stratum)[0]
        equal = not weighted or "weight" not in people
        return cls(np.ones(len(people)) if equal else people.weight.to_numpy(float), unit, strata)

    def __getitem__(self, rows: Booleans | Integers) -> Self:
        return replace(self, weight=self.weight[rows], unit=self.unit[rows])

    @cached_property
    def df(self) -> int:
        """The degrees of freedom of a t interval, which needs at least one."""
        return max(1, self.units_less_strata)

    @cached_property
    def units_less_strata(self) -> int:
        """Among those that have rows."""
        present = np.bincount(self.unit, self.weight, len(self.strata)) > 0
        return int(present.sum() - np.count_nonzero(np.bincount(self.strata[present])))

    def estimate(self, value: ArrayLike, influence: Floats) -> Estimate:
        """An estimate whose error is the weighted total of its rows' `influence`."""
        error = float(np.linalg.norm(self._deviations(influence)))
        return Estimate(float(np.asarray(value)), error, self.df)

    def covariance(self, influences: Floats) -> Floats:
        """The covariance of several estimates, given a column of influences for each."""
        deviations = np.array([self._deviations(column) for column in influences.T])
        return deviations @ deviations.T

    def _deviations(self, influence: Floats) -> Floats:
        """Each unit's total about its stratum's mean, scaled so that the squares sum to the variance."""
        totals = np.bincount(self.unit, self.weight * influence, len(self.strata))
        units = np.bincount(self.strata)[self.strata]
        means = np.bincount(self.strata, totals)[self.strata] / units
        # A stratum with one unit is measured from the grand mean, which errs on the safe side.
        return np.where(units > 1, (totals - means) * np.sqrt(units / (units - 1).clip(1)), totals)

    def with_mean_weight_one(self) -> Self:
        """The design as a regression takes it, so that the weights' scale cannot outweigh a prior."""
        return replace(self, weight=self.weight / self.weight.mean())

    def mean(self, values: Floats | Booleans) -> Estimate:
        if not (total := self.weight.sum()):
            return UNDEFINED
        mean = float(self.weight @ values / total)
        return self.estimate(mean, (values - mean) / total)

    def standardised_mean(self, values: Floats, band: Integers, standard: Floats) -> Estimate:
        """The mean if the bands had the sizes in `standard`: direct standardisation.

        `band` is each row's index into `standard`. The mean is undefined if a band is empty.
        """
        totals = np.bincount(band, self.weight, len(standard))
        if not totals.all():
            return UNDEFINED
        shares = standard / standard.sum()
        means = np.bincount(band, self.weight * values, len(standard)) / totals

        return self.estimate(shares @ means, (shares / totals)[band] * (values - means[band]))

    def proportion(self, name: str, values: Booleans) -> dict[str, float]:
        """A proportion with its interval on the logit scale, as a table's columns."""
        found = self.mean(values)
        share = 1.0 if found.estimate > 1 - 1e-12 else found.estimate
        if share in (0, 1):
            # With no variation to measure, the exact bound for so many independent people.
            bound = 1 - 0.025 ** (1 / len(values))
            ends = (0, bound) if share == 0 else (1 - bound, 1)
            return {name: share, f"{name}_low": ends[0], f"{name}_high": ends[1]}
        error = found.standard_error / (share * (1 - share))
        logit = Estimate(np.log(share / (1 - share)), error, found.df)
        return {key: float(risk_from(np.array(end))) for key, end in logit.columns(name).items()}
