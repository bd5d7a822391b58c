"""A model as a whole-number points score with a table of risks, after Sullivan et al. (2004).

Each band's value is what best reproduces the model's linear predictor, so the points keep its
shrinkage. Only the line from the total to the risk is fitted to the outcome again.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from rheumrisk.analyses.short_form.bands import FEWEST_PEOPLE, Bands
from rheumrisk.arrays import Floats, Integers
from rheumrisk.estimation.linear_predictor import (
    log_odds,
    sampling_offset,
    with_intercept,
)
from rheumrisk.estimation.newton import fit_mode
from rheumrisk.estimation.priors import centred_prior
from rheumrisk.features.small_cells import inner_range
from rheumrisk.models.hazards import at_horizons
from rheumrisk.models.learner import Scorer
from rheumrisk.models.linear import LinearModel
from rheumrisk.models.small_cells import with_shareable_cuts
from rheumrisk.outcomes.types import outcome_of, outcome_type
from rheumrisk.records import Record
from rheumrisk.variables import Description

# In people of average weight. It shares a value out between bands that the same people are in.
RIDGE = 0.1
UNITS_TRIED = 25


class Item(Record):
    """A predictor's bands, and what each adds: to the linear predictor, and in points."""

    bands: Bands
    values: list[float]
    points: list[int]


class PointsScore(Record):
    """`log_odds` has a row for each total from `lowest` up, and a column for each horizon, or one.

    A total beyond the table counts as its nearer end. Where a study can only compare people who
    are alike in its matching variables, those score no points, and are kept apart as `matched`.
    """

    items: list[Item]
    matched: list[Item]
    lowest: int
    median: int
    horizons: list[float]
    log_odds: list[list[float]]

    def predict(self, people: pd.DataFrame) -> Floats:
        """The log odds that someone would read from the printed table."""
        rows = (_totals(self.items, people) - self.lowest).clip(0, len(self.log_odds) - 1)
        found = np.array(self.log_odds)[rows] + _offset(self.matched, people)[:, None]
        return found if self.horizons else found[:, 0]


def fit_points(
    model: LinearModel, train: pd.DataFrame, about: Description, most_points: int
) -> tuple[PointsScore, Scorer]:
    """The score, and a scorer with the same bands but no rounding, which shows what each step costs."""
    fewest = max(about.smallest_cell, FEWEST_PEOPLE)
    variables = with_shareable_cuts(model.basis, train, about.smallest_cell).variables
    bands = [Bands.learn(each, train, about.smallest_cell) for each in variables]
    places = [each.of(train) for each in bands]
    linear = model.log_odds(train)
    weight = outcome_of(train).residuals_and_information(linear)[1]
    values = _band_values(bands, places, linear - sampling_offset(train), weight, fewest)

    scored = [i for i, each in enumerate(variables) if each.name not in (about.relative_to or [])]
    unit = _best_unit([values[i] for i in scored], [places[i] for i in scored], weight, most_points)
    every = [
        Item(bands=own, values=value.tolist(), points=_rounded(value, unit).tolist())
        for own, value in zip(bands, values, strict=True)
    ]
    items = [every[i] for i in scored]
    matched = [each for i, each in enumerate(every) if i not in scored]

    outcomes = train[list(outcome_type(train).columns)].assign(offset=_offset(matched, train))
    calibrate, totals = at_horizons(_calibrated, about.horizons), _totals(items, train)
    lowest, highest = sorted(map(int, inner_range(pd.Series(totals), fewest)))
    by_total = calibrate(outcomes.assign(score=unit * totals.clip(lowest, highest)))
    table = by_total(pd.DataFrame({"score": unit * np.arange(lowest, highest + 1)}))
    score = PointsScore(
        items=items,
        matched=matched,
        lowest=lowest,
        median=int(np.clip(np.median(totals), lowest, highest)),
        horizons=about.horizons,
        log_odds=table.reshape(highest - lowest + 1, -1).tolist(),
    )
    by_value = calibrate(outcomes.assign(score=_values(items, train)))
    return score, lambda people: by_value(
        pd.DataFrame({"score": _values(items, people), "offset": _offset(matched, people)})
    )


def _band_values(
    bands: Sequence[Bands], places: Sequence[Integers], target: Floats, weight: Floats, fewest: int
) -> list[Floats]:
    """By weighted least squares, and with each predictor's least at zero.

    An unknown answer that few people gave takes the typical answer's value.
    """
    blocks = []
    for own, place in zip(bands, places, strict=True):
        counts = np.bincount(place, minlength=own.unknown + 1)
        typical = counts[:-1].argmax() if own.levels else int(np.median(place[place < own.unknown]))
        free = np.arange(len(counts)) != typical
        free[-1] = counts[-1] >= fewest
        blocks.append(sparse.diags_array(free.astype(float), format="csr")[place])
    x = sparse.hstack([sparse.csr_array(np.ones((len(target), 1))), *blocks], format="csr")
    gram = (x.T @ x.multiply(weight[:, None])).toarray()
    gram[1:, 1:] += RIDGE * weight.mean() * np.eye(len(gram) - 1)
    solution = np.linalg.solve(gram, x.T @ (weight * target))[1:]
    values = np.split(solution, np.cumsum([each.unknown + 1 for each in bands])[:-1])
    return [each - each.min() for each in values]


def _best_unit(
    values: Sequence[Floats], places: Sequence[Integers], weight: Floats, most_points: int
) -> float:
    """What one point is worth. Of the units that give the top answer about `most_points`, it is
    the one that rounding harms least.
    """

    def harm(unit: float) -> float:
        error = np.zeros(len(weight))
        for value, place in zip(values, places, strict=True):
            error += (value - unit * _rounded(value, unit))[place]
        return float(np.cov(error, aweights=weight, bias=True))

    widest = max((each.max() for each in values), default=0) or 1.0
    return float(
        min(widest / np.linspace(0.75 * most_points, most_points + 0.49, UNITS_TRIED), key=harm)
    )


def _rounded(values: Floats, unit: float) -> Integers:
    return np.round(values / unit).astype(int)


def _totals(items: Sequence[Item], people: pd.DataFrame) -> Integers:
    parts = (np.array(each.points)[each.bands.of(people)] for each in items)
    return sum(parts, np.zeros(len(people), dtype=int))


def _values(items: Sequence[Item], people: pd.DataFrame) -> Floats:
    return sum(
        (np.array(each.values)[each.bands.of(people)] for each in items), np.zeros(len(people))
    )


def _offset(matched: Sequence[Item], people: pd.DataFrame) -> Floats:
    return sampling_offset(people) + _values(matched, people)


def _calibrated(train: pd.DataFrame) -> Scorer:
    """A regression of the outcome on the column `score` alone."""
    centre = train.score.mean()
    design_matrix = with_intercept(train[["score"]].to_numpy() - centre)
    mode = fit_mode(
        design_matrix, outcome_of(train), centred_prior(1), offset=sampling_offset(train)
    )
    return lambda people: (
        log_odds(people[["score"]].to_numpy() - centre, mode.coefficients) + sampling_offset(people)
    )
