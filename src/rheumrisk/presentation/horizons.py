"""Tables that have rows for each horizon, shown by the same code as those that have none."""

from functools import partial
from typing import Any

import pandas as pd

from rheumrisk.variables import Description


def distinct(table: pd.DataFrame, *keys: str) -> list[dict[str, Any]]:
    """Each combination of those of `keys` that the table has. If it has none, one that is empty."""
    present = [key for key in keys if key in table]
    rows = table[present].drop_duplicates().itertuples(index=False)
    return [dict(zip(present, row, strict=True)) for row in rows] if present else [{}]


def by_horizon(row: Any, about: Description) -> str:
    """Words to follow "the risk", such as " by 5 years". There are none without follow-up."""
    return f" by {about.follow_up.duration(row['horizon'])}" if about.follow_up else ""


def is_skipped(row: Any) -> bool:
    return isinstance(row.get("skipped"), str)


def horizon_helpers(about: Description) -> dict[str, object]:
    """The two functions above, for the templates."""
    return {"by_horizon": partial(by_horizon, about=about), "is_skipped": is_skipped}
