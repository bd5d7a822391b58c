"""The small-cell rule for the validation of published models."""

import pandas as pd

from rheumrisk.presentation.small_cells.cells import SmallCells, about_no_group, blank
from rheumrisk.presentation.small_cells.measures import (
    CLASSIFICATION,
    COUNTS,
    by_threshold,
    calibration,
    measures,
    shareable_classification,
    smooth_calibration,
)


def published(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    """If a model gives no risk to a few people, its counts would give their outcomes."""
    few = [
        cells.any_small([row.left_out_cases, row.left_out - row.left_out_cases])
        or (
            row.population == "everyone"
            and cells.has_small_exclusion("controls", row.sample == "external")
        )
        for row in table.itertuples()
    ]
    controls = table.get("controls", table.n - table.cases)
    table = measures(shareable_classification(table, table.cases, controls, cells), cells)
    return blank(table, pd.Series(few), *COUNTS, *CLASSIFICATION, "left_out", "left_out_cases")


def weighted(table: pd.DataFrame, cells: SmallCells) -> pd.DataFrame:
    """A weighted proportion does not say whether a few people are behind it."""
    return blank(published(table, cells), True, "n", "cases", *CLASSIFICATION)


RULES = {
    "published": published,
    "published_weighted": weighted,
    "published_calibration": calibration,
    "published_smooth_calibration": smooth_calibration,
    "published_decisions": by_threshold,
    "published_classification": by_threshold,
    "published_recalibration": about_no_group,
}
