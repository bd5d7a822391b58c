"""Learn the predictors' joint normal distribution, from rows with gaps, as aggregates fit to share."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from rheumrisk.arrays import Booleans, Floats, Integers
from rheumrisk.features.encoding import encode, first_order_columns, typical_values
from rheumrisk.features.joint_normal import JointNormal, to_normal
from rheumrisk.features.rescaling import choose_rescaling, is_wild
from rheumrisk.features.small_cells import shared_value
from rheumrisk.variables import Variable

# Means and correlations gain nothing from more rows than this.
MOST_ROWS = 100_000
# Each number's tails are pulled in by this share, so that no outlier sets its SD.
TAIL = 0.002
# Correlations from different rows for each pair need not be a valid matrix until this is enforced.
LEAST_EIGENVALUE = 0.01


def fit_joint_normal(
    train: pd.DataFrame, variables: Sequence[Variable], fewest: int = 1
) -> JointNormal:
    """No mean or correlation is kept from which fewer than `fewest` people could be counted."""
    values, columns = winsorised_sample(train, variables, fewest), first_order_columns(variables)
    names = [variable.name for variable in variables]
    owner = [names.index(column.variable.name) for column in columns]
    shown = _safe_to_show(values, variables, fewest)

    observed = (values.notna().to_numpy() & shown.diagonal())[:, owner]
    x = encode(values.fillna(dict(typical_values(train, variables))), columns)
    skewed = []
    for index, column in enumerate(columns):
        known = x[observed[:, index], index]
        found = None if column.binary or not len(known) else choose_rescaling(index, known)
        if found and found.width < found.high - found.low:
            origin = shared_value(found.origin, train[column.name], fewest)
            skewed.append((index, origin, found.width))
    mean, sd, correlation = _pairwise_moments(to_normal(x, skewed), observed)
    if fewest > 1:
        binary = np.array([column.binary for column in columns])
        mean, sd, correlation = _coarsened(mean, sd, correlation, binary, fewest / len(values))
    correlation = np.where(shown[np.ix_(owner, owner)], correlation, 0)
    np.fill_diagonal(correlation, 1)
    eigenvalues, vectors = np.linalg.eigh(correlation)
    return JointNormal(
        mean=mean.tolist(),
        sd=sd.tolist(),
        precision=((vectors / eigenvalues.clip(min=LEAST_EIGENVALUE)) @ vectors.T).tolist(),
        withheld=[name for name, safe in zip(names, shown.diagonal(), strict=True) if not safe],
        skewed=skewed,
    )


def winsorised_sample(
    train: pd.DataFrame, variables: Sequence[Variable], fewest: int
) -> pd.DataFrame:
    """The predictors of enough of the rows, with each number's tails pulled in."""
    values = train.iloc[:: len(train) // MOST_ROWS + 1][[each.name for each in variables]].copy()
    for name in (each.name for each in variables if each.kind == "number"):
        values[name] = _winsorised(values[name].astype(float), max(fewest, 2))
    return values


def _winsorised(values: pd.Series, fewest: int) -> pd.Series:
    """The values but for any wild ones, with at least `fewest` people at the lowest and at the highest."""
    if values.count():
        values = values.mask(is_wild(values.to_numpy()))
    tail = max(fewest, int(TAIL * values.count()))
    if values.count() < 2 * tail:
        return values * np.nan
    return values.clip(values.nsmallest(tail).max(), values.nlargest(tail).min())


def _safe_to_show(values: pd.DataFrame, variables: Sequence[Variable], fewest: int) -> Booleans:
    """For each variable, and each pair, whether no cell of its table is small but not empty."""
    varies = (values.nunique() > 1).to_numpy()
    if fewest == 1:
        return np.outer(varies, varies)
    groups = [_groups(values[variable.name], variable) for variable in variables]

    def large(first: Integers, second: Integers) -> bool:
        both = (first >= 0) & (second >= 0)
        cells = np.bincount(first[both] * (second.max() + 1) + second[both])
        return bool(both.any() and cells[cells > 0].min() >= fewest)

    shown = np.diag([ok and large(each, each) for ok, each in zip(varies, groups, strict=True)])
    for i, j in combinations(np.flatnonzero(shown.diagonal()), 2):
        shown[i, j] = shown[j, i] = large(groups[i], groups[j])
    return shown


def _groups(values: pd.Series, variable: Variable) -> Integers:
    """Each row's level, or -1 if blank. A number is one group, unless most rows share one value."""
    if variable.kind != "number":
        return pd.factorize(values)[0]
    shares = values.value_counts(normalize=True)
    return np.where(values.isna(), -1, values.isin(shares.index[shares >= 0.5]))


def _coarsened(
    mean: Floats, sd: Floats, correlation: Floats, binary: Booleans, cell_share: float
) -> tuple[Floats, Floats, Floats]:
    """The moments in steps of about two smallest cells, so that nobody can be counted from them.

    An exact proportion, less a count in the report, would give the size of a withheld level.
    """
    step = min(2 ** np.ceil(np.log2(2 * cell_share)), 1 / 8)
    unit = step * np.where(binary, 1, 2 ** np.round(np.log2(sd)))
    varies = binary & (mean > 0)
    mean, sd = np.round(mean / unit) * unit, np.where(binary, sd, np.round(sd / unit) * unit)
    mean[varies] = mean[varies].clip(step / 2, 1 - step / 2)
    sd[varies] = np.sqrt(mean[varies] * (1 - mean[varies]))
    return mean, sd, np.round(correlation / (2 * step)) * 2 * step


def _pairwise_moments(x: Floats, observed: Booleans) -> tuple[Floats, Floats, Floats]:
    """Means, SDs and correlations, each from the rows that have the values that it needs."""
    present = observed.astype(float)
    counts = (present.T @ present).clip(min=1)
    mean = (x * present).sum(axis=0) / counts.diagonal()
    deviations = (x - mean) * present
    covariance = deviations.T @ deviations / counts
    variance = covariance.diagonal()
    # A level that nobody has is all but certain to be 0.
    sd = np.sqrt(np.where(variance > 0, variance, 1e-12))
    return mean, sd, covariance / np.outer(sd, sd)
