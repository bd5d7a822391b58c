"""The detected interactions together in one posterior, shrunk, and what they mean as risks."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rheumrisk.analyses.interactions.curves import curve_measure, curve_rows
from rheumrisk.arrays import Floats
from rheumrisk.cohort.populations import own_cohort
from rheumrisk.estimation.linear_predictor import with_intercept
from rheumrisk.estimation.newton import fit_mode
from rheumrisk.estimation.priors import Prior
from rheumrisk.features.basis import spline_basis
from rheumrisk.features.encoding import first_order_columns
from rheumrisk.features.terms import multiply, parse_term, term_name
from rheumrisk.inference.imputation.datasets import Imputation, impute
from rheumrisk.inference.products import centred_columns, lower_terms
from rheumrisk.models.linear import fit_linear
from rheumrisk.models.posterior import sample_posterior
from rheumrisk.models.sampler import Sampler
from rheumrisk.outcomes.types import outcome_of, outcome_type
from rheumrisk.seeds import derive_seed
from rheumrisk.variables import Variable

# The prior SD in log odds for one SD of a product. An effect that was picked for its size is
# overstated, and real interactions seldom pass an odds ratio of 1.2 on this scale.
PRODUCT_SCALE = 0.1
MOST_FITTED = 24


def shrink(
    cohort: pd.DataFrame,
    variables: Sequence[Variable],
    tests: pd.DataFrame,
    imputation: Imputation,
    prior_scale: float,
    posterior: Sampler,
    seed: int,
    cores: int,
) -> dict[str, pd.DataFrame]:
    """The first `MOST_FITTED` terms' effects with 95% credible intervals, and their curves."""
    cohort, seed = own_cohort(cohort), derive_seed(seed, "shrinkage")
    columns = first_order_columns(variables)
    detected = [
        parse_term(name, columns) for name in tests.term[tests.detected.astype(bool)][:MOST_FITTED]
    ]
    if not detected:
        return _as_tables(cohort, [], [])
    terms = list(
        dict.fromkeys([*detected, *(low for term in detected for low in lower_terms(term))])
    )
    datasets = impute(cohort, variables, imputation, terms)
    cohort = datasets.first
    basis = spline_basis(cohort, variables)

    def design_matrix(people: pd.DataFrame) -> Floats:
        return np.hstack([multiply(centred_columns(basis, people), terms), basis.transform(people)])

    x, main = design_matrix(cohort), fit_linear(basis, cohort, prior_scale).prior
    sd = np.insert(main.sd, 1, PRODUCT_SCALE / x[:, : len(terms)].std(axis=0))
    prior = Prior(np.zeros(len(sd)), sd)
    draws = sample_posterior(x, outcome_of(cohort), prior, posterior, seed, cores).draws
    if len(datasets) > 1:
        # The imputed data sets' posteriors differ in their place and hardly in their shape, so the
        # draws are shared out among them and moved there.
        modes = np.array(
            [
                fit_mode(with_intercept(design_matrix(each)), outcome_of(each), prior).coefficients
                for each in datasets
            ]
        )
        draws = (
            draws
            + (modes - modes[0])[np.random.default_rng(seed).integers(len(modes), size=len(draws))]
        )
    effects, risks = [], []
    for term, own in zip(detected, draws.T[1:], strict=False):
        name = term_name(term, basis.columns)
        parts = [basis.columns[i] for i in dict.fromkeys(term)]
        effects.append((name, *np.exp(np.quantile(own, [0.5, 0.025, 0.975]))))
        risks += [(name, *row) for row in curve_rows(parts, cohort, design_matrix, draws)]
    return _as_tables(cohort, effects, risks)


def _as_tables(
    cohort: pd.DataFrame, effects: Sequence[object], curves: Sequence[object]
) -> dict[str, pd.DataFrame]:
    ratio, height = (
        [name, f"{name}_low", f"{name}_high"]
        for name in (outcome_type(cohort).effect, curve_measure(cohort))
    )
    places = ["term", "axis", "value", "tick", "line"]
    return {
        "interaction_effects": pd.DataFrame(effects, columns=["term", *ratio]),
        "interaction_risks": pd.DataFrame(curves, columns=places + height),
    }
