"""Baseline hazards in the form that `model.json` keeps, with no trace of when a few events were."""

import logging
from collections.abc import Sequence

import numpy as np
import pandas as pd

from rheumrisk.arrays import Floats, Integers
from rheumrisk.errors import StudyError
from rheumrisk.estimation.cox import Cox
from rheumrisk.estimation.incidence import time_grid
from rheumrisk.estimation.survival_curves import IncidenceCurve
from rheumrisk.models.saved_hazards import Baseline, Cause, SavedFollowUp
from rheumrisk.outcomes.time_to_event import TimeToEvent
from rheumrisk.variables import FollowUpDescription

log = logging.getLogger(__name__)
# Competing events that are too few to save count as censoring, if that adds at most this share.
MOST_OVERSTATED = 0.02


def causes_to_save(
    people: pd.DataFrame, follow_up: FollowUpDescription, smallest: int
) -> list[pd.DataFrame]:
    """The people once for each cause that has enough events, with that cause as their event."""
    event, *competing = TimeToEvent.by_cause(people)
    first, last = min(follow_up.horizons), max(follow_up.horizons)
    if not (events := _events_by(TimeToEvent.of(event), first)):
        raise StudyError(
            f"Nobody had the event by {follow_up.duration(first)}, so the risk by then cannot be "
            "estimated. Choose later follow_up.horizons."
        )
    if events < smallest:
        raise StudyError(
            f"Fewer than {smallest} people had the event by {follow_up.duration(first)}, and "
            "model.json would give away how many. Choose later follow_up.horizons, or lower "
            "data.smallest_cell if the results will not be shared."
        )
    if competing and _events_by(TimeToEvent.of(competing[0]), last) < smallest:
        _require_censoring_harmless(event, follow_up, smallest)
        return [event]
    return [event, *competing]


def _require_censoring_harmless(
    people: pd.DataFrame, follow_up: FollowUpDescription, smallest: int
) -> None:
    right, censored = (
        IncidenceCurve.of(TimeToEvent.of(each)).risk_at(follow_up.horizons)
        for each in (people, TimeToEvent.with_competing_censored(people))
    )
    if (excess := (censored / right).max() - 1) > MOST_OVERSTATED:
        raise StudyError(
            f"Fewer than {smallest} people had a competing event by "
            f"{follow_up.duration(max(follow_up.horizons))}, and model.json would give away how "
            f"many. To count them as censored would multiply the risk by {1 + excess:.2f}. Add a "
            "later horizon, or lower data.smallest_cell if the results will not be shared."
        )
    log.warning("Too few competing events to be saved with the model, which censors them.")


def saved_follow_up(follow_up: FollowUpDescription, causes: Sequence[Cause]) -> SavedFollowUp:
    """For causes whose baselines are from `estimate_baseline`, at these horizons."""
    return SavedFollowUp(
        **follow_up.model_dump(include=set(FollowUpDescription.model_fields)),
        times=time_grid(follow_up.horizons).tolist(),
        interpolates=True,
        baseline=causes[0].baseline,
        competing_cause=causes[1] if len(causes) > 1 else None,
    )


def estimate_baseline(
    cause: Cox, design_matrix: Floats, linear: Floats, horizons: Sequence[float], smallest: int
) -> Baseline:
    """The cumulative hazard on `time_grid(horizons)`, with its variance as in Tsiatis (1981).

    `linear` is the rows' log relative hazard, and `design_matrix` has a column for each saved
    coefficient. Every step of the result has no event, or at least `smallest`.
    """
    times, sets, partial = time_grid(horizons), cause.risk_sets, cause.partial(linear)
    shown = _shown_times(cause, times, horizons, smallest)
    unit, reached = np.exp(partial.centre), np.searchsorted(sets.times, shown, "right")
    steps, tied = partial.hazard / unit, sets.by_time(np.ones(len(sets.events)))
    hazard, variance = (np.append(0, np.cumsum(each))[reached] for each in (steps, steps**2 / tied))
    gradient = np.array(
        [partial.hazard_influences(design_matrix, (sets.times <= end) / unit)[1] for end in shown]
    )
    if smallest > 1:
        # Its steps hold the means of those still at risk, which would show when each person of a
        # rare level left. Those means drift slowly, so a straight line in the hazard will do.
        powers = np.column_stack([hazard / hazard[-1], (hazard / hazard[-1]) ** 2])
        gradient = powers @ np.linalg.lstsq(powers, gradient)[0]
    return Baseline(hazard=hazard.tolist(), variance=variance.tolist(), gradient=gradient.tolist())


def _events_by(cause: Cox, times: Floats | float) -> Integers:
    return np.searchsorted(cause.time[cause.risk_sets.events], times, "right")


def _shown_times(cause: Cox, times: Floats, horizons: Sequence[float], smallest: int) -> Floats:
    """For each time, the one whose baseline stands for it, which is under `smallest` events away.

    The times that are shown are at least that many events apart. The horizons are chosen first.
    """
    shown, counts = [-np.inf], [0]
    for time in (*sorted(horizons, reverse=True), *times):
        if np.abs((count := _events_by(cause, time)) - np.array(counts)).min() >= smallest:
            shown.append(time)
            counts.append(int(count))
    return np.array(shown)[np.abs(_events_by(cause, times)[:, None] - counts).argmin(axis=1)]
