"""The demo on a real Slurm cluster, which `.ci/slurm start` provides."""

import subprocess

import pytest
from running import ROOT, kill_all, rheumrisk, search_result, start, wait_until, write_study

pytestmark = pytest.mark.cluster

# Long enough to be caught in the middle.
SEARCH = {
    "population": 500,
    "mutation": 1,
    "generations": 800,
    "generations_per_job": 400,
    "finalists": 2,
}
CLUSTER = "--profile", ROOT / "profiles/slurm", "--slurm-init-seconds-before-status-checks", 1


def searches(states="RUNNING"):
    """The id, CPUs and name of each of the queue's jobs that search the paper's split."""
    listing = ["squeue", "--noheader", f"--states={states}", "--format=%i %C %j %k"]
    rows = [line.split() for line in subprocess.check_output(listing, text=True).splitlines()]
    return [row[:3] for row in rows if "search_generations" in row[3] and "folds" not in row[3]]


def last_save(folder):
    return max(
        (path.stat().st_mtime for path in folder.glob("out/search/checkpoints/*.npz")), default=0
    )


def test_a_cancelled_and_a_killed_run_end_as_an_undisturbed_local_one(tmp_path_factory):
    cluster, local = tmp_path_factory.mktemp("cluster"), tmp_path_factory.mktemp("local")
    shared = {"terms": {"order": 2}}
    study = write_study(cluster, search=SEARCH | {"ranks": 2}, **shared)
    arguments = "-s", ROOT / "Snakefile", *CLUSTER, "--configfile", study

    first = start(cluster, "snakemake", "search", *arguments)
    try:
        wait_until(lambda: last_save(cluster), seconds=600)
        ((cancelled, cpus, _),) = searches()
        assert cpus == "2"
        subprocess.run(["scancel", cancelled], check=True)
        ((retry, _, name),) = wait_until(
            lambda: [job for job in searches() if job[0] != cancelled], 300
        )
        # Frozen, the job outlives its killed run for as long as the test needs.
        saved = last_save(cluster)
        wait_until(lambda: last_save(cluster) > saved)
        subprocess.run(["scontrol", "suspend", retry], check=True)
    finally:
        kill_all(first)
    assert "Continuing the search" in (cluster / "out/logs/search_to_400.log").read_text()

    output = rheumrisk(cluster, "run", study, *CLUSTER, timeout=3000)
    assert "Cancelling the interrupted run's Slurm jobs" in output
    assert {cancelled, retry} <= {job[0] for job in searches("CANCELLED") if job[2] == name}
    assert (cluster / "out/report.html").exists()

    rheumrisk(local, "run", write_study(local, search=SEARCH, **shared))
    assert search_result(cluster / "out") == search_result(local / "out")
    for path in local.glob("out/tables/*.tsv"):
        assert path.read_bytes() == (cluster / path.relative_to(local)).read_bytes(), path.name
