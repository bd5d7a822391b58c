"""From cause-specific hazards to risks: the cumulative incidence."""

from collections.abc import Sequence

import numpy as np

from rheumrisk.arrays import Floats
from rheumrisk.estimation.cox import Cox

# Between the times of a grid each cause keeps its share of the hazard. Steps at every event time
# would make the risks quadratic in the people, and a saved baseline would show when each one was.
GRID_STEPS = 40
# A hazard often changes fastest at the start, as after surgery, so the first step is halved so often.
FIRST_STEP_HALVINGS = 4
_LEAST_RISK = 1e-12


def time_grid(horizons: Sequence[float]) -> Floats:
    """Equal steps up to the last horizon, shorter ones at the start, and the horizons themselves."""
    steps = np.linspace(0, max(horizons), GRID_STEPS + 1)[1:]
    steps = np.append(steps, steps[0] / 2 ** np.arange(1, FIRST_STEP_HALVINGS + 1))
    apart = ~np.isclose(steps[:, None], horizons).any(axis=1)
    return np.unique(np.append(steps[apart], horizons))


def baseline_hazard(
    cause: Cox, linear: Floats, times: Floats, weight: Floats | float = 1.0
) -> Floats:
    """The cumulative hazard at `times` for a linear predictor of zero, as by R's `survfit`."""
    partial = cause.partial(linear, weight)
    running = np.append(0, np.cumsum(partial.hazard))
    return running[np.searchsorted(cause.risk_sets.times, times, "right")] / np.exp(partial.centre)


def cumulative_incidence(baselines: Sequence[Floats], linears: Sequence[Floats]) -> Floats:
    """The first cause's risk by row and time, from each cause's baseline hazard and linear predictor.

    With one cause it is one less the survival. With more, a person who has another event first is
    no longer at risk.
    """
    hazards = [
        np.exp(np.minimum(linear, 300))[:, None] * baseline
        for baseline, linear in zip(baselines, linears, strict=True)
    ]
    if len(hazards) == 1:
        return -np.expm1(-hazards[0])
    total = np.sum(hazards, axis=0)
    own, step = (np.diff(each, axis=1, prepend=0) for each in (hazards[0], total))
    share = np.divide(own, step, out=np.zeros_like(own), where=step > 0)
    return np.cumsum(share * np.exp(step - total) * -np.expm1(-step), axis=1)


def log_odds_of(risk: Floats) -> Floats:
    """Held-out predictions are kept as log odds, whatever the type of outcome."""
    risk = np.clip(risk, _LEAST_RISK, 1 - _LEAST_RISK)
    return np.log(risk) - np.log1p(-risk)


def incidence_slopes(steps: Sequence[Floats]) -> tuple[Floats, list[Floats]]:
    """Each row's risk at the last time, and its derivative in each cause's steps of hazard.

    `steps` has, for each cause, each row's rise in cumulative hazard over each interval.
    """
    total = np.sum(steps, axis=0)
    spared = np.exp(total - np.cumsum(total, axis=1))
    safe = total.clip(min=1e-6)
    # The share of an interval for which someone who starts it is at risk, and its derivative.
    exposed = -np.expm1(-safe) / safe
    falls = (np.exp(-safe) - exposed) / safe
    so_far = np.cumsum(spared * steps[0] * exposed, axis=1)
    competing = spared * steps[0] * falls - (so_far[:, -1:] - so_far)
    return so_far[:, -1], [competing + spared * exposed, *[competing] * (len(steps) - 1)]
