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
from rheumrisk.models.grouped_cox import GroupedCox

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
        "T": 0,
        **dict.fromkeys(["weight", "y", "event_total", "gone"], nothing),
        **dict.fromkeys(["leaving", "entering", "time_of_event"], nothing.astype(int)),
        "x": np.empty((0, size)),
        "x_blocks": np.empty((size * _BLOCK_ROWS // 2, 0)),
    }
    if isinstance(y, Cox):
        # Only differences between people matter, so the intercept's column becomes zero.
        grouped = GroupedCox.of(design_matrix - design_matrix.mean(axis=0), y)
        data |= _in_blocks(grouped.x, mode)
        return data | {
            "T": grouped.times,
            "E": len(grouped.gone),
            "event_total": grouped.event_total @ root,
            "leaving": _padded(grouped.leaving),
            "entering": _padded(grouped.entering),
            "time_of_event": grouped.time_of_event + 1,
            "gone": grouped.gone,
        }
    if not isinstance(y, Bernoulli):
        raise TypeError(f"there is no Stan program for a {type(y).__name__}")
    if weight is not None:
        rows = {"x": design_matrix @ root, "at_mode": design_matrix @ mode.coefficients}
        return data | rows | {"N": len(y), "y": y.y, "weight": weight}
    return data | _in_blocks(design_matrix, mode) | {"y": _padded(y.y)}


def _padded(values: np.ndarray, filler: float = 0) -> np.ndarray:
    """With enough rows added to fill the last block."""
    widths = [(0, -len(values) % _BLOCK_ROWS), (0, 0)][: values.ndim]
    return np.pad(values, widths, constant_values=filler)


def _in_blocks(design_matrix: Floats, mode: Mode) -> dict[str, Any]:
    """The whitened rows as `single_precision.hpp` reads them: by block, then column, then row."""
    x = _padded((design_matrix @ mode.root).astype(np.float32))
    blocks = np.ascontiguousarray(x.reshape(-1, _BLOCK_ROWS, x.shape[1]).transpose(0, 2, 1))
    return {
        "N": len(x),
        "at_mode": _padded(design_matrix @ mode.coefficients, _NO_RISK),
        "x_blocks": blocks.reshape(len(blocks), -1).view(np.float64).T,
    }
