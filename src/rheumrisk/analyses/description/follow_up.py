"""The cohort over time: person-time, rates and curves of risk, overall and by group."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from rheumrisk.cohort.populations import in_cohort
from rheumrisk.cohort.subgroups import subgroup_levels
from rheumrisk.estimation.cox import COMPETING
from rheumrisk.estimation.estimate import Estimate
from rheumrisk.estimation.survey import Design
from rheumrisk.estimation.survival_curves import IncidenceCurve
from rheumrisk.inference.domains import Domain
from rheumrisk.inference.incidence_curves import curve_times, incidence_curve
from rheumrisk.outcomes.time_to_event import TimeToEvent
from rheumrisk.variables import Description, FollowUpDescription

PER_PERSON_TIME = 1000
# A risk is marked as unreliable where fewer people than this were still followed.
FEW_AT_RISK = 10


def follow_up_tables(
    eligible: pd.DataFrame, about: Description, follow_up: FollowUpDescription
) -> dict[str, pd.DataFrame]:
    cohort = TimeToEvent.of(eligible[in_cohort(eligible)])
    times = curve_times(cohort, follow_up.horizons, follow_up.unit)
    rates, curves = [], []
    for group in _groups(eligible, about):
        outcome = TimeToEvent.of(group.people)
        rates.append(group.keys | event_rate(outcome, group.design, follow_up))
        causes = outcome.causes if group.keys["by"] == "overall" else [outcome]
        for name, cause in zip(("event", "competing"), causes, strict=False):
            keys = pd.DataFrame(group.keys | {"cause": name}, times.index)
            curve = incidence_curve(cause, group.design, times)
            curves.append(keys.join(curve.assign(few_at_risk=curve.at_risk < FEW_AT_RISK)))
    return {"event_rates": pd.DataFrame(rates), "incidence_curves": pd.concat(curves)}


def event_rate(
    outcome: TimeToEvent, design: Design, follow_up: FollowUpDescription
) -> dict[str, object]:
    """Events per 1,000 person-years, as a ratio of two weighted totals. The counts are unweighted."""
    followed = (outcome.time - outcome.entry) / (follow_up.units_in_a_year or 1)
    exposure, events = design.weight @ followed, outcome.happened
    columns = dict.fromkeys(("rate", "rate_low", "rate_high"), np.nan)
    if exposure and events.any():
        rate = float(design.weight @ events / exposure)
        found = design.estimate(rate, (events - rate * followed) / exposure)
        df = found.df if design.units_less_strata else np.nan
        logged = Estimate(np.log(rate), found.standard_error / rate, df)
        columns = {name: np.exp(end) for name, end in logged.columns("rate").items()}
    elif exposure:
        # With no variation to measure, Poisson's exact bound.
        columns = {"rate": 0, "rate_low": 0, "rate_high": -np.log(0.025) / followed.sum()}
    return {
        **outcome.counts(),
        "competing_events": int((outcome.status == COMPETING).sum()),
        "person_time": followed.sum(),
        **{name: PER_PERSON_TIME * value for name, value in columns.items()},
        "median_follow_up": median_follow_up(outcome, design),
    }


def median_follow_up(outcome: TimeToEvent, design: Design) -> float:
    """By the reverse Kaplan-Meier (Schemper and Smith 1996), so that early events do not shorten it."""
    # With delayed entry, each person's follow-up counts from their own entry.
    followed = replace(outcome, time=outcome.time - outcome.entry, entry=0 * outcome.entry)
    censoring = IncidenceCurve.of_censoring(followed, design.weight)
    reached = censoring.times[censoring.survival <= 0.5 + 1e-9]
    return float(reached[0]) if len(reached) else np.nan


def _groups(eligible: pd.DataFrame, about: Description) -> Iterator[Domain]:
    """The cohort and its subgroups, and each survey cycle. External people have a design of their own."""
    columns = {*TimeToEvent.columns, "cycle", *(each.variable.name for each in about.subgroups)}
    for external, people in eligible.groupby("external"):
        keys: dict[str, object] = {
            "sample": "external" if external else "study",
            "weighted": "weight" in people,
        }
        design = Design.of(people, weighted=True)
        whole = Domain(keys, people.filter(columns), design)
        whole = whole.subset(in_cohort(people) & (design.weight > 0))
        divisions = [("overall", "Overall", pd.Series("Everyone", whole.people.index))]
        for subgroup in [] if external else about.subgroups:
            levels = subgroup_levels(whole.people, subgroup)
            divisions.append(("subgroup", subgroup.variable.label, levels))
        if "cycle" in people:
            divisions.append(("cycle", "Survey cycle", whole.people.cycle))
        for by, label, levels in divisions:
            for level in levels.dropna().drop_duplicates().sort_values():
                yield whole.subset(levels == level, by=by, variable=label, level=level)
