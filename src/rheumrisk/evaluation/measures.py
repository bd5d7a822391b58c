"""Discrimination and calibration of predicted log odds, under any design."""

import numpy as np
import pandas as pd

from rheumrisk.arrays import Booleans, Floats, Integers
from rheumrisk.estimation.estimate import UNDEFINED, Estimate
from rheumrisk.estimation.linear_predictor import with_intercept
from rheumrisk.estimation.logistic import Bernoulli, risk_from
from rheumrisk.estimation.priors import FLAT_SCALE, centred_prior
from rheumrisk.estimation.regression import Regression
from rheumrisk.estimation.survey import Design
from rheumrisk.evaluation.delong import placements

# With fewer cases or controls than this, an AUC or a slope is noise with a misleading interval.
FEWEST_OF_A_CLASS = 5


def auc_from_placements(design: Design, case: Booleans, placed: Floats) -> Estimate:
    """The AUC from each row's placement. Differences of placements give a paired difference."""
    totals = np.where(case, design.weight @ case, design.weight @ ~case)
    value = (design.weight * case) @ placed / (design.weight @ case)
    return design.estimate(value, (placed - value) / totals)


def covariate_adjusted_auc(
    design: Design, case: Booleans, score: Floats, strata: Integers
) -> Estimate:
    """The AUC within strata, averaged over the cases (Janes and Pepe 2009)."""
    placed, pull = np.zeros(len(case)), np.zeros(len(case))
    compared = np.zeros(len(case), dtype=bool)
    for rows in pd.Series(strata).groupby(strata).indices.values():
        weight, own = design.weight[rows], case[rows]
        if (cases := weight @ own) and (controls := weight @ ~own):
            compared[rows] = True
            placed[rows] = placements(own, score[rows], weight)
            pull[rows] = (placed[rows] - (weight * own) @ placed[rows] / cases) * cases / controls
    if not (total := design.weight @ (case & compared)):
        return UNDEFINED
    value = (design.weight * case) @ placed / total
    return design.estimate(value, compared * np.where(case, placed - value, pull) / total)


def calibration(design: Design, case: Booleans, log_odds: Floats) -> tuple[Estimate, Estimate]:
    """The intercept at a slope of one (0 is right), and the slope (1 is right)."""
    ones, likelihood = np.ones((len(case), 1)), Bernoulli(case)
    level = Regression.fit(ones, likelihood, centred_prior(0), design, offset=log_odds)
    line = Regression.fit(
        with_intercept(log_odds), likelihood, centred_prior(1, FLAT_SCALE), design
    )
    return level.coefficient(0), line.coefficient(1) if np.ptp(log_odds) else UNDEFINED


def measure(design: Design, case: Booleans, log_odds: Floats) -> dict[str, float]:
    """Observed and predicted risk, the AUC, calibration and the Brier score, with 95% intervals."""
    risk, counted = risk_from(log_odds), design.weight > 0
    auc = intercept = slope = UNDEFINED
    if min((case & counted).sum(), (~case & counted).sum()) >= FEWEST_OF_A_CLASS:
        auc = auc_from_placements(design, case, placements(case, log_odds, design.weight))
        intercept, slope = calibration(design, case, log_odds)
    return {
        "n": int(counted.sum()),
        "cases": int((case & counted).sum()),
        **design.proportion("observed", case),
        "predicted": design.mean(risk).estimate,
        **auc.as_auc(),
        **intercept.columns("intercept"),
        **slope.columns("slope"),
        **design.mean((case - risk) ** 2).columns("brier"),
    }


def calibration_curve(
    design: Design, case: Booleans, log_odds: Floats, groups: int = 10
) -> pd.DataFrame:
    """Observed against predicted risk, in groups of equal size. Ties stay together."""
    group = risk_groups(log_odds, groups)
    rows = [
        {
            "n": int(chosen.sum()),
            "predicted": design[chosen].mean(risk_from(log_odds[chosen])).estimate,
            **design[chosen].proportion("observed", case[chosen]),
        }
        for chosen in (group == each for each in np.unique(group))
    ]
    return pd.DataFrame(rows)


def risk_groups(risk: Floats, groups: int) -> Integers:
    """Each row's group, cut at the quantiles and closed on the right."""
    return np.searchsorted(np.quantile(risk, np.arange(1, groups) / groups), risk, side="left")


def proportion_columns(name: str, estimate: Estimate) -> dict[str, float]:
    """An estimate as a table's columns, with an interval that stops at 0 and 1."""
    return {key: float(np.clip(end, 0, 1)) for key, end in estimate.columns(name).items()}


def highest_threshold(risk: Floats, observed: float) -> float:
    """Where a decision curve ends: almost nobody has a higher risk."""
    return float(np.clip(np.quantile(risk, 0.99), min(0.9, 2 * observed), 0.9))


def round_thresholds(risk: Floats, observed: float) -> Floats:
    """A decision curve's thresholds in whole percentages, or in finer steps for a rare outcome."""
    highest = highest_threshold(risk, observed)
    steps = 10 ** max(2, int(np.ceil(np.log10(10 / highest))))
    return np.arange(1, int(highest * steps) + 1) / steps


def decision_curve(
    case: Booleans, risk: Floats, thresholds: Floats, weight: Floats | None = None
) -> pd.DataFrame:
    """The net benefit of acting at each threshold, with the numbers of people who are acted on."""
    weight = np.ones(len(case)) if weight is None else weight
    order = np.argsort(risk)
    first = np.searchsorted(risk[order], thresholds)

    def above(values: Floats | Booleans) -> Floats:
        return np.append(np.cumsum(values[order][::-1])[::-1], 0)[first]

    hits, false_alarms = (above(weight * group) / weight.sum() for group in (case, ~case))
    table = net_benefit(thresholds, hits, false_alarms, np.average(case, weights=weight))
    return table.assign(true_positives=above(case), false_positives=above(~case))


def net_benefit(
    thresholds: Floats, hits: Floats, false_alarms: Floats, observed: float
) -> pd.DataFrame:
    """Of acting at each threshold, and of acting for all (Vickers and Elkin 2006).

    `hits` and `false_alarms` are the true and false positives, as proportions of everyone.
    """
    odds = thresholds / (1 - thresholds)
    return pd.DataFrame(
        {
            "threshold": thresholds,
            "net_benefit": hits - false_alarms * odds,
            "acting_for_all": observed - (1 - observed) * odds,
        }
    )
