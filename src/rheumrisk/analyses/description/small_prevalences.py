"""The small-cell rule for prevalence by group.

The other tables count the cohort, so a wider population's counts, less theirs, are those of the
people left out. Where that would give a small count, the cohort's own prevalence is shown instead.
"""

import pandas as pd

from rheumrisk.analyses.description import prevalence
from rheumrisk.cohort.populations import IN_COHORT, POPULATIONS, in_cohort
from rheumrisk.cohort.subgroups import subgroup_levels
from rheumrisk.presentation.small_cells.cells import SmallCells, blank, outcome_groups
from rheumrisk.presentation.small_cells.measures import has_small_class
from rheumrisk.variables import Subgroup


def prevalence_by_group(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    of_cohort = prevalence.prevalence_by_group(cells.eligible, cells.about, "cohort")
    blocks = []
    for external, people in cells.eligible.groupby("external"):
        sample, others = "external" if external else "study", _beyond_the_cohort(people)
        parts = [*others, *outcome_groups(people[in_cohort(people)])]
        wider = not others or not (
            cells.has_small_exclusion(external=bool(external)) or cells.any_small(map(len, parts))
        )
        own, narrow = (each[each["sample"] == sample] for each in (table, of_cohort))
        rows = own if wider else narrow
        blocks.append(rows[rows.by == "overall"])
        for label, subgroups in subgroups_by_label(cells.about.subgroups).items():
            safe = wider and all(_has_no_small_level(others, each, cells) for each in subgroups)
            rows = own if safe else narrow
            hidden = [level for each in subgroups for level in withheld_levels(people, each, cells)]
            blocks.append(
                rows[rows.by.eq("subgroup") & rows.variable.eq(label) & ~rows.level.isin(hidden)]
            )
    shown = pd.concat(blocks, ignore_index=True)
    shown = shown[~has_small_class(shown, cells)]
    # These leave out people of weight zero, who may be few.
    return blank(shown, shown.weighted, "n", "cases", "df", "effective_n")


def subgroups_by_label(subgroups: list[Subgroup]) -> dict[str, list[Subgroup]]:
    """The table names a variable by its label, which two may share."""
    labels = [each.variable.label for each in subgroups]
    return {label: [each for each in subgroups if each.variable.label == label] for label in labels}


def _with_and_without_weight(people: pd.DataFrame) -> list[pd.DataFrame]:
    """Unweighted tables count everyone, and weighted ones only those who have a weight."""
    return [people, people[people.weight > 0]] if "weight" in people else [people]


def _beyond_the_cohort(people: pd.DataFrame) -> list[pd.DataFrame]:
    """The cases and the controls whom each kind of exclusion took out of the cohort."""
    return [
        group
        for kind in POPULATIONS["outcome_known"]
        if kind != IN_COHORT
        for members in _with_and_without_weight(people[people.exclusion == kind])
        for group in outcome_groups(members)
        if len(group)
    ]


def _has_no_small_level(groups: list[pd.DataFrame], subgroup: Subgroup, cells: SmallCells) -> bool:
    levels = [subgroup_levels(group, subgroup) for group in groups]
    return not any(
        cells.any_small([each.isna().sum()])
        or (each.notna().any() and each.value_counts().min() < cells.smallest)
        for each in levels
    )


def withheld_levels(people: pd.DataFrame, subgroup: Subgroup, cells: SmallCells) -> set[object]:
    """Every level that Table 1, weighted or not, or the validation by subgroup would withhold."""
    other_controls = people[people.exclusion == "controls"]
    hidden: set[object] = set()
    for cohort in _with_and_without_weight(people[in_cohort(people)]):
        groups = outcome_groups(cohort)
        terms = cells.withheld_in_table_1 | cells.withheld_terms(groups, cells.unnamed)
        hidden |= cells.withheld_subgroup_levels(subgroup, groups, terms)
        if len(other_controls):
            hidden |= cells.withheld_subgroup_levels(
                subgroup, [*groups, other_controls], cells.withheld_in_table_1
            )
    return hidden
