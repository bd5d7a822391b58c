"""A ladder's tables: each rung, and each pair of rungs, on held-out rows first."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np
import pandas as pd

from rheumrisk.analyses.validation import subgroup_levels
from rheumrisk.arrays import Floats
from rheumrisk.errors import StudyError
from rheumrisk.evaluation import goodness, measures, roc
from rheumrisk.evaluation.delong import from_placements, placements
from rheumrisk.evaluation.reclassification import continuous_nri, idi
from rheumrisk.evaluation.survey import Design
from rheumrisk.features.terms import term_name
from rheumrisk.ladder.rungs import Fitted, fit_rung, select_forwards
from rheumrisk.ladder.settings import Ladder, Part
from rheumrisk.models.logistic import FLAT_SCALE, risk_from
from rheumrisk.variables import Subgroup, Variable, cohort_name

FORWARD = "forward selection"
FEWEST_OF_A_CLASS = 10


@dataclass(frozen=True)
class Sample:
    """Each rung's log odds for some people; `fits` if the rungs were fitted on these very people."""

    name: str
    people: pd.DataFrame
    log_odds: dict[str, Floats]
    fits: dict[str, Fitted] = field(default_factory=dict)


def climb_ladder(
    people: pd.DataFrame,
    variables: Sequence[Variable],
    ladder: Ladder,
    prior_scale: float,
    seed: int,
) -> dict[str, pd.DataFrame]:
    """`people` is the cohort with its `fold`, which is 0 for the external rows."""
    rungs = ladder.parts([variable.header or variable.name for variable in variables])
    tables: dict[str, list[dict[str, object]]] = defaultdict(list, ladder_selection=[])
    for stratum, members in _strata(people, variables, ladder.by):
        own, key = members[members.fold > 0], {"stratum": stratum}
        held_out, chosen = _cross_validate(own, variables, rungs, ladder.forward, prior_scale)
        samples = [held_out, _refitted("in_sample", own, variables, rungs)]
        if (outside := members[members.fold == 0]).case.nunique() == 2:
            frozen = {
                name: fit_rung(own, variables, parts, prior_scale).model
                for name, parts in rungs.items()
            }
            scores = {name: model.log_odds(outside).round(10) for name, model in frozen.items()}
            samples += [
                Sample("external", outside, scores),
                _refitted("external_refitted", outside, variables, rungs),
            ]
        for sample in samples:
            keys = key | {"sample": sample.name}
            tables["ladder_rungs"] += [
                keys | row for row in _rung_rows(sample, ladder.replicates, seed)
            ]
            tables["ladder_pairs"] += [keys | row for row in _pair_rows(sample, list(rungs))]
        tables["ladder_calibration"] += [key | row for row in _calibration_rows(held_out)]
        tables["ladder_effects"] += [
            key | row for row in _effect_rows(samples[1].fits[list(rungs)[-1]])
        ]
        for part in list(rungs.values())[-1] if ladder.forward else []:
            share = np.mean([part in fold for fold in chosen])
            tables["ladder_selection"].append(
                key | {"term": ":".join(part), "share_of_folds": share}
            )
    return {
        name: pd.DataFrame(rows, columns=None if rows else ["term"])
        for name, rows in tables.items()
    }


def _strata(
    people: pd.DataFrame, variables: Sequence[Variable], by: str | None
) -> Iterator[tuple[str, pd.DataFrame]]:
    if by is None:
        yield "Everyone", people
        return
    variable = next(each for each in variables if each.name == cohort_name(by))
    if variable.kind == "number" or people[variable.name].isna().any():
        raise StudyError(f"ladder.by: '{by}' must be a binary or a factor, with no missing values.")
    for level, members in people.groupby(subgroup_levels(people, Subgroup(variable=variable))):
        counts = members.case[members.fold > 0].value_counts().reindex([0, 1], fill_value=0)
        if counts.min() < FEWEST_OF_A_CLASS:
            raise StudyError(
                f"ladder.by: '{level}' has {counts[1]} cases and {counts[0]} controls, "
                f"and needs {FEWEST_OF_A_CLASS} of each."
            )
        yield (
            str(level) if variable.levels or variable.options else f"{variable.label}: {level}",
            members,
        )


def _cross_validate(
    people: pd.DataFrame,
    variables: Sequence[Variable],
    rungs: Mapping[str, list[Part]],
    forward: bool,
    scale: float,
) -> tuple[Sample, list[list[Part]]]:
    scores: dict[str, Floats] = defaultdict(lambda: np.empty(len(people)))
    chosen = []
    for fold in np.unique(people.fold):
        held, models = (people.fold == fold).to_numpy(), dict(rungs)
        train = people[~held]
        if forward:
            chosen.append(select_forwards(train, variables, list(rungs.values())[-1], scale))
            models[FORWARD] = chosen[-1]
        for name, parts in models.items():
            scores[name][held] = (
                fit_rung(train, variables, parts, scale).model.log_odds(people[held]).round(10)
            )
    return Sample("cross_validation", people, dict(scores)), chosen


def _refitted(
    name: str, people: pd.DataFrame, variables: Sequence[Variable], rungs: Mapping[str, list[Part]]
) -> Sample:
    """By maximum likelihood, as in the paper."""
    fits = {rung: fit_rung(people, variables, parts, FLAT_SCALE) for rung, parts in rungs.items()}
    return Sample(
        name,
        people,
        {rung: fit.model.log_odds(people).round(10) for rung, fit in fits.items()},
        fits,
    )


def _rung_rows(sample: Sample, replicates: int, seed: int) -> Iterator[dict[str, object]]:
    case, design = sample.people.case.to_numpy(dtype=bool), Design.of(sample.people, weighted=False)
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


def _pair_rows(sample: Sample, rungs: list[str]) -> Iterator[dict[str, object]]:
    case, design = sample.people.case.to_numpy(dtype=bool), Design.of(sample.people, weighted=False)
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


def _calibration_rows(sample: Sample) -> Iterator[dict[str, object]]:
    case, design = sample.people.case.to_numpy(dtype=bool), Design.of(sample.people, weighted=False)
    for rung, score in sample.log_odds.items():
        yield from (
            measures.calibration_curve(design, case, score).assign(rung=rung).to_dict("records")
        )


def _effect_rows(top: Fitted) -> Iterator[dict[str, object]]:
    """The top rung's odds ratios for one of each predictor's own units."""
    basis = top.model.basis
    for term, estimate in zip(basis.terms, top.model.per_unit(), strict=True):
        # A term that does not vary in this stratum keeps its prior's width.
        if estimate.standard_error * basis.scale[basis.terms.index(term)] < FLAT_SCALE / 10:
            ratios = {name: np.exp(value) for name, value in estimate.columns("odds_ratio").items()}
            yield {"term": term_name(term, basis.columns), **ratios, "p": estimate.p}
