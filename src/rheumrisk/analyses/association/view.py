"""One exposure's finished tables, with the words that the figures and the report share."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rheumrisk.presentation.formats import DASH, amount, number, within
from rheumrisk.presentation.results import ReportData
from rheumrisk.presentation.theme import with_unit

SIGNIFICANCE = 0.05
CHECKS = {
    "main": "Main estimate",
    "complete_cases": "Complete cases",
    "imputed": "Missing values imputed",
    "unweighted": "Unweighted",
    "after_two_years": "Without the first two years",
}


def significant_figures(value: float, figures: int = 3) -> str:
    if pd.isna(value):
        return DASH
    digits = max(0, figures - 1 - int(np.floor(np.log10(abs(value) or 1))))
    text = number(value, digits)
    return text.rstrip("0").rstrip(".") if digits else text


def effect_text(row: Any) -> str:
    """An estimate and its interval, with enough decimals to tell the interval's ends apart."""
    if row is None or pd.isna(row["estimate"]):
        return DASH
    width = row["high"] - row["low"]
    digits = int(np.clip(np.ceil(-np.log10(width)) + 1, 2, 8)) if width > 0 else 2
    return within(
        row["estimate"], row["low"], row["high"], 0 if width > 100 else digits, fitted=True
    )


@dataclass(frozen=True)
class ExposureView:
    results: ReportData
    name: object

    def table(self, name: str = "", **values: object) -> pd.DataFrame:
        """Its rows of `association_NAME` that have these values."""
        full_name = f"association_{name}".rstrip("_")
        return self.results.rows(full_name, exposure=self.name, **values)

    @cached_property
    def model(self) -> pd.Series:
        """The main model, which also describes the exposure."""
        return self.table("models").iloc[-1]

    @property
    def is_number(self) -> bool:
        return bool(self.model.kind == "number")

    @property
    def label(self) -> str:
        return str(self.model.label)

    @property
    def axis_label(self) -> str:
        return with_unit(self.label, self.model.unit)

    @property
    def measure(self) -> str:
        return str(self.table().measure.iloc[0]).replace("_", " ")

    @property
    def is_ratio(self) -> bool:
        return self.measure.endswith("ratio")

    @property
    def measure_label(self) -> str:
        """For an axis. A difference has the outcome's unit."""
        of = "" if self.is_ratio else f" in {self.results.description.outcome}"
        return self.measure.capitalize() + of

    @property
    def headline_group(self) -> str:
        """The group that the Findings set against the reference: a number's highest, or the clearest."""
        rows = self.table(adjustment=self.model.adjustment).dropna(subset=["reference", "estimate"])
        ordered = rows if self.is_number else rows.sort_values("p", ascending=False)
        return str(ordered.term.iloc[-1]) if len(rows) else list(self.groups)[-1]

    @property
    def no_effect(self) -> int:
        return int(self.is_ratio)

    def amount(self, value: float) -> str:
        unit = self.model.unit if pd.notna(self.model.unit) else ""
        return f"{significant_figures(value)} {unit}".strip()

    @cached_property
    def groups(self) -> dict[str, str]:
        """Each group's label by its name, with the reference first."""
        return {
            row.group: f"{row.label}{self.range_of(row) and f' ({self.range_of(row)})'}"
            for _, row in self.table("groups").iterrows()
        }

    def range_of(self, group: pd.Series) -> str:
        above, up_to = (significant_figures(group[end], 4) for end in ("above", "up_to"))
        if above == DASH:
            return "" if up_to == DASH else f"≤{up_to}"
        return f">{above}" if up_to == DASH else f">{above} to {up_to}"

    @property
    def reference(self) -> str:
        return next(iter(self.groups.values()))

    def term_label(self, row: pd.Series) -> str:
        if pd.notna(row.reference):
            return self.groups[row.term]
        unit = self.model.unit if pd.notna(self.model.unit) else "unit"
        sd = f" ({self.amount(self.model.sd)})" if pd.notna(self.model.sd) else ""
        labels = {
            "per_unit": f"Per {amount(1, unit)}",
            "per_sd": f"Per SD{sd}",
            "trend": "Trend across groups",
            "overall": "Spline, overall" if self.is_number else "All levels",
            "nonlinearity": "Non-linearity",
        }
        return labels.get(row.term) or str(row.term).replace("_", " ").capitalize()

    def contrast_words(self, row: pd.Series) -> str:
        """What an estimate compares, for a sentence."""
        if pd.notna(row.reference):
            return f"for {self.groups[row.term]} against {self.reference}"
        return "p" + self.term_label(row)[1:]

    def main(self, term: str) -> pd.Series | None:
        """A row of the main model that is no comparison of groups."""
        rows = self.table(adjustment=self.model.adjustment, term=term)
        rows = rows[rows.reference.isna()]
        return rows.iloc[0] if len(rows) else None

    def compared(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The rows that sum up the exposure: for one SD of a number, or for each level."""
        return rows[rows.term == "per_sd"] if self.is_number else rows[rows.reference.notna()]

    @property
    def is_curved(self) -> bool:
        test = self.main("nonlinearity")
        return test is not None and bool(test.q < SIGNIFICANCE)

    @cached_property
    def risks(self) -> dict[str, pd.DataFrame]:
        """The standardised values under words such as " by 5 years", which are "" without follow-up."""
        table, follow_up = self.table("risks"), self.results.description.follow_up
        if not follow_up:
            return {"": table}
        return {f" by {follow_up.duration(time)}": rows for time, rows in table.groupby("horizon")}

    @property
    def proportional_hazards(self) -> pd.Series | None:
        """The test of whether the hazard ratio changes over follow-up."""
        rows = self.table("checks", check="period")
        return self.interaction(rows) if len(rows) else None

    def interaction(self, rows: pd.DataFrame) -> pd.Series:
        """The test that ends one variable's rows of subgroups."""
        return rows.iloc[-1]


def exposure_views(results: ReportData) -> list[ExposureView]:
    return [ExposureView(results, name) for name in results["association_models"].exposure.unique()]
