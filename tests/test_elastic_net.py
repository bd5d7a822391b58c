import numpy as np
import pytest

from rheumrisk.models import elastic_net


@pytest.mark.parametrize(("family", "l1_ratio"), [("binomial", 1.0), ("poisson", 0.5)])
def test_a_working_set_gives_the_fit_to_all_the_columns(family, l1_ratio, monkeypatch):
    random = np.random.default_rng(0)
    x = (random.normal(size=(1500, 150)) + random.normal(size=(1500, 1))).astype(np.float32)
    y = random.logistic(size=1500) < x[:, :60] @ random.normal(0, 0.3, 60) - 1
    offset = random.normal(0, 0.3, 1500).astype(np.float32) if family == "poisson" else None
    problem = x, family, y, 0.01, l1_ratio, None, offset
    screened = elastic_net.fit_elastic_net(*problem)
    monkeypatch.setattr(elastic_net, "FEWEST_TO_SCREEN", np.inf)
    whole = elastic_net.fit_elastic_net(*problem)
    assert elastic_net.NEWCOMERS + 1 < np.count_nonzero(whole) < 120
    assert screened == pytest.approx(whole, abs=2e-3)
