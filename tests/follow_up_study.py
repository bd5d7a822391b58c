"""A simulated cohort with follow-up, a competing event and delayed entry."""

import numpy as np
from studies import clinic, intake_of, write_csv

from rheumrisk.cohort.selection import select_cohort


def followed_clinic(rows=400, seed=0):
    """`status` is relapse, other_death or censored. `years` has ties, and `entry` is before it."""
    people, random = clinic(rows, seed).drop(columns="ill"), np.random.default_rng([seed, 1])
    relapse = random.exponential(9 / np.exp((people.age - 50) / 30 + (people.smoker == "yes") / 2))
    times = np.array([random.uniform(2, 10, rows), relapse, random.exponential(20, rows)])
    years = times.min(axis=0).round(2)
    return people.assign(
        status=np.array(["censored", "relapse", "other_death"])[times.argmin(axis=0)],
        years=years,
        entry=(years * random.random(rows) * (random.random(rows) < 0.3)).round(2),
    )


def followed_selection(folder, people, follow_up=None, data=None, **changes):
    follow_up = {"time": "years", "horizons": [5], "competing": ["other_death"]} | (follow_up or {})
    changes = {"outcome": "status", "follow_up": follow_up, "models": []} | changes
    return select_cohort(intake_of(write_csv(folder, people), data, **changes), seed=1)


def followed_survey():
    """The clinic with a survey's design, in which a `treatment` protects only for two years."""
    people, random = followed_clinic(600), np.random.default_rng(5)
    treated = random.random(600) < 0.5
    spared = (
        treated & (people.status == "relapse") & (people.years < 2) & (random.random(600) < 0.8)
    )
    return people.assign(
        treatment=treated.astype(int),
        years=people.years.mask(spared, people.years + 2).round(2),
        w=random.uniform(1, 4, 600).round(1),
        layer=np.arange(600) % 10,
        unit=np.arange(600) % 40,
    )
