"""The calculator of a model with rescalings, indicators and pairs gives what `predict` gives."""

import pandas as pd
import pytest
from browser import calculated, opened
from ward_study import PATIENT, ward_model

from rheumrisk import predict_table
from rheumrisk.pipeline.calculator_step import write_calculator


@pytest.mark.parametrize("follow_up", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_the_calculator_agrees_whatever_a_blank_means(tmp_path, follow_up):
    model, path = ward_model(follow_up), tmp_path / "calculator.html"
    path.write_text(write_calculator(model), encoding="utf-8")

    def predicted(changes, **options):
        return predict_table(model, pd.DataFrame([PATIENT | changes]), **options).iloc[0]

    def expected(changes, **options):
        return pytest.approx(predicted(changes, **options).iloc[1:4].tolist(), abs=1e-9)

    with opened(path) as page:
        why = page.locator("[data-role=not-measured]").nth(model.basis.indicators.index(["walk"]))
        assert calculated(page, PATIENT | {"crp": 900}) == expected({"crp": 900})
        assert not why.is_visible()
        blanks = {"crp": None, "walk": None}
        assert calculated(page, dict.fromkeys(blanks, "")) == expected(blanks)
        assert "spans both cases" in page.inner_text("#risk")
        why.select_option("yes")
        assert calculated(page, {}) == expected(blanks, not_measured="walk")
        found, shown = (
            predicted(blanks, not_measured="walk", explain=3),
            page.inner_text("#drivers"),
        )
        for name in ("contribution_1", "contribution_2", "contribution_3"):
            assert f"{found[name]}: × {found[f'{name}_ratio']:.2f}" in shown
        assert "Not measured: Walk" in shown
