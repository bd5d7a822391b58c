"""A ladder's effects and tests, by the survey's design and pooled over any imputations."""

from collections.abc import Iterator, Sequence

import numpy as np

from rheumrisk.analyses.ladder.rungs import fit_rung, rung_basis, rung_terms
from rheumrisk.analyses.ladder.settings import Part
from rheumrisk.estimation.estimate import UNDEFINED, Estimate
from rheumrisk.estimation.priors import FLAT_SCALE
from rheumrisk.features.basis import Basis
from rheumrisk.features.terms import term_name
from rheumrisk.inference.pooling import PooledFit
from rheumrisk.inference.sample import AnalysisSample
from rheumrisk.variables import Variable


def effect_rows(
    sample: AnalysisSample, variables: Sequence[Variable], parts: Sequence[Part]
) -> Iterator[dict[str, object]]:
    """A rung's effects, for one of each predictor's own units."""
    basis = rung_basis(sample.datasets.first, variables, parts)
    fit = _fit(sample, basis)
    complete = _fit(sample.complete_cases(), basis) if sample.is_imputed else None
    for index in np.flatnonzero(basis.transform(sample.datasets.first).any(axis=0)).tolist():
        estimate, per = _coefficient(fit, index), 1 / basis.scale[index]
        beside = (
            sample.outcome.effect_columns(_coefficient(complete, index), per) if complete else {}
        )
        yield {
            "term": term_name(basis.terms[index], basis.columns),
            **sample.outcome.effect_columns(estimate, per),
            "p": estimate.p,
            "weighted": sample.has_weights,
            **{f"complete_case_{name}": value for name, value in beside.items()},
        }


def added_terms_test(
    sample: AnalysisSample, variables: Sequence[Variable], old: Sequence[Part], new: Sequence[Part]
) -> dict[str, object]:
    """Whether the new rung's further terms are all zero.

    The likelihood ratio is valid only for independent people with nothing imputed. Elsewhere the
    test is Wald's.
    """
    if sample.design(weighted=True) is None and not sample.is_imputed:
        smaller, larger = (
            fit_rung(sample.people, variables, each, FLAT_SCALE) for each in (old, new)
        )
        ratio = larger.test_against(smaller)
        columns = {"lrt_chi2": ratio.chi2, "lrt_df": ratio.df, "lrt_p": ratio.p}
        return {"test": "likelihood ratio", "p": ratio.p, **columns}
    basis = rung_basis(sample.datasets.first, variables, new)
    fit, kept = _fit(sample, basis), rung_terms(variables, old)
    added = [
        index + 1
        for index, term in enumerate(basis.terms)
        if term not in kept and not np.isnan(_coefficient(fit, index).estimate)
    ]
    blank = dict.fromkeys(("lrt_chi2", "lrt_df", "lrt_p"), np.nan)
    return {"test": "Wald", "p": fit.joint_test(added).p, **blank}


def _fit(sample: AnalysisSample, basis: Basis) -> PooledFit:
    """By maximum likelihood, as in the paper."""
    return sample.fit(basis.transform, FLAT_SCALE, weighted=True, with_offset=True)


def _coefficient(fit: PooledFit, term: int) -> Estimate:
    """A term that separates cases from controls has no maximum-likelihood estimate."""
    estimate = fit.coefficient(term + 1)
    return estimate if estimate.standard_error < FLAT_SCALE / 10 else UNDEFINED
