"""The recommended model's cross-validated AUC, against EBM's and CatBoost's, on eight data sets.

In each fold the Bayesian candidates are compared by cross-validation inside the training rows, as a
study of those rows would compare them. The one that is recommended then predicts the fold. The
peers take about half an hour the first time (accuracy_peers.py). Name sets to run only those.
"""

import sys
import time
from collections import Counter

import pandas as pd
from accuracy_peers import PEERS, peer_fit
from accuracy_sets import SEED, SETS, load, training_rows
from common import show

from rheumrisk.analyses.prediction.comparison import compare, recommended_in
from rheumrisk.cohort.partitions import stratified_folds
from rheumrisk.estimation.priors import WEAK_SCALE
from rheumrisk.evaluation import delong_auc, delong_test
from rheumrisk.evaluation.cross_validation import cross_validate
from rheumrisk.features.basis import spline_basis
from rheumrisk.models.linear import fit_linear
from rheumrisk.models.registry import MODELS, bayesian_basis

# The paper's model needs a search in every fold, and comes last in the shipped studies.
CANDIDATES = [name for name, model in MODELS.items() if model.basis]
INNER_FOLDS = 5


def log_odds_from(name, train, variables, new):
    return fit_linear(bayesian_basis(name, train, variables), train, WEAK_SCALE).log_odds(new)


def recommend(train, variables):
    scores = cross_validate(
        stratified_folds(train.case, INNER_FOLDS, SEED),
        lambda held: {
            n: log_odds_from(n, train[~held], variables, train[held]) for n in CANDIDATES
        },
    )
    known = train[["id", "case"]].assign(sample="cross_validation")
    return recommended_in(
        compare(pd.concat(known.assign(model=n, log_odds=each) for n, each in scores.items()))
    )


def benchmark(name):
    people, variables = load(name)
    chosen, seconds = [], dict.fromkeys(["recommended", *PEERS], 0.0)

    def predict_held_out(held):
        fold, new = people.fold[held].iloc[0], people[held]
        train, start = training_rows(people, fold), time.process_time()
        chosen.append(recommend(train, variables))
        found = {"recommended": log_odds_from(chosen[-1], train, variables, new)}
        seconds["recommended"] += time.process_time() - start
        plain = fit_linear(spline_basis(train, variables), train, WEAK_SCALE)
        found["median_splines"] = plain.log_odds(new)
        for peer in PEERS:
            found[peer], taken = peer_fit(peer, name, people, variables, fold)
            seconds[peer] += taken
        return found

    scores = cross_validate(people.fold, predict_held_out)
    aucs = {model: delong_auc(people.case, each).estimate for model, each in scores.items()}
    lead = delong_test(people.case, scores[max(PEERS, key=aucs.get)], scores["recommended"])
    return (
        {"set": name, "rows": len(people), "cases": people.case.sum(), "folds": people.fold.max()}
        | aucs
        | {"over_better_peer": lead.estimate, "se": lead.standard_error}
        | {f"{model}_cpu_s": round(each) for model, each in seconds.items()}
        | {"chosen": " ".join(f"{n}×{k}" for n, k in Counter(chosen).items())}
    )


if __name__ == "__main__":
    table = pd.DataFrame(map(benchmark, sys.argv[1:] or SETS))
    show("Cross-validated AUC", table)
    means = table[["recommended", "median_splines", *PEERS]].mean().to_dict()
    show("Over the sets", [means | {"furthest_behind": -table.over_better_peer.min()}])
