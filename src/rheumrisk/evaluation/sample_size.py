"""Whether there are enough people for a model (Riley et al. 2020, BMJ 368:m441)."""

import numpy as np


def required_sample(parameters: int, cox_snell: float, prevalence: float) -> float:
    """The fewest people for shrinkage under 10%, optimism in R² under 0.05 and risk to ± 0.05."""
    if cox_snell <= 0:
        return np.nan
    largest = 1 - (prevalence**prevalence * (1 - prevalence) ** (1 - prevalence)) ** 2
    shrinkage = max(0.9, cox_snell / (cox_snell + 0.05 * largest))
    for_shrinkage = parameters / ((shrinkage - 1) * np.log(1 - cox_snell / shrinkage))
    return float(np.ceil(max(for_shrinkage, (1.96 / 0.05) ** 2 * prevalence * (1 - prevalence))))
