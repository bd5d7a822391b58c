"""SIMULATED studies with follow-up. Given a path, this writes the first for R."""

import sys

import numpy as np
import pandas as pd
from scipy.special import expit

from rheumrisk.outcomes.time_to_event import ENTRY, STATUS, TIME
from rheumrisk.variables import FollowUpDescription

FOLLOWED = {"follow_up": FollowUpDescription(unit="years", horizons=[2, 5], competing="death")}


def tied_survey(rows=600):
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, 3))
    x[:, 0] = x[:, 0] > 0
    time = np.ceil(random.exponential(10 * np.exp(-x @ [0.5, -0.3, 0])))
    return pd.DataFrame(x, columns=["a", "b", "c"]).assign(
        time=time,
        untied=time + random.random(rows),
        entry=np.floor(time * random.random(rows)) * (random.random(rows) < 0.5),
        status=random.choice(3, rows),
        weight=random.gamma(2, size=rows) * (random.random(rows) > 0.05),
        stratum=random.choice(10, rows),
        psu=random.choice(3, rows),
    )


def followed_study(seed, rows=1500, log_ratio=0.4, until=np.inf, extra=None, survey=False):
    """The exposure has this log hazard ratio `until` some year, and none after.

    A marker, missing more often after early events, confounds it and also drives a competing event.
    `extra` gives any more log hazard from the true values. A `survey` oversamples the old.
    """
    random = np.random.default_rng(seed)
    age, unit = random.normal(size=rows), random.integers(60, size=rows)
    marker = random.normal(0.4 * age)
    people = pd.DataFrame(
        {
            "exposure": 0.6 * marker + random.normal(0, 0.8, rows),
            "marker": marker,
            "age": age,
            "smoker": (random.random(rows) < 0.4) * 1.0,
            "site": random.choice(["north", "south", "east"], rows),
        }
    )
    late = 0.05 * np.exp(0.7 * marker + 0.4 * age + (extra(people) if extra else 0))
    first = random.exponential(1 / (late * np.exp(log_ratio * people.exposure)))
    times = [
        random.uniform(3, 12, rows),
        np.where(first < until, first, until + random.exponential(1 / late)),
        random.exponential(25 * np.exp(-0.8 * marker)),
    ]
    time, status = np.min(times, axis=0), np.argmin(times, axis=0)
    gap = random.random(rows) < expit(-1.3 + (status == 1) * (time < 4) + 0.4 * people.exposure)
    people = people.assign(
        marker=people.marker.mask(gap),
        **{STATUS: status, TIME: time, ENTRY: 0.0},
        exclusion="",
        external=False,
    )
    if not survey:
        return people
    chance = expit(0.8 + 0.8 * age)
    people = people.assign(weight=1 / chance, stratum=unit // 2, psu=unit % 2)
    return people[random.random(rows) < chance].reset_index(drop=True)


if __name__ == "__main__":
    tied_survey().to_csv(sys.argv[1], index=False)
