"""A column's cells as cases and controls."""

import pandas as pd

from rheumrisk.errors import StudyError, suggestion
from rheumrisk.tables.cells import Cells
from rheumrisk.tables.table import plain


def read_outcome(cells: Cells, cases: list[str] | None, controls: list[str] | None) -> pd.DataFrame:
    """Each row's `case`, its `group` in words, and whether `controls` has `narrowed` it out."""
    known = ~cells.absent
    words = cells.words.map(plain)
    seen = sorted(words[known].unique())
    if cases is None:
        case = cells.yes_or_no()
        if (stray := case.isna() & known).any():
            hint = f"is not yes/no, true/false or 0/1. Name the cases, as in `cases: [{seen[-1]}]`."
            raise cells.table.fault(cells.header, cells.spread(stray), hint)
        words = case.map({1: "yes", 0: "no"})
    else:
        case = cells.among(cases).astype(float).where(known)
        if controls is None and (others := words[case == 0]).nunique() > 1:
            raise StudyError(
                f"Besides the cases, '{cells.header}' has {', '.join(sorted(others.unique())[:8])}. "
                "List the controls, as in `controls: [...]`, and any code for unknown under `missing`."
            )
    for name in (*(cases or []), *(controls or [])):
        if not cells.among([name]).any():
            raise StudyError(
                f"{cells.table.name}: '{cells.header}' is never '{name}'. {suggestion(name, seen[:20])}"
            )
    narrowed = (case == 0) & ~cells.among(controls) if controls else known & False
    columns = {"case": case.astype("Int8"), "group": words.where(known, ""), "narrowed": narrowed}
    return pd.DataFrame({name: cells.spread(values) for name, values in columns.items()})
