"""Which products are real interactions."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from rheumrisk.cohort.populations import in_cohort
from rheumrisk.estimation.estimate import UNDEFINED, Estimate
from rheumrisk.estimation.multiplicity import FALSE_DISCOVERY_RATE, q_values
from rheumrisk.features.basis import spline_basis
from rheumrisk.features.encoding import first_order_columns
from rheumrisk.features.terms import Term, list_terms, term_label, term_name
from rheumrisk.inference.imputation.datasets import Imputation, can_impute
from rheumrisk.inference.products import ProductTests, is_interaction, unit_of
from rheumrisk.inference.sample import AnalysisSample
from rheumrisk.outcomes.types import outcome_of
from rheumrisk.variables import Variable

# The imputation model holds a product for every so many cases, within these bounds.
CASES_A_PRODUCT, FEWEST_IMPUTED_WITH, MOST_IMPUTED_WITH = 15, 4, 40
SCREENING_IMPUTATIONS, PROMISING_P = 5, 0.5


def interaction_table(
    eligible: pd.DataFrame,
    variables: Sequence[Variable],
    order: int,
    among: Sequence[str] | None,
    imputation: Imputation,
) -> pd.DataFrame:
    """Test each product on the cohort, and by the survey's design; then try the detected outside."""
    own, external = eligible[~eligible.external], eligible[eligible.external]
    columns = first_order_columns(variables)
    terms = list(filter(is_interaction, list_terms(columns, order, among)))
    imputed_with = _products_to_impute_with(own, variables, terms, imputation)
    sample = AnalysisSample.of(
        own, in_cohort(own), variables if terms else [], imputation, imputed_with
    )
    basis = spline_basis(sample.datasets.first, variables)
    tests, effect = ProductTests(basis, sample, weighted=False), sample.outcome.effect
    table = pd.DataFrame(
        {
            "term": [term_name(term, columns) for term in terms],
            "order": [len(term) for term in terms],
            "unit": [unit_of(term, columns) for term in terms],
        }
    )
    table = table.join(_as_columns(tests.estimates(terms), effect, ""))
    table["q"] = q_values(table.p.to_numpy())
    table["detected"] = table.q < FALSE_DISCOVERY_RATE
    table["testable"] = table.p.notna()
    table["fewest_in_a_cell"] = [tests.fewest_in_a_cell(term) for term in terms]
    table["confirmed"] = table.detected
    detected = [term for term, found in zip(terms, table.detected, strict=True) if found]

    def of_the_detected(rows: AnalysisSample | None, prefix: str) -> pd.DataFrame:
        found = ProductTests(basis, rows, weighted=False).estimates(detected) if rows else []
        by_term = dict(zip(detected, found, strict=False))
        return _as_columns([by_term.get(term, UNDEFINED) for term in terms], effect, prefix)

    if sample.has_weights:
        weighted = ProductTests(basis, sample, weighted=True).estimates(terms)
        table = table.join(_as_columns(weighted, effect, "design_"))
        table["design_q"] = q_values(table.design_p.to_numpy())
        agrees = np.log(table[effect]) * np.log(table[f"design_{effect}"]) > 0
        table["confirmed"] &= agrees & (table.design_q < FALSE_DISCOVERY_RATE)
    if sample.is_imputed:
        table["in_imputation_model"] = [term in imputed_with for term in terms]
        complete = sample.complete_cases()
        table = table.join(
            of_the_detected(complete if len(complete.people) else None, "complete_case_")
        )
    if len(external):
        rows, outside = in_cohort(external), None
        if detected and can_impute(external[rows], variables):
            outside = AnalysisSample.of(
                external, rows, variables, imputation, detected[:MOST_IMPUTED_WITH]
            )
        table = table.join(of_the_detected(outside, "external_"))
        table["external"] = [_verdict(row, effect) for _, row in table.iterrows()]
    table["label"] = [term_label(term, columns) for term in terms]
    return table.sort_values("p", kind="stable")


def _products_to_impute_with(
    own: pd.DataFrame, variables: Sequence[Variable], terms: list[Term], imputation: Imputation
) -> list[Term]:
    """The promising products in a first round of tests, and as many other pairs as there is room for.

    A product that the imputation model lacks is drawn towards no effect, so its test errs on the
    safe side. A model with every product would fill the gaps with noise.
    """
    rows = in_cohort(own)
    room = outcome_of(own[rows]).effective_size // CASES_A_PRODUCT
    room = int(np.clip(room, FEWEST_IMPUTED_WITH, MOST_IMPUTED_WITH))
    complete = own.loc[rows, [each.name for each in variables]].notna().all(axis=None)
    if complete or (len(terms) <= room and all(len(term) == 2 for term in terms)):
        return terms
    screening = replace(imputation, count=SCREENING_IMPUTATIONS, seed=imputation.seed + 1)
    sample = AnalysisSample.of(own, rows, variables, screening)
    tests = ProductTests(spline_basis(sample.datasets.first, variables), sample, weighted=False)
    p = pd.Series([estimate.p for estimate in tests.estimates(terms)])
    wanted = p[(p < PROMISING_P) | np.array([len(term) == 2 for term in terms])]
    return [terms[position] for position in wanted.dropna().nsmallest(room).index]


def _as_columns(estimates: Sequence[Estimate], effect: str, prefix: str) -> pd.DataFrame:
    rows = [(*np.exp([each.estimate, each.low, each.high]), each.p) for each in estimates]
    names = [effect, "low", "high", "p"]
    return pd.DataFrame(rows, columns=names, dtype=float).add_prefix(prefix)


def _verdict(row: pd.Series, effect: str) -> str:
    """It holds if the effect goes the same way, at a one-sided p under 0.05."""
    if not row.detected:
        return ""
    if np.isnan(row.external_p):
        return "untestable"
    if (row[effect] > 1) != (row[f"external_{effect}"] > 1):
        return "other direction"
    return "holds" if row.external_p / 2 < 0.05 else "same direction, unclear"
