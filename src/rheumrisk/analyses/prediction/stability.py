"""How far one person's risk would move if the study were repeated on other people."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rheumrisk.estimation.incidence import log_odds_of
from rheumrisk.estimation.logistic import risk_from
from rheumrisk.models.hazards import with_log_odds
from rheumrisk.models.learner import Scorer
from rheumrisk.models.saved import NORMAL_975

MOST_ROWS, MOST_GROUPS, FEWEST_IN_A_GROUP = 5000, 10, 20


def risk_stability(
    refits: Sequence[Scorer], people: pd.DataFrame, horizons: Sequence[float], smallest: int
) -> pd.DataFrame:
    """For each tenth of the risks, the range that would hold 95% of repeated studies' risks.

    Each of `refits` is the whole procedure, run without one fold. They share most of their rows, so
    their spread is scaled up as in the grouped jackknife (Shao and Wu, Annals of Statistics 1989).
    """
    people = people.iloc[:: len(people) // MOST_ROWS + 1].drop(columns="offset", errors="ignore")
    # On the scale of the risk, since log odds move without limit where it is all but 0 or 1.
    risks = risk_from(np.array([refit(people) for refit in refits]))
    rows = with_log_odds(people[[]], log_odds_of(risks.mean(axis=0)), horizons)
    rows["risk"] = risk_from(rows.log_odds.to_numpy())
    rows["variance"] = ((len(refits) - 1) * risks.var(axis=0)).T.ravel()
    count = min(MOST_GROUPS, max(1, len(people) // max(FEWEST_IN_A_GROUP, smallest)))
    keys, found = ["horizon"] if horizons else [], []
    for own in [each for _, each in rows.groupby(keys)] if keys else [rows]:
        ranks = own.log_odds.rank(method="first").to_numpy() - 1
        group = pd.Index(1 + (ranks * count // len(own)).astype(int), name="risk_group")
        found.append(own.groupby([*keys, group]).mean().reset_index())
    table = pd.concat(found)
    risk = table.risk.to_numpy()
    margin = NORMAL_975 * np.sqrt(table.variance.to_numpy()) / (risk * (1 - risk))
    low, high = (risk_from(log_odds_of(risk) + step) for step in (-margin, margin))
    return table[[*keys, "risk_group", "risk"]].assign(risk_low=low, risk_high=high)
