"""The small-cell rules for rates, curves of risk, and hazard ratios by period."""

import pandas as pd

from rheumrisk.analyses.description.small_prevalences import subgroups_by_label, withheld_levels
from rheumrisk.features.small_cells import shared_value
from rheumrisk.outcomes.time_to_event import ENTRY, TIME, TimeToEvent
from rheumrisk.presentation.small_cells.cells import SmallCells, blank, blank_numbers
from rheumrisk.presentation.small_cells.incidence import shareable_curves
from rheumrisk.presentation.small_cells.measures import has_small_class


def event_rates(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    """A level's competing events go if they, or its censored people, are few there or in another level."""
    table = _without_rare_levels(table, cells)
    parts = []
    for (sample, _), rows in table.groupby(["sample", "variable"], sort=False):
        whole = table[(table["sample"] == sample) & (table.by == "overall")]
        counts = [each.competing_events for each in (whole, rows)]
        counts += [each.n - each.cases - each.competing_events for each in (whole, rows)]
        rest = [counts[0].sum() - counts[1].sum(), counts[2].sum() - counts[3].sum()]
        parts.append(blank(rows, cells.any_small([*pd.concat(counts), *rest]), "competing_events"))
    table = pd.concat(parts).sort_index()
    times = cells.split_cohort[TIME] - cells.split_cohort[ENTRY]
    medians = [shared_value(each, times, cells.smallest) for each in table.median_follow_up]
    table = blank_numbers(table.assign(median_follow_up=medians), has_small_class(table, cells))
    return blank(table, _counts_differ(cells), "n", "cases", "competing_events", "person_time")


def incidence_curves(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    rates = _without_rare_levels(cells.read("event_rates"), cells)
    keys = ["sample", "by", "variable", "level"]
    shown = table.merge(rates.loc[~has_small_class(rates, cells), keys], on=keys)
    parts = [table.drop(columns="competing_events")[:0]]
    for (sample, cause, _, _), rows in shown.groupby(["sample", "cause", *keys[1:3]], sort=False):
        everyone = table[
            table["sample"].eq(sample) & table.cause.eq(cause) & table.by.eq("overall")
        ]
        curves = shareable_curves(rows, cells.smallest, everyone)
        parts.append(blank(curves, _counts_differ(cells) or cause != "event", "events", "at_risk"))
    return pd.concat(parts)


def without_sparse_periods(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    """A term that a few of one period's events decide goes in every period, or they would give it away."""
    outcome = TimeToEvent.of(cells.cohort)
    periods = set(zip(table.start, table.end, strict=True))
    events = [cells.cohort[outcome.during(*period).happened] for period in periods]
    sparse = [
        term
        for term in table.term.unique()
        if any(cells.rests_on_few(term, people) for people in events)
    ]
    table = blank(table, table.term.isin(sparse), "hazard_ratio")
    return blank(table, _counts_differ(cells) or cells.any_small(map(len, events)), "n", "cases")


def _without_rare_levels(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    own, rare = cells.eligible[~cells.eligible.external], pd.Series(False, table.index)
    for label, subgroups in subgroups_by_label(cells.about.subgroups).items():
        hidden = [level for each in subgroups for level in withheld_levels(own, each, cells)]
        rare |= table.by.eq("subgroup") & table.variable.eq(label) & table.level.isin(hidden)
    return table[~rare]


def _counts_differ(cells: SmallCells) -> bool:
    """These tables leave out people of weight zero, who may be few. The other tables count them."""
    return "weight" in cells.split_cohort and bool((cells.split_cohort.weight == 0).any())
