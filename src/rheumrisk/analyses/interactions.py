"""Which products are real interactions."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rheumrisk.evaluation.coefficients import cohort_design
from rheumrisk.evaluation.estimate import UNDEFINED
from rheumrisk.evaluation.multiplicity import FALSE_DISCOVERY_RATE, q_values
from rheumrisk.features.basis import Basis
from rheumrisk.features.terms import Term, term_label, term_name
from rheumrisk.models.interactions import ProductTests, unit_of
from rheumrisk.progress import Progress


def interaction_table(eligible: pd.DataFrame, basis: Basis, terms: Sequence[Term]) -> pd.DataFrame:
    """Test each product on the cohort, and by the survey's design; then try the detected outside."""
    own, external = eligible[~eligible.external], eligible[eligible.external]
    columns = basis.columns
    tests = _tests(basis, own, weighted=False)
    table = pd.DataFrame(
        {
            "term": [term_name(term, columns) for term in terms],
            "order": [len(term) for term in terms],
            "unit": [unit_of(term, columns) for term in terms],
        }
    )
    table = table.join(_results(tests, terms, ""))
    table["q"] = q_values(table.p.to_numpy())
    table["detected"] = table.q < FALSE_DISCOVERY_RATE
    table["testable"] = table.p.notna()
    table["fewest_in_a_cell"] = [tests.fewest_in_a_cell(term) for term in terms]
    table["confirmed"] = table.detected
    if "weight" in own:
        table = table.join(_results(_tests(basis, own, weighted=True), terms, "design_"))
        table["design_q"] = q_values(table.design_p.to_numpy())
        agrees = np.log(table.odds_ratio) * np.log(table.design_odds_ratio) > 0
        table["confirmed"] &= agrees & (table.design_q < FALSE_DISCOVERY_RATE)
    if len(external):
        detected = [
            term if found else None for term, found in zip(terms, table.detected, strict=True)
        ]
        table = table.join(_results(_tests(basis, external, weighted=False), detected, "external_"))
        table["external"] = [_verdict(row) for _, row in table.iterrows()]
    table["label"] = [term_label(term, columns) for term in terms]
    return table.sort_values("p", kind="stable")


def _tests(basis: Basis, people: pd.DataFrame, weighted: bool) -> ProductTests:
    return ProductTests(basis, people[people.exclusion == ""], cohort_design(people, weighted))


def _results(tests: ProductTests, terms: Sequence[Term | None], prefix: str) -> pd.DataFrame:
    rows, progress = [], Progress()
    for done, term in enumerate(terms):
        progress.report(
            "Interactions: %d of %d %stests", done, len(terms), prefix.replace("_", " ")
        )
        found = tests.test(term) if term else UNDEFINED
        rows.append((*np.exp([found.estimate, found.low, found.high]), found.p))
    names = ["odds_ratio", "low", "high", "p"]
    return pd.DataFrame(rows, columns=names, dtype=float).add_prefix(prefix)


def _verdict(row: pd.Series) -> str:
    """It holds if the effect goes the same way, at a one-sided p under 0.05."""
    if not row.detected:
        return ""
    if np.isnan(row.external_p):
        return "untestable"
    if (row.odds_ratio > 1) != (row.external_odds_ratio > 1):
        return "other direction"
    return "holds" if row.external_p / 2 < 0.05 else "same direction, unclear"
