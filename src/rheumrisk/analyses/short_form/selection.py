"""Choosing a form's predictors: a quadratic guides the search, and exact fits decide among its best."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Self

import numpy as np
import pandas as pd

from rheumrisk.analyses.short_form.questions import needs_matrix
from rheumrisk.analyses.short_form.settings import Choice
from rheumrisk.arrays import Booleans, Floats, Integers
from rheumrisk.errors import StudyError
from rheumrisk.estimation.linear_predictor import sampling_offset
from rheumrisk.estimation.newton import Mode, bound_extreme_rows, fit_mode
from rheumrisk.estimation.priors import Prior, centred_prior
from rheumrisk.features.basis import terms_basis, with_curves
from rheumrisk.features.small_cells import varies_in_few
from rheumrisk.models.linear import fit_linear
from rheumrisk.outcomes.interface import Outcome
from rheumrisk.outcomes.types import outcome_of
from rheumrisk.search.fixed_size import FixedSize
from rheumrisk.search.outcome import SearchOutcome
from rheumrisk.search.quadratic_fitness import (
    IN_EVERY_SUBSET,
    QuadraticFitness,
    active_coefficients,
    effective_parameters,
)
from rheumrisk.variables import Description, Variable

# How many of a search's best subsets are fitted exactly.
REFITTED = 30


@dataclass(frozen=True)
class Candidates:
    """The training rows as a group of columns for each predictor, after the intercept's.

    Each group is learnt from its own predictor alone. If gaps were filled from the others, a form
    would be credited with answers that it does not ask for.
    """

    names: list[str]
    design_matrix: Floats
    group: Integers
    prior_sd: Floats
    outcome: Outcome
    offset: Floats

    @classmethod
    def of(cls, train: pd.DataFrame, variables: Sequence[Variable], prior_scale: float) -> Self:
        blocks: list[Floats] = [np.ones((len(train), 1))]
        prior_sds = [centred_prior(0).sd]
        for variable in variables:
            basis = with_curves(terms_basis(train, [variable]), train, robust=True)
            blocks.append(basis.transform(train))
            # One column has no curve to smooth, and so needs no fit.
            alone = basis.width > 1 and fit_linear(basis, train, prior_scale)
            prior_sds.append(alone.prior.sd[1:] if alone else np.array([prior_scale]))
        group = np.repeat([IN_EVERY_SUBSET, *range(len(variables))], list(map(len, prior_sds)))
        x, offset = bound_extreme_rows(np.hstack(blocks), sampling_offset(train))
        names, prior_sd = [each.name for each in variables], np.concatenate(prior_sds)
        return cls(names, np.asfortranarray(x), group, prior_sd, outcome_of(train), offset)

    def fit(self, mask: Booleans) -> Mode:
        active = active_coefficients(mask, self.group)
        prior = Prior(np.zeros(active.sum()), self.prior_sd[active])
        return fit_mode(self.design_matrix[:, active], self.outcome, prior, offset=self.offset)

    def exact_fitness(self, mask: Booleans) -> float:
        mode, sd = self.fit(mask), self.prior_sd[active_coefficients(mask, self.group)]
        return mode.log_likelihood - float(effective_parameters(mode.covariance, 1 / sd**2))

    def quadratic_about(self, mask: Booleans) -> QuadraticFitness:
        """A fitness that is exact for this subset, and close for those that predict much as it does."""
        at = np.zeros(len(self.group))
        at[active_coefficients(mask, self.group)] = (mode := self.fit(mask)).coefficients
        linear = self.design_matrix @ at + self.offset
        gradient, information = self.outcome.derivatives(self.design_matrix, linear, 1.0)
        level = mode.log_likelihood - gradient @ at - at @ information @ at / 2
        pull = gradient + information @ at
        return QuadraticFitness(float(level), pull, information, 1 / self.prior_sd**2, self.group)


def usable_predictors(train: pd.DataFrame, about: Description, choice: Choice) -> list[Variable]:
    """Those that vary in enough people to be saved with a model, as must any that they need."""
    usable = np.array(
        [
            each.name in choice.among
            and train[each.name].nunique() > 1
            and not varies_in_few(train[each.name], about.smallest_cell)
            for each in about.predictors
        ]
    )
    complete = ~(needs_matrix(about.predictors) & ~usable).any(axis=1)
    if not complete.any():
        raise StudyError(
            "short_form: no predictor varies in enough of the training rows to be on a form. "
            "List commoner ones."
        )
    return [each for each, kept in zip(about.predictors, complete, strict=True) if kept]


def search_data(
    candidates: Candidates, about: Description, choice: Choice, sizes: Sequence[int]
) -> list[dict[str, np.ndarray]]:
    """For each size, all that its search needs. Its quadratic is taken at a good form of that size."""
    searched = [each.name in candidates.names for each in about.predictors]
    needs = needs_matrix(about.predictors)[np.ix_(searched, searched)]
    always = needs[np.isin(candidates.names, choice.always)].any(axis=0)
    rough = candidates.quadratic_about(np.ones(len(needs), dtype=bool))
    found = []
    for size in sizes:
        pilot = _forward_selection(rough, FixedSize(size, needs, always))
        fitness = asdict(candidates.quadratic_about(pilot))
        arrays = fitness | {"names": candidates.names, "needs": needs, "always": always}
        found.append({name: np.asarray(value) for name, value in arrays.items()})
    return found


def finalists(outcome: SearchOutcome, names: Sequence[str]) -> list[list[str]]:
    """The predictors of a search's best subsets. `names` are those that it searched among."""
    return [np.array(names)[mask].tolist() for mask in outcome.finalists[:REFITTED]]


def best_form(candidates: Candidates, forms: Sequence[list[str]]) -> list[str]:
    return max(forms, key=lambda form: candidates.exact_fitness(np.isin(candidates.names, form)))


def _forward_selection(fitness: QuadraticFitness, allowed: FixedSize) -> Booleans:
    mask = allowed.always
    while len(larger := allowed.enlargements(mask)):
        mask = larger[fitness(larger).argmax()]
    return mask
