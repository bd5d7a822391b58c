"""A published model in a study's own people, and when a validation fails."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score
from studies import clinic, intake_of, write_csv

from rheumrisk.analyses.published.predictions import apply_published
from rheumrisk.analyses.published.validation import validate_published
from rheumrisk.cohort.selection import select_cohort
from rheumrisk.errors import StudyError
from rheumrisk.estimation.survey import Design
from rheumrisk.evaluation.measures import measure
from rheumrisk.models.saved import SavedModel
from rheumrisk.presentation.verdicts import reasons_to_fail
from rheumrisk.variables import Description

WORDS = dict.fromkeys(["outcome", "population", "cases", "controls", "source"], "")


def equation(name, intercept=-2.0, slope=0.03, **variable):
    variables = [{"name": name, "kind": "number"} | variable]
    fields = {"variables": variables, "intercept": intercept, "coefficients": {name: slope}}
    return SavedModel.model_validate({"model": "m", "applies_to": WORDS, "equation": fields})


def judged(folder, model, people, data=None, own=None, **changes):
    intake = intake_of(write_csv(folder, people), data, **changes)
    eligible = select_cohort(intake, 1).eligible
    among = "cohort" if own is None else "everyone"
    (file := folder / "m.json").write_text(model.model_dump_json())
    predictions = apply_published([file], ["m"], eligible, intake.about, among, False)[
        "predictions"
    ]
    return validate_published(predictions, eligible, among, own)["published"].iloc[0]


@pytest.mark.parametrize("name", ["weight", "stratum", "cycle", "split", "case", "id"])
def test_a_predictor_is_never_one_of_the_cohorts_own_columns(tmp_path, name):
    people = clinic().assign(svy=2.0, area=lambda p: p.index % 4)
    design = {"weight": "svy", "stratum": "area"}
    named = people.rename(columns={"age": name})
    row = judged(tmp_path, equation(name), named, design, predictors=[name])
    assert row.predicted == pytest.approx(expit(-2 + 0.03 * people.age).mean())
    with pytest.raises(StudyError, match=f"needs '{name}', which is not among"):
        judged(tmp_path, equation(name), people, design)


def test_the_cohorts_one_is_yes_whatever_the_models_own_codes_were(tmp_path):
    people = clinic()
    model = equation("smoker", slope=1, kind="binary", value_labels={"1": "No", "2": "Yes"})
    expected = expit(-2 + (people.smoker == "yes")).mean()
    assert judged(tmp_path, model, people).predicted == pytest.approx(expected)


def test_both_models_are_scored_on_the_same_people(tmp_path):
    people = clinic().replace({"ill": {"no": "healthy"}})
    people.loc[(people.ill == "healthy") & (people.index % 3 == 0), "ill"] = "gout"
    people.loc[:29, "age"] = np.nan
    own = pd.DataFrame({"id": people.patient, "log_odds": people.bmi})
    question = {"cases": ["yes"], "controls": ["healthy"], "missing": "impute"}
    row = judged(tmp_path, equation("age"), people, own=own, **question)
    scored = people.dropna()
    assert (row.population, row.n, row.left_out) == ("everyone", 370, 30)
    assert row.auc == pytest.approx(roc_auc_score(scored.ill == "yes", scored.age))
    assert row.own_auc == pytest.approx(roc_auc_score(scored.ill == "yes", scored.bmi))
    assert row.auc_gain == pytest.approx(row.own_auc - row.auc)


@pytest.mark.parametrize(
    ("intercept", "slope", "relative_to", "expected"),
    [
        (0, 1, None, []),
        (0.1, 1, None, []),
        (1, 1, None, ["too high"]),
        (-1, 1, None, ["too low"]),
        (0, 2, None, ["too extreme"]),
        (0, 0.5, None, ["too alike"]),
        (0, -1, None, ["chance", "wrong order"]),
        (-3, 1, [], []),
        (-3, 2, [], ["too extreme"]),
        (-3, 2, ["age"], []),
    ],
)
def test_a_validation_fails_for_the_fault_that_was_planted(intercept, slope, relative_to, expected):
    random = np.random.default_rng(0)
    truth = random.normal(size=20_000)
    case = random.random(len(truth)) < expit(truth)
    design = Design.of(pd.DataFrame({"case": case}), weighted=False)
    row = pd.Series(measure(design, case, intercept + slope * truth))
    about = Description.model_construct(
        relative_to=relative_to, case_control=relative_to is not None
    )
    reasons = list(reasons_to_fail(row, about, published=True))
    assert len(reasons) == len(expected)
    assert all(words in reason for words, reason in zip(expected, reasons, strict=True))
