"""Follow-up as a cohort holds it, and the horizons that it can support."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rheumrisk.errors import StudyError
from rheumrisk.estimation.cox import CENSORED, COMPETING, EVENT
from rheumrisk.estimation.survival_curves import IncidenceCurve, number_at_risk
from rheumrisk.outcomes.time_to_event import ENTRY, STATUS, TIME, TimeToEvent
from rheumrisk.variables import FollowUpDescription

GROUPS = {CENSORED: "censored", EVENT: "event", COMPETING: "competing event"}
FEWEST_EVENTS = 3
# With a smaller share of the events before it, the last horizon is likely to be in another unit.
LEAST_SHARE_OF_EVENTS = 0.02
# A model's training folds must each reach the horizon, and have events before it.
FEWEST_FOR_MODELS = 10
# With delayed entry, the risk that may build up before so many people are at risk together.
ENOUGH_AT_RISK, MOST_LOST_EARLY = 10, 0.2


def with_follow_up(
    people: pd.DataFrame, status: pd.Series, time: pd.Series, entry: pd.Series | float = 0.0
) -> pd.DataFrame:
    """The people with the outcome's columns and their `group`. Who lacks one part lacks them all."""
    parts = pd.DataFrame({STATUS: status, TIME: time, ENTRY: entry}, people.index).astype(float)
    parts = parts.where(parts.notna().all(axis=1), axis=0)
    group = parts[STATUS].map(GROUPS).fillna("").astype(str)
    return people.assign(**parts.astype({STATUS: "Int8"}), group=group)


def check_horizons(cohort: pd.DataFrame, follow_up: FollowUpDescription) -> None:
    """Refuse a horizon at which the study's own people say nothing of the risk."""
    outcome, first, last = TimeToEvent.of(cohort), follow_up.horizons[0], follow_up.horizons[-1]
    unit = follow_up.unit or "the unit of the follow-up times"
    if last > (longest := float(outcome.time.max())):
        raise StudyError(
            f"follow_up.horizons: nobody in the cohort was followed for {follow_up.duration(last)}. "
            f"The longest follow-up is {follow_up.duration(round(longest, 4))}, and no risk can be "
            f"estimated past it. Horizons are in {unit}; choose an earlier one."
        )
    events = pd.Series(outcome.time[outcome.happened])
    for horizon, fewest in ((last, LEAST_SHARE_OF_EVENTS * len(events)), (first, FEWEST_EVENTS)):
        if (count := (events <= horizon).sum()) < fewest:
            raise StudyError(
                f"follow_up.horizons: only {count:,} of the {len(events):,} events happen by "
                f"{follow_up.duration(horizon)}; half happen by {events.median():.4g}. Horizons are "
                f"in {unit}{_in_years(horizon, follow_up)}. Choose a later one."
            )


def check_delayed_entry(cohort: pd.DataFrame, follow_up: FollowUpDescription) -> None:
    """An event among the first few to enter would raise the risk of everyone who entered later."""
    outcome = TimeToEvent.of(cohort)
    curve = IncidenceCurve.of(outcome)
    at_risk = number_at_risk(outcome, curve.times)
    filled = np.flatnonzero(at_risk >= ENOUGH_AT_RISK)
    if len(filled) and filled[0] and (lost := 1 - curve.survival[filled[0] - 1]) > MOST_LOST_EARLY:
        start = curve.times[filled[0] - 1]
        raise StudyError(
            f"follow_up.entry: until {follow_up.duration(round(start, 4))} so few people are at risk "
            f"that their events alone would give everyone a risk of {lost:.0%}. Start later: name "
            f"a derived `max(ENTRY, {start:.10g})` as the entry, with the rule `TIME > {start:.10g}` "
            "under `include`, in the names of your columns."
        )


def require_support_for_models(cohort: pd.DataFrame, horizons: Sequence[float]) -> None:
    outcome = TimeToEvent.of(cohort)
    followed = ((outcome.time >= max(horizons)) & (outcome.entry < max(horizons))).sum()
    events = (outcome.happened & (outcome.time <= min(horizons))).sum()
    for count, words, advice in (
        (followed, f"people were followed until {max(horizons):g}", "an earlier"),
        (events, f"events happen by {min(horizons):g}", "a later"),
    ):
        if count < FEWEST_FOR_MODELS:
            raise StudyError(
                f"follow_up.horizons: only {count} {words}, and models need {FEWEST_FOR_MODELS} to "
                f"give a risk there. Choose {advice} horizon, or set `models: []`."
            )


def _in_years(horizon: float, follow_up: FollowUpDescription) -> str:
    if follow_up.unit == "years":
        return ""
    if not follow_up.units_in_a_year:
        return f": if those are days, {horizon:g} years is {horizon * 365.25:g}"
    return f", so for {horizon:g} years write {horizon * follow_up.units_in_a_year:g}"
