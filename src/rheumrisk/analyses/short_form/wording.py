"""A points score in words, as the printed sheet and the report's tables give it."""

from collections.abc import Iterator, Mapping
from itertools import groupby, pairwise

import numpy as np
import pandas as pd

from rheumrisk.analyses.short_form.points import Item, PointsScore
from rheumrisk.estimation.logistic import risk_from
from rheumrisk.formulas.syntax import parse_formula
from rheumrisk.variables import Description, Variable

UNKNOWN = "Not known"


def choices(variable: Variable) -> dict[int, str]:
    """The answers to a question that has only a few, by their values."""
    if variable.items:
        return {}
    return variable.options or ({0: "No", 1: "Yes"} if variable.kind == "binary" else {})


def title(variable: Variable) -> str:
    """A binary's label names only one of its options, as "Male" does, so its question is clearer."""
    names_an_option = variable.kind == "binary" and variable.label in variable.options.values()
    return (names_an_option and variable.question) or variable.label


def scored_answers(item: Item, imputes: bool) -> list[tuple[str, int]]:
    """Each answer with its points. Neighbouring bands of a number that score alike are one answer."""
    bands, (*points, if_unknown) = item.bands, item.points
    if bands.levels:
        labels = [_level_in_words(bands.variable, level) for level in bands.levels]
        answers = list(zip(labels, points, strict=True))
    elif options := choices(bands.variable):
        answers = [(text, points[np.digitize(code, bands.cuts)]) for code, text in options.items()]
    else:
        answers = list(_ranges(bands.variable, bands.cuts, points))
    return answers + [(UNKNOWN, if_unknown)] * imputes


def instructions(variable: Variable, known: Mapping[str, Variable]) -> Iterator[str]:
    """What `predict` does to an answer, for someone who has to do it by hand."""
    zero = f"“{choices(variable)[0]}”" if 0 in choices(variable) else "0"
    if scope := [_answer_is(known[name], value) for name, value in variable.only_for.items()]:
        yield f"Only if {' and '.join(scope)}. Otherwise take {zero}."
    if gates := [_reaches(known[name], least) for name, least in variable.asked_if.items()]:
        yield f"Only if {', or '.join(gates)}. Otherwise take {zero}."
    if variable.whole and not variable.options:
        yield "Round to a whole number."


def to_work_out(variable: Variable) -> str:
    """A derived predictor's formula. For quantile groups, it is that of the number which they divide."""
    return parse_formula(variable.formula).parts[0].text if variable.cuts else variable.formula


def risk_table(score: PointsScore, about: Description) -> pd.DataFrame:
    """The `risk` at each `total`; or, in a study that gives none, the odds against the median total."""
    log_odds = np.array(score.log_odds)
    totals = pd.DataFrame({"total": score.lowest + np.arange(len(log_odds))})
    if about.relative_to is not None:
        against = log_odds[score.median - score.lowest, 0]
        return totals.assign(relative_odds=np.exp(log_odds[:, 0] - against))
    if not score.horizons:
        return totals.assign(risk=risk_from(log_odds[:, 0]))
    return pd.concat(
        totals.assign(horizon=horizon, risk=risk_from(column))
        for horizon, column in zip(score.horizons, log_odds.T, strict=True)
    )


def plain(value: float) -> str:
    """A number in full, as 2500000 or 0.00001."""
    return np.format_float_positional(value, precision=12, fractional=False, trim="-")


def _answer_is(variable: Variable, value: str) -> str:
    return f"“{title(variable)}” is {variable.levels.get(value) or choices(variable)[int(value)]}"


def _reaches(variable: Variable, least: float) -> str:
    if variable.kind == "binary":
        return _answer_is(variable, "1")
    return f"“{variable.label}” is {plain(least)} or more"


def _ranges(variable: Variable, cuts: list[float], points: list[int]) -> Iterator[tuple[str, int]]:
    for own, run in groupby(enumerate(pairwise([None, *cuts, None])), lambda band: points[band[0]]):
        ends = [each for _, each in run]
        yield _range_in_words(ends[0][0], ends[-1][1], bool(variable.whole or variable.items)), own


def _range_in_words(low: float | None, high: float | None, whole: bool) -> str:
    """From `low`, up to but without `high`."""
    if high is None:
        return "Any" if low is None else f"{plain(low)} or more"
    if low is None:
        return f"Under {plain(high)}"
    if whole:
        first, last = np.ceil(low), np.ceil(high) - 1
        return plain(first) if first == last else f"{plain(first)} to {plain(last)}"
    return f"{plain(low)} to under {plain(high)}"


def _level_in_words(variable: Variable, level: str) -> str:
    """Quantile groups are named Q1, Q2 and so on, which tells nobody where they belong."""
    if not variable.cuts:
        return variable.levels[level]
    group = int(level.removeprefix("Q")) - 1
    above = [f"over {plain(cut)}" for cut in variable.cuts[:group][-1:]]
    within = [f"up to {plain(cut)}" for cut in variable.cuts[group:][:1]]
    return f"{level}: {', '.join(above + within)}"
