"""SNP tests against R, and forests and subgroups on SIMULATED data."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from running import table
from scipy.stats import chi2_contingency, fisher_exact

from rheumrisk.analyses.snps import counts, subgroups
from rheumrisk.analyses.snps.associations import associations
from rheumrisk.analyses.snps.forests import Forests, shuffled_by_family
from rheumrisk.analyses.snps.panel import load_panel
from rheumrisk.analyses.snps.regression import additive_fits, risch_teng
from rheumrisk.analyses.snps.settings import Snps
from rheumrisk.errors import StudyError
from rheumrisk.variables import Variable


@pytest.fixture(scope="module")
def asthma(genetics, tmp_path_factory):
    people = pd.read_csv(genetics / "assoc/asthma.csv").rename(columns={"casecontrol": "case"})
    people.insert(0, "id", people.index.astype(str))
    path = tmp_path_factory.mktemp("asthma") / "genotypes.csv"
    people.filter(regex="^(id|rs|hopo)").to_csv(path, index=False)
    return load_panel(people, Snps(genotypes=str(path)))[0]


@pytest.mark.parametrize(("country", "file"), [(None, "asthma_tests"), ("UK", "asthma_tests_uk")])
def test_association_tests_match_r(genetics, asthma, country, file):
    expected = table(genetics / f"assoc/{file}.tsv")
    rows = (asthma.people.country == (country or asthma.people.country)).to_numpy()
    copies, case = asthma.copies[:, rows], asthma.case[rows]
    tallies = counts.count_genotypes(copies, case)
    found = counts.table_tests(tallies).join(additive_fits(copies, case, np.ones((len(case), 1))))
    assert asthma.snps.minor.tolist() == expected.minor.tolist()
    assert found.genotype_test.tolist() == expected.rule.tolist()
    assert counts.fisher_exact(tallies) == pytest.approx(expected.p_fisher, rel=1e-6)
    for ours, theirs in {
        "p_genotype": "p_rule",
        "p_trend": "p_trend",
        "beta": "beta_additive",
        "se": "se_additive",
    }.items():
        assert found[ours].tolist() == pytest.approx(
            expected[theirs].tolist(), rel=1e-4, abs=1e-9
        ), ours


def test_gee_matches_geepack(genetics):
    people = pd.read_csv(genetics / "assoc/families.csv").dropna(subset="affected")
    expected = table(genetics / "assoc/families_gee.tsv")
    given = (
        people[expected.snp].to_numpy().T,
        people.affected.to_numpy() == 2,
        np.ones((len(people), 1)),
    )
    found = additive_fits(*given, pd.factorize(people.familyid)[0])
    assert found.to_numpy() == pytest.approx(
        expected[["beta", "robust_se", "p_wald"]].to_numpy(), rel=1e-5
    )


def test_covariates_and_the_joint_model_match_statsmodels(asthma):
    people = asthma.people.fillna({"age": 40})
    tables = associations(
        asthma.__class__(people, asthma.snps, asthma.copies),
        [Variable(name="age", kind="number")],
        2,
        0,
    )
    called = ~np.isnan(asthma.copies[3])
    fit = sm.Logit(
        asthma.case[called],
        sm.add_constant(np.column_stack([people.age, asthma.copies[3]])[called]),
    ).fit(disp=0)
    assert tables["snp_associations"].loc[3, ["beta", "se"]].tolist() == pytest.approx(
        [fit.params[2], fit.bse[2]], rel=1e-5
    )
    assert set(tables["snp_joint_model"].id) == set(tables["snp_associations"].query("p < 0.05").id)


def test_carrier_and_hardy_weinberg_tests_by_hand():
    found = counts.table_tests(np.array([[[25, 50, 25], [10, 40, 50]], [[40, 1, 0], [20, 3, 1]]]))
    expected = (
        chi2_contingency([[25, 75], [10, 90]], correction=False).pvalue,
        fisher_exact([[40, 1], [20, 4]]).pvalue,
    )
    assert found.p_carrier.tolist() == pytest.approx(expected)
    assert found.p_hardy_weinberg[0] == 1


def test_risch_teng_holds_its_level_in_sibling_pairs_where_the_trend_test_does_not():
    random = np.random.default_rng(0)
    parents = random.random((2, 2, 4000, 300)) < 0.3
    children = [
        np.where(random.random((2, 4000, 300)) < 0.5, *parents).sum(axis=0) for _ in range(2)
    ]
    copies = np.hstack([children[0], children[1][:, :100]]).astype(float)
    families = np.r_[np.arange(300), np.arange(100)]
    assert (risch_teng(copies, families < 100, families) < 0.05).mean() == pytest.approx(
        0.05, abs=0.012
    )
    assert (counts.trend_test(counts.count_genotypes(copies, families < 100)) < 0.05).mean() > 0.068


def test_on_noise_only_the_papers_forest_looks_good():
    random = np.random.default_rng(0)
    x = random.binomial(2, random.uniform(0.1, 0.5, 5742), (740, 5742)).astype(np.float32)
    forests, case = Forests(x, np.arange(740), seed=0), np.arange(740) % 2 == 0
    nested, leaky = (
        forests.cross_validate(case, [500]).iloc[0],
        forests.ranked_first(case, 500).iloc[0],
    )
    print("noise", nested.to_dict(), leaky.auc)
    assert nested.auc_low < 0.5 < nested.auc_high
    assert leaky.auc_low > 0.6
    assert forests.overlap_of_halves(case, [500]).p[0] > 0.01


def test_fewer_clusters_than_folds_are_refused():
    forests = Forests(np.zeros((60, 2)), np.arange(60) % 3, seed=0)
    with pytest.raises(StudyError, match="the 3 clusters cannot be divided into 5 folds"):
        forests.cross_validate(np.arange(60) % 2 == 0, [1])


def test_a_shuffle_frees_the_outcome_from_family_size_and_keeps_siblings_alike():
    families = np.r_[np.arange(600), np.arange(200)]
    shuffled = shuffled_by_family(families < 200, families, np.random.default_rng(0))
    assert (shuffled[:200] == shuffled[600:]).all()
    assert shuffled[:200].mean() == pytest.approx(shuffled[200:600].mean(), abs=0.1)


def test_twins_in_one_fold_give_nothing_away_and_real_snps_are_found():
    random = np.random.default_rng(1)
    x, families = (
        random.binomial(2, 0.3, (250, 100)).repeat(2, axis=0).astype(float),
        np.arange(500) // 2,
    )
    x[random.random(x.shape) < 0.02] = np.nan
    noise = Forests(x, families, seed=0).cross_validate(families % 2 == 0, [50]).iloc[0]
    assert noise.auc_low < 0.5 < noise.auc_high
    real = np.nansum(x[:, :3], axis=1) + random.normal(0, 0.7, 500) > 2
    top, chance = Forests(x, families, seed=0).cross_validate(real, [3]).auc
    assert top > 0.8 > chance + 0.1
    assert Forests(x, families, seed=0).overlap_of_halves(real, [3]).p[0] < 0.01


def test_subgroups_are_found_where_they_are_and_not_in_a_gradient_of_severity():
    def p(features):
        return subgroups.p_value(features, subgroups.cluster(features), seed=0)

    random = np.random.default_rng(0)
    kinds = (np.arange(120) % 2 == 0)[:, None] == (np.arange(10) < 5)
    assert p(random.random(kinds.shape) < np.where(kinds, 0.85, 0.1)) < 0.05
    gradients = [
        random.normal(size=(120, 1)) + random.normal(size=(120, 10)) > 0.6 for _ in range(12)
    ]
    assert sum(p(features) < 0.05 for features in gradients) <= 2
