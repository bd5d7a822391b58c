"""What the tables and the report say of a model's validation, with follow-up and without."""

import re

import numpy as np
import pandas as pd
import pytest
from follow_up_study import followed_clinic
from published_models import write_model
from scipy.special import expit
from sklearn.metrics import precision_score, recall_score
from studies import clinic, settings_for, write_csv
from validated_study import figures, shared, text_of, validated

AGE = {"variables": [{"name": "age", "kind": "number"}], "coefficients": {"age": 0.03}}


def with_design(people):
    return people.assign(svy=1.0 + people.index % 3, area=people.index % 5)


@pytest.fixture(scope="module")
def with_follow_up(tmp_path_factory):
    """Nobody in the external data, and nobody at the site Île, is followed for five years."""
    folder = tmp_path_factory.mktemp("follow_up")

    def ended(people, rows):
        late = rows & (people.years > 4)
        people.loc[late, ["status", "years", "entry"]] = "censored", 4.0, 0.0
        return with_design(people)

    own, external = followed_clinic(700), followed_clinic(400, 1)
    data = {"weight": "svy", "stratum": "area", "subgroups": ["site"]}
    data["external"] = str(write_csv(folder, ended(external, True), "external.csv"))
    equation = AGE | {"unit": "years", "centre": 1.5, "baseline_survival": {"2": 0.8, "5": 0.5}}
    settings = settings_for(
        write_csv(folder, ended(own, own.site == "Île")),
        data,
        outcome="status",
        follow_up={
            "time": "years",
            "entry": "entry",
            "horizons": [2, 5],
            "competing": ["other_death"],
        },
        models=["first_order"],
        published=write_model(folder, "m", equation | {"horizons": [2, 5]}, threshold=0.2),
    )
    study, made = validated(settings)
    return study, made, shared(folder, study, made)


def test_a_horizon_is_skipped_where_nobody_reaches_it_and_the_report_says_why(with_follow_up):
    study, made, results = with_follow_up
    reason = "nobody was followed as far as this horizon"
    for name in ("performance", "validation", "subgroups", "published", "published_weighted"):
        table = made[name]
        short = table["sample"].eq("external") | (table.get("level") == "Île")
        lacking = short & table.horizon.eq(5)
        assert (table.skipped[lacking] == reason).all(), name
        assert table.auc.isna().tolist() == lacking.tolist(), name
    text = text_of(study, results)
    assert "The risk by 5 years has no external validation" in text
    assert f"site: Île | Skipped, since {reason}" in text
    assert f"It is skipped in external.csv by 5 years, since {reason}" in text
    assert "the model has no equation for one" in text
    drawn = figures(study, results)
    assert "nobody was followed" in drawn["decisions"].axes[-1].texts[0].get_text()
    legend = [each.get_text() for each in drawn["roc"].axes[0].get_legend().texts]
    assert all(each.split(": ")[1] in text for each in legend)


def test_both_models_are_compared_in_pairs_at_each_horizon(with_follow_up):
    made = with_follow_up[1]
    found = made["published"].dropna(subset="auc").replace({"study": "cross_validation"})
    own = made["validation"].query("not weighted")
    both = found.merge(own, on=["sample", "horizon"], suffixes=("", "_alone"))
    assert len(both) == 3
    for name, difference in (
        ("auc", "auc_gain"),
        ("c_index", "c_index_gain"),
        ("brier", "brier_difference"),
    ):
        assert both[difference].to_numpy() == pytest.approx(both[f"{name}_alone"] - both[name])
    assert (both.auc_gain_high - both.auc_gain < both.auc_high - both.auc).all()
    assert both.threshold.notna().tolist() == (both.horizon == 2).tolist()


def test_no_shared_table_counts_the_censored_or_a_few_people_between_thresholds(with_follow_up):
    _, made, results = with_follow_up
    counts = {"controls", "true_positives", "false_positives"}
    for name in results.paths.keys() - {
        "description",
        "cohort",
        "eligible",
        "model",
        "model_diagnostics",
    }:
        assert counts.isdisjoint(results[name]), name
    shown = results["decisions"][["horizon", "threshold"]].merge(made["decisions"])
    steps = shown.groupby("horizon")[["true_positives", "false_positives"]].diff()
    assert 4 < len(shown) < len(made["decisions"])
    assert not steps.isin([-1, -2, -3, -4]).any(axis=None)


@pytest.fixture(scope="module")
def binary(tmp_path_factory):
    folder = tmp_path_factory.mktemp("binary")
    external = write_csv(folder, with_design(clinic(300, 1)), "external.csv")
    settings = settings_for(
        write_csv(folder, with_design(clinic())),
        {"external": str(external), "weight": "svy"},
        models=["first_order"],
        published=[write_model(folder, name, AGE | {"intercept": -2}) for name in ("2013", "b")],
        recalibrate=True,
    )
    study, made = validated(settings)
    return study, made, shared(folder, study, made)


def test_the_external_people_have_a_decision_curve_and_predictive_values(binary):
    made = binary[1]
    people = made["risks"].merge(made["eligible"].query("external")[["id", "weight"]])
    risk, case = expit(people.log_odds), people.case == 1
    assert list(made["decisions"])[:3] == ["threshold", "net_benefit", "acting_for_all"]
    for each in made["external_decisions"][::20].itertuples():
        worth = np.where(case, 1, -each.threshold / (1 - each.threshold))
        assert each.net_benefit == pytest.approx(np.mean(worth * (risk >= each.threshold)))
    rows = made["classification"].query("sample == 'external'")
    assert rows.weighted.nunique() == 2
    for each in rows.itertuples():
        given = {"y_true": case, "y_pred": risk >= each.threshold}
        given["sample_weight"] = people.weight if each.weighted else None
        assert [each.specificity, each.sensitivity] == pytest.approx(
            recall_score(**given, average=None)
        )
        assert [each.npv, each.ppv] == pytest.approx(precision_score(**given, average=None))
        assert each.ppv_low < each.ppv_high


def test_one_auc_has_one_interval_and_the_legend_names_it(binary):
    study, made, results = binary
    text = text_of(study, results)
    for row in made["validation"].query("not weighted").itertuples():
        intervals = re.findall(rf"{row.auc:.3f} \((\S+)\)", text)
        assert len(intervals) > 2
        assert set(intervals) == {f"{row.auc_low:.3f}\N{EN DASH}{row.auc_high:.3f}"}
    assert "published/2013/model.json" in text
    test = pd.Series(made["performance"].iloc[0])
    legend = figures(study, results)["roc"].axes[0].get_legend().texts[0].get_text()
    assert legend.startswith(f"Smoothed AUC:\n{test.binormal_auc:.3f} ({test.binormal_auc_low:.3f}")
