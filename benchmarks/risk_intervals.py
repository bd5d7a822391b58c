"""Do a saved model's risks match the truth, and its 95% intervals cover it? All data are SIMULATED.

    python benchmarks/risk_intervals.py [REPLICATES]

Each replicate fits a new cohort of 800 by `method: laplace`, and predicts for 200 new people.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from rheumrisk.estimation.priors import centred_prior
from rheumrisk.features.basis import terms_basis
from rheumrisk.models.sampler import Sampler
from rheumrisk.models.saving import fit_saved_model

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from known_hazards import ABOUT, HORIZONS, VARIABLES, cohort, true_risk

# Whether there is a competing event, whether entry is delayed, and data.smallest_cell.
SETTINGS = {"one cause": (False, False, 1), "competing, delayed, small cells": (True, True, 5)}


def replicate(setting, seed):
    competing, delayed, smallest = SETTINGS[setting]
    people, new = cohort(800, competing, delayed, seed), cohort(200, competing, seed=10**6 + seed)
    about = ABOUT.model_copy(update={"smallest_cell": smallest})
    basis, sampler = terms_basis(people, VARIABLES), Sampler(method="laplace", chains=5)
    model, _ = fit_saved_model("m", basis, centred_prior(3), people, about, sampler, seed)
    for horizon in HORIZONS:
        found, truth = model.risks(new, horizon=horizon), true_risk(new, horizon, competing)
        yield {
            "setting": setting,
            "horizon": horizon,
            "true_risk": truth.mean(),
            "predicted": found.risk.mean(),
            "covered": np.mean((found.risk_low <= truth) & (truth <= found.risk_high)),
        }


if __name__ == "__main__":
    seeds = range(int(sys.argv[1]) if sys.argv[1:] else 200)
    rows = [row for setting in SETTINGS for seed in seeds for row in replicate(setting, seed)]
    print(
        pd.DataFrame(rows).groupby(["setting", "horizon"]).agg(["mean", "sem"]).round(4).to_string()
    )
