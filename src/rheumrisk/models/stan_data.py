"""A regression as the data of `regression.stan`."""

from math import ceil
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from rheumrisk.arrays import Floats, Integers
from rheumrisk.estimation.cox import Cox
from rheumrisk.estimation.likelihood import Likelihood
from rheumrisk.estimation.logistic import Bernoulli
from rheumrisk.estimation.newton import Mode
from rheumrisk.estimation.priors import Prior
from rheumrisk.models.bends import SPACING, Bends
from rheumrisk.models.grouped_cox import GroupedCox

# So many doubles, and their rows' other values, fit in any processor's second-level cache.
_BLOCK_VALUES = 24_000
# Below this, the cost of each call in Stan outweighs what a block saves.
_FEWEST_BLOCK_VALUES = 600
# Blocks are filled up with rows whose linear predictor is so low that they add nothing.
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
    nothing, whitened = np.empty(0), np.column_stack([root, mode.coefficients])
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
        "cox": int(isinstance(y, Cox)),
        **dict.fromkeys(["N", "M", "T", "E", "members"], 0),
        **dict.fromkeys(["at_mode", "y", "weight", "event_total", "gone"], nothing),
        **dict.fromkeys(
            ["member", "first_member", "block_group", "time_of_event"], nothing.astype(int)
        ),
        "R": 1,
        "x": np.empty((0, size)),
        "block_x": np.empty((0, 1, size)),
        "block_at_mode": np.empty((0, 1)),
        "block_y": np.empty((0, 1), dtype=int),
    }
    if isinstance(y, Cox):
        # Only differences between people matter, so the intercept's column becomes zero.
        grouped = GroupedCox.of(design_matrix - design_matrix.mean(axis=0), y)
        events = {
            "T": grouped.times,
            "E": len(grouped.gone),
            "event_total": grouped.event_total @ root,
            "time_of_event": grouped.time_of_event + 1,
            "gone": grouped.gone,
        }
        return data | events | _by_group(grouped.x @ whitened, grouped.membership.tocsr())
    if not isinstance(y, Bernoulli):
        raise TypeError(f"there is no Stan program for a {type(y).__name__}")
    rows = design_matrix @ whitened
    if weight is not None:
        return data | _whole(rows) | {"y": y.y, "weight": weight}
    height = ceil(len(y) / ceil(rows.size / _BLOCK_VALUES))
    chosen = _filled_up(np.arange(len(y)), height).reshape(-1, height)
    return data | _in_blocks(rows, chosen) | {"block_y": np.append(y.y, 0).astype(int)[chosen]}


def _by_group(rows: Floats, membership: csr_array) -> dict[str, Any]:
    """Many tied times make large groups, each of which can have blocks of its own."""
    sizes = np.diff(membership.indptr)
    height = int(min(sizes[sizes > 0].mean() / 2, _BLOCK_VALUES / rows.shape[1]))
    if height < 2 or height * rows.shape[1] < _FEWEST_BLOCK_VALUES:
        places = {"member": membership.indices + 1, "first_member": membership.indptr + 1}
        return _whole(rows) | places | {"members": membership.nnz}
    groups = np.split(membership.indices, membership.indptr[1:-1])
    chosen = np.concatenate([_filled_up(each, height) for each in groups]).reshape(-1, height)
    return _in_blocks(rows, chosen) | {
        "block_group": np.repeat(np.arange(len(sizes)) + 1, -(-sizes // height)),
        "block_y": np.empty((0, height), dtype=int),
    }


def _filled_up(positions: Integers, height: int) -> Integers:
    """The position -1 is that of a row that adds nothing."""
    return np.append(positions, np.full(-len(positions) % height, -1))


def _whole(rows: Floats) -> dict[str, Any]:
    """`rows` have the whitened columns, and then the linear predictor at the mode."""
    return {"N": len(rows), "x": np.ascontiguousarray(rows[:, :-1]), "at_mode": rows[:, -1].copy()}


def _in_blocks(rows: Floats, chosen: Integers) -> dict[str, Any]:
    x, at_mode = rows[chosen, :-1], rows[chosen, -1]
    x[chosen < 0], at_mode[chosen < 0] = 0, _NO_RISK
    return {"M": len(chosen), "R": chosen.shape[1], "block_x": x, "block_at_mode": at_mode}
