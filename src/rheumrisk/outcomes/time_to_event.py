"""An event that happens during follow-up: censoring, competing events, and hazard ratios."""

from typing import Self

import numpy as np
import pandas as pd

from rheumrisk.arrays import Booleans, Integers
from rheumrisk.estimation.cox import CENSORED, COMPETING, EVENT, Cox, with_causes_swapped
from rheumrisk.outcomes.interface import Outcome
from rheumrisk.outcomes.separation import separates

# No column of a user's has a colon in the cohort, so none can take these names.
STATUS, TIME, ENTRY = "outcome:status", "outcome:time", "outcome:entry"
# With fewer events, a real predictor can single them out by chance.
FEWEST_TO_BLAME = 10


class TimeToEvent(Cox, Outcome):
    """The cases are those who had the event during follow-up, and the controls all the others."""

    name = "time_to_event"
    columns = {STATUS: "int8", TIME: "float64", ENTRY: "float64"}
    effect = "hazard_ratio"

    @classmethod
    def of(cls, people: pd.DataFrame) -> Self:
        time, entry = (people[name].to_numpy(float, na_value=0.0) for name in (TIME, ENTRY))
        return cls(time, people[STATUS].to_numpy(np.int8, na_value=CENSORED), entry)

    @classmethod
    def groups(cls, people: pd.DataFrame) -> dict[str, Booleans]:
        known = people[list(cls.columns)].notna().to_numpy().all(axis=1)
        happened = people[STATUS].to_numpy(float, na_value=np.nan) == EVENT
        return {"cases": known & happened, "controls": known & ~happened}

    @classmethod
    def by_cause(cls, people: pd.DataFrame) -> list[pd.DataFrame]:
        """The people once for each cause, with that cause as their event."""
        if len((outcome := cls.of(people)).causes) == 1:
            return [people]
        return [people, people.assign(**{STATUS: with_causes_swapped(outcome.status)})]

    @staticmethod
    def with_competing_censored(people: pd.DataFrame) -> pd.DataFrame:
        return people.assign(**{STATUS: people[STATUS].replace(COMPETING, CENSORED)})

    @property
    def strata(self) -> Integers:
        return self.status.astype(int)

    def counts(self) -> dict[str, int]:
        n = len(self) if self.followed is None else int(self.followed.sum())
        return {"n": n, "cases": self.effective_size}

    def is_determined_by(self, values: pd.Series, kind: str) -> bool:
        """A copy of how follow-up ended, or of its length."""
        if self.effective_size < FEWEST_TO_BLAME:
            return False
        if kind == "number":
            time = pd.Series(self.time, values.index)
            if time.nunique() > 2 and abs(time.corr(values.astype(float), "spearman")) > 0.999:
                return True
        return any(
            separates(values, kind, ended)
            for ended in (self.happened, self.status != CENSORED)
            if min(ended.sum(), (~ended).sum()) >= FEWEST_TO_BLAME
        )
