"""The posterior as a surface to climb, and a sketch of it that costs a fraction as much."""

import numpy as np

from rheumrisk.arrays import Booleans, Floats
from rheumrisk.models.logistic import Mode, Prior, risk_from
from rheumrisk.search.mode_kernel import Surface, as_tiles

# How far a subset's log odds may lie from the full model's, in that model's standard errors.
SPREAD = 3.0


def exact_surface(design: Floats, y: Booleans, prior: Prior) -> Surface:
    tiles = as_tiles(design, y, np.ones(len(y)))
    return Surface(tiles, prior.precision * prior.mean, np.diag(prior.precision))


def sketched_surface(design: Floats, y: Booleans, full: Mode, rows: int) -> Surface:
    """A weighted sample of rows, corrected to have the full model's gradient and Hessian at its mode.

    Only what a quadratic misses is left to the sample, so it favours the rows where that is large.
    """
    log_odds = design @ full.coefficients
    leverage = np.square(design @ full.root).sum(axis=1)
    shift = SPREAD * np.sqrt(leverage)
    risk = risk_from(log_odds)
    slope = risk * (1 - risk)
    missed = sum(np.abs(risk_from(log_odds + by) - risk - slope * by) for by in (shift, -shift))
    chance = _inclusion_chances(missed * np.sqrt(leverage), rows)
    # Systematic sampling along the log odds needs no seed, and spreads the sample evenly.
    order = np.argsort(log_odds, kind="stable")
    taken = order[np.diff(np.floor(np.cumsum(chance[order]) + 0.5), prepend=0) > 0][:rows]

    sample, weight = design[taken], 1 / chance[taken]
    bend = full.hessian - (sample.T * (weight * slope[taken])) @ sample
    tilt = bend @ full.coefficients - (weight * (y - risk)[taken]) @ sample
    return Surface(as_tiles(sample, y[taken], weight), tilt, bend)


def _inclusion_chances(importance: Floats, rows: int) -> Floats:
    """Chances in proportion to importance, none above one, that add up to `rows`."""
    importance = importance + importance.mean() * 1e-3 + np.finfo(float).tiny
    falling = np.sort(importance)[::-1]
    # The threshold at which the k largest are certain, for each k; the lowest one is consistent.
    thresholds = np.cumsum(falling[::-1])[::-1][:rows] / (rows - np.arange(rows))
    return np.minimum(1, importance / thresholds.min())
