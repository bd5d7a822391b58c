"""Fit a ladder's rungs in each stratum: on held-out rows first, then in-sample and externally."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd

from rheumrisk.analyses.ladder.effects import added_terms_test, effect_rows
from rheumrisk.analyses.ladder.metrics import (
    RungPredictions,
    calibration_rows,
    pair_rows,
    rung_rows,
)
from rheumrisk.analyses.ladder.rungs import own_basis, rung_terms, select_forwards
from rheumrisk.analyses.ladder.settings import Ladder, Part
from rheumrisk.arrays import Booleans, Floats
from rheumrisk.cohort.populations import in_cohort
from rheumrisk.cohort.subgroups import subgroup_levels
from rheumrisk.errors import StudyError
from rheumrisk.estimation.priors import FLAT_SCALE
from rheumrisk.evaluation.cross_validation import cross_validate
from rheumrisk.features.terms import Term
from rheumrisk.inference.imputation.datasets import Imputation, can_impute, impute
from rheumrisk.inference.sample import AnalysisSample
from rheumrisk.models.held_out import linear_learner
from rheumrisk.outcomes.types import by_outcome, outcome_of
from rheumrisk.seeds import derive_seed
from rheumrisk.variables import Description, Subgroup, Variable, cohort_name

FORWARD = "forward selection"
FEWEST_OF_A_CLASS = 10

# Log odds by rung, and by the position of their horizon.
type Scores = dict[tuple[str, int], Floats]


@dataclass(frozen=True)
class _Rungs:
    """The rungs' terms, with what fitting them takes."""

    parts: dict[str, list[Part]]
    variables: Sequence[Variable]
    imputation: Imputation
    horizons: Sequence[float]

    @property
    def top(self) -> list[Part]:
        return list(self.parts.values())[-1]

    @property
    def products(self) -> list[Term]:
        return [term for term in rung_terms(self.variables, self.top) if len(term) > 1]

    def predict(
        self, train: pd.DataFrame, scored: pd.DataFrame, scale: float, forward: bool = False
    ) -> tuple[Scores, list[Part]]:
        """Each rung's log odds, and the terms that forward selection took.

        They are averaged over the imputations, in which the scored rows' outcome has no part.
        """
        datasets = impute(train, self.variables, self.imputation, self.products, held_out=scored)
        models, size = dict(self.parts), len(train)
        if forward:
            models[FORWARD] = select_forwards(
                datasets.first[:size], self.variables, self.top, scale
            )
        totals: Scores = defaultdict(lambda: np.zeros(len(scored)))
        for people, (name, parts) in ((each, rung) for each in datasets for rung in models.items()):
            basis = partial(own_basis, variables=self.variables, parts=parts)
            learner = linear_learner(basis, scale, self.horizons)
            log_odds = learner(people[:size])(people[size:]).reshape(len(scored), -1)
            for position, column in enumerate(log_odds.T):
                totals[name, position] += column
        return {key: total / len(datasets) for key, total in totals.items()}, models.get(
            FORWARD, []
        )

    def by_horizon(
        self, name: str, people: pd.DataFrame, scores: Scores, fitted_here: bool = False
    ) -> list[RungPredictions]:
        """A study without follow-up has just one."""
        return [
            RungPredictions(
                name,
                rows,
                {rung: values for (rung, place), values in scores.items() if place == position},
                fitted_here,
            )
            for position, rows in enumerate(
                [people.assign(horizon=each) for each in self.horizons] or [people]
            )
        ]


def ladder_tables(
    eligible: pd.DataFrame,
    variables: Sequence[Variable],
    ladder: Ladder,
    imputation: Imputation,
    prior_scale: float,
    seed: int,
    horizons: Sequence[float] = (),
) -> dict[str, pd.DataFrame]:
    """`eligible` is everyone in the data, and has the cohort's `fold`."""
    rungs = _Rungs(
        ladder.parts([each.header or each.name for each in variables]),
        variables,
        imputation,
        horizons,
    )
    tables: dict[str, list[dict[str, object]]] = defaultdict(list, ladder_selection=[])

    def analysis_sample(people: pd.DataFrame) -> AnalysisSample:
        survey = eligible[eligible.external == people.external.iloc[0]]
        rows = survey.index.to_series().isin(people.index)
        return AnalysisSample.of(survey, rows, variables, imputation, rungs.products)

    def refitted(name: str, people: pd.DataFrame) -> list[RungPredictions]:
        return rungs.by_horizon(
            name, people, rungs.predict(people, people, FLAT_SCALE)[0], fitted_here=True
        )

    for stratum, members in _strata(eligible[in_cohort(eligible)], variables, ladder.by):
        own, outside, key = (
            members[~members.external],
            members[members.external],
            {"stratum": stratum},
        )
        held_out, chosen = _cross_validate(own, rungs, ladder.forward, prior_scale)
        samples, tested = (
            held_out + refitted("in_sample", own),
            {"in_sample": analysis_sample(own)},
        )
        if outcome_of(outside).effective_size:
            samples += rungs.by_horizon(
                "external", outside, rungs.predict(own, outside, prior_scale)[0]
            )
            if can_impute(outside, variables):
                samples += refitted("external_refitted", outside)
                tested["external_refitted"] = analysis_sample(outside)
        tests = {
            (name, old, new): added_terms_test(each, variables, rungs.parts[old], rungs.parts[new])
            for name, each in tested.items()
            for old, new in combinations(rungs.parts, 2)
        }
        for sample in samples:
            keys = key | {"sample": sample.name} | sample.horizon
            tables["ladder_rungs"] += [
                keys | row for row in rung_rows(sample, ladder.replicates, seed)
            ]
            for row in pair_rows(sample, list(rungs.parts)):
                test = tests.get((sample.name, str(row["old"]), str(row["new"])), {})
                tables["ladder_pairs"].append(keys | row | test)
        tables["ladder_calibration"] += [
            key | row for each in held_out for row in calibration_rows(each)
        ]
        tables["ladder_effects"] += [
            key | row for row in effect_rows(tested["in_sample"], variables, rungs.top)
        ]
        for part in rungs.top if ladder.forward else []:
            proportion = np.mean([part in fold for fold in chosen])
            tables["ladder_selection"].append(
                key | {"term": ":".join(part), "share_of_folds": proportion}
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
        sizes = {group: len(each) for group, each in by_outcome(members[~members.external]).items()}
        if min(sizes.values()) < FEWEST_OF_A_CLASS:
            has = " and ".join(f"{size} {group}" for group, size in sizes.items())
            raise StudyError(
                f"ladder.by: '{level}' has {has}, and needs {FEWEST_OF_A_CLASS} of each."
            )
        yield (
            str(level) if variable.levels or variable.options else f"{variable.label}: {level}",
            members,
        )


def _cross_validate(
    people: pd.DataFrame, rungs: _Rungs, forward: bool, scale: float
) -> tuple[list[RungPredictions], list[list[Part]]]:
    chosen = []

    def predict_held_out(held: Booleans) -> Scores:
        predicted, taken = rungs.predict(people[~held], people[held], scale, forward)
        chosen.append(taken)
        return predicted

    scores = cross_validate(people.fold, predict_held_out)
    return rungs.by_horizon("cross_validation", people, scores), chosen


def compare_rungs(
    eligible: pd.DataFrame,
    people: pd.DataFrame,
    about: Description,
    ladder: Ladder,
    imputation: Imputation,
    prior_scale: float,
    seed: int,
) -> dict[str, pd.DataFrame]:
    """The workflow's step. `people` has the folds."""
    with_folds = eligible.assign(fold=people.fold)
    return ladder_tables(
        with_folds,
        about.predictors,
        ladder,
        imputation,
        prior_scale,
        derive_seed(seed, "ladder"),
        about.horizons,
    )
