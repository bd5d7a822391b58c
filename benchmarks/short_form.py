"""The extended study's ten-predictor form against forward selection and abess, on the same folds.

A peer only chooses predictors. Its choice is then fitted twice: as plain splines, and with the
form's own model, which compares the choices alone. A cohort's folder may be given as the argument.
"""

import sys
import time
from collections import Counter
from functools import cache, partial
from pathlib import Path

import abess
import numpy as np
import pandas as pd
from common import BIN, ROOT, SOURCE, command, show
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from rheumrisk.analyses.short_form import selection
from rheumrisk.analyses.short_form.fitting import divide, fit_form, named
from rheumrisk.analyses.short_form.settings import Choice, search_specification
from rheumrisk.cohort.partitions import with_folds
from rheumrisk.cohort.populations import own_cohort
from rheumrisk.config import parse_study, read_settings
from rheumrisk.estimation.logistic import fit_logistic
from rheumrisk.estimation.priors import centred_prior
from rheumrisk.features.basis import spline_basis
from rheumrisk.models.linear import fit_linear
from rheumrisk.search.fitness_choice import problem_of
from rheumrisk.search.genetic import SearchState, evolve, one_by_one
from rheumrisk.search.outcome import SearchOutcome
from rheumrisk.store import read_record
from rheumrisk.variables import Description

STUDY_FILE, SIZE, SEEDS = ROOT / "config/short-form.yaml", 10, range(1, 6)
# At each step, forward selection refits this many of the predictors with the best score tests.
REFITTED = 4


def genetic(candidates, about, study, partition):
    choice = Choice(among=candidates.names, always=[])
    (data,) = selection.search_data(candidates, about, choice, [SIZE])
    search, generations = search_specification(study, partition, SIZE), study.search.generations
    _, fitness, repair = problem_of(search, data)
    state = SearchState.start(fitness.columns, search.algorithm, search.seed, repair)
    score = one_by_one(fitness)
    list(evolve(state, search.algorithm, generations, score, fitness.chunk_size, repair))
    best = selection.finalists(SearchOutcome.of(state, generations), candidates.names)
    return selection.best_form(candidates, best)


def forward(candidates, *_):
    """By AIC, on the same spline columns."""
    x, y, group = candidates.design_matrix, candidates.outcome.y, candidates.group

    def fitted(groups):
        own = x[:, np.isin(group, groups)]
        mode = fit_logistic(own, y, centred_prior(own.shape[1] - 1))
        return mode.log_likelihood - own.shape[1], groups, expit(own @ mode.coefficients)

    _, chosen, risk = fitted([-1])
    for _ in range(SIZE):
        scores, information = (y - risk) @ x, (x.T * (risk * (1 - risk))) @ x
        gains = {}
        for new in sorted(set(group) - set(chosen)):
            own = np.isin(group, [*chosen, new])
            step = np.linalg.solve(information[np.ix_(own, own)], scores[own])
            gains[new] = scores[own] @ step / 2 - own.sum()
        hopeful = sorted(gains, key=gains.get)[-REFITTED:]
        _, chosen, risk = max((fitted([*chosen, new]) for new in hopeful), key=lambda fit: fit[0])
    return [candidates.names[each] for each in chosen[1:]]


def splicing(candidates, about, *_, curves):
    """abess, with a group of columns for each predictor: a number's spline, or only its line."""
    group = candidates.group[1:]
    is_number = np.array([each.kind == "number" for each in about.predictors])[group]
    kept = curves | ~is_number | (np.diff(group, prepend=-1) > 0)
    model = abess.LogisticRegression(support_size=[SIZE], group=group[kept])
    model.fit(candidates.design_matrix[:, 1:][:, kept], candidates.outcome.y)
    return [candidates.names[each] for each in np.unique(group[kept][model.coef_ != 0])]


SELECTORS = {
    "short form": genetic,
    "forward selection": forward,
    "abess on splines": partial(splicing, curves=True),
    "abess on lines": partial(splicing, curves=False),
}


def held_out_log_odds(train, held, about, study, partition, seconds):
    candidates = selection.Candidates.of(train, about.predictors, study.prior_scale)

    @cache
    def predictions(names):
        variables = named(about, names)
        splines = fit_linear(spline_basis(train, variables), train, study.prior_scale)
        own = fit_form(train, variables, study.prior_scale)
        return {"the form's model": own.log_odds(held), "plain splines": splines.log_odds(held)}

    found = {}
    for name, select in SELECTORS.items():
        start = time.process_time()
        chosen = frozenset(select(candidates, about, study, partition))
        seconds[name] += time.process_time() - start
        assert len(chosen) == SIZE
        found |= {(name, model): each for model, each in predictions(chosen).items()}
    return pd.DataFrame(found, held.index)


def compare(eligible, about, seeds):
    aucs, seconds = {}, Counter()
    for seed in seeds:
        study = parse_study(read_settings(STUDY_FILE) | {"seed": seed})
        cohort = own_cohort(with_folds(eligible, study.performance.folds, seed))
        scores = pd.concat(
            held_out_log_odds(*divide(cohort, partition), about, study, partition, seconds)
            for partition in study.partitions[1:]
        )
        case = cohort.case[scores.index]
        aucs[f"seed {seed}"] = pd.Series(
            {name: roc_auc_score(case, scores[name]) for name in scores}
        )
    table = pd.DataFrame(aucs)
    behind = table - table.iloc[0]
    table = table.assign(
        mean=table.mean(axis=1), difference=behind.mean(axis=1), its_se=behind.sem(axis=1)
    )
    table = table.rename_axis(["chosen by", "fitted as"]).reset_index()
    fits = len(seeds) * study.performance.folds
    return table.assign(cpu_s_a_choice=table["chosen by"].map(seconds) / fits)


def extended_cohort():
    results = ROOT / "results/benchmarks/short-form"
    settings = "--set", f"data.nhanes.source={SOURCE}", "--set", f"results={results}"
    command(BIN / "rheumrisk", "run", STUDY_FILE, "cohort", *settings, cwd=ROOT)
    return results / "cohort"


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else extended_cohort()
    about = read_record(Description, folder / "description.json")
    table = compare(pd.read_parquet(folder / "eligible.parquet"), about, SEEDS)
    show(f"Cross-validated AUC with {SIZE} predictors", table)
