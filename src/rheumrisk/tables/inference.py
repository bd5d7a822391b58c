"""Decide what kind of predictor a column is, refusing to guess where it is unclear."""

import math

import pandas as pd

from rheumrisk.errors import StudyError, suggestion
from rheumrisk.tables.cells import Cells
from rheumrisk.tables.table import plain
from rheumrisk.variables import Variable, Wording, cohort_name

MOST_LEVELS = 50
# In a yes-or-no column, a third answer that is rarer than this is a slip and not a level.
FEWEST_FOR_A_LEVEL = 5
EXPECTED = {"number": "a number", "binary": "yes or no", "factor": "one of the study's levels"}


def infer_variable(
    cells: Cells, name: str, wording: Wording, kind: str | None = None, reference: str | None = None
) -> Variable:
    kind = kind or _kind(cells)
    fields = wording.model_dump(include=set(Wording.model_fields))
    fields["label"] = wording.label or cells.table.column_labels.get(cells.header, name)
    if kind == "factor":
        fields["levels"] = {level: level for level in _levels(cells, reference)}
    elif kind == "number" and not wording.limits:
        fields["limits"] = _generous_limits(cells.numbers)
    return Variable.model_validate(
        fields
        | {"name": cohort_name(name), "header": name, "kind": kind, "missing": list(cells.missing)}
    )


def strictly(
    cells: Cells, variable: Variable, check_limits: bool = False, advice: str | None = None
) -> pd.Series:
    """The column's values. Anything that is neither one of them nor missing is an error."""
    values = cells.read_as(variable)
    if (stray := values.isna() & ~cells.absent).any():
        if advice is None:
            advice = "Mend it, or list it under `missing` for this column"
            advice += "." if variable.kind == "factor" else ", or give the column `kind: factor`."
        problem = f"is not {EXPECTED[variable.kind]}. {advice}"
        raise cells.table.fault(cells.header, cells.spread(stray), problem)
    if (
        check_limits
        and variable.limits
        and (beyond := values.notna() & ~values.between(*variable.limits)).any()
    ):
        raise cells.table.fault(
            cells.header, cells.spread(beyond), "is outside the column's limits."
        )
    return cells.spread(values)


def _kind(cells: Cells) -> str:
    counts = cells.counts[~cells.absent]
    labelled = cells.labels.notna() & ~cells.absent
    answers = cells.yes_or_no().notna()
    if not labelled.any() and 2 * counts[cells.numbers.notna()].sum() >= counts.sum():
        return "binary" if cells.numbers.dropna().isin((0, 1)).all() else "number"
    others = counts[~answers].groupby(cells.words.map(plain)).sum()
    both = cells.yes_or_no().nunique() == 2
    if both and (
        others.empty
        or (not labelled.any() and others.sum() < FEWEST_FOR_A_LEVEL < counts.sum() / 2)
    ):
        return "binary"
    if labelled.any() and not labelled[~cells.absent].all():
        raise cells.table.fault(
            cells.header,
            cells.spread(labelled),
            f"is labelled '{cells.labels[labelled].iloc[0]}', and other values have no label. List it "
            "under `missing` for this column, or give the column `kind: number` or `kind: factor`.",
        )
    return "factor"


def _levels(cells: Cells, reference: str | None) -> list[str]:
    """The commonest spelling of each level: the reference first, and then by how common they are."""
    counts = cells.counts[~cells.absent].groupby(cells.words).sum()
    if (distinct := counts.index.map(plain).nunique()) > MOST_LEVELS:
        raise StudyError(
            f"'{cells.header}' has {distinct:,} different values, such as '{counts.index[0]}', and a "
            f"factor may have {MOST_LEVELS}. An ID, a date or free text cannot be a predictor."
        )
    spellings = counts.groupby(counts.index.map(plain))
    levels = list(
        spellings.idxmax()[spellings.sum().sort_values(ascending=False, kind="stable").index]
    )
    if reference is None:
        return levels
    if plain(reference) not in map(plain, levels):
        raise StudyError(
            f"'{cells.header}' has no level '{reference}'. {suggestion(reference, levels)}"
        )
    return sorted(levels, key=lambda level: plain(level) != plain(reference))


def _generous_limits(numbers: pd.Series) -> tuple[float, float] | None:
    """Round limits about one range beyond the data, which reveal nobody's own value."""
    low, high = numbers.min(), numbers.max()
    if not high > low:
        return None
    step = 10.0 ** math.floor(math.log10(high - low) - 0.5)
    lowest = math.floor((2 * low - high) / step) * step
    return max(lowest, 0) if low >= 0 else lowest, math.ceil((2 * high - low) / step) * step
