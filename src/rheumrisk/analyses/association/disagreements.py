"""Which of an exposure's checks disagree with its main estimate, by stated rules."""

from collections.abc import Iterator

import pandas as pd

from rheumrisk.analyses.association.view import CHECKS, SIGNIFICANCE, ExposureView, effect_text
from rheumrisk.presentation.formats import p_value


def _side(row: pd.Series, no_effect: int) -> int:
    return int(row.low > no_effect) - int(row.high < no_effect)


def disagrees(row: pd.Series, main: pd.Series, no_effect: int) -> bool:
    """Whether an estimate is outside the main one's interval, or only one of them shows an effect."""
    outside = not main.low <= row.estimate <= main.high
    return outside or _side(row, no_effect) != _side(main, no_effect)


def verdicts(view: ExposureView) -> dict[str, list[str]]:
    """The checks that `agree`, that `disagree` and that are `unavailable`, in words."""
    found: dict[str, list[str]] = {"agree": [], "disagree": [], "unavailable": []}
    for verdict, words in _judged(view):
        found[verdict].append(words)
    return found


def _judged(view: ExposureView) -> Iterator[tuple[str, str]]:
    checks = view.table("checks")
    mains = view.compared(checks[checks.check == "main"]).set_index("term")
    others = {
        CHECKS[str(check)].lower(): rows
        for check, rows in checks[~checks.check.isin(["main", "cycle", "period"])].groupby(
            "check", sort=False
        )
    }
    for name, rows in others.items():
        pairs = [
            (row, mains.loc[row.term])
            for _, row in view.compared(rows).iterrows()
            if pd.notna(row.estimate) and pd.notna(mains.estimate[row.term])
        ]
        differing = [
            f"{effect_text(row)} {view.contrast_words(row)}"
            for row, main in pairs
            if disagrees(row, pd.Series(main), view.no_effect)
        ]
        if differing:
            yield "disagree", f"{name}, {', and '.join(differing)}"
        else:
            yield "agree" if pairs else "unavailable", name
    for check, words in (("period", "the periods of follow-up"), ("cycle", "the cycles")):
        if len(rows := checks[checks.check == check]):
            p = view.interaction(rows).p
            verdict = "unavailable" if pd.isna(p) else "disagree" if p < SIGNIFICANCE else "agree"
            yield verdict, words + (f" (p for a difference: {p_value(p)})" * pd.notna(p))


def changed_by_adjustment(view: ExposureView) -> list[str]:
    """The adjustment sets that reach another conclusion than the main one."""
    rows = view.compared(view.table()).dropna(subset="estimate")
    mains = {row.term: row for _, row in rows[rows.adjustment == view.model.adjustment].iterrows()}
    return [
        f"“{row.adjustment}” gives {effect_text(row)} {view.contrast_words(row)}"
        for _, row in rows.iterrows()
        if row.term in mains
        and _side(row, view.no_effect) != _side(mains[row.term], view.no_effect)
    ]
