"""The random forest against scikit-learn's, on SIMULATED data."""

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from rheumrisk.models.forest import Forest, RankedColumns, Tree, grow_tree


def simulated(rows, seed):
    random = np.random.default_rng(seed)
    numbers, flags = random.normal(size=(rows, 3)), random.random((rows, 4)) < [0.5, 0.3, 0.1, 0]
    x = np.column_stack([numbers[:, :2], numbers[:, 2].round(), flags]).astype(np.float32)
    case = random.logistic(size=rows) < x[:, 0] * x[:, 3] + np.abs(x[:, 1]) + x[:, 2] - 2
    return x.astype(float), case


@pytest.mark.parametrize("seed", range(3))
def test_a_tree_that_tries_every_column_is_scikit_learns(seed):
    (x, case), (new, _) = simulated(3000, seed), simulated(500, 9)
    draws = np.random.default_rng(seed).poisson(0.7, len(x))
    tree = Tree(*grow_tree(*RankedColumns.of(x), draws, case, 40, x.shape[1], seed))
    theirs = DecisionTreeClassifier(min_samples_leaf=40, random_state=0).fit(x, case, draws)
    assert len(tree.risk) == theirs.tree_.node_count > 20
    assert Forest([tree]).risk(new) == pytest.approx(theirs.predict_proba(new)[:, 1])


def test_a_forest_is_as_near_to_scikit_learns_as_that_is_to_itself():
    (x, case), (new, _) = simulated(600, 0), simulated(500, 9)
    first, second = (
        RandomForestClassifier(150, min_samples_leaf=3, max_samples=0.5, random_state=seed)
        .fit(x, case)
        .predict_proba(new)[:, 1]
        for seed in (0, 1)
    )
    ours = Forest.grow(x, case, 150, 3, 0.5, seed=0).risk(new)
    assert np.abs(ours - first).mean() < 1.2 * np.abs(second - first).mean()
    assert (ours == Forest.grow(x, case, 150, 3, 0.5, seed=0).risk(new)).all()


def test_with_nothing_to_split_the_risk_is_the_proportion_of_cases():
    forest = Forest.grow(np.ones((40, 1)), np.arange(40) < 10, 300, 3, 0.5, seed=0)
    assert forest.risk(np.array([[0], [2]])) == pytest.approx(0.25, abs=0.02)
