"""A simulated ward, with an interaction, a skewed marker, and a test that the sickest tend to miss."""

from functools import cache

import numpy as np
import pandas as pd
from scipy.special import expit

from rheumrisk.models.linear import fit_linear
from rheumrisk.models.registry import bayesian_basis
from rheumrisk.models.sampler import Sampler
from rheumrisk.models.saving import fit_saved_model
from rheumrisk.outcomes.time_to_event import ENTRY, STATUS, TIME
from rheumrisk.variables import Description, FollowUpDescription, Variable

VARIABLES = [
    *(
        Variable(name=name, label=name.capitalize(), kind="number")
        for name in ("age", "crp", "urea", "creatinine", "walk")
    ),
    Variable(name="smoker", label="Smoker", kind="binary"),
    Variable(name="ward", label="Ward", kind="factor", levels={"a": "A", "b": "B", "c": "C"}),
]
PATIENT = {"age": 72, "crp": 9, "urea": 7, "creatinine": 95, "walk": 280, "smoker": 1, "ward": "b"}
# The log odds ratio of having no walking test.
UNTESTED = 1.0


def ward(rows, seed=0, interaction=0.8, untested=UNTESTED, follow_up=False):
    random = np.random.default_rng(seed)
    z, smoker = random.normal(size=(5, rows)), random.binomial(1, 0.4, rows)
    renal, skipped = 0.9 * z[2] + 0.44 * z[3], random.random(rows) < 0.3
    people = pd.DataFrame(
        {
            "age": 60 + 10 * z[0],
            "crp": np.exp(1 + 1.3 * z[1]),
            "urea": 6 + z[2],
            "creatinine": np.where(random.random(rows) < 0.3, np.nan, 90 + 15 * renal),
            "walk": np.where(skipped, np.nan, 300 + 50 * z[4]),
            "smoker": smoker,
            "ward": random.choice(list("abc"), rows),
            "exclusion": "",
            "external": False,
        }
    )
    linear = 0.6 * z[0] + 0.6 * z[1] + 0.5 * renal - 0.3 * z[4] + 0.4 * smoker - 1.8
    people["truth"] = linear + interaction * z[0] * smoker + untested * skipped
    if not follow_up:
        return people.assign(case=(random.random(rows) < expit(people.truth)) * 1)
    times = random.exponential([np.full(rows, 9), 5 / np.exp(people.truth), 20 / np.exp(z[0])])
    return people.assign(**{STATUS: times.argmin(axis=0), TIME: times.min(axis=0), ENTRY: 0.0})


def about(smallest=5, follow_up=False):
    return Description(
        predictors=VARIABLES,
        **dict.fromkeys(
            ["source", "outcome", "cases", "controls", "all_controls", "population"], "x"
        ),
        imputes=True,
        simulated=False,
        smallest_cell=smallest,
        follow_up=FollowUpDescription(unit="years", horizons=[5]) if follow_up else None,
    )


def fit(train, name="spline_pairs"):
    return fit_linear(bayesian_basis(name, train, VARIABLES), train, 2.5)


def save(train, name="spline_pairs", **settings):
    found, sampler = fit(train, name), Sampler(method="laplace")
    return fit_saved_model(name, found.basis, found.prior, train, about(**settings), sampler, 0)[0]


@cache
def ward_model(follow_up=False):
    return save(ward(2500, follow_up=follow_up), follow_up=follow_up)
