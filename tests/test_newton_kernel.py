import numpy as np
import pytest

from rheumrisk.estimation.linear_predictor import with_intercept
from rheumrisk.estimation.logistic import fit_logistic
from rheumrisk.estimation.priors import centred_prior
from rheumrisk.search.newton_kernel import newton_mode


@pytest.mark.parametrize("scale", [2.5, 1000])
@pytest.mark.parametrize("noise", [0, 1], ids=["separated", "overlapping"])
def test_the_compiled_fit_finds_the_same_mode(scale, noise):
    random = np.random.default_rng(0)
    x = with_intercept(random.normal(size=(60, 8))[:, [0, 1, 2, 3, 4, 5, 5]])
    case, prior = noise * random.logistic(size=60) < x[:, 1] - 0.5, centred_prior(7, scale)
    expected = fit_logistic(x, case, prior).coefficients
    assert newton_mode(x, case, prior.precision) == pytest.approx(expected, rel=1e-6)
