"""Whether an event happened by a horizon, where follow-up ended sooner for some people."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from rheumrisk.arrays import Booleans, Floats, Integers
from rheumrisk.estimation.cox import CENSORED, COMPETING
from rheumrisk.estimation.estimate import UNDEFINED, Estimate
from rheumrisk.estimation.logistic import risk_from
from rheumrisk.estimation.risk_sets import RiskSets
from rheumrisk.estimation.survey import Design
from rheumrisk.evaluation import measures
from rheumrisk.evaluation.censoring import Censoring
from rheumrisk.evaluation.concordance import Concordance, concordance
from rheumrisk.evaluation.horizon import AtHorizon
from rheumrisk.evaluation.sample_size import required_sample_with_follow_up
from rheumrisk.evaluation.secondary_models import log_cumulative_hazard
from rheumrisk.outcomes.interface import RiskOutcome
from rheumrisk.outcomes.time_to_event import TimeToEvent

# These few would stand in for everyone who was censored, and their variance is too unsure to say so.
FEWEST_FOLLOWED = 10
_WITH_INTERVALS = [
    "auc", "c_index", "uno_c", "c_index_overall", "observed_over_expected", "intercept", "slope",
    "brier", "scaled_brier",
]  # fmt: skip


@dataclass(frozen=True, eq=False)
class EventByHorizon(TimeToEvent, RiskOutcome):
    """The cases had the event by the horizon. The controls reached it without, or had a competing one.

    Someone censored exactly at the horizon is a control.
    """

    horizon: float = field(kw_only=True)

    @classmethod
    def of(cls, people: pd.DataFrame) -> Self:
        horizons = people.horizon.unique()
        if len(horizons) != 1:
            raise ValueError(f"risks are judged at one horizon, and these rows have {horizons}")
        whole = TimeToEvent.of(people)
        return cls(whole.time, whole.status, whole.entry, horizon=float(horizons[0]))

    def __getitem__(self, rows: Booleans | Integers | slice) -> Self:
        return replace(self, time=self.time[rows], status=self.status[rows], entry=self.entry[rows])

    @cached_property
    def case(self) -> Booleans:
        return self.happened & (self.time <= self.horizon)

    @cached_property
    def reached(self) -> Booleans:
        """Who was still under observation at the horizon."""
        return (self.time >= self.horizon) & (self.entry < self.horizon)

    @cached_property
    def known(self) -> Booleans:
        return self.reached | ((self.status != CENSORED) & (self.time <= self.horizon))

    def at(self, design: Design) -> AtHorizon:
        return AtHorizon(self._until_horizon, self._sets, design)

    def counts(self) -> dict[str, int]:
        return self._counts(np.ones(len(self), dtype=bool))

    def unsupported(self, weight: Floats | None = None) -> str:
        counted = np.ones(len(self), dtype=bool) if weight is None else weight > 0
        if reason := self._too_short(counted):
            return reason
        fewest, counts = measures.FEWEST_OF_A_CLASS, self._counts(counted)
        if counts["cases"] < fewest:
            return f"fewer than {fewest} people had the event by this horizon"
        if counts["controls"] < fewest:
            return f"fewer than {fewest} people were free of the event at this horizon"
        return ""

    def frequency(self, design: Design) -> dict[str, float]:
        if self._too_short(design.weight > 0):
            return UNDEFINED.columns("cumulative_incidence")
        return self.at(design).observed("cumulative_incidence")

    def risk(self, score: Floats) -> Floats:
        return risk_from(score)

    def known_outcomes(self, design: Design) -> tuple[Design, Integers, Booleans]:
        known = self.at(design).known
        return known, known.rows, self.case[known.rows]

    def placements(self, score: Floats, weight: Floats | None = None) -> Floats:
        if self.unsupported(weight):
            return np.full(len(self), np.nan)
        return self.at(self._independent(weight)).placements(score)

    def discrimination(self, design: Design, placements: Floats) -> Estimate:
        return UNDEFINED if self.unsupported(design.weight) else self.at(design).auc(placements)

    def adjusted_discrimination(self, design: Design, score: Floats, strata: Integers) -> Estimate:
        if self.unsupported(design.weight):
            return UNDEFINED
        known, rows, case = self.known_outcomes(design)
        return measures.covariate_adjusted_auc(known, case, score[rows], strata[rows])

    def concordance(self, design: Design, score: Floats, overall: bool = False) -> Estimate:
        """Harrell's C up to the horizon or, if `overall`, over all of the follow-up."""
        return design.estimate(*self._concordance(design, score, overall))

    def concordance_difference(
        self, design: Design, score: Floats, other: Floats, overall: bool = False
    ) -> Estimate:
        """Harrell's C of `score` less that of `other`, on the same people."""
        first, second = (self._concordance(design, each, overall) for each in (score, other))
        return design.estimate(first.value - second.value, first.influence - second.influence)

    def differences(self, design: Design, score: Floats, other: Floats) -> dict[str, Estimate]:
        in_c_index = self.concordance_difference(design, score, other)
        return super().differences(design, score, other) | {"c_index": in_c_index}

    def measures(self, design: Design, score: Floats) -> dict[str, float]:
        at, risk, counted = self.at(design), risk_from(score), design.weight > 0
        row = {
            **self._counts(counted),
            **(UNDEFINED.columns("observed") if self._too_short(counted) else at.observed()),
            "predicted": at.predicted(risk)[0],
            **{k: v for name in _WITH_INTERVALS for k, v in UNDEFINED.columns(name).items()},
            "ici": np.nan,
            **measures.proportion_columns("c_index_overall", self.concordance(design, score, True)),
        }
        if self.unsupported(design.weight):
            return row
        return row | {
            **at.auc(at.placements(score)).as_auc(),
            **measures.proportion_columns("c_index", design.estimate(*at.concordance(score))),
            **measures.proportion_columns("uno_c", design.estimate(*at.concordance(score, True))),
            **at.observed_over_expected(risk),
            **at.intercept(score).columns("intercept"),
            **at.calibration(risk),
            **at.brier(risk),
        }

    def calibration_curve(self, design: Design, score: Floats, groups: int = 10) -> pd.DataFrame:
        """A group in which follow-up ran out before the horizon has no observed risk."""
        group, rows = measures.risk_groups(score, groups), []
        for chosen in (group == each for each in np.unique(group)):
            at = (part := self[chosen]).at(design[chosen])
            predicted = at.predicted(risk_from(score[chosen]))[0]
            rows.append({**part.counts(), "predicted": predicted, **at.observed()})
        curve = pd.DataFrame(rows)
        return curve.head(0) if self.unsupported(design.weight) else curve

    def smooth_calibration_curve(self, design: Design, score: Floats) -> pd.DataFrame:
        if self.unsupported(design.weight) or not np.ptp(score):
            return super().smooth_calibration_curve(design, score)
        return self.at(design).smooth_curve(risk_from(score))

    def decision_curve(
        self, score: Floats, weight: Floats | None = None, thresholds: Floats | None = None
    ) -> pd.DataFrame:
        at, risk = self.at(self._independent(weight)), risk_from(score)
        if self.unsupported(weight):
            return measures.decision_curve(self.case, risk, np.array([]))
        if thresholds is None:
            thresholds = measures.round_thresholds(risk, at.observed()["observed"])
        return at.decision_curve(risk, thresholds)

    def required_sample(self, parameters: int, score: Floats) -> float:
        if self.unsupported():
            return np.nan
        linear = log_cumulative_hazard(risk_from(score))
        gain = self.log_likelihood(linear, 1.0) - self.log_likelihood(np.zeros(len(self)), 1.0)
        return required_sample_with_follow_up(
            parameters,
            cox_snell=-np.expm1(-2 * gain / len(self)),
            events=float(self.happened.mean()),
            follow_up=float(np.mean(self.time - self.entry)),
            horizon=self.horizon,
        )

    @cached_property
    def _until_horizon(self) -> TimeToEvent:
        return TimeToEvent(self.time, self.status, self.entry).during(0, self.horizon)

    @cached_property
    def _sets(self) -> RiskSets:
        return RiskSets.of(self._until_horizon.time, self.known, self._until_horizon.entry)

    def _counts(self, counted: Booleans) -> dict[str, int]:
        groups = {"n": counted, "cases": self.case, "controls": self.known & ~self.case}
        return {name: int((counted & rows).sum()) for name, rows in groups.items()}

    def _too_short(self, counted: Booleans) -> str:
        """Why the people's follow-up does not give their risk at the horizon, if it does not."""
        followed = (self.reached & counted).sum()
        if followed < FEWEST_FOLLOWED and (counted & ~self.known).any():
            few = f"fewer than {FEWEST_FOLLOWED} people were" if followed else "nobody was"
            return f"{few} followed as far as this horizon"
        if self._sets.start is not None:
            factor = Censoring(self._sets, counted.astype(float)).factor
            if not factor[self.known & counted].all():
                return "at some time before this horizon, everyone who had entered had an event"
        return ""

    def _concordance(self, design: Design, score: Floats, overall: bool) -> Concordance:
        if overall and (design.weight[self.happened] > 0).sum() >= measures.FEWEST_OF_A_CLASS:
            competed = self.status == COMPETING
            return concordance(self.risk_sets, self.happened, competed, score, design.weight)
        if overall or self.unsupported(design.weight):
            return Concordance(np.nan, np.full(len(self), np.nan))
        return self.at(design).concordance(score)

    def _independent(self, weight: Floats | None) -> Design:
        """For what needs the weights, but has no standard error."""
        rows = np.arange(len(self))
        return Design(np.ones(len(self)) if weight is None else weight, rows, np.zeros_like(rows))
