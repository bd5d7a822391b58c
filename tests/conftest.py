import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

SHARED = Path(__file__).parents[2] / "shared" / "data"


def shared_folder(name):
    if not (SHARED / name).is_dir():
        pytest.skip(f"needs the reference data in ../shared/data/{name}")
    return SHARED / name


@pytest.fixture(scope="session")
def nhanes_folder():
    return shared_folder("nhanes")


@pytest.fixture(scope="session")
def stats():
    """Reads one of the public data sets on which R's reference values were computed."""
    folder = shared_folder("stats")
    return lambda name: pd.read_csv(folder / f"{name}.csv")


@pytest.fixture(scope="session")
def reference():
    return json.loads((shared_folder("stats") / "reference.json").read_text())


@pytest.fixture(scope="session")
def logistic_data():
    """Makes training and validation rows from a known logistic model."""

    def make(rows, columns, seed=0, strength=0.4, intercept=-1.5, tails=5):
        random = np.random.default_rng(seed)
        x = random.standard_t(tails, (rows, columns))
        beta = random.normal(0, strength, columns) * (random.random(columns) < 0.6)
        y = random.random(rows) < expit(intercept + x @ beta)
        cut = 2 * rows // 3
        return x[:cut], y[:cut], x[cut:], y[cut:]

    return make


@pytest.fixture(scope="session")
def genetics():
    return shared_folder("genetics")
