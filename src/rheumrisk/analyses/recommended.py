"""The recommended model, fitted and cross-validated on everyone whom it may be asked about."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from rheumrisk.analyses.predictions import predict
from rheumrisk.features.basis import Basis
from rheumrisk.models.linear import bayesian_basis, fit_linear
from rheumrisk.models.posterior import Diagnostics, sample_posterior
from rheumrisk.models.sampler import Sampler
from rheumrisk.models.saved import AppliesTo, SavedModel
from rheumrisk.variables import Description


def fitting_rows(people: pd.DataFrame) -> pd.DataFrame:
    """Every kind of control, however the study narrows them, but nobody whose outcome is uncertain."""
    return people[~people.external & (people.exclusion != "uncertain")]


def fit_recommended(
    name: str,
    people: pd.DataFrame,
    about: Description,
    selected: Basis | None,
    prior_scale: float,
    sampler: Sampler,
    seed: int,
    cores: int,
) -> tuple[SavedModel, Diagnostics]:
    train = fitting_rows(people)
    model = fit_linear(bayesian_basis(name, train, about.predictors, selected), train, prior_scale)
    x = model.basis.transform(train)
    posterior = sample_posterior(x, train.case, model.prior, sampler, seed, cores)
    words = about.model_dump(include={"outcome", "population", "cases", "source", "simulated"})
    saved = SavedModel(
        model=name,
        applies_to=AppliesTo(
            **words, controls=about.all_controls, n=len(x), n_cases=train.case.sum()
        ),
        id_header=about.id_header,
        imputes=about.imputes,
        basis=model.basis,
        mean=posterior.draws.mean(axis=0).tolist(),
        covariance=np.cov(posterior.draws.T).tolist(),
    )
    return saved, posterior.diagnostics


def held_out_risks(
    saved: SavedModel, people: pd.DataFrame, selected: Mapping[int, Basis], prior_scale: float
) -> pd.Series:
    """Everyone's log odds: from a fit without their fold or, for the external rows, from `saved`."""
    parts = []
    for fold, held in people.groupby("fold"):
        if fold == 0:
            scorer = saved.log_odds
        else:
            train = fitting_rows(people[people.fold != fold])
            basis = bayesian_basis(saved.model, train, saved.basis.variables, selected.get(fold))
            scorer = fit_linear(basis, train, prior_scale).log_odds
        parts.append(predict(saved.model, scorer, held, "").log_odds)
    return pd.concat(parts).loc[people.index]
