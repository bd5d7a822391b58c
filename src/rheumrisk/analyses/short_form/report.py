"""The short forms' tables, as the report and the score sheets show them."""

from dataclasses import dataclass

import pandas as pd

from rheumrisk.presentation.formats import number, percent
from rheumrisk.presentation.horizons import by_horizon
from rheumrisk.presentation.results import ReportData
from rheumrisk.presentation.verdicts import failures
from rheumrisk.study import Study

VERSION_LABELS = {
    "full": "Every predictor",
    "model": "Model",
    "banded": "Bands, not rounded",
    "points": "Points",
}


@dataclass(frozen=True)
class FormTables:
    results: ReportData

    @property
    def horizons(self) -> list[float | None]:
        """A study without follow-up has one set of results, with no horizon."""
        return [*self.results.description.horizons] or [None]

    @property
    def narrowed(self) -> bool:
        """Whether the study's cohort is fewer people than everyone eligible."""
        own = self.results.rows("short_form_validation", sample="cross_validation")
        return bool(own.population.eq("cohort").any())

    @property
    def has_external(self) -> bool:
        return bool(self.results["short_form_validation"]["sample"].eq("external").any())

    def by(self, horizon: float | None) -> str:
        return by_horizon({"horizon": horizon}, self.results.description)

    def measured(
        self,
        version: str,
        size: int | None,
        horizon: float | None,
        sample: str = "cross_validation",
        population: str = "everyone",
    ) -> pd.Series | None:
        """A row of the validation. The cohort's is everyone's, where they are the same people."""
        keys = {"version": version, "size": size, "horizon": horizon, "sample": sample}
        keys["population"] = population if self.narrowed else "everyone"
        wanted = {name: value for name, value in keys.items() if value is not None}
        return self.results.row("short_form_validation", **wanted)

    def predictors(self, size: int) -> list[str]:
        return self.results.rows("short_form_choices", size=size, in_form=True).label.tolist()

    def failed(self, version: str, size: int) -> list[tuple[pd.Series, list[str]]]:
        keys = {"version": version, "size": size, "population": "everyone"}
        return failures(
            self.results.rows("short_form_validation", **keys), self.results.description
        )

    def risk_headings(self) -> list[str]:
        if self.results.description.relative_to is not None:
            return ["Total", "Relative odds"]
        return ["Total", *(f"Risk{self.by(horizon)}" for horizon in self.horizons)]

    def risk_rows(self, size: int) -> list[list[str]]:
        """The first and last rows also stand for the totals that too few people had."""
        table = self.results.rows("short_form_risks", size=size)
        top = self.results.rows("short_form_points", size=size).groupby("variable").points.max()
        names = {total: str(total) for total in table.total}
        if (lowest := min(names)) > 0:
            names[lowest] += " or fewer"
        if (highest := max(names)) < top.sum():
            names[highest] += " or more"
        if "relative_odds" in table:
            return [[names[e.total], number(e.relative_odds, 2)] for _, e in table.iterrows()]
        by_total = table.groupby("total").risk.agg(list)
        return [[name, *map(_risk, by_total[total])] for total, name in names.items()]


def template_values(study: Study, results: ReportData) -> dict[str, object]:
    return {
        "short_forms": FormTables(results),
        "form_versions": VERSION_LABELS,
        "validates_a_model": True,
    }


def _risk(risk: float) -> str:
    """No total is printed as certain, either way."""
    if not 0.001 <= risk <= 0.99:
        return "under 0.1%" if risk < 0.5 else "over 99%"
    return percent(risk, 1 if risk < 0.0995 else 0)
