"""The small-cell rule for tables of the predictors' means, shares and quantiles."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rheumrisk.analyses.description import small_counts, small_follow_up, small_prevalences
from rheumrisk.analyses.description.characteristics import QUANTILES
from rheumrisk.features.small_cells import inner_range, round_step, shared_value
from rheumrisk.outcomes.types import by_outcome, outcome_type
from rheumrisk.presentation.small_cells.cells import (
    SmallCells,
    about_no_group,
    blank,
    outcome_groups,
)
from rheumrisk.presentation.small_cells.effects import WITHHELD, shareable_estimates

SPLITS = ["train", "validation", "test"]


def characteristics(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    """The splits add up to the cohort, so what one of them withholds, they all do."""
    parts, people = [], cells.split_cohort
    for samples in (["all"], SPLITS, ["external"]):
        groups = {
            (sample, group): members
            for sample in samples
            if sample in set(table["sample"])
            for group, members in by_outcome(
                cells.cohort if sample == "all" else people[people.split == sample]
            ).items()
        }
        if not groups:
            continue
        together = list(groups.values())
        before = cells.withheld_in_table_1 if samples == SPLITS else cells.unnamed
        hidden = cells.withheld_terms(together, before)
        for (sample, group), members in groups.items():
            rows = table[(table["sample"] == sample) & (table.group == group)]
            rows = _summaries(rows, members, together, hidden, cells)
            rows = _quantiles(rows, members, cells)
            few = min(map(len, together)) < cells.smallest
            known = rows.n - rows.missing
            small = rows.missing.between(1, cells.smallest - 1) | (known < cells.smallest)
            rows = blank(rows, small | (samples == SPLITS) | (few & (rows.missing > 0)), "missing")
            parts.append(blank(rows, few, "n"))
    return pd.concat(parts).sort_index()


def weighted_characteristics(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    counted = cells.cohort[cells.cohort.weight > 0] if "weight" in cells.cohort else cells.cohort
    hidden = cells.withheld_terms(outcome_groups(counted), cells.withheld_in_table_1)
    groups = by_outcome(cells.cohort)
    parts = [
        _summaries(rows, groups[group], [groups[group]], hidden, cells)
        for group, rows in table.groupby("group")
    ]
    return pd.concat(parts).sort_index()


def excluded(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    """Small groups go. The cohort's column withholds what Table 1 does, being its total."""
    parts = []
    for kind, rows in table.groupby("group", sort=False):
        is_cohort = kind == "cohort"
        people = cells.cohort if is_cohort else cells.left_out(kind)
        if len(people) < cells.smallest and not is_cohort:
            continue
        hidden = cells.withheld_terms(
            [people], cells.withheld_in_table_1 if is_cohort else cells.unnamed
        )
        # The size of a group would give the sum of its small steps in the flow chart.
        uncounted = not is_cohort and cells.has_small_exclusion()
        outcome = outcome_type(people).as_variable("")
        if outcome.kind == "binary" and kind != "controls" and cells.too_few_of_a_class(people):
            hidden.add(outcome.name)
        if outcome.kind == "number" and cells.gives_away(people[outcome.name], binary=False):
            hidden.add(outcome.name)
        together = [people, *outcome_groups(people)] if is_cohort else [people]
        shown = _summaries(rows, people, together, hidden, cells, uncounted)
        vague = shown.rounded | shown.term.isin(hidden | cells.withheld_in_table_1)
        shown = blank(shown, vague, "difference")
        parts.append(blank(shown, uncounted, "n"))
    return pd.concat(parts)


def _summaries(
    rows: pd.DataFrame,
    people: pd.DataFrame,
    together: Sequence[pd.DataFrame],
    hidden: set[str],
    cells: SmallCells,
    uncounted: bool = False,
) -> pd.DataFrame:
    """One group's rows. An exact share gives its denominator, so it is rounded if that is withheld."""
    rows = blank(rows[~rows.term.isin(cells.unnamed)], rows.term.isin(hidden), "mean", "sd", "se")
    names = [
        cells.columns[term].variable.name if term in cells.columns else term for term in rows.term
    ]
    gaps = [cells.any_small(group[name].isna().sum() for group in together) for name in names]
    rounded = (rows.kind != "number") & (np.array(gaps, dtype=bool) | uncounted)
    step = [round_step(max(0.01, cells.smallest / max(1, people[name].count()))) for name in names]
    rows = blank(rows, rows.kind != "number", "sd")
    coarse = (rows["mean"] / step).round() * step
    return blank(
        rows.assign(mean=rows["mean"].mask(rounded, coarse), rounded=rounded), rounded, "se"
    )


def _quantiles(rows: pd.DataFrame, people: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    """A quantile needs enough people on each side of it, and is rounded until it is several people's."""
    rows = rows.astype(dict.fromkeys(QUANTILES, float))
    for index, term in rows.term[rows.kind == "number"].items():
        low, high = inner_range(people[term], cells.smallest)
        rows.loc[index, list(QUANTILES)] = [
            shared_value(value, people[term], cells.smallest) if low <= value <= high else np.nan
            for value in rows.loc[index, list(QUANTILES)]
        ]
    return rows


def outcome_mean(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    values = cells.cohort[outcome_type(cells.cohort).as_variable("").name]
    return blank(table.drop(columns="n"), cells.gives_away(values, binary=False), "mean", "sd")


def adjusted_effects(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    table = shareable_estimates(table, cells.cohort, cells)
    # A number's step is its SD, and a ratio means nothing without its step.
    stepless = table.kind.eq("number") & table.term.isin(cells.withheld_in_table_1)
    table = blank(table, stepless, "odds_ratio", "hazard_ratio", "p")
    # The study may have chosen a reference level that is too rare to name.
    references = {
        column.variable.name
        for name, column in cells.columns.items()
        if name in cells.unnamed and column.level == next(iter(column.variable.levels))
    }
    nameless = table.term.isin(n for n, c in cells.columns.items() if c.variable.name in references)
    table = table.assign(
        per=table.per.mask(stepless, WITHHELD),
        comparison=table.comparison.mask(stepless | nameless, WITHHELD),
    )
    names = [each.name for each in cells.about.predictors]
    gaps = [group[names].isna() for group in outcome_groups(cells.cohort)]
    # The complete cases, beside the cohort, would count the people with gaps.
    counts = [n for each in gaps for n in (*each.sum(), *(~each).sum(), (~each).all(axis=1).sum())]
    return blank(table, cells.any_small(counts), "n", "cases")


def hazard_ratios_by_period(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    if table.empty:
        return table
    return adjusted_effects(small_follow_up.without_sparse_periods(table, cells), cells)


RULES = {
    "flow": small_counts.flow,
    "files": small_counts.files,
    "prevalence": small_counts.prevalence,
    "prevalence_by_group": small_prevalences.prevalence_by_group,
    "age_standard": about_no_group,
    "outcome_mean": outcome_mean,
    "characteristics": characteristics,
    "weighted_characteristics": weighted_characteristics,
    "excluded": excluded,
    "odds_ratios": adjusted_effects,
    "hazard_ratios": adjusted_effects,
    "hazard_ratios_by_period": hazard_ratios_by_period,
    "event_rates": small_follow_up.event_rates,
    "incidence_curves": small_follow_up.incidence_curves,
}
