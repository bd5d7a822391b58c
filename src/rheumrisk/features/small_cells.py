"""What counts as too few people to show, for the report and the saved model alike."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
import pandas as pd

from rheumrisk.arrays import Floats
from rheumrisk.features.encoding import Column
from rheumrisk.formulas.syntax import parse_formula
from rheumrisk.variables import Variable

ROUND_STEPS = (1, 2, 5)


def is_small(people: float, smallest: int) -> bool:
    """Whether a count is of somebody, but of fewer than `smallest` people."""
    return bool(0 < people < smallest)


def round_step(least: float) -> float:
    """The first of 1, 2, 5, 10, 20 and so on, at any power of ten, that is `least` or more."""
    power = 10.0 ** np.floor(np.log10(least))
    return float(next(step * power for step in (*ROUND_STEPS, 10) if step * power >= least))


def shared_value(value: float, values: pd.Series, smallest: int) -> float:
    """`value`, rounded until `smallest` of the `values` round to the same number.

    A median or a knot is one person's own value. Rounded so, it stands for several people.
    It is NaN if there are not that many.
    """
    known = values.dropna().to_numpy(float)
    if len(known) < smallest or np.isnan(value):
        return np.nan
    if (known == value).sum() >= smallest:
        return value
    step = round_step(np.partition(np.abs(known - value), smallest - 1)[smallest - 1])
    while (np.round(known / step) == np.round(value / step)).sum() < smallest:
        step = round_step(1.5 * step)
    return float(f"{np.round(value / step) * step:z.12g}")


def inner_range(values: pd.Series, smallest: int) -> tuple[float, float]:
    """The values that have `smallest` people at or below them, and at or above them."""
    return float(values.nsmallest(smallest).max()), float(values.nlargest(smallest).min())


def varies_in_few(values: pd.Series, smallest: int) -> bool:
    """Whether too few people have a value, or have any but the commonest one."""
    counts = values.value_counts()
    return bool(counts.sum() < smallest or is_small(counts.sum() - counts.max(), smallest))


def rarest_first(counts: pd.Series) -> pd.Series:
    """Counts of levels in the one order in which tables withhold them and models pool them."""
    return counts.sort_index(key=lambda levels: levels.astype(str)).sort_values(kind="stable")


def without_levels(variable: Variable, rare: set[str]) -> Variable:
    """A factor with no trace of some levels: neither their names, nor their labels or codes."""
    words = rare | {variable.levels[level] for level in rare}
    return variable.model_copy(
        update={
            field: {
                code: label
                for code, label in getattr(variable, field).items()
                if str(code) not in rare and label not in words
            }
            for field in ("levels", "options", "value_labels")
        }
    )


def with_common_input_levels(variable: Variable, people: pd.DataFrame, smallest: int) -> Variable:
    """A derived variable whose inputs name no level that only a few of the people have.

    A level that a formula spells out is no secret, and stays.
    """
    formulas = [each.formula for each in (variable, *variable.inputs) if each.formula]
    written = {
        node.text.strip("'\"").casefold()
        for each in formulas
        for node in parse_formula(each).walk()
    }

    def common(part: Variable) -> Variable:
        counts = people[part.name].value_counts()
        rare = {level for level in part.levels if counts.get(level, 0) < smallest}
        return without_levels(part, {level for level in rare if level.casefold() not in written})

    inputs = [
        common(e) if e.levels and not e.formula and smallest > 1 else e for e in variable.inputs
    ]
    return variable.model_copy(update={"inputs": inputs})


def has_small_cell(people: pd.DataFrame, parts: Sequence[Column], smallest: int) -> bool:
    """Whether too few people have some combination of a term's yes-or-no parts."""
    return has_small_combination([sides_of(people, part) for part in parts], smallest)


def sides_of(people: pd.DataFrame, part: Column) -> Floats:
    """Each person's 1 or 0 in a yes-or-no column, and 0 in a number. It is NaN if missing."""
    values = people[part.variable.name]
    side = values.eq(part.level or 1).to_numpy(bool, na_value=False) if part.binary else 0
    return np.where(values.isna(), np.nan, side)


def has_small_combination(sides: Sequence[Floats], smallest: int) -> bool:
    cell = reduce(lambda cell, side: 2 * cell + side, sides)
    sizes = np.bincount(cell[~np.isnan(cell)].astype(int))
    return any(is_small(size, smallest) for size in sizes.tolist())
