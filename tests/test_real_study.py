"""The main study, whole, on the real survey files."""

import json
import re

import arviz
import numpy as np
import pytest
from running import ROOT, run, table
from test_fitness import plain_scores

from rheumrisk.search import ModeFitness

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def results(tmp_path_factory, nhanes_folder):
    folder = tmp_path_factory.mktemp("real")
    source = "data=" + json.dumps({"nhanes": {"source": str(nhanes_folder)}})
    run(
        folder,
        "snakemake",
        "-s",
        ROOT / "Snakefile",
        "--cores",
        2,
        "--config",
        source,
        timeout=1800,
    )
    return folder / "results/ra-nhanes"


@pytest.fixture(scope="module")
def components(results):
    return dict(np.load(results / "projection/components.npz"))


def test_the_projection_is_like_the_papers(results):
    assert table(results / "cohort/flow.tsv").remaining.iloc[-1] == 17_329
    eigenvalues = table(results / "projection/eigenvalues.tsv")
    kept = eigenvalues[eigenvalues.eigenvalue > 1]
    assert len(eigenvalues) == 489
    assert 51 <= len(kept) <= 54
    assert kept.share.sum() == pytest.approx(0.923, abs=0.005)


def test_the_test_auc_is_like_the_papers_and_validation_is_marked(results):
    rows = table(results / "tables/performance.tsv").set_index(["model", "sample"])
    assert rows.loc["famd_ga", "test"].binormal_auc == pytest.approx(0.805, abs=0.03)
    assert rows.loc["famd_ga", "test"][["n", "cases", "chosen_on"]].tolist() == [4332, 286, False]
    assert rows.loc["famd_ga", "validation"].chosen_on


def test_the_saved_draws_have_converged(results):
    draws = arviz.from_netcdf(results / "posterior/draws.nc")
    assert draws.posterior.sizes["chain"] == 8
    assert draws.posterior.sizes["column"] == table(results / "search/selected.tsv").selected.sum()
    assert arviz.rhat(draws).beta.max() < 1.01


def test_the_reconstruction_is_like_the_papers(results):
    terms = table(results / "tables/reconstruction.tsv").set_index("term")
    assert len(terms) == 489
    assert terms.odds_ratio[["age", "age:bmi", "bmi"]].tolist() == pytest.approx(
        [1.064, 1.065, 1.02], abs=0.02
    )
    assert terms.probability.is_monotonic_decreasing
    assert terms.odds_ratio_0_to_1["male"] == pytest.approx(terms.odds_ratio["male"] ** 2, abs=1e-3)


def test_the_search_beats_all_components_and_as_many_random_subsets(results, components):
    history = table(results / "search/history.tsv")
    fitness = ModeFitness(**components)
    masks = np.random.default_rng(0).random((history.new_subsets.sum(), fitness.columns)) < 0.5
    masks[:, :7] = masks[0] = True
    assert len(history) == 200
    assert history.best.iloc[-1] > fitness(masks).max() + 0.005


def test_the_fast_fitness_is_accurate_on_the_real_components(results, components):
    masks = np.random.default_rng(1).random((100, components["x_train"].shape[1])) < 0.5
    masks[:50, :7] = True
    assert ModeFitness(**components)(masks) == pytest.approx(
        plain_scores(**components, masks=masks), abs=2e-4
    )
    finalists = table(results / "search/finalists.tsv")
    assert (finalists.stan_auc - finalists.mode_auc).abs().max() < 0.002


def test_the_report_sets_our_numbers_beside_the_papers(results):
    text = re.sub(r"<[^>]+>", " ", (results / "report.html").read_text())
    assert re.search(r"17,329\s+17,366", text)
    assert table(results / "data/files.tsv").sha256[0] in text
    assert "These data are simulated" not in text


def test_the_recommended_model_beats_the_papers_by_a_hundredth(results):
    rows = table(results / "tables/performance.tsv").query("sample == 'cross_validation'")
    assert len(rows) == 8
    assert rows[rows.recommended].auc.item() - rows[rows.model == "famd_ga"].auc.item() >= 0.01


def test_the_saved_models_risks_are_right_in_each_age_band_of_all_adults(results):
    bands = table(results / "tables/subgroups.tsv")
    bands = bands.query("variable == 'Age' and sample == 'cross_validation' and not weighted")
    assert (
        bands.n.sum()
        == 20_393
        == json.loads((results / "model.json").read_text())["applies_to"]["n"]
    )
    assert bands.predicted.between(bands.observed_low, bands.observed_high).all()
    assert 22_186 in table(results / "tables/validation.tsv").n.tolist()


def test_only_one_interaction_holds_where_the_reconstruction_flags_scores_on_nothing(results):
    tests = table(results / "tables/interactions.tsv").set_index("term")
    assert set(tests.index[tests.detected]) == {
        "age:black",
        "age:gout",
        "ipr:smoking:mexican_american",
    }
    assert tests.index[tests.confirmed].tolist() == ["age:black"]
    assert tests.p["age:bmi"] > 0.1
    assert table(results / "tables/null_reconstruction.tsv").flagged.median() > 100


def test_weighted_prevalence_is_the_reference_value(results):
    weighted = table(results / "tables/prevalence.tsv").query("weighted").set_index("population")
    assert weighted.prevalence[["cohort", "uncertain_as_controls"]].tolist() == pytest.approx(
        [0.050, 0.039], abs=5e-4
    )
