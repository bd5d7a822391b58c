"""What a reviewer asks of the recommended model (TRIPOD+AI), from its held-out predictions."""

from itertools import product

import pandas as pd

from rheumrisk.cohort.populations import in_population
from rheumrisk.cohort.subgroups import subgroup_levels
from rheumrisk.estimation.estimate import UNDEFINED
from rheumrisk.inference.domains import Domain, designs
from rheumrisk.variables import Description


def validate(
    eligible: pd.DataFrame, everyone: pd.Series, cohort: pd.Series, about: Description
) -> dict[str, pd.DataFrame]:
    """The tables, given log odds from the fits to `everyone` and to the study's `cohort`.

    Both are by id and, with follow-up, by horizon.
    """
    overall, subgroups, mains = [], [], []
    horizons = [{"horizon": horizon} for horizon in about.horizons] or [{}]
    for whole, at in product(designs(eligible), horizons):
        samples = _populations(whole, everyone, cohort, at)
        overall += [each.measures() | _adjusted(each, about) for each in samples]
        mains.append(main := samples[0])
        for subgroup in about.subgroups:
            levels = subgroup_levels(main.people, subgroup)
            for level in levels.cat.remove_unused_categories().cat.categories:
                part = main.subset(levels == level, variable=subgroup.variable.label, level=level)
                subgroups.append(part.measures())
    columns = None if subgroups else [*overall[0], "variable", "level"]
    decisions = pd.concat(each.decisions() for each in mains if not each.keys["weighted"])
    external = decisions["sample"] == "external"
    decisions = decisions.drop(columns=["sample", "weighted", "population"])
    # Without follow-up, the cohort itself says how many cases and controls there are.
    own = decisions[~external].drop(columns=[] if about.horizons else ["cases", "controls"])
    return {
        "validation": pd.DataFrame(overall),
        "subgroups": pd.DataFrame(subgroups, columns=columns),
        "calibration": pd.concat(each.calibration() for each in mains),
        "smooth_calibration": pd.concat(each.smooth_calibration() for each in mains),
        "decisions": own,
        "external_decisions": decisions[external],
        "classification": pd.concat(each.classification() for each in mains),
    }


def _populations(
    whole: Domain, everyone: pd.Series, cohort: pd.Series, at: dict[str, float]
) -> list[Domain]:
    """Everyone first; then with the uncertain as controls, and the cohort, if they are other people."""

    def population(name: str, log_odds: pd.Series) -> Domain:
        by_id = log_odds.xs(at["horizon"], level="horizon") if at else log_odds
        return whole.scored(by_id, **at).subset(in_population(whole.people, name), population=name)

    found = [population("everyone", everyone)]
    if whole.people.exclusion.eq("uncertain").any():
        found.append(population("uncertain_as_controls", everyone))
    if whole.people.exclusion.eq("controls").any():
        found.append(population("cohort", cohort))
    return found


def _adjusted(sample: Domain, about: Description) -> dict[str, float]:
    if not about.adjusted_for:
        return UNDEFINED.columns("adjusted_auc")
    levels = [subgroup_levels(sample.people, each) for each in about.adjusted_for]
    strata = sample.people.groupby(levels, dropna=False).ngroup().to_numpy()
    return sample.outcome.adjusted_discrimination(sample.design, sample.score, strata).columns(
        "adjusted_auc"
    )
