"""Vague and informative priors side by side, and whether the data dispute the informative ones."""

from collections.abc import Mapping

import numpy as np
from scipy.special import ndtr

from rheumrisk.arrays import Floats
from rheumrisk.errors import StudyError, suggestion
from rheumrisk.features.basis import Basis
from rheumrisk.models.logistic import Prior, centred_prior
from rheumrisk.priors.settings import PublishedPrior
from rheumrisk.tables.table import plain
from rheumrisk.variables import cohort_name

CONFLICT_P = 0.05
# The gap, in SDs, that a test at 5% sees four times in five.
_VISIBLE_GAP = 2.8


def by_position(basis: Basis, published: Mapping[str, PublishedPrior]) -> dict[int, PublishedPrior]:
    """Each prior under its coefficient's position, the intercept being 0."""
    names = [column.name for column in basis.columns]
    positions = {plain(name): index + 1 for index, name in enumerate(names)}
    for name in published:
        if plain(cohort_name(name)) not in positions:
            raise StudyError(
                f"priors: '{name}' is no column of the model. {suggestion(name, names)}"
            )
    return {positions[plain(cohort_name(name))]: prior for name, prior in published.items()}


def informative_prior(
    basis: Basis, published: Mapping[int, PublishedPrior], scale: float, widened: float = 1
) -> Prior:
    """The priors on the standardised columns. A column that has none keeps the weak default."""
    prior = centred_prior(len(basis.scale), scale)
    for position, each in published.items():
        mean, sd = np.array(each.normal) * basis.scale[position - 1]
        prior.mean[position], prior.sd[position] = mean, sd * widened
    return prior


def conflict(vague_draws: Floats, mean: float, sd: float) -> dict[str, float | bool]:
    """Is the prior far from what the data say alone? The p-value is that of their difference.

    `visible_ratio` is the smallest ratio of odds ratios that this study would usually notice.
    """
    below = float(ndtr((mean - vague_draws) / sd).mean())
    p = 2 * min(below, 1 - below)
    visible = float(np.exp(_VISIBLE_GAP * np.hypot(sd, vague_draws.std())))
    return {"conflict_p": p, "conflict": p < CONFLICT_P, "visible_ratio": visible}
