"""The prevalence table as the report and the figure lay it out."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from rheumrisk.presentation.formats import share

MARKS = {"unreliable": "†", "review": "‡"}


@dataclass(frozen=True)
class Block:
    """The levels of one variable: their `crude` rows, and any `adjusted` rows in the same order."""

    by: str
    heading: str
    crude: pd.DataFrame
    adjusted: pd.DataFrame


def prevalence_blocks(table: pd.DataFrame) -> list[Block]:
    """One sample's rows by variable. A single cycle is left out, being the same as everyone."""
    blocks = []
    for (by, variable), rows in table.groupby(["by", "variable"], sort=False):
        if by == "cycle":
            rows = rows.assign(level=rows.level.str.replace("-", "–"))
        crude, adjusted = (rows[rows.adjustment == each] for each in ("crude", "age_adjusted"))
        if by != "cycle" or len(crude) > 1:
            narrower = " (cohort only)" if rows.population.iloc[0] == "cohort" else ""
            blocks.append(Block(str(by), f"{variable}{narrower}", crude, adjusted))
    return blocks


def with_mark(row: Any) -> str:
    """A prevalence and its interval, marked if it falls short of NCHS's standard."""
    return share(row, "prevalence") + f" {MARKS.get(row['reliability'], '')}".rstrip()
