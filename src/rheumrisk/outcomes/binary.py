"""An outcome that is yes or no: cases and controls, odds ratios, and the logistic model."""

from typing import Self

import numpy as np
import pandas as pd

from rheumrisk.arrays import Booleans, Floats, Integers
from rheumrisk.estimation.estimate import Estimate
from rheumrisk.estimation.logistic import Bernoulli, risk_from
from rheumrisk.estimation.survey import Design
from rheumrisk.evaluation import measures
from rheumrisk.evaluation.delong import placements
from rheumrisk.evaluation.goodness_of_fit import cox_snell_r2
from rheumrisk.evaluation.sample_size import required_sample
from rheumrisk.outcomes.interface import RiskOutcome
from rheumrisk.outcomes.separation import separates

# With fewer cases or controls than this, a real predictor can separate them by chance.
FEWEST_TO_BLAME_A_BINARY, FEWEST_TO_BLAME_ANOTHER = 3, 10


class BinaryOutcome(Bernoulli, RiskOutcome):
    name = "binary"
    columns = {"case": "int8"}
    effect = "odds_ratio"

    @classmethod
    def of(cls, people: pd.DataFrame) -> Self:
        return cls(people.case.to_numpy(float, na_value=0.0))

    @classmethod
    def groups(cls, people: pd.DataFrame) -> dict[str, Booleans]:
        case = people.case.to_numpy(float, na_value=np.nan)
        return {"cases": case == 1, "controls": case == 0}

    @property
    def strata(self) -> Integers:
        return self.case.astype(int)

    def counts(self) -> dict[str, int]:
        return {"n": len(self), "cases": int(self.case.sum())}

    def is_determined_by(self, values: pd.Series, kind: str) -> bool:
        fewest = FEWEST_TO_BLAME_A_BINARY if kind == "binary" else FEWEST_TO_BLAME_ANOTHER
        if self.effective_size < fewest:
            return False
        return separates(values, kind, self.case)

    def frequency(self, design: Design) -> dict[str, float]:
        return design.proportion("prevalence", self.case)

    def risk(self, score: Floats) -> Floats:
        return risk_from(score)

    def known_outcomes(self, design: Design) -> tuple[Design, Integers, Booleans]:
        return design, np.arange(len(self)), self.case

    def placements(self, score: Floats, weight: Floats | None = None) -> Floats:
        return placements(self.case, score, weight)

    def discrimination(self, design: Design, placements: Floats) -> Estimate:
        return measures.auc_from_placements(design, self.case, placements)

    def adjusted_discrimination(self, design: Design, score: Floats, strata: Integers) -> Estimate:
        return measures.covariate_adjusted_auc(design, self.case, score, strata)

    def measures(self, design: Design, score: Floats) -> dict[str, float]:
        return measures.measure(design, self.case, score)

    def calibration_curve(self, design: Design, score: Floats, groups: int = 10) -> pd.DataFrame:
        return measures.calibration_curve(design, self.case, score, groups)

    def decision_curve(
        self, score: Floats, weight: Floats | None = None, thresholds: Floats | None = None
    ) -> pd.DataFrame:
        risk = self.risk(score)
        if thresholds is None:
            thresholds = np.linspace(0, measures.highest_threshold(risk, self.case.mean()), 61)[1:]
        return measures.decision_curve(self.case, risk, thresholds, weight)

    def required_sample(self, parameters: int, score: Floats) -> float:
        r2 = cox_snell_r2(self.case, self.risk(score))
        return required_sample(parameters, r2, float(self.case.mean()))
