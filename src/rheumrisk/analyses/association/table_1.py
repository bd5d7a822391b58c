"""Table 1: the analysed people by outcome and by exposure group, from their observed values."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from rheumrisk.analyses.association.coding import level_labels
from rheumrisk.analyses.association.models import ExposureModels, Row
from rheumrisk.arrays import Booleans, Floats
from rheumrisk.estimation.survey import Design
from rheumrisk.estimation.weighted import (
    weighted_quantiles,
    weighted_ranks,
    weighted_sd,
    weighted_skewness,
)
from rheumrisk.inference.blocks import as_numbers
from rheumrisk.inference.comparisons import equal_means_p, independence_p
from rheumrisk.inference.effects import FEWEST_IN_A_GROUP, too_few_df
from rheumrisk.variables import Variable

# A number that is more skewed than this is shown by its median and quartiles, and tested by rank.
MOST_SKEWNESS = 1.0
OVERALL = "(overall)"
TOO_SPARSE = "Too sparse: some of the groups are too small for this test."
NO_VARIATION = "There is nothing to compare: it has one value, or is known in one group only."

# Whether a mean and an SD of these values would tell a few people's own.
type GivesAway = Callable[[pd.Series, bool], bool]


def table_1_rows(
    models: ExposureModels, variables: Sequence[Variable], outcome: Variable, gives_away: GivesAway
) -> Iterator[Row]:
    sample, exposure = models.sample, models.exposure
    position = exposure.positions.encode(models.observed)
    by_exposure = {name: position == index for index, name in enumerate(exposure.groups)}
    others = [each for each in variables if exposure.is_number or each.name != exposure.name]
    for by, groups, shown in (
        ("outcome", sample.outcome.groups(sample.people), variables),
        ("exposure", by_exposure, [outcome, *others]),
    ):
        for variable in shown if len(groups) > 1 or by == "exposure" else []:
            values = as_numbers(sample.people[variable.name], variable)
            if variable is outcome and variable.kind == "binary":
                # A competing event has a code of its own.
                values = sample.outcome.groups(sample.people)["cases"] * 1.0
            tested = by == "outcome" or variable.name != exposure.name
            rows = _variable_rows(variable, values, groups, sample.weighted_design, tested)
            whole = [values, *(values[members] for members in groups.values())]
            revealing = variable.kind == "number" and any(
                gives_away(pd.Series(each), False) for each in whole if len(each)
            )
            yield from ({"by": by} | row | {"revealing": revealing} for row in rows)


def _variable_rows(
    variable: Variable, values: Floats, groups: Mapping[str, Booleans], design: Design, tested: bool
) -> Iterator[Row]:
    known, is_number = ~np.isnan(values), variable.kind == "number"
    skewed = is_number and abs(_skewness(values[known], design.weight[known])) > MOST_SKEWNESS
    test = _test(values, groups, design, is_number, skewed) if tested else {}
    for index, level in enumerate([""] if is_number else level_labels(variable).values()):
        column = values if is_number else (values == index) * 1.0
        summaries = {
            name: {"people": members.sum(), "missing": (members & ~known).sum()}
            | _summary(column[members & known], design.weight[members & known], is_number)
            for name, members in ({OVERALL: known | True} | dict(groups)).items()
        }
        difference = _standardised_difference([summaries[name] for name in groups])
        for name, summary in summaries.items():
            yield {
                "variable": variable.name,
                "label": variable.label,
                "kind": variable.kind,
                "unit": variable.unit,
                "level": level,
                "group": name,
                **summary,
                "skewed": skewed,
                "smd": difference if tested else np.nan,
                **test,
            }


def _skewness(values: Floats, weight: Floats) -> float:
    return weighted_skewness(values, weight) if len(values) else 0.0


def _summary(values: Floats, weight: Floats, is_number: bool) -> Row:
    """A level's `mean` is its weighted share, and its `n` the people who have it."""
    if not len(values):
        return {"n": 0, "mean": np.nan, "sd": np.nan}
    mean = np.average(values, weights=weight)
    if not is_number:
        return {"n": int(values.sum()), "mean": mean, "sd": np.sqrt(abs(mean * (1 - mean)))}
    p25, median, p75 = weighted_quantiles(values, weight, [0.25, 0.5, 0.75])
    spread = {"sd": weighted_sd(values, weight), "p25": p25, "median": median, "p75": p75}
    return {"n": len(values), "mean": mean} | spread


def _standardised_difference(summaries: Sequence[Row]) -> float:
    """The largest between any two groups, as an absolute value."""
    differences = [
        abs(one["mean"] - other["mean"]) / spread
        for one, other in combinations(summaries, 2)
        if (spread := np.sqrt((one["sd"] ** 2 + other["sd"] ** 2) / 2)) > 0
    ]
    return float(max(differences, default=np.nan))


def _test(
    values: Floats, groups: Mapping[str, Booleans], design: Design, is_number: bool, skewed: bool
) -> Row:
    membership = np.array(list(groups.values()))
    rows = membership.any(axis=0) & ~np.isnan(values)
    group = np.unique(membership.argmax(axis=0)[rows], return_inverse=True)[1]
    values, design, sizes = values[rows], design[rows], np.bincount(group)
    if len(sizes) < 2 or not np.ptp(values):
        return {"note": NO_VARIATION}
    if reason := too_few_df(design.df, len(sizes) - 1):
        return {"note": reason}
    if is_number:
        if sizes.min() < FEWEST_IN_A_GROUP:
            return {"note": TOO_SPARSE}
        scores = weighted_ranks(values, design.weight) if skewed else values
        return {"test": "ranks" if skewed else "means", "p": equal_means_p(design, scores, group)}
    level = np.unique(values, return_inverse=True)[1]
    expected = np.outer(np.bincount(level), sizes) / len(level)
    # Cochran's rule.
    if expected.min() < 1 or np.mean(expected < 5) > 0.2:
        return {"note": TOO_SPARSE}
    return {"test": "rao_scott", "p": independence_p(design, level, group)}
