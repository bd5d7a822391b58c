"""A fitness for any likelihood that touches no row: a quadratic stands in for the log likelihood."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from rheumrisk.arrays import Booleans, Floats, Integers

# The group of a coefficient that every subset has, such as the intercept.
IN_EVERY_SUBSET = -1


@dataclass(frozen=True)
class QuadraticFitness:
    """The log likelihood at each subset's posterior mode, less its effective number of parameters.

    That is Akaike's estimate of the log likelihood on new rows. The log likelihood of coefficients
    b is taken as `level + pull @ b - b @ information @ b / 2`, and their priors as normal about
    zero with this `precision`. A mask chooses groups of coefficients, and `group` gives each one's.
    """

    level: float
    pull: Floats
    information: Floats
    precision: Floats
    group: Integers

    chunk_size: ClassVar[int] = 64

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> Self:
        others = (arrays[name] for name in ("pull", "information", "precision", "group"))
        return cls(float(arrays["level"]), *others)

    @property
    def columns(self) -> int:
        """How many booleans a mask has."""
        return int(self.group.max()) + 1

    def __call__(self, masks: Booleans) -> Floats:
        active = active_coefficients(masks, self.group)
        widths, scores = active.sum(axis=1), np.empty(len(active))
        hessian = self.information + np.diag(self.precision)
        for width in np.unique(widths):
            own = np.nonzero(active[widths == width])[1].reshape(-1, width)
            covariance = np.linalg.inv(hessian[own[:, :, None], own[:, None, :]])
            pull, precision = self.pull[own], self.precision[own]
            mode = np.einsum("sij,sj->si", covariance, pull)
            log_likelihood = self.level + (mode * (pull + precision * mode)).sum(axis=1) / 2
            scores[widths == width] = log_likelihood - effective_parameters(covariance, precision)
        return scores


def active_coefficients(masks: Booleans, group: Integers) -> Booleans:
    return masks[..., group] | (group == IN_EVERY_SUBSET)


def effective_parameters(covariance: Floats, precision: Floats) -> Floats:
    """Each coefficient counts for the share of its prior variance that the data have removed."""
    return (1 - np.diagonal(covariance, axis1=-2, axis2=-1) * precision).sum(axis=-1)
