"""Turning a score into a yes or a no."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import betaincinv

from rheumrisk.arrays import Booleans, Floats, as_finite, as_outcome
from rheumrisk.estimation.survey import Design

_USUAL_PERCENTAGES = [0.1, 0.2, 0.5, 1, 2, 3, 5, 7.5, 10, 15, 20, 25, 30, 40, 50, 60, 70, 80, 90]
_BY_THRESHOLD = ["positive", "sensitivity", "specificity", "ppv", "npv"]


def youden_threshold(y: ArrayLike, score: ArrayLike) -> float:
    """The threshold that maximises sensitivity + specificity. Scores above it count as positive.

    Parameters
    ----------
    y : array-like of shape (n,)
        1 for a case and 0 for a control.
    score : array-like of shape (n,)
        Any finite numbers; higher ones point to a case.

    Returns
    -------
    float
        The midpoint between two scores; the lowest, if several are as good. It is infinite if
        all the scores are equal.

    References
    ----------
    Youden (1950), Cancer 3:32.

    Examples
    --------
    >>> from rheumrisk.evaluation import youden_threshold
    >>> y, score = [0, 0, 0, 1, 0, 1, 1, 1], [1, 2, 3, 4, 5, 6, 7, 8]
    >>> youden_threshold(y, score)
    3.5
    """
    case = as_outcome(y)
    values, ranks = np.unique(as_finite(score, len(case), 1, "score"), return_inverse=True)
    if len(values) == 1:
        return np.inf
    controls, cases = (np.cumsum(np.bincount(ranks, group)) for group in (~case, case))
    best = int((controls * cases[-1] - cases * controls[-1])[:-1].argmax())
    return float((values[best] + values[best + 1]) / 2)


def exact_proportion(name: str, hits: Booleans) -> dict[str, float]:
    """A proportion with Clopper and Pearson's 95% interval, as a table's columns."""
    count, total = int(hits.sum()), len(hits)
    return {
        name: count / total if total else np.nan,
        f"{name}_low": float(betaincinv(count, total - count + 1, 0.025)) if count else 0.0,
        f"{name}_high": float(betaincinv(count + 1, total - count, 0.975))
        if count < total
        else 1.0,
    }


def classification(case: Booleans, positive: Booleans) -> dict[str, float]:
    return (
        exact_proportion("sensitivity", positive[case])
        | exact_proportion("specificity", ~positive[~case])
        | exact_proportion("accuracy", positive == case)
    )


def usual_thresholds(risk: Floats) -> Floats:
    """Round risks, each with at least a hundredth of the people on either side."""
    thresholds, (low, high) = np.array(_USUAL_PERCENTAGES) / 100, np.quantile(risk, [0.01, 0.99])
    return thresholds[(low < thresholds) & (thresholds <= high)]


def predictive_values(
    design: Design, case: Booleans, risk: Floats, thresholds: Floats
) -> pd.DataFrame:
    """The proportion `positive` at or above each threshold, and how often the answer is right."""
    rows = []
    for threshold in thresholds:
        positive = risk >= threshold
        right, row = positive == case, design.proportion("positive", positive)
        for name, among in zip(_BY_THRESHOLD[1:], (case, ~case, positive, ~positive), strict=True):
            row |= design[among].proportion(name, right[among])
        rows.append({"threshold": threshold, **row})
    ends = [name + end for name in _BY_THRESHOLD for end in ("", "_low", "_high")]
    return pd.DataFrame(rows, columns=["threshold", *ends], dtype=float)


def roc_at_quantiles(case: Booleans, score: Floats, weight: Floats, points: int) -> pd.DataFrame:
    """A weighted ROC curve, from its lowest threshold up, with the numbers of people above each."""
    cuts = np.unique(np.quantile(score, np.arange(1, points) / points))
    group = np.searchsorted(cuts, score, "right")

    def above(values: Floats | Booleans) -> Floats:
        return np.cumsum(np.bincount(group, values, len(cuts) + 1)[:0:-1])[::-1]

    return pd.DataFrame(
        {
            "sensitivity": above(weight * case) / (weight @ case),
            "specificity": 1 - above(weight * ~case) / (weight @ ~case),
            "true_positives": above(case).astype(int),
            "false_positives": above(~case).astype(int),
        }
    )
