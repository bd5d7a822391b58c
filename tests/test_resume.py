"""The search under real processes, real MPI ranks and real signals."""

import errno
import os
import random
import re
import shutil
import signal
import subprocess
import time
from contextlib import suppress

import psutil
import pytest
from running import (
    ROOT,
    family,
    kill_all,
    rheumrisk,
    run,
    search_result,
    start,
    table,
    wait_until,
    write_study,
)

from rheumrisk.models.sampler import has_stan

# Constant mutation keeps new subsets coming, so that there is always work to interrupt.
SEARCH = {"population": 200, "mutation": 1, "generations": 30, "finalists": 0}
ENDLESS = {"generations": 100_000, "generations_per_job": 100_000}


@pytest.fixture(scope="module")
def projected(tmp_path_factory):
    folder = tmp_path_factory.mktemp("projected")
    rheumrisk(folder, "run", write_study(folder, search=SEARCH, terms={"order": 3}), "projection")
    return folder


@pytest.fixture
def workplace(projected, tmp_path_factory):
    """Makes a folder in which the stages before the search are done."""
    return lambda: shutil.copytree(projected, tmp_path_factory.mktemp("search"), dirs_exist_ok=True)


def command(folder, *extra, **search):
    study = write_study(folder, search=SEARCH | search, terms={"order": 3})
    return folder, "rheumrisk", "run", study, "search", *extra


def finish(folder, **search):
    run(*command(folder, **search))
    return search_result(folder / "out")


def progress(folder):
    found = re.search(r"generation (\d+) of", rheumrisk(folder, "status", "study.yaml"))
    return int(found[1]) if found else 0


def has_saved(folder):
    return list(folder.glob("out/search/checkpoints/*.npz"))


def ranks_of(process):
    ranks = []
    for each in family(process):
        with suppress(psutil.Error):
            if each.cmdline()[1:3] == ["-m", "rheumrisk.pipeline.search_job"]:
                ranks.append(each)
    return ranks


def test_ranks_and_job_length_change_no_byte(workplace):
    expected = finish(workplace())
    assert finish(workplace(), ranks=2, generations_per_job=11) == expected
    assert finish(workplace(), ranks=4) == expected


def test_a_chain_of_many_jobs_can_be_planned(workplace):
    output = run(*command(workplace(), "--dry-run", generations=400, generations_per_job=1))
    assert re.search(r"search_generations +400", output)


def test_twenty_kills_at_random_moments_change_no_byte(workplace):
    folder, chance = workplace(), random.Random(0)
    long = {"generations": 4000, "generations_per_job": 50}
    for kill in range(20):
        _, _, *arguments = command(folder, **long, ranks=1 + kill % 2)
        if kill % 3:
            process = start(folder, "rheumrisk", *arguments)
        else:
            plain = "search", "-s", ROOT / "Snakefile", "-c2", "--configfile", "study.yaml"
            process = start(folder, "snakemake", *plain)
        if kill % 5:
            wait_until(lambda: "Started: search" in (folder / "output.txt").read_text())
        if kill % 5 == 4:
            # However slow the machine, some kills come in the midst of the chain.
            wait_until(lambda: (folder / "output.txt").read_text().count("Started: search") > 2)
        time.sleep(chance.uniform(0, 2.5))
        assert process.poll() is None, (folder / "output.txt").read_text()
        if kill % 4 == 3:
            os.killpg(process.pid, signal.SIGINT)
            wait_until(lambda process=process: not family(process))
            assert "forkserver" not in (folder / "output.txt").read_text()
        kill_all(process)
    reached = progress(folder)
    assert reached > 0
    assert finish(folder, generations=reached + 10) == finish(workplace(), generations=reached + 10)


def test_more_generations_continue_and_fewer_recall_a_finished_search(workplace):
    folder = workplace()
    short = finish(folder, generations=12)
    assert "Continuing the search after generation 12" in run(*command(folder))
    assert search_result(folder / "out") == finish(workplace())
    best = table(folder / "out/search/history.tsv").best.iloc[-1]
    assert re.search(
        f"generation 30 of 30.*AUC {best:.4f}", rheumrisk(folder, "status", "study.yaml")
    )
    assert finish(folder, generations=12) == short
    assert "Continuing" not in run(*command(folder, crossover=0.5))


def test_a_live_run_is_respected_and_a_leftover_job_gives_way(workplace):
    folder = workplace()
    first = start(*command(folder, **ENDLESS))
    try:
        wait_until(lambda: has_saved(folder))
        assert "Another run is at work" in run(*command(folder, **ENDLESS), succeeds=False)
        assert "a run is at work" in rheumrisk(folder, "status", "study.yaml")
        assert first.poll() is None
        first.kill()
        first.wait()
        assert family(first)
        resumed = finish(folder)
        assert not family(first)
    finally:
        kill_all(first)
    assert resumed == finish(workplace())


@pytest.mark.parametrize("rank", [0, 1, "launcher"])
def test_ranks_stay_on_loopback_and_a_dead_one_ends_the_job(workplace, rank):
    folder = workplace()
    process = start(*command(folder, **ENDLESS, ranks=2))
    try:
        wait_until(lambda: has_saved(folder))
        sockets = [socket for each in family(process) for socket in each.net_connections()]
        listening = {socket.laddr.ip for socket in sockets if socket.status == psutil.CONN_LISTEN}
        assert listening <= {"127.0.0.1", "::1"}
        ranks = {int(each.environ()["PMI_RANK"]): each for each in ranks_of(process)}
        (ranks | {"launcher": ranks[0].parent()})[rank].kill()
        assert process.wait(60) != 0
        assert "An MPI rank of the search failed" in (folder / "output.txt").read_text()
        wait_until(lambda: not ranks_of(process), seconds=10)
    finally:
        kill_all(process)
    assert "Continuing" in run(*command(folder))


def test_a_launcher_of_another_mpi_is_named(workplace):
    folder = workplace()
    # Like a foreign launcher, this starts copies that the library cannot connect.
    (folder / "foreign").write_text('#!/bin/sh\nshift 2\n"$@" &\n"$@"\nwait\n')
    (folder / "foreign").chmod(0o755)
    launcher = "--set-resources", "search_generations:mpi_launcher='./foreign'"
    output = run(*command(folder, *launcher, ranks=2), succeeds=False)
    assert "rank 0 of 1: the launcher does not match the MPI library" in output
    assert not has_saved(folder)


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_full_disk_stops_the_search_and_loses_nothing(workplace, tmp_path, ranks):
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=6m", "tmpfs", tmp_path]).returncode:
        pytest.skip("needs the right to mount a small file system")
    try:
        folder = workplace()
        (folder / "out/search").mkdir()
        (folder / "out/search/checkpoints").symlink_to(tmp_path)
        finish(folder, generations=10)
        with pytest.raises(OSError, match=os.strerror(errno.ENOSPC)):
            (tmp_path / "filler").write_bytes(bytes(7 * 2**20))
        assert "The disk is full" in run(*command(folder, ranks=ranks), succeeds=False)
        (tmp_path / "filler").unlink()
        assert "after generation 10" in run(*command(folder, ranks=ranks))
        assert search_result(folder / "out") == finish(workplace())
    finally:
        subprocess.run(["umount", tmp_path], check=True)


@pytest.mark.skipif(not has_stan(), reason="PyStan has no build for this machine")
def test_stan_fitness_keeps_a_generations_finished_candidates_and_ignores_ranks(workplace):
    stan = {"fitness": "stan", "population": 24, "generations": 1}
    folder = workplace()
    process = start(*command(folder, **stan))
    wait_until(lambda: has_saved(folder), seconds=400)
    kill_all(process)
    status = rheumrisk(folder, "status", "study.yaml")
    assert 0 < int(re.search(r"generation 0 of 1, (\d+) subsets", status)[1]) < 24
    assert finish(folder, **stan) == finish(workplace(), **stan, ranks=2)
