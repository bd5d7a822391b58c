"""Each further analysis's shipped study, from its file to its report."""

import re

import pytest
from browser import opened
from running import ROOT, rheumrisk, table

pytestmark = pytest.mark.slow


def ran(folder, name, *settings):
    arguments = [part for setting in settings for part in ("--set", setting)]
    rheumrisk(folder, "run", ROOT / f"config/{name}.yaml", "--set", "results=out", *arguments)
    with opened(folder / "out/report.html") as page:
        text = page.text_content("body")
        assert not re.search(r"\b(nan|None|inf)\b", page.inner_text("main"))
    assert ("These data are simulated" in text) == (not settings)
    return lambda name: table(folder / f"out/tables/{name}.tsv")


def test_the_nhanes_ladder_has_parity_for_women_only(tmp_path, nhanes_folder):
    tables = ran(tmp_path, "ladder", f"data.nhanes.source={nhanes_folder}")
    assert tables("ladder_effects").query("term == 'parity'").stratum.tolist() == ["Female"]
    assert tables("ladder_rungs").groupby(["stratum", "sample"]).n.nunique().max() == 1


def test_the_diabetes_study_needs_no_code_and_never_mentions_arthritis(tmp_path, nhanes_folder):
    tables = ran(tmp_path, "diabetes", f"data.nhanes.source={nhanes_folder}")
    assert tables("comparison").query("recommended").auc.item() > 0.8
    assert "arthritis" not in (tmp_path / "out/report.html").read_text()


def test_the_mortality_study_validates_five_years_and_skips_ten(tmp_path, nhanes_folder):
    lighter = "models=[spline_pairs]", "posterior.method=laplace", "imputations=5"
    tables = ran(tmp_path, "mortality", f"data.nhanes.source={nhanes_folder}", *lighter)
    found = tables("performance").set_index(["sample", "horizon"])
    # R's spline Cox model has 0.8841 on the same folds.
    assert found.c_index_overall["cross_validation", 10] > 0.8841
    assert found.auc["external", 5] > 0.85
    assert "followed as far" in found.skipped["external", 10]


def test_the_genetic_ladder_recovers_hla_by_smoking(tmp_path):
    effect = ran(tmp_path, "genetic-ladder")("ladder_effects").set_index("term").loc["smoking:hla"]
    assert 1 < effect.odds_ratio_low < 1.8 < effect.odds_ratio_high
    assert table(tmp_path / "out/scores/log.tsv").used.all()


def test_the_small_study_reports_each_model(tmp_path):
    tables = ran(tmp_path, "priors")
    assert tables("prior_validation").model.tolist() == ["vague", "informative", "random_forest"]
    assert tables("published")[["n", "cases"]].iloc[0].tolist() == [46, 7]


def test_gprob_is_calibrated_in_its_simulated_patients(tmp_path):
    patients = ran(tmp_path, "gprob")("gprob_summary").set_index("sample").loc["patients"]
    assert patients.slope == pytest.approx(1, abs=0.15)
    assert "SIMULATED" in table(tmp_path / "out/gprob/diagnoses.tsv").note[0]


def test_the_snp_study_finds_its_planted_snps_and_subgroups(tmp_path):
    tables = ran(tmp_path, "snps")
    assert (
        len(
            {f"sim{n}00" for n in range(1, 6)}
            & set(tables("snp_associations").query("q < 0.05").id)
        )
        >= 3
    )
    assert tables("snp_overlap").p[0] < 0.05
    assert tables("snp_subgroups").p.item() < 0.05
