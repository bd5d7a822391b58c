"""The groups of people that results are given for, each with its sampling design."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from rheumrisk.arrays import Floats
from rheumrisk.estimation.survey import Design
from rheumrisk.evaluation.thresholds import predictive_values, usual_thresholds
from rheumrisk.outcomes.interface import RiskOutcome
from rheumrisk.outcomes.types import risk_outcome_of


@dataclass(frozen=True)
class Domain:
    """Some rows of a design, with the keys that name them in a table, and perhaps their `log_odds`."""

    keys: dict[str, object]
    people: pd.DataFrame
    design: Design

    @cached_property
    def outcome(self) -> RiskOutcome:
        return risk_outcome_of(self.people)

    @property
    def score(self) -> Floats:
        return self.people.log_odds.to_numpy()

    @property
    def classes(self) -> dict[str, int]:
        """How many are known to be cases and controls, as the small-cell rule needs of a curve."""
        counts = self.outcome.counts()
        cases = counts["cases"]
        return {"cases": cases, "controls": counts.get("controls", counts["n"] - cases)}

    def measures(self) -> dict[str, object]:
        """With follow-up, `skipped` says why the measures at the horizon are missing, if they are."""
        row = self.keys | self.outcome.measures(self.design, self.score)
        if "horizon" in self.people:
            row["skipped"] = self.outcome.unsupported(self.design.weight)
        return row

    def calibration(self, groups: int = 10) -> pd.DataFrame:
        return self.outcome.calibration_curve(self.design, self.score, groups).assign(**self.keys)

    def smooth_calibration(self) -> pd.DataFrame:
        curve = self.outcome.smooth_calibration_curve(self.design, self.score)
        return curve.assign(**self.keys, **self.classes)

    def decisions(self, thresholds: Floats | None = None) -> pd.DataFrame:
        curve = self.outcome.decision_curve(self.score, self.design.weight, thresholds)
        return curve.assign(**self.keys, **self.classes)

    def classification(self) -> pd.DataFrame:
        """Sensitivity, specificity, predictive values and net benefit, at round thresholds."""
        risk = self.outcome.risk(self.score)
        decisions = self.decisions(usual_thresholds(risk))
        design, rows, case = self.outcome.known_outcomes(self.design)
        found = predictive_values(design, case, risk[rows], decisions.threshold.to_numpy())
        return found.join(decisions.drop(columns="threshold"))

    def subset(self, rows: pd.Series, **keys: object) -> "Domain":
        return Domain(self.keys | keys, self.people[rows], self.design[rows.to_numpy()])

    def scored(self, log_odds: pd.Series, **horizon: float) -> "Domain":
        """With `log_odds` by id, which are those of the event by any `horizon`."""
        people = self.people.assign(log_odds=self.people.id.map(log_odds), **horizon)
        return Domain(self.keys | horizon, people, self.design)


def designs(eligible: pd.DataFrame) -> Iterator[Domain]:
    """The study's own rows and the external ones, unweighted and, if there are weights, weighted."""
    for external, people in eligible.groupby("external"):
        for weighted in (False, True) if "weight" in people else (False,):
            keys: dict[str, object] = {
                "sample": "external" if external else "cross_validation",
                "weighted": weighted,
            }
            yield Domain(keys, people, Design.of(people, weighted))


def by_horizon(predictions: pd.DataFrame) -> list[tuple[dict[str, float], pd.DataFrame]]:
    """Each horizon's key and rows. Without follow-up, no key and all the rows."""
    if "horizon" not in predictions:
        return [({}, predictions)]
    return [({"horizon": rows.horizon.iloc[0]}, rows) for _, rows in predictions.groupby("horizon")]
