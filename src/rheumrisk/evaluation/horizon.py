"""Discrimination and calibration of risks by a horizon, allowing for censoring, under any design."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.optimize import brentq

from rheumrisk.arrays import Booleans, Floats
from rheumrisk.estimation.cox import COMPETING, Cox
from rheumrisk.estimation.estimate import UNDEFINED, Estimate
from rheumrisk.estimation.logistic import risk_from
from rheumrisk.estimation.risk_sets import RiskSets
from rheumrisk.estimation.survey import Design
from rheumrisk.estimation.survival_curves import IncidenceCurve
from rheumrisk.evaluation.censoring import CensoredDesign, Censoring
from rheumrisk.evaluation.concordance import Concordance, concordance
from rheumrisk.evaluation.delong import placements
from rheumrisk.evaluation.measures import auc_from_placements, net_benefit
from rheumrisk.evaluation.secondary_models import CoxCalibration, PseudoCalibration

_CURVE_POINTS = 41


@dataclass(frozen=True)
class AtHorizon:
    """People's `follow_up`, which ends at the horizon, under a design.

    In `sets`, everyone whose outcome at the horizon is known counts as an event.
    """

    follow_up: Cox
    sets: RiskSets
    design: Design

    @property
    def case(self) -> Booleans:
        return self.follow_up.happened

    @cached_property
    def censoring(self) -> Censoring:
        return Censoring(self.sets, self.design.weight)

    @cached_property
    def known(self) -> CensoredDesign:
        return CensoredDesign.within(self.design, self.censoring)

    def observed(self, name: str = "observed") -> dict[str, float]:
        """The cumulative incidence with its interval, as a table's columns."""
        if not self.censoring.stands_for_everyone:
            return UNDEFINED.columns(name)
        return self.known.proportion(name, self.case[self.known.rows])

    def predicted(self, values: Floats) -> tuple[float, Floats]:
        """The mean of something that is known for everyone, with each row's influence on it.

        With delayed entry the sample lacks those who had an event before they could enter, whose
        risks were higher. The censoring weights make up for them.
        """
        if self.sets.start is not None and self.censoring.stands_for_everyone:
            return self._known_mean(values)
        if not (total := self.design.weight.sum()):
            return np.nan, np.full(len(values), np.nan)
        mean = float(self.design.weight @ values / total)
        return mean, (values - mean) / total

    def placements(self, score: Floats) -> Floats:
        return placements(self.case, score, self.design.weight * self.censoring.factor)

    def auc(self, placed: Floats) -> Estimate:
        """The time-dependent AUC. Those with a competing event are among the controls."""
        rows = self.known.rows
        return auc_from_placements(self.known, self.case[rows], placed[rows])

    def concordance(self, score: Floats, uno: bool = False) -> Concordance:
        competed, censoring = self.follow_up.status == COMPETING, self.censoring if uno else None
        return concordance(self.sets, self.case, competed, score, self.design.weight, censoring)

    def observed_over_expected(self, risk: Floats) -> dict[str, float]:
        (observed, by_observed), (expected, by_expected) = self._incidence, self.predicted(risk)
        influence = by_observed / observed - by_expected / expected
        ends = self.design.estimate(np.log(observed / expected), influence)
        return {k: float(np.exp(end)) for k, end in ends.columns("observed_over_expected").items()}

    def intercept(self, log_odds: Floats) -> Estimate:
        """The shift of the log odds that makes the mean risk right, as in a logistic regression."""
        observed, by_observed = self._incidence
        weight, reach = self._population, np.abs(log_odds).max() + 50
        shift = brentq(
            lambda by: np.average(risk_from(log_odds + by), weights=weight) - observed,
            -reach,
            reach,
        )
        risk = risk_from(log_odds + shift)
        gradient = np.average(risk * (1 - risk), weights=weight)
        return self.design.estimate(shift, (by_observed - self.predicted(risk)[1]) / gradient)

    def brier(self, risk: Floats) -> dict[str, float]:
        """The Brier score, and one less its ratio to that of giving everyone the observed risk."""
        observed, by_observed = self._incidence
        brier, by_brier = self._known_mean((self.case - risk) ** 2)
        columns, scaled = self.design.estimate(brier, by_brier).columns("brier"), UNDEFINED
        if null := observed * (1 - observed):
            influence = (brier * (1 - 2 * observed) * by_observed / null - by_brier) / null
            scaled = self.design.estimate(1 - brier / null, influence)
        return columns | scaled.columns("scaled_brier")

    def secondary_model(self, risk: Floats) -> CoxCalibration | PseudoCalibration:
        if not (self.follow_up.status == COMPETING).any():
            return CoxCalibration(self.follow_up, self.design, risk)
        if self.sets.start is not None:
            # Pseudo-observations are biased by delayed entry. Weighting is not.
            rows = self.known.rows
            return PseudoCalibration(self.case[rows].astype(float), self.known, risk[rows])
        observed, influence = self._incidence
        return PseudoCalibration(observed + self.design.weight.sum() * influence, self.design, risk)

    def calibration(self, risk: Floats) -> dict[str, float]:
        """The slope, and the smooth curve's mean distance from the diagonal (Austin et al. 2020)."""
        if not np.ptp(risk):
            return UNDEFINED.columns("slope") | {"ici": abs(self._incidence[0] - risk[0])}
        model = self.secondary_model(risk)
        found = UNDEFINED.columns("slope") | {"ici": np.nan}
        # Neither has a finite fit where the risks put all the events in their exact order.
        with suppress(ArithmeticError):
            found |= model.slope().columns("slope")
        with suppress(ArithmeticError):
            found["ici"] = self.predicted(np.abs(model.observed(risk) - risk))[0]
        return found

    def smooth_curve(self, risk: Floats) -> pd.DataFrame:
        """It leaves out the lowest and highest hundredth of the risks, where it is least sure."""
        low, high = np.quantile(risk, [0.01, 0.99])
        at = np.unique(np.linspace(low, high, _CURVE_POINTS))
        columns = ["observed", "observed_low", "observed_high"]
        band = pd.DataFrame(np.nan, range(len(at)), columns)
        with suppress(ArithmeticError):
            band[columns] = self.secondary_model(risk).band(at)
        return band.assign(predicted=at)[["predicted", *columns]]

    def decision_curve(self, risk: Floats, thresholds: Floats) -> pd.DataFrame:
        """From the incidence among those at or above each threshold (Vickers et al. 2008)."""
        weight, population, rows = self.design.weight, self._population, []
        for threshold in thresholds:
            above = risk >= threshold
            acted_on = population @ above / population.sum()
            incidence = self._incidence_among(weight * above) if acted_on else 0.0
            counts = (above & self.case).sum(), (above & self.sets.happened & ~self.case).sum()
            rows.append([acted_on * incidence, acted_on * (1 - incidence), *counts])
        hits, false_alarms, cases, controls = np.array(rows).reshape(-1, 4).T
        table = net_benefit(thresholds, hits, false_alarms, self._incidence[0])
        return table.assign(true_positives=cases.astype(int), false_positives=controls.astype(int))

    def _incidence_among(self, weight: Floats) -> float:
        """It is unknown if their follow-up ran out before the horizon."""
        curve = IncidenceCurve(self.sets, self.case, weight)
        return np.nan if curve.survival[-1] else float(curve.risk[-1])

    @property
    def _population(self) -> Floats:
        """The weights of `predicted`."""
        return self.design.weight * (1 if self.sets.start is None else self.censoring.factor)

    @cached_property
    def _incidence(self) -> tuple[float, Floats]:
        return self._known_mean(self.case)

    def _known_mean(self, values: Floats | Booleans) -> tuple[float, Floats]:
        known = self.known
        own, total = values[known.rows], known.weight.sum()
        mean = float(known.weight @ own / total)
        return mean, known.in_whole((own - mean) / total)
