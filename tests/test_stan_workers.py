import os
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil
import pytest

from rheumrisk.errors import StudyError
from rheumrisk.estimation.linear_predictor import with_intercept
from rheumrisk.estimation.logistic import Bernoulli
from rheumrisk.estimation.newton import fit_mode
from rheumrisk.estimation.priors import centred_prior
from rheumrisk.models.bends import NO_BENDS
from rheumrisk.models.stan_data import stan_data

stan = pytest.importorskip("rheumrisk.models.stan", exc_type=ImportError)


def problem(seed):
    random = np.random.default_rng(seed)
    x = random.normal(size=(200, 2))
    model = (
        with_intercept(x),
        Bernoulli(random.logistic(size=200) < x[:, 0] * (seed - 1)),
        centred_prior(2),
    )
    return *model, fit_mode(*model)


def draws(seed, count=50, effort=0):
    size = {"chains": 2, "draws": count, "cores": 1}
    return stan.sample(*problem(seed), **size, effort=effort, seed=seed).coefficients


def workers():
    running = [each for each in psutil.Process().children() if each.status() != "zombie"]
    return [each for each in running if "stan_worker" in " ".join(each.cmdline())]


@pytest.mark.parametrize("effort", [0, 3])
def test_the_draws_are_those_of_pystans_own_sample(effort, tmp_path):
    stan.compile_program()
    design, y, prior, mode = problem(3)
    np.savez(tmp_path / "data.npz", **stan_data(design, y, prior, mode, NO_BENDS))
    settings = stan._tuning(effort, 3) | {"num_samples": 50}
    script = f"""
import httpstan.cache, numpy, stan
fits = dict()
httpstan.cache.dump_fit, httpstan.cache.load_fit = lambda f, n: fits.update([(n, f)]), fits.__getitem__
data = dict((name, value.tolist()) for name, value in numpy.load("data.npz").items())
# stan.build would check the program again, with a call of stanc that can time out.
program = "models/{stan._folder().name}", {stan.PROGRAM!r}
model = stan.model.Model(*program, data, ("z",), ("z.1", "z.2", "z.3"), ([3],), 3)
numpy.save("z.npy", model.sample(num_chains=1, **{settings})["z"])
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True, capture_output=True)
    expected = mode.coefficients + np.load(tmp_path / "z.npy").T @ mode.root.T
    assert draws(3, effort=effort)[0] == pytest.approx(expected, abs=1e-12)


def test_fits_in_threads_and_after_them_equal_those_made_alone():
    alone = [draws(seed) for seed in range(4)]
    with ThreadPoolExecutor(3) as threads:
        assert np.array_equal(list(threads.map(draws, range(4))), alone)
    assert np.array_equal(draws(0), alone[0])


def test_workers_are_reused_and_hold_no_socket():
    draws(0)
    before = workers()
    draws(1)
    assert before
    assert workers() == before
    # Without its standard error, which the test runner may have made a socket.
    assert not [c for each in before for c in each.net_connections("all") if c.fd > 2]


def test_a_long_temporary_folder_works_and_is_left_empty(tmp_path, monkeypatch):
    expected, folder = draws(0), tmp_path / ("long" * 40)
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    assert np.array_equal(draws(0), expected)
    assert not list(folder.iterdir())


def once_sampling(action):
    """A stand-in for the progress report, which acts at the first one."""
    waiting = [action]
    return lambda *_: waiting and waiting.pop()()


def test_a_killed_worker_is_an_error_and_the_next_fit_is_right(monkeypatch):
    expected = draws(0)
    killed = workers()
    kill = once_sampling(lambda: [each.kill() for each in killed])
    monkeypatch.setattr(stan.Progress, "report", kill)
    with pytest.raises(StudyError, match="ended with code -9"):
        draws(0, count=10**7)
    # An idle worker that is still dying would be taken for a live one.
    assert not psutil.wait_procs(killed, timeout=60)[1]
    assert np.array_equal(draws(0), expected)


def test_ctrl_c_stops_the_chains_and_the_next_fit_is_right(monkeypatch, request):
    expected = draws(0)
    before = len(workers())
    # A suite that was started in the background ignores the signal.
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, usual))
    interrupt = once_sampling(lambda: os.kill(os.getpid(), signal.SIGINT))
    monkeypatch.setattr(stan.Progress, "report", interrupt)
    with pytest.raises(KeyboardInterrupt):
        draws(0, count=10**7)
    assert len(workers()) == before - 1
    assert np.array_equal(draws(0), expected)


def test_a_busy_worker_ends_with_its_killed_parent(tmp_path):
    script = """
import test_stan_workers as t
t.stan.Progress.report = t.once_sampling(lambda: print(t.workers()[0].pid, flush=True))
t.draws(0, count=10**7)
"""
    folder, env = Path(__file__).parent, os.environ | {"TMPDIR": str(tmp_path)}
    command = [sys.executable, "-c", script]
    with subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    left = psutil.wait_procs([worker], timeout=5)[1]
    assert all(each.status() == "zombie" for each in left)
    assert not list(tmp_path.iterdir())
