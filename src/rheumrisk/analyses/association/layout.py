"""The association's tables as a journal prints them: headings, rows of text, and footnotes."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from rheumrisk.analyses.association.table_1 import OVERALL
from rheumrisk.analyses.association.view import CHECKS, ExposureView, effect_text
from rheumrisk.presentation.formats import (
    DASH,
    count,
    count_and_share,
    mean_and_sd,
    number,
    p_value,
    percent,
    summary,
    within,
)
from rheumrisk.presentation.printed import named
from rheumrisk.presentation.theme import with_unit

TESTS = ("overall", "nonlinearity")
DIFFERENCES = {
    "period": "Change over follow-up (test of proportional hazards)",
    "cycle": "Difference between cycles",
}


@dataclass
class Layout:
    """A row of one cell is a heading. `notes` are the reasons that the cells' letters point to."""

    headings: list[str]
    rows: list[list[str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def noted(self, text: str, row: pd.Series) -> str:
        if pd.isna(row.note):
            return text
        if row.note not in self.notes:
            self.notes.append(row.note)
        return text + f" [{self.letter(self.notes.index(row.note))}]"

    @staticmethod
    def letter(index: int) -> str:
        return chr(ord("a") + index)


def people_text(row: pd.Series) -> str:
    cases = named(count(row.cases), "cases") + " / " if pd.notna(row.cases) else ""
    return cases + count(row.n)


def people_heading(view: ExposureView) -> str:
    if view.results.description.follow_up:
        return "Events / people"
    return "Cases / people" if pd.notna(view.model.cases) else "People"


def table_1(view: ExposureView, by: str) -> Layout:
    table = view.table("table_1", by=by)
    sizes = table.groupby("group", sort=False).people.first()
    names = {OVERALL: "Overall"} | (view.groups if by == "exposure" else {})
    if by == "outcome" and view.results.description.follow_up:
        names |= {"cases": "Had the event", "controls": "Did not"}
    columns = [
        f"{names.get(str(name), str(name).capitalize())}, n = {count(size)}"
        for name, size in sizes.items()
    ]
    layout = Layout(["Characteristic", *columns, "Missing", "SMD", "p"])
    for _, rows in table.groupby("variable", sort=False):
        first = rows.iloc[0]
        missing, test = count(first.missing), layout.noted(p_value(first.p), first)
        levels = [each for _, each in rows.groupby("level", sort=False, dropna=False)]
        if first.kind == "factor":
            layout.rows.append([first.label, *[""] * len(sizes), missing, "", test])
            for each in levels:
                label = f"\N{EM SPACE}{each.level.iloc[0]}"
                layout.rows.append([label, *_summaries(each), "", number(each.smd.iloc[0], 2), ""])
            continue
        shown, label = levels[-1], with_unit(first.label, first.unit)
        if first.kind == "number":
            label += ", median (IQR)" if first.skewed else ", mean (SD)"
        elif shown.level.iloc[0] not in ("Yes", first.label):
            label += f": {shown.level.iloc[0]}"
        layout.rows.append([label, *_summaries(shown), missing, number(shown.smd.iloc[0], 2), test])
    return layout


def _summaries(rows: pd.DataFrame) -> list[str]:
    spread = rows.sd.max()
    digits = int(np.clip(np.ceil(-np.log10(spread / 3)) + 1, 0, 8)) if spread > 0 else 1
    return [_summary(row, digits) for _, row in rows.iterrows()]


def _summary(row: pd.Series, digits: int) -> str:
    if pd.isna(row["median" if row.skewed else "mean"]):
        return DASH
    if row.skewed:
        return within(row["median"], row.p25, row.p75, digits)
    if row.kind == "number":
        return mean_and_sd(row["mean"], row.sd, digits)
    if row.get("rounded"):
        return summary(row)
    return count_and_share(row.n, row["mean"])


def effects(view: ExposureView) -> Layout:
    sets, groups = view.table("models").adjustment, view.table("groups").set_index("group")
    by_set = [view.table(adjustment=name) for name in sets]
    headings = [text for name in sets for text in (str(name), f"{name}, p")]
    layout = Layout([view.axis_label, people_heading(view), *headings])
    for position, (_, first) in enumerate(by_set[0].iterrows()):
        is_group = pd.notna(first.reference)
        if is_group and first.term == groups.index[1]:
            blanks = [f"{view.no_effect} (reference)", ""] * len(sets)
            layout.rows.append([view.reference, people_text(groups.iloc[0]), *blanks])
        cells = [view.term_label(first), ""]
        if is_group or first.term.startswith("per_"):
            cells[1] = people_text(pd.Series(groups.loc[first.term]) if is_group else first)
        for row in (rows.iloc[position] for rows in by_set):
            if not is_group and row.term in (*TESTS, "trend"):
                cells += ["", layout.noted(p_value(row.p), row)]
            else:
                cells += [layout.noted(effect_text(row), row), p_value(row.p)]
        layout.rows.append(cells)
    return layout


def absolute(view: ExposureView, table: pd.DataFrame) -> Layout:
    measures = table.measure.unique()
    names = {"risk_difference": "Risk difference, percentage points"}
    headings = [names.get(each, each.replace("_", " ").capitalize()) for each in measures]
    layout = Layout([view.axis_label, *headings])
    for group, label in view.groups.items():
        rows = {row.measure: row for _, row in table[table.group == group].iterrows()}
        cells = [
            layout.noted(absolute_text(rows[each]), rows[each]) if each in rows else "reference"
            for each in measures
        ]
        layout.rows.append([label, *cells])
    return layout


def absolute_text(row: pd.Series) -> str:
    if row.measure == "risk":
        return within(row.estimate, row.low, row.high, 1, percent)
    if row.measure == "risk_difference":
        return within(100 * row.estimate, 100 * row.low, 100 * row.high, 1)
    return effect_text(row)


def level_label(view: ExposureView, label: str, row: pd.Series) -> str:
    """A row's name, with the compared level if the exposure has several."""
    return f"{label}: {view.groups[row.term]}" if view.model.kind == "factor" else label


def subgroups(view: ExposureView) -> Layout:
    estimate = view.measure.capitalize()
    layout = Layout(
        ["Subgroup", people_heading(view), estimate, "p for interaction", "Corrected p"]
    )
    for _, rows in view.table("subgroups").groupby("variable", sort=False):
        test = view.interaction(rows)
        p = layout.noted(p_value(test.p), test)
        layout.rows.append([with_unit(test.label, test.unit), "", "", p, p_value(test.q)])
        for _, row in view.compared(rows).iterrows():
            label = level_label(view, f"\N{EM SPACE}{row.level}", row)
            layout.rows.append(
                [label, people_text(row), layout.noted(effect_text(row), row), "", ""]
            )
    return layout


def check_label(view: ExposureView, row: pd.Series) -> str:
    level = f"Cycle {row.level}" if row.check == "cycle" else row.level
    return level_label(view, CHECKS.get(row.check) or level, row)


def checks(view: ExposureView) -> Layout:
    layout = Layout(["Analysis", people_heading(view), view.measure.capitalize(), "p"])
    for _, row in view.compared(view.table("checks")).iterrows():
        estimate = layout.noted(effect_text(row), row)
        layout.rows.append([check_label(view, row), people_text(row), estimate, p_value(row.p)])
    for check, words in DIFFERENCES.items():
        if len(rows := view.table("checks", check=check)):
            test = view.interaction(rows)
            layout.rows.append([words, "", "", layout.noted(p_value(test.p), test)])
    return layout
