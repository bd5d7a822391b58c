"""A simulated cohort with follow-up, whose true risks are known."""

import numpy as np
import pandas as pd

from rheumrisk.outcomes.time_to_event import ENTRY, STATUS, TIME
from rheumrisk.variables import Description, FollowUpDescription, Variable

HORIZONS = [2.0, 5.0]
# Both causes' cumulative hazards grow as this power of time, so the true risk has a closed form.
SHAPE = 1.5
VARIABLES = [
    Variable(name="age", label="Age", kind="number"),
    Variable(name="marker", label="Marker", kind="number"),
    Variable(name="smoker", label="Smoker", kind="binary"),
]
ABOUT = Description(
    predictors=VARIABLES,
    **dict.fromkeys(["source", "outcome", "cases", "controls", "all_controls", "population"], "x"),
    imputes=False,
    simulated=True,
    follow_up=FollowUpDescription(unit="years", horizons=HORIZONS),
)


def hazards(people, competing):
    age = (people.age - 60) / 10
    event = 0.02 * np.exp(0.5 * age + 0.6 * people.marker + 0.7 * people.smoker)
    return event.to_numpy(), competing * 0.04 * np.exp(0.9 * age - 0.4 * people.marker).to_numpy()


def true_risk(people, horizon, competing):
    event, other = hazards(people, competing)
    return event / (event + other) * -np.expm1(-(event + other) * horizon**SHAPE)


def cohort(rows, competing, delayed=False, seed=0):
    random = np.random.default_rng(seed)
    people = pd.DataFrame(
        {
            "id": np.arange(rows).astype(str),
            "age": random.normal(60, 10, rows),
            "marker": random.normal(size=rows),
            "smoker": random.binomial(1, 0.3, rows),
        }
    )
    event, other = hazards(people, competing)
    time = (random.exponential(size=rows) / (event + other)) ** (1 / SHAPE)
    status = np.where(random.random(rows) < event / (event + other), 1, 2)
    lost = random.uniform(0, 12, rows)
    people[TIME], people[STATUS] = np.minimum(time, lost), np.int8(status * (time <= lost))
    people[ENTRY] = delayed * random.uniform(-1, 2, rows).clip(min=0)
    people["split"] = np.array(["train", "train", "validation", "test"])[people.index % 4]
    return people[people[TIME] > people[ENTRY]]
