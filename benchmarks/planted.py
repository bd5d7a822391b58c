"""What the pairwise interactions gain where there is one, and lose where there is none.

The data are SIMULATED. Each figure is the mean AUC of five samples of 4,000, on 20,000 new people.
"""

import numpy as np
import pandas as pd
from common import show
from scipy.special import expit

from rheumrisk.analyses.prediction.comparison import tuned_learner
from rheumrisk.evaluation import delong_auc
from rheumrisk.features.encoding import infer_variables
from rheumrisk.models.learner import Task

TRAINING_ROWS, NEW_ROWS, SAMPLES = 4000, 20_000, 5
INTERACTIONS = {
    "none": lambda z: 0,
    "product of two numbers": lambda z: 0.8 * z[:, 0] * z[:, 5],
    "slope reversed in a group": lambda z: 1.5 * (z[:, 9] > 0) * (0.3 - z[:, 1]),
    "both above a threshold": lambda z: 2 * (z[:, 0] > 0.5) * (z[:, 3] > 0),
}


def simulate(interaction, seed):
    random, rows = np.random.default_rng(seed), TRAINING_ROWS + NEW_ROWS
    z = 0.4 * random.normal(size=(rows, 1)) + random.normal(size=(rows, 12))
    people = pd.DataFrame(np.column_stack([z[:, :8], z[:, 8:] > 0])).add_prefix("x")
    people["x1"] = np.exp(people.x1)
    truth = z[:, :2] @ [0.6, 0.5] + 0.2 * z[:, 2] ** 2 + 0.5 * people.x8 - 2.2 + interaction(z)
    return people.assign(case=(random.random(rows) < expit(truth)) * 1), truth


def aucs(interaction, seed):
    people, truth = simulate(interaction, seed)
    train, new = people[:TRAINING_ROWS], people[TRAINING_ROWS:]
    task = Task(infer_variables(train.drop(columns="case")), 1, None, 2.5, seed)
    tuning = train[TRAINING_ROWS // 3 :], train[: TRAINING_ROWS // 3]
    scores = {"truth": truth[TRAINING_ROWS:]} | {
        name: tuned_learner(name, task, *tuning)(train)(new)
        for name in ("spline", "spline_pairs", "boosting")
    }
    return {name: delong_auc(new.case, each).estimate for name, each in scores.items()}


if __name__ == "__main__":
    show(
        "SIMULATED interactions",
        [
            {"interaction": name, **pd.DataFrame(aucs(each, s) for s in range(SAMPLES)).mean()}
            for name, each in INTERACTIONS.items()
        ],
    )
