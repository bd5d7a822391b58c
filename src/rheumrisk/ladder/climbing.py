"""Fit a ladder's rungs in each stratum: on held-out rows first, then in-sample and externally."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from rheumrisk.analyses.samples import subgroup_levels
from rheumrisk.arrays import Floats
from rheumrisk.errors import StudyError
from rheumrisk.ladder.judging import Scored, calibration_rows, effect_rows, pair_rows, rung_rows
from rheumrisk.ladder.rungs import fit_rung, select_forwards
from rheumrisk.ladder.settings import Ladder, Part
from rheumrisk.models.logistic import FLAT_SCALE
from rheumrisk.variables import Subgroup, Variable, cohort_name

FORWARD = "forward selection"
FEWEST_OF_A_CLASS = 10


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
            scores = {name: model.log_odds(outside) for name, model in frozen.items()}
            samples += [
                Scored("external", outside, scores),
                _refitted("external_refitted", outside, variables, rungs),
            ]
        for sample in samples:
            keys = key | {"sample": sample.name}
            tables["ladder_rungs"] += [
                keys | row for row in rung_rows(sample, ladder.replicates, seed)
            ]
            tables["ladder_pairs"] += [keys | row for row in pair_rows(sample, list(rungs))]
        tables["ladder_calibration"] += [key | row for row in calibration_rows(held_out)]
        tables["ladder_effects"] += [
            key | row for row in effect_rows(samples[1].fits[list(rungs)[-1]])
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
) -> tuple[Scored, list[list[Part]]]:
    scores: dict[str, Floats] = defaultdict(lambda: np.empty(len(people)))
    chosen = []
    for fold in np.unique(people.fold):
        held, models = (people.fold == fold).to_numpy(), dict(rungs)
        train = people[~held]
        if forward:
            chosen.append(select_forwards(train, variables, list(rungs.values())[-1], scale))
            models[FORWARD] = chosen[-1]
        for name, parts in models.items():
            scores[name][held] = fit_rung(train, variables, parts, scale).model.log_odds(
                people[held]
            )
    return Scored("cross_validation", people, dict(scores)), chosen


def _refitted(
    name: str, people: pd.DataFrame, variables: Sequence[Variable], rungs: Mapping[str, list[Part]]
) -> Scored:
    """By maximum likelihood, as in the paper."""
    fits = {rung: fit_rung(people, variables, parts, FLAT_SCALE) for rung, parts in rungs.items()}
    return Scored(
        name,
        people,
        {rung: fit.model.log_odds(people) for rung, fit in fits.items()},
        fits,
    )
