"""The CPU time of a posterior by Stan, on SIMULATED data of awkward shapes.

    python benchmarks/posterior.py [SHAPE]...

Each is set beside the time of the same posterior's mode. `peers.py` compares with plain PyStan.
"""

import sys
import time

import numpy as np
import pandas as pd
import psutil

from rheumrisk.estimation.cox import Cox
from rheumrisk.estimation.linear_predictor import with_intercept
from rheumrisk.estimation.logistic import Bernoulli
from rheumrisk.estimation.newton import fit_mode
from rheumrisk.estimation.priors import centred_prior
from rheumrisk.models.posterior import sample_posterior
from rheumrisk.models.sampler import Sampler
from rheumrisk.models.stan import compile_program

# Rows, numbers, rare levels, and the prior's SD for all but the first 30 columns.
SHAPES = {
    "usual": (20_000, 31, 0, 2.5),
    "many predictors": (25_000, 136, 0, 2.5),
    "many shrunk columns": (8_000, 400, 0, 0.03),
    "rare levels": (8_000, 10, 30, 2.5),
    "small": (60, 12, 0, 2.5),
    "separated": (200, 4, 0, 2.5),
    "follow-up": (25_000, 150, 0, 2.5),
}


def problem(shape):
    rows, numbers, levels, scale = SHAPES[shape]
    random = np.random.default_rng(0)
    rare = random.random((rows, levels)) < np.geomspace(0.001, 0.03, levels)
    x = np.hstack([random.standard_t(8, (rows, numbers)), rare])
    x = (x - x.mean(axis=0)) / x.std(axis=0)
    linear = 0.4 * x[:, :4].sum(axis=1)
    if shape == "follow-up":
        event, lost = random.exponential(70 / np.exp(linear)), random.uniform(4, 15, rows)
        y = Cox(np.ceil(12 * np.minimum(event, lost)), (event < lost) * 1, np.zeros(rows))
    elif shape == "separated":
        y = Bernoulli(linear > 0.3)
    else:
        y = Bernoulli(random.logistic(size=rows) < linear - (3 if rows > 1000 else 1))
    return x, y, centred_prior(x.shape[1], np.where(np.arange(x.shape[1]) < 30, 2.5, scale))


def cpu_seconds():
    """Of this process and of Stan's workers, which outlive a fit."""
    workers = psutil.Process().children()
    return time.process_time() + sum(sum(each.cpu_times()[:2]) for each in workers)


def measure(shape):
    x, y, prior = problem(shape)
    # The first fit may load compiled code.
    fit_mode(with_intercept(x), y, prior)
    started = cpu_seconds()
    fit_mode(with_intercept(x), y, prior)
    at_mode = cpu_seconds()
    found = sample_posterior(x, y, prior, Sampler(method="stan"), seed=1).diagnostics
    return {
        "shape": shape,
        "rows": len(x),
        "columns": x.shape[1],
        "mode_seconds": at_mode - started,
        "stan_seconds": cpu_seconds() - at_mode,
        **found.model_dump(include={"attempt", "draws", "effective_draws", "rhat"}),
    }


if __name__ == "__main__":
    compile_program()
    print(pd.DataFrame(map(measure, sys.argv[1:] or SHAPES)).round(3).to_string(index=False))
