"""The recommended model, fitted and cross-validated on everyone whom it may be asked about."""

from collections.abc import Mapping
from functools import partial

import numpy as np
import pandas as pd

from rheumrisk.analyses.prediction.comparison import recommended_in
from rheumrisk.analyses.prediction.sample_size import sample_size
from rheumrisk.analyses.prediction.stability import risk_stability
from rheumrisk.analyses.prediction.terms import model_terms
from rheumrisk.analyses.prediction.validation import validate
from rheumrisk.arrays import Booleans, Floats
from rheumrisk.cohort.populations import fitting_rows, own_cohort
from rheumrisk.estimation.linear_predictor import with_ties
from rheumrisk.evaluation.cross_validation import cross_validate
from rheumrisk.features.basis import Basis
from rheumrisk.models.hazards import with_log_odds
from rheumrisk.models.held_out import linear_learner
from rheumrisk.models.learner import Scorer
from rheumrisk.models.linear import fit_linear
from rheumrisk.models.registry import MODELS, bayesian_basis
from rheumrisk.models.sampler import Sampler
from rheumrisk.models.saved import SavedModel
from rheumrisk.models.saving import fit_saved_model
from rheumrisk.models.small_cells import with_known_levels
from rheumrisk.outcomes.types import outcome_type
from rheumrisk.progress import Progress
from rheumrisk.seeds import derive_seed
from rheumrisk.variables import Description


def fit_recommended(
    comparison: pd.DataFrame,
    people: pd.DataFrame,
    about: Description,
    selected: Basis | None,
    prior_scale: float,
    posterior: Sampler,
    seed: int,
    cores: int,
) -> dict[str, object]:
    """The saved model, with its sampler's diagnostics."""
    name, train = recommended_in(comparison), fitting_rows(people)
    basis = bayesian_basis(name, train, about.predictors, selected)
    prior = fit_linear(basis, train, prior_scale).prior
    model, diagnostics = fit_saved_model(
        name, basis, prior, train, about, posterior, derive_seed(seed, "model"), cores
    )
    return {"model": model, "model_diagnostics": diagnostics}


def validate_recommended(
    model: SavedModel,
    people: pd.DataFrame,
    eligible: pd.DataFrame,
    about: Description,
    selected: list[Basis],
    predictions: pd.DataFrame,
    prior_scale: float,
    order: int,
    among: list[str] | None,
) -> dict[str, pd.DataFrame]:
    """The saved model's held-out `risks`, its validation, its terms and its stability.

    `selected` has each fold's searched basis.
    """
    refits = refits_without_each_fold(model.model, people, about, selected, prior_scale)
    explained = {
        "model_terms": model_terms(model, people, about),
        "risk_stability": risk_stability(
            list(refits.values()), fitting_rows(people), about.horizons, about.smallest_cell
        ),
    }
    people = held_out_risks(model, refits, people, about.horizons)
    keys = ["id", "horizon"] if about.horizons else ["id"]
    held_out = predictions["sample"].isin(["cross_validation", "external"])
    on_cohort = predictions[held_out & (predictions.model == model.model)].set_index(keys).log_odds
    cohort = own_cohort(people).drop(columns="log_odds").join(on_cohort, on=keys)
    return {
        **validate(eligible, people.set_index(keys).log_odds, on_cohort, about),
        **explained,
        "sample_size": sample_size(cohort, about, order, among),
        "risks": people[[*keys, *outcome_type(people).columns, "exclusion", "fold", "log_odds"]],
    }


def refits_without_each_fold(
    name: str, people: pd.DataFrame, about: Description, selected: list[Basis], prior_scale: float
) -> dict[int, Scorer]:
    train, searched, refits, progress = (
        fitting_rows(people),
        dict(enumerate(selected, 1)),
        {},
        Progress(),
    )
    for fold in sorted(set(people.fold) - {0}):
        progress.report("Refitting without fold %d", fold)
        basis_for = partial(
            bayesian_basis, name, variables=about.predictors, selected=searched.get(fold)
        )
        learner = linear_learner(basis_for, prior_scale, about.horizons)
        refits[fold] = learner(train[train.fold != fold])
    return refits


def held_out_risks(
    saved: SavedModel, refits: Mapping[int, Scorer], people: pd.DataFrame, horizons: list[float]
) -> pd.DataFrame:
    """The people with their `log_odds`: from the fit without their fold or, if external, from `saved`."""

    if saved.missing_values and not (saved.basis.joint or MODELS[saved.model].searched):
        # The training rows had no gaps. Those of the external rows are estimated, as by `predict`.
        basis = saved.basis.model_copy(update={"joint": saved.missing_values})
        saved = saved.model_copy(update={"basis": basis})

    def predict_held_out(held: Booleans) -> dict[int, Floats]:
        if (fold := people.fold[held].iloc[0]) == 0:
            found = saved.log_odds(with_known_levels(people[held], saved.basis)[0])
        else:
            found = refits[fold](people[held])
        return dict(enumerate(with_ties(found).reshape(len(found), -1).T))

    log_odds = np.column_stack(list(cross_validate(people.fold, predict_held_out).values()))
    long = with_log_odds(people, log_odds if horizons else log_odds[:, 0], horizons)
    return long.reset_index(drop=True) if horizons else long
