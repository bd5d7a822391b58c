"""Fit a model by its posterior, in the form that `model.json` keeps."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rheumrisk.arrays import Floats
from rheumrisk.estimation.linear_predictor import with_intercept
from rheumrisk.estimation.priors import WEAK_SCALE, Prior
from rheumrisk.features.basis import Basis
from rheumrisk.formulas.quantiles import regrouped
from rheumrisk.models.blank_answers import with_missing_value_model
from rheumrisk.models.linear import fit_competing_cause
from rheumrisk.models.posterior import Diagnostics, sample_posterior
from rheumrisk.models.sampler import Sampler
from rheumrisk.models.saved import AppliesTo, SavedModel
from rheumrisk.models.saved_hazards import Cause
from rheumrisk.models.saving_hazards import causes_to_save, estimate_baseline, saved_follow_up
from rheumrisk.models.small_cells import (
    shareable_basis,
    shareable_counts,
    with_few_pooled,
    with_known_levels,
    with_round_scales,
    with_shareable_cuts,
)
from rheumrisk.outcomes.time_to_event import TimeToEvent
from rheumrisk.outcomes.types import outcome_of
from rheumrisk.seeds import derive_seed
from rheumrisk.variables import Description


def fit_saved_model(
    name: str,
    basis: Basis,
    prior: Prior,
    train: pd.DataFrame,
    about: Description,
    sampler: Sampler,
    seed: int,
    cores: int = 1,
) -> tuple[SavedModel, Diagnostics]:
    """Sample a model's posterior, and keep its mean and covariance.

    With follow-up, `prior` is the event's. A competing cause is fitted on the same basis, and the
    diagnostics are those of the cause with the fewer effective draws.

    The file is for sharing, so it holds nothing that rests on fewer than `about.smallest_cell` people.
    """
    smallest = about.smallest_cell
    basis = with_shareable_cuts(basis, train, smallest)
    train = regrouped(train, basis.variables)
    if smallest > 1:
        basis, prior = shareable_basis(basis, prior, train, smallest)
        train = with_few_pooled(train, basis, smallest)
    rows, withheld = with_known_levels(train, basis)
    sampling = _Sampling(basis, withheld, smallest, sampler, cores)
    if about.follow_up:
        event, *competing = causes_to_save(rows, about.follow_up, smallest)
        fits = [sampling.fit(event, prior, seed)]
        for people in competing:
            own_prior = fit_competing_cause(basis, people).prior
            fits.append(sampling.fit(people, own_prior, derive_seed(seed, "competing")))
        causes = [each.as_cause(about.horizons, smallest) for each in fits]
        fields = causes[0].model_dump(include={"mean", "covariance"})
        fields["follow_up"] = saved_follow_up(about.follow_up, causes)
    else:
        fits = [sampling.fit(rows, prior, seed)]
        fields = _moments(fits[0].draws)
    words = about.model_dump(include={"outcome", "population", "cases", "source", "simulated"})
    saved = SavedModel(
        model=name,
        applies_to=AppliesTo(
            **words,
            controls=about.all_controls,
            inclusion=about.inclusion,
            **shareable_counts(train, smallest),
        ),
        **about.model_dump(include={"id_header", "imputes", "relative_to"}),
        basis=fits[0].basis,
        **fields,
    )
    diagnostics = min((each.diagnostics for each in fits), key=lambda each: each.effective_draws)
    return with_missing_value_model(saved, rows, about), diagnostics


@dataclass(frozen=True)
class _Fit:
    """The draws of a basis's coefficients, and what unsaved ones add to each linear predictor."""

    people: pd.DataFrame
    basis: Basis
    draws: Floats
    unsaved: Floats
    diagnostics: Diagnostics

    def as_cause(self, horizons: list[float], smallest: int) -> Cause:
        # The baseline takes the place of the intercept, of which the data say nothing.
        draws = np.column_stack([np.zeros(len(self.draws)), self.draws[:, 1:]])
        design_matrix = with_intercept(self.basis.transform(self.people))
        linear = design_matrix @ draws.mean(axis=0) + self.unsaved
        outcome = TimeToEvent.of(self.people)
        baseline = estimate_baseline(outcome, design_matrix, linear, horizons, smallest)
        return Cause(**_moments(draws), baseline=baseline)


@dataclass(frozen=True)
class _Sampling:
    """What the causes' fits share. `withheld` flags the people of each factor's withheld levels."""

    basis: Basis
    withheld: list[pd.Series]
    smallest: int
    sampler: Sampler
    cores: int

    def fit(self, people: pd.DataFrame, prior: Prior, seed: int) -> _Fit:
        basis, x, size = self.basis, self.basis.transform(people), len(prior.sd)
        for flags in self.withheld:
            # People of a withheld level get a coefficient that is not saved, so they bias no other.
            x = np.column_stack([x, flags])
            prior = Prior(np.append(prior.mean, 0), np.append(prior.sd, WEAK_SCALE))
        if "offset" in people:
            # An offset is a column whose coefficient is known to be one.
            x = np.column_stack([x, people.offset])
            prior = Prior(np.append(prior.mean, 1), np.append(prior.sd, 1e-4))
        posterior = sample_posterior(x, outcome_of(people), prior, self.sampler, seed, self.cores)
        draws = posterior.draws[:, :size]
        unsaved = x[:, size - 1 :] @ posterior.draws[:, size:].mean(axis=0)
        if self.smallest > 1:
            basis, draws = with_round_scales(basis, draws)
        return _Fit(people, basis, draws, unsaved, posterior.diagnostics)


def _moments(draws: Floats) -> dict[str, Any]:
    return {"mean": draws.mean(axis=0).tolist(), "covariance": np.cov(draws.T).tolist()}
