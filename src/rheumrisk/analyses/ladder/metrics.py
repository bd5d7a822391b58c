"""The rows of a ladder's tables: each rung, and each pair of rungs, on one sample."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from rheumrisk.arrays import Floats
from rheumrisk.estimation.estimate import UNDEFINED, Estimate
from rheumrisk.estimation.logistic import risk_from
from rheumrisk.estimation.survey import Design
from rheumrisk.evaluation import goodness_of_fit as goodness
from rheumrisk.evaluation import roc
from rheumrisk.evaluation.bootstrap import percentile_interval
from rheumrisk.evaluation.delong import from_placements, placements
from rheumrisk.evaluation.reclassification import continuous_nri, idi
from rheumrisk.outcomes.interface import RiskOutcome
from rheumrisk.outcomes.types import risk_outcome_of

CHANGES = ("idi", "nri", "nri_events", "nri_non_events")

# The gain in AUC, and the other changes by their columns' names.
type Gains = tuple[Estimate, dict[str, Estimate]]


@dataclass(frozen=True)
class RungPredictions:
    """Each rung's log odds for some people, who may be those that it was fitted on.

    With follow-up they are for the one `horizon` that the people have.
    """

    name: str
    people: pd.DataFrame
    log_odds: dict[str, Floats]
    fitted_here: bool = False

    @cached_property
    def outcome(self) -> RiskOutcome:
        return risk_outcome_of(self.people)

    @property
    def horizon(self) -> dict[str, float]:
        """As a table's column, which a study without follow-up lacks."""
        return {"horizon": self.people.horizon.iloc[0]} if "horizon" in self.people else {}

    @cached_property
    def design(self) -> Design:
        return Design.of(self.people, weighted=False)


def rung_rows(sample: RungPredictions, replicates: int, seed: int) -> Iterator[dict[str, object]]:
    for rung, score in sample.log_odds.items():
        row = {"rung": rung, **sample.outcome.measures(sample.design, score)}
        if sample.horizon:
            yield row | {"skipped": sample.outcome.unsupported()}
        else:
            yield row | _as_in_the_paper(sample, score, replicates, seed)


def _as_in_the_paper(
    sample: RungPredictions, score: Floats, replicates: int, seed: int
) -> dict[str, float]:
    """The measures that have no form for censored outcomes."""
    case, risk, row = sample.people.case.to_numpy(dtype=bool), risk_from(score), {}
    # Resampling people would break up matched sets, which the design's interval respects.
    if "cluster" not in sample.people:
        row["auc_low"], row["auc_high"] = percentile_interval(
            roc.bootstrap_roc(case, score, replicates, seed).auc
        )
    fit = goodness.hosmer_lemeshow(case, risk, fitted=sample.fitted_here)
    return row | {
        "nagelkerke_r2": goodness.nagelkerke_r2(case, risk),
        "hosmer_lemeshow": fit.chi2,
        "hosmer_lemeshow_p": fit.p,
    }


def pair_rows(sample: RungPredictions, rungs: list[str]) -> Iterator[dict[str, object]]:
    plain = not sample.horizon and "cluster" not in sample.people
    for old, new in combinations(rungs, 2):
        scores = sample.log_odds[old], sample.log_odds[new]
        gain, changes = (_plain_gains if plain else _design_gains)(sample, *scores)
        yield {
            "old": old,
            "new": new,
            **gain.columns("auc_gain"),
            "auc_gain_p": gain.p,
            **{k: v for name, each in changes.items() for k, v in each.columns(name).items()},
        }


def _plain_gains(sample: RungPredictions, old: Floats, new: Floats) -> Gains:
    """With DeLong's and Pencina's errors, as in the paper."""
    case, risks = sample.people.case.to_numpy(dtype=bool), (risk_from(old), risk_from(new))
    nri = continuous_nri(case, *risks)
    changes = idi(case, *risks), nri, nri.events, nri.non_events
    gain = from_placements(case, placements(case, new) - placements(case, old))
    return gain, dict(zip(CHANGES, changes, strict=True))


def _design_gains(sample: RungPredictions, old: Floats, new: Floats) -> Gains:
    """With errors that allow for clusters and censoring. The IDI and NRI are made of two groups' means."""
    differences = sample.outcome.differences(sample.design, new, old)
    in_c_index = {"c_index_gain": differences["c_index"]} if sample.horizon else {}
    if sample.outcome.unsupported():
        return UNDEFINED, dict.fromkeys(CHANGES, UNDEFINED) | in_c_index
    design, rows, case = sample.outcome.known_outcomes(sample.design)
    signed_sizes = np.where(case, design.weight @ case, -design.weight @ ~case)

    def cases_less_controls(values: Floats) -> Estimate:
        cases, controls = (
            np.average(values, weights=design.weight * each) for each in (case, ~case)
        )
        deviations = values - np.where(case, cases, controls)
        return design.estimate(cases - controls, deviations / signed_sizes)

    change = (risk_from(new) - risk_from(old))[rows]
    moves = np.sign(change)
    changes = map(cases_less_controls, (change, moves, moves * case, moves * ~case))
    return differences["auc"], dict(zip(CHANGES, changes, strict=True)) | in_c_index


def calibration_rows(sample: RungPredictions) -> Iterator[dict[str, object]]:
    for rung, score in sample.log_odds.items():
        curve = sample.outcome.calibration_curve(sample.design, score)
        yield from curve.assign(rung=rung, **sample.horizon).to_dict("records")
