"""A survey's people as a cohort that is followed for death."""

import pandas as pd

from rheumrisk.cohort.follow_up import with_follow_up
from rheumrisk.cohort.populations import Exclusion
from rheumrisk.estimation.cox import CENSORED, COMPETING, EVENT
from rheumrisk.nhanes.catalogue import Death
from rheumrisk.nhanes.mortality import CAUSE, DIED, ELIGIBLE, LINKAGE, MONTHS
from rheumrisk.variables import FollowUpDescription


def with_deaths(people: pd.DataFrame, death: Death) -> tuple[pd.DataFrame, list[Exclusion]]:
    """The people with their follow-up, and who has none.

    The clock starts at the examination, as the weights are those of examined people. From the
    interview, it would count weeks in which none of them could have died. A death whose cause is
    not known competes with any named cause.
    """
    counts = people[CAUSE].isin(death.causes) if death.causes else people[DIED] == 1
    status = people[DIED].map({0: CENSORED, 1: COMPETING}).mask(counts, EVENT)
    exclusions = [
        Exclusion("outcome", "Not examined", people[MONTHS].isna() & (people.weight == 0)),
        Exclusion("outcome", "Not eligible for linkage to deaths", people[LINKAGE] != ELIGIBLE),
        Exclusion("outcome", "No follow-up time", people[MONTHS].isna()),
    ]
    followed = with_follow_up(people, status, people[MONTHS] / 12)
    return followed.drop(columns=[LINKAGE, DIED, CAUSE, MONTHS]), exclusions


def death_words(death: Death, horizons: list[float]) -> dict[str, object]:
    """The fields of the cohort's description."""
    follow_up = FollowUpDescription(
        unit="years",
        horizons=horizons,
        origin="the examination",
        competing="death from another cause" if death.causes else "",
    )
    others = f"no {death.label}"
    return {
        "cases": death.label,
        "controls": others,
        "all_controls": others,
        "follow_up": follow_up,
    }
