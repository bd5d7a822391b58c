"""Whether there are enough people for a model (Riley et al. 2020, BMJ 368:m441)."""

import numpy as np

# The normal quantile over the margin within which the overall risk should be known, squared.
_PRECISION = (1.96 / 0.05) ** 2


def required_sample(parameters: int, cox_snell: float, prevalence: float) -> float:
    """The fewest people for shrinkage under 10%, optimism in R² under 0.05 and risk to ± 0.05."""
    largest = 1 - (prevalence**prevalence * (1 - prevalence) ** (1 - prevalence)) ** 2
    return _fewest(parameters, cox_snell, largest, _PRECISION * prevalence * (1 - prevalence))


def required_sample_with_follow_up(
    parameters: int, cox_snell: float, events: float, follow_up: float, horizon: float
) -> float:
    """The same for time to event, given the mean `events` and `follow_up` of one person.

    As in Riley et al. (2019, Stat Med 38:1276), the last two criteria take the rate as constant.
    """
    largest = 1 - np.exp(2 * events * (np.log(events) - 1))
    rate = events / follow_up
    variance = (horizon * np.exp(-rate * horizon)) ** 2 * rate / follow_up
    return _fewest(parameters, cox_snell, largest, _PRECISION * variance)


def _fewest(parameters: int, cox_snell: float, largest: float, for_the_risk: float) -> float:
    if cox_snell <= 0:
        return np.nan
    shrinkage = max(0.9, cox_snell / (cox_snell + 0.05 * largest))
    for_shrinkage = parameters / ((shrinkage - 1) * np.log(1 - cox_snell / shrinkage))
    return float(np.ceil(max(for_shrinkage, for_the_risk)))
