"""One Cox fit beside R's coxph and svycoxph and lifelines, on SIMULATED cohorts; and how it scales.

Times are CPU seconds on one core, from a data frame to coefficients and their standard errors.
With the argument `coverage`, it gives the error rates of the association study instead.
"""

import sys
import tempfile
import time
import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
from common import ROOT, rscript, show, timed
from lifelines import CoxPHFitter
from threadpoolctl import threadpool_limits

from rheumrisk.estimation.cox import Cox
from rheumrisk.estimation.linear_predictor import with_intercept
from rheumrisk.estimation.priors import FLAT_SCALE, centred_prior
from rheumrisk.estimation.regression import Regression
from rheumrisk.estimation.survey import Design

sys.path.append(str(ROOT / "tests"))
from association_study import analyse
from cox_study import FOLLOWED, followed_study

# The first has the shape of six cycles of NHANES with linked mortality.
SHAPES = {
    "survey, in months": {"rows": 23_060, "columns": 17, "hazard": 0.008, "steps": 12},
    "small trial, in days": {"rows": 700, "columns": 7, "hazard": 0.1, "steps": 365},
    "wide, no ties": {"rows": 10_000, "columns": 80, "hazard": 0.05},
    "registry, delayed entry": {"rows": 60_000, "columns": 10, "hazard": 0.03, "delayed": True},
}


def simulated_cohort(rows, columns, hazard, steps=None, delayed=False):
    random = np.random.default_rng(0)
    x = 0.4 * random.normal(size=(rows, 1)) + random.normal(size=(rows, columns))
    x[:, columns // 3 :] = x[:, columns // 3 :] > 0.7
    rate = hazard * np.exp(x @ (random.normal(size=columns) * 0.8 / np.arange(1, columns + 1)))
    entry = random.uniform(0, 5, rows) * delayed
    event, censoring = random.exponential(1 / rate), random.uniform(1, 13, rows)
    length = np.minimum(event, censoring) + 1e-3
    return (
        pd.DataFrame(x)
        .add_prefix("x")
        .assign(
            entry=entry,
            time=entry + (np.ceil(length * steps) if steps else length),
            status=(event < censoring) * 1,
            weight=random.gamma(1.5, size=rows),
            stratum=random.integers(min(90, rows // 50), size=rows),
            psu=random.integers(2, size=rows),
        )
    )


def fit(people, design=None):
    x = with_intercept(people.filter(regex="^x").to_numpy())
    outcome = Cox(people.time.to_numpy(), people.status.to_numpy(), people.entry.to_numpy())
    prior = centred_prior(x.shape[1] - 1, FLAT_SCALE)
    return Regression.fit(x, outcome, prior, design).estimates([*range(1, x.shape[1])])[0]


cpu_seconds = partial(timed, clock=time.process_time)


def in_r(people):
    """Seconds and the first coefficient of coxph, then of svycoxph. The design is made beforehand."""
    response = "Surv(entry, time, status)" if people.entry.any() else "Surv(time, status)"
    formula = f"{response} ~ {' + '.join(people.filter(regex='^x'))}"
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        people.to_csv(file.name, index=False)
        return rscript(
            f"""suppressMessages(library(survey)); d <- read.csv("{file.name}")
            design <- svydesign(~psu, strata = ~stratum, weights = ~weight, nest = TRUE, data = d)
            best <- function(once, repeats, calls = {max(1, 20_000 // len(people))}) {{
              seconds <- replicate(repeats, sum(system.time(for (i in 1:calls) fit <<- once())[1:2]))
              cat(min(seconds) / calls, format(coef(fit)[1], digits = 10), "")
            }}
            best(function() coxph({formula}, d), 3)
            best(function() svycoxph({formula}, design), 1)"""
        )


def beside_peers(name, people):
    design, entry = Design.of(people, weighted=True), "entry" if people.entry.any() else None
    plain, ours = cpu_seconds(lambda: fit(people), 5)
    weighted, ours_weighted = cpu_seconds(lambda: fit(people, design), 5)
    coxph, theirs, svycoxph, theirs_weighted = in_r(people)
    # With delayed entry lifelines passes over every row at every time, so it is left out.
    table = people.filter(regex="^(x|time|status)")
    lifelines = (
        np.nan if entry else cpu_seconds(lambda: CoxPHFitter().fit(table, "time", "status"), 2)[0]
    )
    return {
        "cohort": name,
        "rows": len(people),
        "seconds": plain,
        "times coxph": coxph / plain,
        "times lifelines": lifelines / plain,
        "design-based seconds": weighted,
        "times svycoxph": svycoxph / weighted,
        "largest difference": max(abs(ours[0] - theirs), abs(ours_weighted[0] - theirs_weighted)),
    }


def scaling(rows):
    """A design-based fit with delayed entry, in which nearly every event has a time of its own."""
    people = simulated_cohort(rows, 17, 0.05, delayed=True)
    design = Design.of(people, weighted=True)
    tracemalloc.start()
    seconds = cpu_seconds(lambda: fit(people, design), 1)[0]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return {"rows": rows, "seconds": seconds, "µs a row": 1e6 * seconds / rows, "MB": peak / 1e6}


def true_risk(people, horizon):
    """In `followed_study` with no effect of the exposure, given complete `people`."""
    own, other = (
        0.05 * np.exp(0.7 * people.marker + 0.4 * people.age),
        np.exp(0.8 * people.marker) / 25,
    )
    return float(np.mean(own / (own + other) * -np.expm1(-horizon * (own + other))))


def coverage(studies, log_ratio):
    """The association study in surveys with a competing event and a confounder that has gaps."""
    random, found = np.random.default_rng(0), []
    age = random.normal(size=10**6)
    risk = true_risk(pd.DataFrame({"age": age, "marker": random.normal(0.4 * age)}), 5)
    for seed in range(1000, 1000 + studies):
        people = followed_study(seed, log_ratio=log_ratio, survey=True)
        tables = analyse(people, 10, seed, FOLLOWED, adjust={"full": ["marker", "age"]}, groups=2)
        checks = tables["association_checks"].query("term != 'per_sd'")
        main, first = (checks[checks.check == each].iloc[0] for each in ("main", "period"))
        lower = tables["association_risks"].query("horizon == 5").iloc[0]
        found.append(
            {
                "bias": np.log(main.estimate) - log_ratio,
                "covered": main.low < np.exp(log_ratio) < main.high,
                "first period covered": first.low < np.exp(log_ratio) < first.high,
                "hazards called unproportional": checks.p[checks.check == "period"].iloc[-1] < 0.05,
                "five-year risk covered": np.nan if log_ratio else lower.low < risk < lower.high,
            }
        )
    return {"log hazard ratio": log_ratio, "studies": studies, **pd.DataFrame(found).mean()}


if __name__ == "__main__":
    threadpool_limits(1)
    if "coverage" in sys.argv:
        sys.exit(show("95% intervals and 5% tests", [coverage(150, each) for each in (0, 0.4)]))
    show("One fit", [beside_peers(name, simulated_cohort(**each)) for name, each in SHAPES.items()])
    show("Scaling", [scaling(rows) for rows in (5_000, 50_000, 500_000)])
