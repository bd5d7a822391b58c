"""A group's observed risk over time, with design-based intervals and the numbers at risk."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rheumrisk.arrays import Floats, Integers
from rheumrisk.estimation.cox import COMPETING, EVENT, Cox
from rheumrisk.estimation.estimate import Estimate
from rheumrisk.estimation.survey import Design
from rheumrisk.estimation.survival_curves import IncidenceCurve, number_at_risk
from rheumrisk.features.small_cells import round_step

# A standard error at every event would be quadratic in the people, so curves are kept on a grid.
MOST_TICKS, STEPS_BETWEEN_TICKS = 7, 20
# Where the unit is not decimal, a tick is a number of years, or of days.
_ROUND_LENGTHS = {"months": 12, "days": 365.25, "weeks": 52, "hours": 24}


def curve_times(outcome: Cox, horizons: Sequence[float], unit: str) -> pd.DataFrame:
    """The `time`s of a cohort's curves, to just past its longest follow-up.

    The numbers at risk are shown at each `is_tick`, and risks are quoted at each `is_horizon`.
    """
    first, last = float(outcome.entry.min()), float(outcome.time.max())
    length = _ROUND_LENGTHS.get(unit, 1) if last - first >= 3 * _ROUND_LENGTHS.get(unit, 1) else 1
    step = round_step((last - first or 1) / length / MOST_TICKS)
    step = np.ceil(step) * np.floor(length) if length > 1 else step
    ends = np.floor(first / step) * STEPS_BETWEEN_TICKS, np.ceil(last / step * STEPS_BETWEEN_TICKS)
    places = np.arange(ends[0], ends[1] + 1)
    grid = (places * step / STEPS_BETWEEN_TICKS).round(10)
    times = np.union1d(grid, horizons)
    return pd.DataFrame(
        {
            "time": times,
            "is_tick": np.isin(times, grid[places % STEPS_BETWEEN_TICKS == 0]),
            "is_horizon": np.isin(times, horizons),
        }
    )


def incidence_curve(outcome: Cox, design: Design, times: pd.DataFrame) -> pd.DataFrame:
    """`times`, with the cumulative incidence by each, and counts of people: weights do not enter those.

    The risk is missing past the group's last follow-up. People of weight zero are left out.
    """
    outcome, design = outcome[design.weight > 0], design[design.weight > 0]
    curve, at = IncidenceCurve.of(outcome, design.weight), times.time.to_numpy()
    steps = np.searchsorted(curve.times, at, "right")
    # Between two events nothing changes, so each step of the curve is worked out once.
    _, firsts, positions = np.unique(steps, return_index=True, return_inverse=True)
    estimates = np.array([_risk(curve, design, time) for time in at[firsts]])[positions]
    estimates[at > outcome.time.max(initial=-np.inf)] = np.nan
    return times.assign(
        **dict(zip(("risk", "risk_low", "risk_high", "se"), estimates.T, strict=True)),
        at_risk=number_at_risk(outcome, at),
        events=_count_by(outcome.time[outcome.status == EVENT], at),
        competing_events=_count_by(outcome.time[outcome.status == COMPETING], at),
    )


def _risk(curve: IncidenceCurve, design: Design, time: float) -> list[float]:
    """The interval is on the scale of log(-log(1 - risk)), which keeps it between 0 and 1."""
    found = design.estimate(curve.risk_at(time), curve.influence(time))
    risk, error = found.estimate, found.standard_error
    if not (0 < risk < 1 - 1e-9 and design.units_less_strata):
        return [risk, np.nan, np.nan, np.nan]
    hazard = -np.log1p(-risk)
    scaled = Estimate(np.log(hazard), error / ((1 - risk) * hazard), found.df)
    low, high = -np.expm1(-np.exp(np.minimum([scaled.low, scaled.high], 10)))
    return [risk, low, high, error]


def _count_by(times: Floats, at: Floats) -> Integers:
    return np.searchsorted(np.sort(times), at, "right")
