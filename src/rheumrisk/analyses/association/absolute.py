"""Standardised risks, or means, in each group of the exposure, and how they differ."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from scipy.special import expit, logit

from rheumrisk.analyses.association.effects import TIED_GROUPS
from rheumrisk.analyses.association.models import ExposureModels, Row
from rheumrisk.arrays import Floats
from rheumrisk.estimation.estimate import UNDEFINED
from rheumrisk.inference.effects import SEPARATED, too_sparse
from rheumrisk.inference.pooling import PooledFit
from rheumrisk.inference.standardisation import standardised_means
from rheumrisk.inference.standardised_incidence import standardised_incidence
from rheumrisk.outcomes.interface import Outcome, RiskOutcome
from rheumrisk.outcomes.time_to_event import TimeToEvent

NO_RISKS = (
    "A case-control sample alone gives no risks, since its share of cases was chosen. State the "
    "population's prevalence under case_control."
)
TOO_SHORT = "None of the analysed people was followed for this long."

# A measure's estimates on the scale of its interval, the way back, and whether it compares groups.
type Measure = tuple[PooledFit, Callable[[float], float], bool]


def _measures(means: PooledFit, are_risks: bool) -> dict[str, Measure]:
    if not are_risks:
        return {"mean": (means, float, False), "difference": (means, float, True)}
    risks = means.coefficients.clip(1e-12, 1 - 1e-12)
    return {
        "risk": (means.transformed(logit(risks), 1 / (risks * (1 - risks))), expit, False),
        "risk_difference": (means, float, True),
        "risk_ratio": (means.transformed(np.log(risks), 1 / risks), np.exp, True),
    }


def _standardised(models: ExposureModels, horizons: Sequence[float]) -> tuple[PooledFit, str]:
    """A value for each group: with follow-up, at each horizon in turn."""
    exposure, groups = models.exposure, len(models.exposure.groups)
    size = groups * max(len(horizons), 1)
    blank = PooledFit(np.full((1, size), np.nan), np.full((1, size, size), np.nan), np.nan)
    if models.population is None or groups < 2:
        return blank, TIED_GROUPS if models.population else NO_RISKS
    summary = partial(standardised_incidence, horizons=horizons) if horizons else standardised_means
    effects = models.estimator.fit(
        exposure.dummies,
        models.adjusters(models.main_set),
        summary=partial(summary, population=models.population, groups=groups),
        with_offset=True,
    )
    return blank if effects.reason else effects.pooled, effects.reason


def absolute_rows(models: ExposureModels) -> Iterator[Row]:
    outcome, groups = models.sample.outcome, len(models.exposure.groups)
    horizons = models.follow_up.horizons if models.follow_up else []
    means, refusal = _standardised(models, horizons)
    units = np.eye(means.coefficients.shape[1])
    if not isinstance(outcome, TimeToEvent):
        measures = _measures(means, isinstance(outcome, RiskOutcome))
        yield from _rows(models, outcome, measures, units, refusal)
        return
    for number, horizon in enumerate(horizons):
        own = units[number * groups : (number + 1) * groups]
        reason = refusal or TOO_SHORT * bool(outcome.time.max() < horizon)
        rows = _rows(models, outcome.during(0, horizon), _measures(means, True), own, reason)
        yield from ({"horizon": horizon} | row for row in rows)


def _rows(
    models: ExposureModels,
    outcome: Outcome,
    measures: dict[str, Measure],
    unit: Floats,
    refusal: str,
) -> Iterator[Row]:
    """`unit` has a row for each group, which picks its value out of a measure's."""
    exposure = models.exposure
    position = exposure.positions.encode(models.observed)
    members = [outcome[position == index] for index in range(len(unit))]
    for measure, (fit, back, compares) in measures.items():
        for index, group in list(enumerate(exposure.groups))[compares:]:
            sides = {"this group": members[index]}
            sides |= {"the reference group": members[0]} if compares else {}
            sparse = (too_sparse(side, where) for where, side in sides.items())
            reason = refusal or next(filter(None, sparse), "")
            estimate = UNDEFINED if reason else fit.contrast(unit[index] - compares * unit[0])
            yield {
                "group": group,
                "measure": measure,
                "estimate": back(estimate.estimate),
                "low": back(estimate.low),
                "high": back(estimate.high),
                "p": estimate.p if compares else np.nan,
                "fewest": min(side.effective_size for side in sides.values()),
                "note": reason or (SEPARATED if np.isnan(estimate.estimate) else ""),
            }
