"""Words that the cohort's tables and figures share."""

from typing import Any

import pandas as pd

from rheumrisk.presentation.formats import count_and_share, share, summary
from rheumrisk.presentation.results import ReportData
from rheumrisk.variables import Description


def group_names(about: Description) -> dict[str, str]:
    """The outcome's groups as a reader knows them."""
    if about.follow_up:
        return {"cases": "with the event", "controls": "without the event"}
    return {"cases": "cases", "controls": "controls", "people": "people"}


def cohort_events(results: ReportData) -> float:
    """Table 1 counts people of weight zero too, as the flow chart does."""
    if "characteristics" in results:
        return float(results.rows("characteristics", sample="all", group="cases").n.max())
    return float(results.rows("event_rates", sample="study", by="overall").cases.max())


def risk_cell(row: Any) -> str:
    is_marked = row is not None and row["few_at_risk"] and pd.notna(row["risk"])
    return share(row, "risk") + " \N{DAGGER}" * bool(is_marked)


def table_1_cell(row: Any) -> str:
    """A number's mean and SD, or a count and its share. A withheld denominator leaves only the share."""
    known = row["n"] - row["missing"]
    if row["kind"] == "number" or row.get("rounded") or pd.isna(known * row["mean"]):
        return summary(row)
    return count_and_share(round(known * row["mean"]), row["mean"])
