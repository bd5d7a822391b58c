"""Models' predictions for rows that they were not fitted on."""

from collections.abc import Callable, Mapping, Sequence

import pandas as pd

from rheumrisk.arrays import Floats
from rheumrisk.features.basis import Basis, terms_basis
from rheumrisk.models.linear import fit_linear
from rheumrisk.variables import Variable

# A fitted model: people in, log odds out.
type Scorer = Callable[[pd.DataFrame], Floats]


def predict(name: str, scorer: Scorer, people: pd.DataFrame, sample: str) -> pd.DataFrame:
    # Rounding restores the ties between equal rows, which BLAS can break in the last digit.
    log_odds = scorer(people).round(10)
    return people[["id", "case"]].assign(model=name, sample=sample, log_odds=log_odds)


def on_split(scorers: Mapping[str, Scorer], cohort: pd.DataFrame) -> pd.DataFrame:
    """Predictions for the validation and test rows of the paper's split."""
    return pd.concat(
        predict(name, scorer, cohort[cohort.split == sample], sample)
        for name, scorer in scorers.items()
        for sample in ("validation", "test")
    )


def reference_models(
    train: pd.DataFrame,
    variables: Sequence[Variable],
    components: Basis,
    simple_models: Mapping[str, Sequence[str]],
    prior_scale: float,
) -> dict[str, Scorer]:
    """What the paper sets beside its selected model."""
    bases = {"all_components": components, "first_order": terms_basis(train, variables)}
    for name, used in simple_models.items():
        bases[name] = terms_basis(train, [each for each in variables if each.name in used])
    return {name: fit_linear(basis, train, prior_scale).log_odds for name, basis in bases.items()}
