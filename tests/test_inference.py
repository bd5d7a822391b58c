"""Odds ratios and tests of interaction: against R, with a design and with missing values.

R read `simulated_study(0, survey=True, effect=0.4)`. Its design is
`svydesign(~psu, strata = ~stratum, weights = ~weight, nest = TRUE)`, and its formula
`case ~ exposure + marker + age + smoker + site`.
"""

import numpy as np
import pandas as pd
import pytest
from missing_values import ABOUT, MARKER_SD, VARIABLES, simulated_study
from scipy import stats

from rheumrisk.analyses.description.adjusted_effects import FirstOrderModel
from rheumrisk.analyses.description.population import weighted_characteristics
from rheumrisk.analyses.interactions.detection import interaction_table
from rheumrisk.analyses.ladder.nested_models import ladder_tables
from rheumrisk.analyses.ladder.settings import Ladder
from rheumrisk.estimation.estimate import Estimate
from rheumrisk.features.basis import spline_basis, terms_basis
from rheumrisk.inference.imputation.datasets import Datasets, Imputation, impute
from rheumrisk.inference.pooling import joint_test, pool
from rheumrisk.inference.products import ProductTests
from rheumrisk.inference.sample import AnalysisSample
from rheumrisk.variables import Variable

# Coefficients and their errors, by glm and by svyglm, on the subset with age > -1 and no gaps.
GLM = [
    [0.45396785, 0.59315795, 0.44051691, 0.55316654, -0.11136767, 0.26602857],
    [0.090609345, 0.087534104, 0.084210891, 0.138990423, 0.153694440, 0.171101119],
]
SVYGLM = [
    [0.456064805, 0.590705253, 0.476776968, 0.552262689, -0.086053753, 0.279851067],
    [0.096230759, 0.097323181, 0.036770106, 0.105431633, 0.170849016, 0.191595142],
]
# On everyone, with gaps: mice(m = 100, seed = 1) with the outcome and unit, and MIcombine of svyglm.
MICE = [
    [0.5244, 0.5505, 0.4490, 0.5824, -0.0905, 0.1860],
    [0.1078, 0.1219, 0.0573, 0.1379, 0.1769, 0.1893],
]
DF = 15


@pytest.fixture(scope="module")
def domain():
    people = simulated_study(0, survey=True, effect=0.4, gaps=False)
    return people.assign(exclusion=np.where(people.age > -1, "", "age"))


def per_unit(table, people, fit, quantile):
    """A fit's coefficients and their errors, from its odds ratios."""
    rows = table[table.fit == fit]
    step = [people[name].std(ddof=0) for name in ("exposure", "marker", "age")] + [1, 1, 1]
    error = np.log(rows.odds_ratio_high / rows.odds_ratio) / quantile
    return np.array([np.log(rows.odds_ratio), error]) / step


def climb(people, rungs, imputations=5):
    people = people.assign(fold=np.arange(len(people)) % 2 + 1)
    ladder = Ladder(rungs=rungs, forward=False, replicates=100)
    return ladder_tables(people, VARIABLES, ladder, Imputation(imputations), 2.5, seed=0)


def test_adjusted_odds_ratios_match_glm_and_svyglm(domain):
    table, cohort = (
        FirstOrderModel.of(domain, ABOUT, 1000, Imputation()).effects(),
        domain[domain.exclusion == ""],
    )
    found = per_unit(table, cohort, "plain", stats.norm.ppf(0.975))
    assert found == pytest.approx(np.array(GLM), abs=1e-5)
    found = per_unit(table, cohort, "weighted", stats.t.ppf(0.975, DF))
    assert found == pytest.approx(np.array(SVYGLM), abs=1e-5)


def test_the_weighted_table_matches_svymean(domain):
    """svyby(~marker + smoker + site, ~case, subset, svymean)"""
    table = weighted_characteristics(domain, VARIABLES).set_index(["group", "term"])
    rows = [("controls", "marker"), ("cases", "marker"), ("cases", "smoker"), ("cases", "east")]
    assert table["mean"][rows].tolist() == pytest.approx(
        [-0.20781539, 0.82683289, 0.57521462, 0.24758475]
    )
    assert table.se[rows].tolist() == pytest.approx(
        [0.052051487, 0.065605317, 0.015602890, 0.015325817]
    )


@pytest.mark.parametrize(
    ("term", "coefficient", "error"),
    [
        ("exposure:age", 0.048876013, 0.097613739),
        ("exposure:smoker", 0.26402218, 0.17735170),
        ("exposure:age:smoker", -0.095208209, 0.110373798),
    ],
)
def test_design_based_interaction_tests_match_svyglm(domain, term, coefficient, error):
    """Over ns() of each number with knots at Harrell's five quantiles, and any lower-order terms."""
    among = ["exposure", "age", "smoker"]
    row = interaction_table(domain, VARIABLES, 3, among, Imputation()).set_index("term").loc[term]
    assert np.log(row.design_odds_ratio) == pytest.approx(coefficient, abs=0.02 * error)
    assert row.design_p == pytest.approx(2 * stats.t.sf(abs(coefficient) / error, DF), rel=0.02)


def test_a_ladders_effects_and_tests_are_design_based(domain):
    tables = climb(domain, {"few": "exposure + marker + age", "all": "+ smoker + site"})
    effects = tables["ladder_effects"]
    assert np.log(effects.odds_ratio).tolist() == pytest.approx(SVYGLM[0], abs=1e-5)
    assert effects.p.tolist() == pytest.approx(
        2 * stats.t.sf(np.abs(np.divide(*SVYGLM)), DF), rel=1e-3
    )
    pair = tables["ladder_pairs"].query("sample == 'in_sample'").iloc[0]
    # regTermTest(fit, ~smoker + site, df = degf(design))
    assert (pair.test, pair.p) == ("Wald", pytest.approx(0.0007051275, rel=1e-3))


def test_pooled_estimates_match_mice_with_survey():
    people = simulated_study(0, survey=True, effect=0.4)
    sample = AnalysisSample.of(people, people.exclusion == "", VARIABLES, Imputation(100))
    basis = terms_basis(sample.datasets.first, VARIABLES)
    fit = sample.fit(basis.transform, 1000, weighted=True)
    for index, (scale, value, error) in enumerate(zip(basis.scale, *MICE, strict=True), start=1):
        found = fit.coefficient(index)
        # The imputation models differ, which moves the skewed marker by a fifth of its error.
        assert found.estimate / scale == pytest.approx(value, abs=error / 3)
        assert found.standard_error / scale == pytest.approx(error, rel=0.06)
        assert 5 < found.df < DF


def test_rubins_rules_match_mice():
    """pool.scalar(values, variances, n = 16, k = 1)"""
    values, variances = [0.5, 0.62, 0.41, 0.58, 0.47], [0.04, 0.05, 0.045, 0.042, 0.048]
    found = pool([Estimate(q, np.sqrt(u), DF) for q, u in zip(values, variances, strict=True)])
    assert (found.estimate, found.standard_error, found.df) == pytest.approx(
        (0.516, 0.23142169, 10.45580454)
    )


def test_the_joint_test_of_imputed_coefficients_keeps_its_size():
    random, count, size = np.random.default_rng(0), 10, 3
    # The complete data would have variance 1, the observed have 2, and imputations vary by the rest.
    observed = random.normal(0, np.sqrt(2), (2000, 1, size))
    imputed = observed + random.normal(size=(2000, count, size))
    within = np.broadcast_to(np.eye(size), (count, size, size))
    rejected = np.mean([joint_test(each, within, np.inf).p < 0.05 for each in imputed])
    assert rejected == pytest.approx(0.05, abs=0.015)


@pytest.fixture(scope="module")
def confounded():
    return simulated_study(1, rows=12_000)


def test_a_confounder_with_gaps_gives_the_exposure_no_effect(confounded):
    table = (
        FirstOrderModel.of(confounded, ABOUT, 2.5, Imputation(10))
        .effects()
        .set_index(["fit", "term"])
    )
    pooled, complete = table.loc["plain", "exposure"], table.loc["complete_cases", "exposure"]
    assert pooled.odds_ratio_low < 1 < pooled.odds_ratio_high
    assert (pooled.n, complete.n) == (len(confounded), len(confounded.dropna()))
    filled = confounded.fillna({"marker": confounded.marker.median(), "smoker": 0, "site": "north"})
    assert FirstOrderModel.of(filled, ABOUT, 2.5, Imputation()).effects().odds_ratio_low[0] > 1.3


def test_nor_does_it_make_the_exposure_a_useful_rung(confounded):
    tables = climb(
        confounded[:6000], {"known": "marker + age + smoker + site", "new": "+ exposure"}
    )
    pairs = tables["ladder_pairs"].set_index("sample")
    assert abs(pairs.auc_gain["cross_validation"]) < 0.004
    assert pairs.p["in_sample"] > 0.01


def test_a_planted_interaction_and_curve_survive_imputation():
    def extra(people):
        return 0.4 * people.marker * people.age + 0.3 * np.minimum(people.marker, 2) ** 2

    people = simulated_study(2, rows=12_000, extra=extra)
    table = interaction_table(people, VARIABLES, 3, None, Imputation(5)).set_index("term")
    assert table.detected["marker:age"]
    assert np.log(table.odds_ratio["marker:age"]) == pytest.approx(0.4 * MARKER_SD, rel=0.2)


@pytest.mark.parametrize("weighted", [False, True])
def test_the_quick_fits_to_later_imputations_are_as_good_as_full_ones(weighted):
    people, terms = (
        simulated_study(3, survey=True, extra=lambda each: 0.6 * each.marker * each.age),
        [(1, 2), (1, 3), (0, 1, 3)],
    )
    sample = AnalysisSample.of(people, people.exclusion == "", VARIABLES, Imputation(8), terms)
    basis = spline_basis(sample.datasets.first, VARIABLES)
    alone = [AnalysisSample(people, sample.rows, Datasets(each)) for each in sample.datasets]
    full = zip(
        *(ProductTests(basis, each, weighted).estimates(terms) for each in alone), strict=True
    )
    for quick, exact in zip(
        ProductTests(basis, sample, weighted).estimates(terms), map(pool, full), strict=True
    ):
        assert quick.estimate == pytest.approx(exact.estimate, abs=0.1 * exact.standard_error)
        assert quick.standard_error == pytest.approx(exact.standard_error, rel=0.04)


def test_held_out_rows_are_imputed_without_their_outcome_and_teach_nothing(confounded):
    train, held = confounded[:500], confounded[500:800]
    usual = impute(train, VARIABLES, Imputation(5), held_out=held).first
    flipped = impute(
        train, VARIABLES, Imputation(5), held_out=held.assign(case=1 - held.case)
    ).first
    pd.testing.assert_frame_equal(usual.drop(columns="case"), flipped.drop(columns="case"))
    moved = impute(
        train, VARIABLES, Imputation(5), held_out=held.assign(marker=held.marker + 5)
    ).first
    assert moved.marker[:500].tolist() == pytest.approx(usual.marker[:500].tolist())


def test_imputed_values_are_observed_ones_and_respect_a_predictors_scope():
    people = simulated_study(4, rows=600)
    people["packs"] = (people.smoker * (1 + people.index % 3)).mask(people.index % 4 == 0)
    people.loc[people.smoker == 0, "packs"] = 0
    packs = Variable(name="packs", kind="number", only_for={"smoker": "1"})
    for completed in impute(people, [*VARIABLES, packs], Imputation(5)):
        pd.testing.assert_frame_equal(completed.where(people.notna()), people, check_dtype=False)
        assert set(completed.marker.round(9)) == set(people.marker.dropna().round(9))
        assert set(completed.packs[completed.smoker == 0]) == {0}
        assert set(completed.packs[people.smoker == 1].round(9)) == {1, 2, 3}


def test_imputations_keep_the_differences_between_clusters():
    people, random = simulated_study(5, gaps=False), np.random.default_rng(0)
    people["cluster"] = people.index % 30
    truth = people.marker + random.normal(0, 1.5, 30)[people.cluster]
    lost = random.random(len(people)) < 0.4
    imputed = impute(people.assign(marker=truth.mask(lost)), VARIABLES, Imputation(5)).first.marker
    means = [values[lost].groupby(people.cluster).mean() for values in (imputed, truth)]
    assert np.polyfit(means[1], means[0], 1)[0] == pytest.approx(1, abs=0.12)


@pytest.mark.parametrize("fault", ["reference has no weight", "level has no cases"])
def test_a_level_that_the_weighted_data_cannot_estimate_has_no_odds_ratio(domain, fault):
    if fault == "level has no cases":
        people, blank = domain.assign(case=domain.case.mask(domain.site == "east", 0)), ["east"]
    else:
        people, blank = (
            domain.assign(weight=domain.weight * (domain.site != "north")),
            ["south", "east"],
        )
    table = (
        FirstOrderModel.of(people, ABOUT, 2.5, Imputation()).effects().query("fit == 'weighted'")
    )
    assert (
        table.term[table.odds_ratio.isna()].tolist()
        == table.term[table.note != ""].tolist()
        == blank
    )
