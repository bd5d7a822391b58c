"""The random forest that the Bayesian models are set beside."""

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier

from rheumrisk.arrays import Booleans, Floats
from rheumrisk.data.partitions import deal
from rheumrisk.evaluation.delong import from_placements, placements
from rheumrisk.evaluation.estimate import Estimate
from rheumrisk.evaluation.thresholds import youden_threshold

TREES, FOLDS = 150, 5


def tuned_forest(x: Floats, case: Booleans, seed: int) -> RandomForestClassifier:
    """The number of columns tried at a split is the one with the least out-of-bag squared error."""
    usual = int(np.sqrt(x.shape[1]))
    forests = [
        RandomForestClassifier(TREES, max_features=tried, oob_score=True, random_state=seed).fit(
            x, case
        )
        for tried in sorted({max(1, usual // 2), usual, min(x.shape[1], 2 * usual)})
    ]
    return min(
        forests, key=lambda forest: np.square(forest.oob_decision_function_[:, 1] - case).sum()
    )


def judge_forest(x: Floats, case: Booleans, seed: int) -> tuple[Estimate, Floats, Booleans]:
    """The AUC within folds, and each row's risk and verdict, with all tuning inside the folds."""
    folds = deal(pd.Series(case), min(FOLDS, int(np.bincount(case).min())), seed)
    placed = np.empty(len(case))
    risk = np.empty(len(case))
    positive = np.empty(len(case), dtype=bool)
    for held in (folds == fold for fold in np.unique(folds)):
        forest = tuned_forest(x[~held], case[~held], seed)
        risk[held] = forest.predict_proba(x[held])[:, 1]
        positive[held] = risk[held] > youden_threshold(
            case[~held], forest.oob_decision_function_[:, 1]
        )
        placed[held] = placements(case[held], risk[held])
    return from_placements(case, placed), risk, positive
