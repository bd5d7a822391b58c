"""Numbers as a journal prints them. A value that does not exist is a dash."""

import math
from typing import Any

import pandas as pd

from rheumrisk.features.encoding import Column
from rheumrisk.presentation.printed import Number, Printed, named
from rheumrisk.variables import UNITS_IN_A_YEAR

DASH = "–"
MINUS = "\N{MINUS SIGN}"
SMALLEST_P = 0.001
# The ends of the names of columns that hold a model's estimates.
_FITTED = ("ratio", "slope", "intercept", "estimate")


def number(value: Any, digits: int = 3) -> str:
    if pd.isna(value):
        return DASH
    text = f"{value:z,.{digits}f}".replace("-", MINUS)
    return Printed(Number(text, float(value), round(float(value), digits)))


def count(value: Any) -> str:
    return number(value, 0)


def percent(value: Any, digits: int = 1) -> str:
    if pd.isna(value):
        return DASH
    text = f"{number(100 * value, digits)}%"
    return Printed(Number(text, float(value), round(float(100 * value), digits) / 100))


def coefficient(value: float) -> str:
    """With enough digits to compute from."""
    return Printed(Number(f"{value:z.8g}".replace("-", MINUS), float(value), float(value)))


def span(low: Any, high: Any, digits: int = 3, style: Any = number, fitted: bool = False) -> str:
    if pd.isna(low) or pd.isna(high):
        return DASH
    return Printed(
        named(style(low, digits), "low", fitted),
        " to " if low < 0 else DASH,
        named(style(high, digits), "high", fitted),
    )


def within(
    value: Any, low: Any, high: Any, digits: int = 3, style: Any = number, fitted: bool = False
) -> str:
    """A value with its interval. A `fitted` one keeps all its digits in a workbook for sharing."""
    middle, ends = named(style(value, digits), "", fitted), span(low, high, digits, style, fitted)
    return middle if ends == DASH else Printed(middle, " (", ends, ")")


def interval(row: Any, name: str, digits: int = 3, style: Any = number) -> str:
    """A row's column `name`, with `name_low` and `name_high` in brackets."""
    if row is None:
        return DASH
    ends = row[f"{name}_low"], row[f"{name}_high"]
    return within(row[name], *ends, digits, style, name.endswith(_FITTED))


def summary(row: Any) -> str:
    """A number's mean and SD, or a binary's share."""
    if pd.isna(row["mean"]):
        return DASH
    if row.get("rounded"):
        return "about " + percent(row["mean"], 0)
    if row["kind"] == "number":
        # An SD under one keeps two significant digits, or small measures would all look alike.
        digits = min(6, 1 - math.floor(math.log10(row["sd"]))) if 0 < row["sd"] < 1 else 1
        return mean_and_sd(row["mean"], row["sd"], digits)
    return percent(row["mean"])


def mean_and_sd(mean: Any, sd: Any, digits: int) -> str:
    return Printed(named(number(mean, digits), "mean"), " (", named(number(sd, digits), "SD"), ")")


def count_and_share(people: Any, proportion: Any) -> str:
    return Printed(named(count(people), "n"), " (", named(percent(proportion), "share"), ")")


def p_value(value: Any) -> str:
    """Three decimals under 0.1, so that 0.049 is not printed as 0.05, and two from there."""
    if pd.isna(value):
        return DASH
    text = f"{value:.3f}" if value < 0.0995 else f"{value:.2f}"
    text = f"<{SMALLEST_P}" if value < SMALLEST_P else ">0.99" if value > 0.99 else text
    return Printed(Number(text, float(value), float(f"{value:.2g}")))


def stated_p(value: Any) -> str:
    """For a sentence: "p = 0.049", "p < 0.001"."""
    text = str(p_value(value))
    return f"p {text[0]} {text[1:]}" if text[0] in "<>" else f"p = {text}"


def exact_p(value: Any) -> str:
    """For many tests, where 0.0009 and 1e-12 are different findings."""
    if pd.isna(value) or value >= SMALLEST_P:
        return p_value(value)
    text = f"{value:.1e}" if value > 1e-300 else "<1e-300"
    return Printed(Number(text, float(value), float(f"{value:.2g}")))


def share(row: Any, name: str) -> str:
    return interval(row, name, 1, percent)


def amount(value: float, unit: object) -> str:
    """A number with its unit, if it has one: "10 mg/day", "1 year"."""
    words = unit if isinstance(unit, str) else ""
    if value == 1 and words in UNITS_IN_A_YEAR:
        words = words.removesuffix("s")
    return f"{value:g} {words}".strip()


def levels_compared(column: Column) -> str:
    """What the ratio of a level, or of a yes or no, compares: "vs Never", "yes vs no"."""
    variable = column.variable
    if column.level is not None:
        return f"vs {next(iter(variable.levels.values()))}"
    yes, no = variable.options.get(1, "yes"), variable.options.get(0, "no")
    return f"vs {no}" if yes == column.label else f"{yes} vs {no}"


def listed(items: Any) -> str:
    """Words joined as in a sentence: "a, b and c"."""
    *first, last = list(map(str, items)) or [""]
    return f"{', '.join(first)} and {last}" if first else last
