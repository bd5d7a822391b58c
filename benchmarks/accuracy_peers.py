"""EBM's and CatBoost's held-out log odds, at their default settings on one core.

Each fit is cached, so running this file first, or stopping it, loses nothing.
"""

import time
import warnings

import numpy as np
from accuracy_sets import CACHE, MOST_ROWS, SETS, load, training_rows
from catboost import CatBoostClassifier
from interpret.glassbox import ExplainableBoostingClassifier


def ebm(x, y, factors, new):
    with warnings.catch_warnings(action="ignore"):
        return ExplainableBoostingClassifier(n_jobs=1).fit(x, y).decision_function(new)


def catboost(x, y, factors, new):
    # It takes gaps in numbers, but a factor's gap must be a level.
    x, new = (each.fillna(dict.fromkeys(factors, "missing")) for each in (x, new))
    model = CatBoostClassifier(thread_count=1, verbose=False, allow_writing_files=False)
    return model.fit(x, y, cat_features=factors).predict(new, prediction_type="RawFormulaVal")


PEERS = {"ebm": ebm, "catboost": catboost}


def peer_fit(peer, name, people, variables, fold):
    """The log odds of the fold's rows, and the CPU seconds that they took."""
    path = CACHE / f"{name}-{peer}-{fold}-of-{people.fold.max()}-{MOST_ROWS}.npz"
    if not path.exists():
        factors = [each.name for each in variables if each.kind == "factor"]
        x = people[[each.name for each in variables]]
        x = x.astype({column: object if column in factors else float for column in x})
        train, start = training_rows(people, fold), time.process_time()
        found = PEERS[peer](x.loc[train.index], train.case, factors, x[people.fold == fold])
        CACHE.mkdir(parents=True, exist_ok=True)
        np.savez(path, log_odds=found, seconds=time.process_time() - start)
    with np.load(path) as saved:
        return saved["log_odds"], float(saved["seconds"])


if __name__ == "__main__":
    for name in SETS:
        people, variables = load(name)
        for fold in sorted(people.fold.unique()):
            for peer in PEERS:
                seconds = peer_fit(peer, name, people, variables, fold)[1]
                print(f"{name}, fold {fold}, {peer}: {seconds:.0f} s", flush=True)
