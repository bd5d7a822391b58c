"""The association, the interactions and the ladder with follow-up, on SIMULATED known hazards."""

import numpy as np
import pytest
from association_study import analyse
from cox_study import FOLLOWED, followed_study
from missing_values import VARIABLES
from statsmodels.duration.hazard_regression import PHReg

from rheumrisk.analyses.interactions.detection import interaction_table
from rheumrisk.analyses.ladder.nested_models import ladder_tables
from rheumrisk.analyses.ladder.settings import Ladder
from rheumrisk.inference.imputation.datasets import Imputation
from rheumrisk.outcomes.time_to_event import STATUS, TIME
from rheumrisk.variables import FollowUpDescription

ADJUST = {"full": ["marker", "age"]}


def statsmodels_fit(people, names):
    return PHReg(people[TIME], people[names], people[STATUS] == 1, ties="efron").fit()


def test_an_association_gives_hazard_ratios_and_leaves_out_the_first_two_years():
    people = followed_study(1, 900).dropna().reset_index(drop=True)
    tables = analyse(people, about=FOLLOWED, adjust=ADJUST, subgroups=["smoker"])
    checks = tables["association_checks"].query("term == 'per_unit'").set_index("check")
    for check, rows in (("main", people), ("after_two_years", people[people[TIME] > 2])):
        theirs, row = statsmodels_fit(rows, ["exposure", "marker", "age"]), checks.loc[check]
        assert np.log([row.estimate, row.low, row.high]) == pytest.approx(
            [theirs.params[0], *theirs.conf_int()[0]], abs=1e-5
        )
        assert (row.measure, row.n, row.cases) == (
            "hazard_ratio", len(rows), rows[STATUS].eq(1).sum(),
        )  # fmt: skip
    outcome = tables["association_table_1"].query("variable == @STATUS and level == 'Yes'")
    assert outcome.n.iloc[0] == people[STATUS].eq(1).sum()
    assert outcome["mean"].iloc[0] == pytest.approx(people[STATUS].eq(1).mean())
    risks = tables["association_risks"].query("measure == 'risk' and group == 'group_4'")
    assert risks.horizon.tolist() == [2, 5]
    assert 0 < risks.low.iloc[0] < risks.estimate.iloc[0] < risks.estimate.iloc[1]


def test_imputation_recovers_the_hazard_ratio_when_gaps_follow_the_events():
    tables = analyse(followed_study(2, 12_000), about=FOLLOWED, adjust=ADJUST, groups=2)
    checks = tables["association_checks"].query("term == 'per_unit'").set_index("check")
    assert checks.low["main"] < np.exp(0.4) < checks.high["main"]
    assert checks.n["main"] == 12_000 > checks.n["complete_cases"]


def test_an_effect_that_ends_is_found_and_shown_by_period():
    people = followed_study(3, 3000, log_ratio=0.8, until=1.5, survey=True).dropna()
    tables = analyse(people.reset_index(drop=True), about=FOLLOWED, adjust=ADJUST)
    periods = tables["association_checks"].query("check == 'period' and term != 'per_sd'")
    first, _, last, test = (row for _, row in periods.iterrows())
    assert (test.term, test.p < 0.001) == ("proportional_hazards", True)
    # Each has a standard error of about 0.1.
    assert np.log([first.estimate, last.estimate]) == pytest.approx([0.8, 0], abs=0.3)


@pytest.mark.parametrize(("unit", "reason"), [("", "follow_up.unit"), ("days", "too short")])
def test_the_first_two_years_need_a_known_unit_and_longer_follow_up(unit, reason):
    about = {"follow_up": FollowUpDescription(unit=unit, horizons=[5])}
    people = followed_study(4, 400).dropna().reset_index(drop=True)
    rows = analyse(people, about=about, adjust=ADJUST)["association_checks"]
    row = rows[rows.check == "after_two_years"].iloc[0]
    assert np.isnan(row.estimate)
    assert reason in row.note


def test_a_planted_interaction_of_hazards_is_the_one_detected():
    people = followed_study(5, 2500, extra=lambda each: 0.6 * each.age * each.smoker)
    found = interaction_table(people, VARIABLES[:4], 2, None, Imputation(5))
    assert found.term[found.detected].tolist() == ["age:smoker"]
    assert found.low.iloc[0] < np.exp(0.6) < found.high.iloc[0]


def test_forward_selection_may_take_nothing_beside_a_competing_event():
    people = followed_study(6, 300).dropna().reset_index(drop=True)
    ladder = Ladder(rungs={"smoking": "smoker", "site": "+ site"})
    people = people.assign(fold=people.index % 3 + 1)
    tables = ladder_tables(people, VARIABLES, ladder, Imputation(5), 2.5, 0, [5])
    assert tables["ladder_selection"].share_of_folds.sum() < 1
    assert tables["ladder_rungs"].query("sample == 'cross_validation'").auc.between(0.3, 0.6).all()


def test_a_ladder_is_judged_at_each_horizon_and_tested_by_the_partial_likelihood():
    people = followed_study(6, 900).dropna().reset_index(drop=True)
    ladder = Ladder(rungs={"age": "age", "marker": "+ marker", "smoking": "+ smoker"})
    people = people.assign(fold=people.index % 3 + 1)
    tables = ladder_tables(people, VARIABLES, ladder, Imputation(5), 2.5, 0, [5, 50])
    pairs = tables["ladder_pairs"].set_index(["sample", "horizon", "old", "new"])
    small, large = (statsmodels_fit(people, names).llf for names in (["age"], ["age", "marker"]))
    assert pairs.lrt_chi2["in_sample", 5, "age", "marker"] == pytest.approx(2 * (large - small))
    useful, useless = (
        pairs.loc["cross_validation", 5, *each]
        for each in [("age", "marker"), ("marker", "smoking")]
    )
    assert min(useful.auc_gain_low, useful.idi_low, useful.nri_low, useful.c_index_gain_low) > 0
    assert useless.auc_gain_low < 0
    beyond = tables["ladder_rungs"].query("horizon == 50")
    assert beyond.auc.isna().all()
    assert beyond.skipped.str.contains("followed as far").all()
