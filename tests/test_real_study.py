"""The main study, whole, on the real survey files."""

import json
import re

import arviz
import numpy as np
import pytest
from running import ROOT, run, table
from test_fitness import plain_scores

from rheumrisk.search import ModeFitness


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
