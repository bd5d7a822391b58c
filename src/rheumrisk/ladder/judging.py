"""The rows of a ladder's tables: each rung, and each pair of rungs, on one sample."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations

import pandas as pd

from rheumrisk.arrays import Booleans, Floats
from rheumrisk.evaluation import goodness, measures, roc
from rheumrisk.evaluation.delong import from_placements, placements
from rheumrisk.evaluation.reclassification import continuous_nri, idi
from rheumrisk.evaluation.survey import Design
from rheumrisk.features.terms import term_name
from rheumrisk.ladder.rungs import Fitted
from rheumrisk.models.logistic import FLAT_SCALE, risk_from


@dataclass(frozen=True)
class Scored:
    """Each rung's log odds for some people; `fits` if the rungs were fitted on these very people."""

    name: str
    people: pd.DataFrame
    log_odds: dict[str, Floats]
    fits: dict[str, Fitted] = field(default_factory=dict)

    @property
    def case(self) -> Booleans:
        return self.people.case.to_numpy(dtype=bool)

    @property
    def design(self) -> Design:
        return Design.of(self.people, weighted=False)


def rung_rows(sample: Scored, replicates: int, seed: int) -> Iterator[dict[str, object]]:
    case, design = sample.case, sample.design
    for rung, score in sample.log_odds.items():
        row, risk = measures.measure(design, case, score), risk_from(score)
        # Resampling people would break up matched sets, which the design's interval respects.
        if "cluster" not in sample.people:
            row["auc_low"], row["auc_high"] = roc.percentile_interval(
                roc.bootstrap_roc(case, score, replicates, seed).auc
            )
        fit = goodness.hosmer_lemeshow(case, risk, fitted=bool(sample.fits))
        r2 = goodness.nagelkerke_r2(case, risk)
        yield {
            "rung": rung,
            **row,
            "nagelkerke_r2": r2,
            "hosmer_lemeshow": fit.chi2,
            "hosmer_lemeshow_p": fit.p,
        }


def pair_rows(sample: Scored, rungs: list[str]) -> Iterator[dict[str, object]]:
    case, design = sample.case, sample.design
    for old, new in combinations(rungs, 2):
        scores = sample.log_odds[old], sample.log_odds[new]
        risks = list(map(risk_from, scores))
        before, after = (placements(case, score) for score in scores)
        nri, gain = continuous_nri(case, *risks), from_placements(case, after - before)
        if "cluster" in sample.people:
            gain = measures.area(design, case, after - before)
        test = (
            sample.fits[new].test_against(sample.fits[old], sample.people.case)
            if sample.fits
            else None
        )
        yield {
            "old": old,
            "new": new,
            **gain.columns("auc_gain"),
            "auc_gain_p": gain.p,
            **idi(case, *risks).columns("idi"),
            **nri.columns("nri"),
            **nri.events.columns("nri_events"),
            **nri.non_events.columns("nri_non_events"),
            **({"lrt_chi2": test.chi2, "lrt_df": test.df, "lrt_p": test.p} if test else {}),
        }


def calibration_rows(sample: Scored) -> Iterator[dict[str, object]]:
    case, design = sample.case, sample.design
    for rung, score in sample.log_odds.items():
        yield from (
            measures.calibration_curve(design, case, score).assign(rung=rung).to_dict("records")
        )


def effect_rows(top: Fitted) -> Iterator[dict[str, object]]:
    """The top rung's odds ratios for one of each predictor's own units."""
    basis = top.model.basis
    for term, sd, estimate in zip(basis.terms, basis.scale, top.model.per_unit(), strict=True):
        # A term that does not vary in this stratum keeps its prior's width.
        if estimate.standard_error * sd < FLAT_SCALE / 10:
            yield {
                "term": term_name(term, basis.columns),
                **estimate.as_odds_ratio(),
                "p": estimate.p,
            }
