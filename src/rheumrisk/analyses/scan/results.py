"""The scan's tables, from its jobs' tests: corrected over all of them, and replicated."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from rheumrisk.analyses.scan.candidates import LogEntry
from rheumrisk.analyses.scan.ready_study import as_study_file
from rheumrisk.analyses.scan.samples import Row
from rheumrisk.estimation.multiplicity import FALSE_DISCOVERY_RATE, q_values

_EXTERNAL = [
    f"external_{name}"
    for name in ("n", "cases", "estimate", "low", "high", "p", "cautious_p", "q", "fewest")
]
_NUMBERS = ["estimate", "low", "high", "p", "q", "cautious_p", "per_unit", "sd", "shift", "df"]
COLUMNS = [
    "variable", "table", "label", "unit", "term", "reference", "per", "transform", "n", "cases",
    "measure", "estimate", "low", "high", "p", "q", "replicated", "cautious_p", "per_unit", "sd",
    "shift", "df", "fewest", "cycles", "weight", "only", "creatinine", *_EXTERNAL, "note",
]  # fmt: skip


def scan_table(tests: Sequence[Row]) -> pd.DataFrame:
    """The tests in order of their evidence."""
    table = pd.DataFrame(tests).reindex(columns=COLUMNS)
    table = table.astype(dict.fromkeys(_NUMBERS + _EXTERNAL, float))
    table["q"] = q_values(table.cautious_p.to_numpy())
    found = table.q < FALSE_DISCOVERY_RATE
    table["external_q"] = q_values(table.external_cautious_p.where(found).to_numpy())
    same_sign = _sign(table.estimate, table.measure) == _sign(
        table.external_estimate, table.measure
    )
    replicated = same_sign & (table.external_q < FALSE_DISCOVERY_RATE)
    table["replicated"] = replicated.astype("boolean").where(table.external_p.notna())
    return table.sort_values(["cautious_p", "p", "table", "variable", "term"])


def _sign(estimate: pd.Series, measure: pd.Series) -> pd.Series:
    return np.sign(estimate - (measure != "difference"))


def log_table(entries: Sequence[LogEntry]) -> pd.DataFrame:
    rows = [each.model_dump(mode="json") for each in entries]
    table = pd.DataFrame(rows, columns=list(LogEntry.model_fields))
    return table.sort_values("table", kind="stable")


def files_table(files: Sequence[Row]) -> pd.DataFrame:
    """Several jobs may have read one file."""
    table = pd.DataFrame(files, columns=["file", "rows", "sha256", "problem"])
    return table.groupby("file", as_index=False).first()


def studies_table(tests: Sequence[Row], table: pd.DataFrame) -> pd.DataFrame:
    """Each tested variable's association study, and a file name that no other has in any letter case."""
    variables, rows, taken = table.drop_duplicates(["variable", "table"]), [], set[str]()
    shared = variables.variable.duplicated(keep=False)
    for place, each in variables.iterrows():
        name = f"{each.variable}-{each.table}" if shared[place] else each.variable
        name = re.sub(r"[^\w-]+", "_", name)[:50]
        while name.casefold() in taken:
            name += "_"
        taken.add(name.casefold())
        text = as_study_file(tests[place]["study"], name, len(variables), each.q)
        rows.append((each.variable, each.table, f"{name}.yaml", text))
    return pd.DataFrame(rows, columns=["variable", "table", "file", "text"])
