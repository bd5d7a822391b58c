"""A scan of NHANES: each variable's cycles, weights and people, and files that fail."""

import os
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pandas as pd
import pytest
import yaml
from codebook_pages import write_with_page
from running import ROOT, kill_all, rheumrisk, start, table, wait_until
from scan_study import check_ready_study, scanned, statuses
from scan_survey import PEOPLE, measured, survey_study, write_cycle, write_survey
from test_slurm import CLUSTER

from rheumrisk.analyses.scan.candidates import plan_scan
from rheumrisk.analyses.scan.targets import rules_for
from rheumrisk.config import parse_study, read_settings
from rheumrisk.errors import StudyError
from rheumrisk.nhanes.codebook import Entry, Target
from rheumrisk.nhanes.index import index

VARIABLES = ["LBXBPB", "LBDBPBSI", "LBXTHG", "LBDTHGLC", "URXUCD", "LBXFER", "MCQ160N", "RIDAGEYR"]


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    write_survey(folder := tmp_path_factory.mktemp("survey"))
    return folder


@pytest.fixture(scope="module")
def made(survey):
    study = survey_study(survey, VARIABLES)
    study["scan"]["vibration"] = {"among": ["ethnicity", "male"], "top": 3}
    return scanned(study)


def test_only_exposures_are_tested_and_the_planted_one_replicates(made):
    assert statuses(made) == dict.fromkeys(["LBXBPB", "URXUCD", "LBXFER"], "tested") | {
        "LBDBPBSI": "a copy of another variable",
        "LBXTHG": "mostly undetectable",
        "LBDTHGLC": "not an exposure",
        "MCQ160N": "part of the outcome",
        "RIDAGEYR": "an adjuster",
    }
    # Without creatinine, urine cadmium would be a finding too.
    assert made["scan"].query("q < 0.05").variable.tolist() == ["LBXBPB"]
    assert made["scan"].variable[made["scan"].replicated].tolist() == ["LBXBPB"]
    # Sex cannot be varied for a variable of women.
    models = made["scan_vibration"].set_index("variable").models
    assert models.to_dict() == {"LBXBPB": 4, "URXUCD": 4, "LBXFER": 2}


@pytest.mark.parametrize("variable", ["LBXBPB", "URXUCD", "LBXFER"])
def test_a_ready_study_has_the_same_cycles_weights_and_people(made, variable):
    check_ready_study(made, variable)


def test_one_of_the_first_two_cycles_alone_takes_its_two_year_weights(tmp_path):
    write_cycle(tmp_path, "", 0)
    ids, random = write_cycle(tmp_path, "B", 1), np.random.default_rng(0)
    write_with_page(tmp_path, "VID_B", ids, LBDVIDMS=measured(random.normal(60, 9, PEOPLE)))
    cycles = {"cycles": ["1999-2000", "2001-2002"]}
    made = scanned(survey_study(tmp_path, "LBDVIDMS", cycles, outcome="asthma"))
    assert made["scan"].cycles.item() == "2001-2002"
    check_ready_study(made, "LBDVIDMS")


def test_a_bad_or_missing_file_costs_only_its_own_cycle_or_variables(survey, tmp_path):
    shutil.copytree(survey, folder := tmp_path / "survey")
    (folder / "PBCD_H.xpt").write_bytes((survey / "PBCD_H.xpt").read_bytes()[:-333])
    (folder / "FERTIN_I.htm").unlink()
    write_with_page(folder, "PBCD_J", range(2101, 2801), LBXBPB=measured([1, 2], "Lead (mg/dL)"))
    made = scanned(survey_study(folder, ["LBXBPB", "LBXFER"]))
    assert statuses(made) == {"LBXBPB": "tested", "LBXFER": "its file could not be read"}
    assert made["scan_files"].dropna(subset="problem").file.tolist() == ["FERTIN_I", "PBCD_H"]
    lead = made["scan"].iloc[0]
    assert lead.cycles == "2011-2012 2015-2016"
    assert pd.isna(lead.replicated)
    assert "cut off" in lead.note
    assert "Its unit differs" in lead.note


def test_rules_keep_those_whom_every_cycle_covers():
    def rules(*cycles):
        entries = [Entry("X", "", "", [Target(*each) for each in cycle], []) for cycle in cycles]
        return rules_for(entries, pd.DataFrame({"age": [20, 80], "male": [0, 1]}))

    assert rules([((0, 1), 12, 150)]) == []
    assert rules([((0, 1), 40, 150)], [((0, 1), 6, 59)]) == ["age >= 40", "age <= 59"]
    assert rules([((0, 1), 1, 5), ((0,), 12, 49)]) == ["male == 0", "age <= 49"]
    assert rules([((0,), 12, 49), ((1,), 40, 150)]) == [
        "(male == 0 and age <= 49) or (male == 1 and age >= 40)"
    ]


def test_the_shipped_plan_accounts_for_every_laboratory_variable_of_its_cycles():
    study = parse_study(read_settings(ROOT / "config/scan.yaml"))
    plan, tables = plan_scan(study, study.scan.variables), index().tables
    candidates = {(each.name, each.table): each for job in plan.jobs.values() for each in job}
    planned = {name for name, _ in candidates} | {each.variable for each in plan.left_out}
    for name, files in index().files.items():
        held = [tables[f] for f in files if tables[f].cycle in study.data.nhanes.named_cycles]
        assert name in planned or not any(each.component == "laboratory" for each in held), name
    # One name is haematocrit in one table and hydroxycotinine in another.
    assert {("LBXHCT", "CBC"), ("LBXHCT", "COT")} <= set(candidates)
    assert candidates["URXUCD", "UM"].tables["2011-2012"] == "UHM"
    assert [table for name, table in candidates if name == "urine_creatinine"] == ["ALB_CR"]
    assert not candidates["LBXCOT", "COT"].in_urine


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("labratory", "Did you mean 'laboratory'"),
        ("all", "The components are demographics, dietary"),
        ("LBXCRP", "in none of the study's cycles. It is in 1999-2000"),
        ("RXQ_RX", "several rows a person"),
    ],
)
def test_a_name_that_cannot_be_scanned_is_refused_before_any_job(entry, message):
    with pytest.raises(StudyError, match=message):
        parse_study(survey_study("cdc", entry))


def test_real_variables_have_the_estimates_of_svyglm(nhanes_folder):
    expected = table(ROOT / "tests/reference/scan.tsv").query("source == 'nhanes'")
    cycles = {"cycles": ["2011-2012", "2013-2014", "2015-2016"]}
    study = survey_study(nhanes_folder, list(expected.variable), cycles)
    study["scan"]["adjust"].append("ethnicity")
    found = scanned(study | {"outcome": "rheumatoid_arthritis"})["scan"].set_index("variable")
    columns = ["n", "estimate", "low", "high", "p"]
    np.testing.assert_allclose(found.loc[expected.variable, columns], expected[columns], rtol=2e-5)
    assert found.cautious_p["LBXHE2"] > found.p["LBXHE2"]


@pytest.mark.slow
def test_a_scan_for_death_keeps_the_horizons_that_a_variables_cycles_reach(nhanes_folder):
    cycles = {"cycles": ["2007-2008", "2015-2016"]}
    changes = {"outcome": "death", "follow_up": {"horizons": [10]}}
    made = scanned(survey_study(nhanes_folder, ["LBXHSCRP", "egfr"], cycles, **changes))
    assert made["scan"].set_index("variable").cycles["LBXHSCRP"] == "2015-2016"
    check_ready_study(made, "LBXHSCRP")


@pytest.mark.slow
def test_a_failed_download_is_tried_again_by_the_next_run(nhanes_folder, tmp_path):
    (mirror := tmp_path / "mirror").mkdir()

    def serve(*tables):
        for name in tables:
            for path in nhanes_folder.glob(f"{name}_I.*"):
                shutil.copy(path, mirror)

    def run():
        cache = {"XDG_CACHE_HOME": str(tmp_path / "cache")}
        output = rheumrisk(tmp_path, "run", "study.yaml", "scan", env=os.environ | cache)
        return output, set(table(tmp_path / "out/tables/scan.tsv").table)

    handler = partial(SimpleHTTPRequestHandler, directory=mirror)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        source, cycles = f"http://127.0.0.1:{server.server_port}", {"cycles": ["2015-2016"]}
        study = survey_study(source, ["GHB", "HDL"], cycles, results="out")
        (tmp_path / "study.yaml").write_text(yaml.safe_dump(study))
        serve("DEMO", "MCQ", "GHB")
        assert run()[1] == {"GHB"}
        assert "404" in table(tmp_path / "out/tables/scan_files.tsv").problem.dropna().item()
        serve("HDL")
        output, tested = run()
        assert tested == {"GHB", "HDL"}
        assert "scan GHB" not in output
        assert "Started" not in run()[0]
        server.shutdown()


def table_jobs(states):
    listing = ["squeue", "--noheader", f"--states={states}", "--format=%i %k"]
    rows = map(str.split, subprocess.check_output(listing, text=True).splitlines())
    return [job for job, comment in rows if "scan_table" in comment]


@pytest.mark.cluster
def test_a_scan_on_slurm_gives_the_same_tables_after_a_scancel(survey, tmp_path_factory):
    cluster, local = tmp_path_factory.mktemp("cluster"), tmp_path_factory.mktemp("local")
    study = survey_study(survey, ["LBXBPB", "URXUCD"], results="out")
    study["scan"]["vibration"] = {"among": "ethnicity", "top": 1}
    for folder in (cluster, local):
        (folder / "study.yaml").write_text(yaml.safe_dump(study))
    earlier = set(table_jobs("all"))
    running = start(cluster, "rheumrisk", "run", "study.yaml", "scan", *CLUSTER)
    try:
        cancelled = wait_until(lambda: table_jobs("RUNNING"), seconds=600)[0]
        subprocess.run(["scancel", cancelled], check=True)
        assert running.wait(1500) == 0, (cluster / "output.txt").read_text()[-4000:]
    finally:
        kill_all(running)
    assert cancelled in table_jobs("CANCELLED")
    assert len(set(table_jobs("COMPLETED")) - earlier) == 2

    rheumrisk(local, "run", "study.yaml", "scan")
    for name in ("scan", "scan_log", "scan_vibration_models"):
        path = f"out/tables/{name}.tsv"
        assert (cluster / path).read_bytes() == (local / path).read_bytes(), name
