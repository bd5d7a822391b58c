"""What a reviewer asks of the recommended model (TRIPOD+AI), from its held-out predictions."""

import numpy as np
import pandas as pd

from rheumrisk.analyses.samples import POPULATIONS, Sample, designs, subgroup_levels
from rheumrisk.evaluation import measures
from rheumrisk.evaluation.estimate import UNDEFINED
from rheumrisk.models.logistic import risk_from
from rheumrisk.variables import Description


def validate(
    eligible: pd.DataFrame, everyone: pd.Series, cohort: pd.Series, about: Description
) -> dict[str, pd.DataFrame]:
    """The tables, given log odds by id from the fits to `everyone` and to the study's `cohort`."""
    overall, subgroups, curves = [], [], []
    for whole in designs(eligible):
        samples = _populations(whole, everyone, cohort)
        overall += [
            each.keys | measures.measure(*each.data) | _adjusted(each, about) for each in samples
        ]
        main = samples[0]
        curves.append(measures.calibration_curve(*main.data).assign(**main.keys))
        for subgroup in about.subgroups:
            levels = subgroup_levels(main.people, subgroup)
            for level in levels.cat.remove_unused_categories().cat.categories:
                part = main.subset(levels == level, variable=subgroup.variable.label, level=level)
                subgroups.append(part.keys | measures.measure(*part.data))
        if main.keys["sample"] == "cross_validation" and not main.keys["weighted"]:
            decisions = _decisions(main)
    columns = None if subgroups else [*overall[0], "variable", "level"]
    return {
        "validation": pd.DataFrame(overall),
        "subgroups": pd.DataFrame(subgroups, columns=columns),
        "calibration": pd.concat(curves),
        "decisions": decisions,
    }


def _populations(whole: Sample, everyone: pd.Series, cohort: pd.Series) -> list[Sample]:
    """Everyone first; then with the uncertain as controls, and the cohort, if they are other people."""

    def population(name: str, log_odds: pd.Series) -> Sample:
        people = whole.people.assign(log_odds=whole.people.id.map(log_odds))
        return Sample(whole.keys, people, whole.design).subset(
            people.exclusion.isin(POPULATIONS[name]), population=name
        )

    found = [population("everyone", everyone)]
    if whole.people.exclusion.eq("uncertain").any():
        found.append(population("uncertain_as_controls", everyone))
    if whole.people.exclusion.eq("controls").any():
        found.append(population("cohort", cohort))
    return found


def _adjusted(sample: Sample, about: Description) -> dict[str, float]:
    if not about.adjusted_for:
        return UNDEFINED.columns("adjusted_auc")
    levels = [subgroup_levels(sample.people, each) for each in about.adjusted_for]
    strata = sample.people.groupby(levels, dropna=False).ngroup().to_numpy()
    return measures.adjusted_area(*sample.data, strata).columns("adjusted_auc")


def _decisions(sample: Sample) -> pd.DataFrame:
    _, case, log_odds = sample.data
    risk = risk_from(log_odds)
    highest = float(np.clip(np.quantile(risk, 0.99), min(0.9, 2 * case.mean()), 0.9))
    return measures.decision_curve(case, risk, np.linspace(0, highest, 61)[1:])
