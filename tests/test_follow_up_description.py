"""Rates, curves and hazard ratios. The numbers are R's, for `d`, the table of `followed_survey`.

In the calls, `any` is an event of either kind, `e` a relapse and `s` the status as a factor.
"""

import numpy as np
import pandas as pd
import pytest
from follow_up_study import followed_selection, followed_survey
from test_description_report import described, words_in

from rheumrisk.analyses.description import figures, follow_up_figures
from rheumrisk.analyses.description.adjusted_effects import FirstOrderModel
from rheumrisk.analyses.description.follow_up import follow_up_tables
from rheumrisk.analyses.description.population import excluded
from rheumrisk.estimation.cox import Cox
from rheumrisk.estimation.survey import Design
from rheumrisk.inference.imputation.datasets import Imputation
from rheumrisk.inference.incidence_curves import curve_times, incidence_curve
from rheumrisk.presentation.small_cells.incidence import shareable_curves
from rheumrisk.presentation.theme import draw_figure

PEOPLE = followed_survey()
EITHER = {"cases": ["relapse", "other_death"]}
DESIGN = {"weight": "w", "stratum": "layer", "cluster": "unit", "subgroups": ["site"]}
FOLLOW_UP = {"time": "years", "horizons": [2, 5], "competing": ["other_death"]}


def rates_and_risks(folder, follow_up=None, data=None, level="Everyone", **changes):
    chosen = followed_selection(folder, PEOPLE, FOLLOW_UP | (follow_up or {}), data, **changes)
    tables = follow_up_tables(chosen.eligible, chosen.about, chosen.about.follow_up)
    rates, curves = (table[table.level == level] for table in tables.values())
    return rates.iloc[0], curves[curves.is_horizon]


def reported(folder, people=PEOPLE, data=None, **changes):
    keys = {"outcome": "status", "follow_up": FOLLOW_UP, "predictors": ["age", "treatment", "site"]}
    return described(folder, people, {"subgroups": ["site"]} | (data or {}), **keys | changes)


def test_kaplan_meier_is_that_of_survfit(tmp_path):
    # survfit(Surv(years, any) ~ 1, d, conf.type = "log-log")
    _, risks = rates_and_risks(tmp_path, {"competing": []}, **EITHER)
    assert risks.risk.tolist() == pytest.approx([0.24, 0.6736497552])
    assert risks.at_risk.tolist() == [458, 129]
    # A design's variance has n - 1 where Greenwood's has n, and its interval uses t.
    assert (risks.se * np.sqrt(599 / 600)).tolist() == pytest.approx([0.0174355958, 0.0211640886])
    assert risks.risk_low.tolist() == pytest.approx([0.2078168, 0.6319834], abs=2e-4)
    assert risks.risk_high.tolist() == pytest.approx([0.2762395, 0.7147485], abs=2e-4)


def test_each_cause_has_the_cumulative_incidence_of_cuminc(tmp_path):
    # timepoints(cuminc(d$years, d$status, cencode = "censored"), c(2, 5))
    rate, risks = rates_and_risks(tmp_path)
    assert risks.cause.tolist() == ["event", "event", "competing", "competing"]
    assert risks.risk.tolist() == pytest.approx([0.16333333, 0.50463068, 0.07666667, 0.16901907])
    variances = [0.000228176, 0.000492942, 0.000118196, 0.000259174]
    assert (risks.se**2).tolist() == pytest.approx(variances, rel=0.005)
    # quantile(survfit(Surv(years + 1e-4 * !any, !any) ~ 1, d), 0.5)
    assert rate.median_follow_up == 6.18


def test_weights_clusters_and_delayed_entry_are_as_in_survfit(tmp_path):
    # survfit(Surv(from, years, s) ~ 1, d, id = patient, weights = w), where
    # from = ifelse(entry == 0, -1, pmin(entry, years - 1e-3)). Its weighted residuals, summed
    # within each unit, give the errors.
    _, risks = rates_and_risks(tmp_path, {"entry": "entry"}, {"weight": "w", "cluster": "unit"})
    assert risks.risk.tolist() == pytest.approx(
        [0.192032622, 0.537604568, 0.100805618, 0.189476927]
    )
    errors = [0.0161207939, 0.0268716179, 0.0147384803, 0.0194800484]
    assert (risks.se * np.sqrt(39 / 40)).tolist() == pytest.approx(errors)


def test_a_subgroup_is_a_domain_of_the_design(tmp_path):
    # south = subset(svydesign(~unit, strata = ~layer, weights = ~w, data = d), site == "South")
    # svykm(Surv(years, any) ~ 1, south). Its errors are those of another estimator, exp(-hazard).
    _, risks = rates_and_risks(tmp_path, {"competing": []}, DESIGN, "South", **EITHER)
    assert risks.risk.tolist() == pytest.approx([0.249565433, 0.665938706])
    assert risks.se.tolist() == pytest.approx([0.0315185869, 0.0356473192], rel=0.02)
    # svyratio(~as.numeric(e), ~I(years - entry), south), with a t interval for its log
    rate, _ = rates_and_risks(tmp_path, {"entry": "entry"}, DESIGN, "South")
    assert [rate.rate, rate.rate_low, rate.rate_high] == pytest.approx(
        [159.152035, 126.385884, 200.41297]
    )


def test_a_rate_is_per_person_year_in_any_unit(tmp_path):
    months = {"time": "months", "horizons": 60}
    rate, _ = rates_and_risks(tmp_path, months, derived={"months": "12 * years"})
    assert rate.person_time == pytest.approx(PEOPLE.years.sum())
    assert rate.rate == pytest.approx(1000 * PEOPLE.status.eq("relapse").sum() / PEOPLE.years.sum())


def test_hazard_ratios_their_tests_and_their_periods_are_those_of_coxph(tmp_path):
    # m = coxph(Surv(years, e) ~ age + treatment + site, d); cox.zph(m); and m within each period
    chosen = followed_selection(tmp_path, PEOPLE, predictors=["age", "treatment", "site"])
    model = FirstOrderModel.of(chosen.eligible, chosen.about, 1000, Imputation())
    table = model.effects()
    ratios = [1.034229507 ** PEOPLE.age.std(ddof=0), 0.775228962, 0.928604979, 0.95716828]
    assert table.hazard_ratio.tolist() == pytest.approx(ratios, rel=1e-4)
    assert table.hazard_ratio_high[1] == pytest.approx(0.975875632, rel=1e-4)
    tests = [0.35104384, 1.51433126e-05, 0.194484362, 0.194484362]
    assert table.proportional_hazards_p.tolist() == pytest.approx(tests, rel=1e-3)
    periods = model.effects_by_period(table, chosen.about.follow_up)
    assert periods.term.tolist() == ["treatment"] * 3
    assert periods.period.tolist() == ["Up to 2 years", "2 to 3.3 years", "After 3.3 years"]
    assert periods.hazard_ratio[[0, 2]].tolist() == pytest.approx(
        [0.238813409, 1.35785673], rel=1e-4
    )


def test_a_competing_event_is_not_the_outcome_among_those_left_out(tmp_path):
    chosen = followed_selection(tmp_path, PEOPLE)
    row = excluded(chosen.eligible, chosen.about.predictors).iloc[0]
    assert (row.label, row["mean"]) == ("Had the event", PEOPLE.status.eq("relapse").mean())


def test_the_report_speaks_of_events_and_has_no_prevalence(tmp_path):
    # Seven people are followed to the later horizon.
    horizons = {"horizons": [5, PEOPLE.years.nlargest(7).min()]}
    text, results = reported(tmp_path, follow_up=FOLLOW_UP | horizons, data={"smallest_cell": 1})
    assert "but fewer than 10 people were followed for so long" in text
    assert ") † " in text
    events, competing = (PEOPLE.status.eq(name).sum() for name in ("relapse", "other_death"))
    assert f"{events} had the event (status = relapse) and {competing} a competing event" in text
    assert "The risk by 5 years was 50.5% (" in text
    assert "The hazard ratio changes over follow-up for treatment." in text
    assert f"With the event ({events})" in text
    assert "site: South vs North 0.93 (0.71–1.22)" in text
    for word in ("prevalence", "odds", "controls"):
        assert word not in text.lower()
    assert f"{events} with the event" in words_in(draw_figure(figures.flow, results))
    assert "0.78 (0.62–0.98)" in words_in(draw_figure(figures.hazard_ratios, results))
    assert "Number at risk\nEveryone\n■\n600" in words_in(
        draw_figure(follow_up_figures.incidence, results)
    )


def test_few_competing_events_and_a_small_subgroup_are_withheld(tmp_path):
    status = PEOPLE.status.mask(
        (PEOPLE.status == "other_death").cumsum().gt(3) & PEOPLE.status.eq("other_death"),
        "censored",
    )
    people = PEOPLE.assign(status=status, site=PEOPLE.site.mask(PEOPLE.index < 4, "Outpost"))
    text, results = reported(tmp_path, people)
    assert "Outpost" not in text
    assert results["event_rates"].competing_events.isna().all()
    assert results.rows("incidence_curves", cause="competing").risk.isna().all()
    assert set(results["incidence_curves"].level) == {"Everyone", "North", "South"}


@pytest.mark.slow
def test_three_events_give_no_rate_or_curve_to_share(tmp_path):
    status = PEOPLE.status.replace("relapse", "censored").mask(
        PEOPLE.years.rank(method="first") <= 3, "relapse"
    )
    text, results = reported(tmp_path, PEOPLE.assign(status=status), predictors=["age"])
    assert "neither count is shown" in text
    assert results["event_rates"].rate.isna().all()
    assert "too few events" in words_in(draw_figure(follow_up_figures.incidence, results))


@pytest.mark.parametrize("seed", range(4))
def test_no_difference_between_shared_points_is_a_few_events(seed):
    random = np.random.default_rng(seed)
    outcome = Cox(random.exponential(4, 300), random.integers(0, 2, 300), np.zeros(300))
    level, times = random.choice(3, 300, p=[0.5, 0.35, 0.15]), curve_times(outcome, [3], "years")
    design = Design.of(pd.DataFrame(index=range(300)), weighted=False)
    everyone = incidence_curve(outcome, design, times).assign(level="all")
    # The third level is not shown, but it is what the others lack of everyone.
    levels = pd.concat(
        incidence_curve(outcome[level == n], design[level == n], times).assign(level=n)
        for n in (0, 1)
    ).reset_index()
    whole, parts = shareable_curves(everyone, 5), shareable_curves(levels, 5, everyone)
    assert set(parts.time[parts.risk.notna()]) <= set(whole.time[whole.risk.notna()])
    for shown, groups in ((whole, [level >= 0]), (parts, [level == n for n in range(3)])):
        kept = np.unique(shown.time[shown.risk.notna()])
        assert len(kept)
        for rows in groups:
            counts, _ = np.histogram(outcome.time[rows & outcome.happened], [0, *kept, np.inf])
            assert not ((counts > 0) & (counts < 5)).any()
        assert not shown.at_risk.between(1, 4).any()
