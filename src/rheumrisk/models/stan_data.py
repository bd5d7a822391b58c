"""A regression as the data of `regression.stan`."""

from typing import Any

import numpy as np

from rheumrisk.arrays import Floats
from rheumrisk.estimation.cox import Cox
from rheumrisk.estimation.likelihood import Likelihood
from rheumrisk.estimation.logistic import Bernoulli
from rheumrisk.estimation.newton import Mode
from rheumrisk.estimation.priors import Prior
from rheumrisk.models.bends import SPACING, Bends
from rheumrisk.models.ordered_cox import OrderedCox

# As in `single_precision.hpp`.
_BLOCK_ROWS = 32
# The last block is filled with controls whose log odds are so low that they add nothing.
_NO_RISK = -100.0


def stan_data(
    design_matrix: Floats,
    y: Likelihood,
    prior: Prior,
    mode: Mode,
    bends: Bends,
    weight: Floats | None = None,
) -> dict[str, Any]:
    root, size = mode.root, len(mode.coefficients)
    nothing = np.empty(0)
    data: dict[str, Any] = {
        "K": size,
        "prior_mean": prior.mean,
        "prior_sd": prior.sd,
        "mode": mode.coefficients,
        "root": root,
        "B": len(bends.columns),
        "Q": bends.quantiles.shape[1],
        "spacing": SPACING,
        "bent": bends.columns + 1,
        "quantiles": bends.quantiles,
        "weighted": int(weight is not None),
        "cox": int(isinstance(y, Cox)),
        "E": 0,
        "L": 0,
        **dict.fromkeys(["weight", "y", "event_total", "gone"], nothing),
        **dict.fromkeys(["with_ties", "without_ties", "late", "not_entered"], nothing.astype(int)),
        "x": np.empty((0, size)),
        "x_blocks": np.empty((size * _BLOCK_ROWS // 2, 0)),
    }
    if isinstance(y, Cox):
        # Only differences between people matter, so the intercept's column becomes zero.
        ordered = OrderedCox.of(design_matrix - design_matrix.mean(axis=0), y)
        positions = ("with_ties", "without_ties", "late", "not_entered")
        data |= {name: getattr(ordered, name) + 1 for name in positions}
        data |= {"E": len(ordered.gone), "L": len(ordered.late), "gone": ordered.gone}
        return data | _in_blocks(ordered.x, mode) | {"event_total": ordered.event_total @ root}
    if not isinstance(y, Bernoulli):
        raise TypeError(f"there is no Stan program for a {type(y).__name__}")
    if weight is not None:
        rows = {"x": design_matrix @ root, "at_mode": design_matrix @ mode.coefficients}
        return data | rows | {"N": len(y), "y": y.y, "weight": weight}
    data |= _in_blocks(design_matrix, mode)
    return data | {"y": np.pad(y.y, (0, data["N"] - len(y)))}


def _in_blocks(design_matrix: Floats, mode: Mode) -> dict[str, Any]:
    """The whitened rows as `single_precision.hpp` reads them: by block, then column, then row."""
    spare = -len(design_matrix) % _BLOCK_ROWS
    x = np.pad((design_matrix @ mode.root).astype(np.float32), ((0, spare), (0, 0)))
    blocks = np.ascontiguousarray(x.reshape(-1, _BLOCK_ROWS, x.shape[1]).transpose(0, 2, 1))
    return {
        "N": len(x),
        "at_mode": np.pad(design_matrix @ mode.coefficients, (0, spare), constant_values=_NO_RISK),
        "x_blocks": blocks.reshape(len(blocks), -1).view(np.float64).T,
    }
