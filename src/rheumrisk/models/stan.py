"""Sampling with PyStan. No other module imports it."""

import dataclasses
import io
import multiprocessing
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import redirect_stderr, redirect_stdout
from functools import cache, partial
from pathlib import Path
from typing import Any
from unittest import mock

import httpstan.cache
import httpstan.models
import httpstan.services_stub
import numpy as np
import stan

from rheumrisk.arrays import Booleans, Floats
from rheumrisk.errors import StudyError
from rheumrisk.files import locked
from rheumrisk.models.logistic import Mode, Prior, centred_prior
from rheumrisk.processes import follow_parent
from rheumrisk.progress import Progress, log

PROGRAM = Path(__file__).with_name("logistic.stan").read_text()
# A window of no length never ends, so that only the step size is adapted.
_FIXED_METRIC = {"init_buffer": 0, "window": 0, "term_buffer": 0}
EFFORTS: list[dict[str, float]] = [
    # On a near-normal posterior, three long steps cross it. A high gamma holds the step near its
    # first guess, as so short a warm-up would otherwise leave each chain with a noisy one.
    {"num_warmup": 20, "delta": 0.65, "gamma": 2, "max_depth": 2, **_FIXED_METRIC},
    {"num_warmup": 150, "delta": 0.9, **_FIXED_METRIC},
    {"num_warmup": 1000, "delta": 0.99},
]

# PyStan runs on one thread of its own. That gives it an event loop, which it lacks in a notebook.
# Workers are forked there too: Stan sets up its gradients only for the thread that loaded it.
_STAN_THREAD = ThreadPoolExecutor(1)


def compile_program() -> None:
    """Compile the program unless it is in the user's cache. Safe to call from many processes."""
    folder = httpstan.cache.model_directory(httpstan.models.calculate_model_name(PROGRAM))
    # httpstan would take the file left by an interrupted compile for a finished one.
    finished = folder / "finished"
    if finished.exists():
        return
    with locked(folder.with_suffix(".lock")), tempfile.TemporaryDirectory() as scratch:
        if finished.exists():
            return
        log.info("Compiling the Stan program. This takes about a minute, once.")
        shutil.rmtree(folder, ignore_errors=True)
        # In a process of its own, because the compiler litters the working directory.
        command = [sys.executable, "-c", f"import {__name__} as module; module._built(1)"]
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True, check=False)
        if done.returncode:
            log.debug(done.stderr)
            raise StudyError(
                "Stan's program did not compile; it needs a C++ compiler and 2 GB of memory. "
                "Install g++, or set posterior.method: laplace."
            )
        finished.touch()


@cache
def start_workers(count: int) -> ProcessPoolExecutor:
    """The processes that run chains. httpstan's own take every core, and outlive their parent."""
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), follow_parent)
    _STAN_THREAD.submit(pool.submit, int).result().result()
    return pool


def sample(
    design: Floats,
    y: Booleans,
    prior: Prior,
    mode: Mode,
    *,
    chains: int,
    draws: int,
    effort: int,
    seed: int,
    cores: int,
) -> tuple[Floats, Booleans]:
    """Coefficients by chain and draw, and which draws diverged. `effort` indexes `EFFORTS`."""
    compile_program()
    # Stan's adaptation is drawn towards ten times the step that it is given.
    settings = EFFORTS[effort] | {"num_samples": draws, "stepsize": _step(design.shape[1]) / 10}
    data = _data(design, y, prior, mode.coefficients, mode.root)
    call, workers = httpstan.services_stub.call, start_workers(min(cores, chains))
    fits: dict[str, bytes] = {}

    def run() -> Any:
        model = dataclasses.replace(_built(design.shape[1]), random_seed=seed)
        return model.sample(num_chains=chains, **settings)

    # The data go straight to the chains, as JSON would cost more than sampling a small model.
    # Fits stay in memory, and sockets in a folder of their own: httpstan would keep both for ever.
    with (
        tempfile.TemporaryDirectory(prefix="") as sockets,
        mock.patch(
            "httpstan.services_stub.tempfile", mkstemp=partial(tempfile.mkstemp, dir=sockets)
        ),
        mock.patch("httpstan.services_stub.call", lambda *a, **k: call(*a, **k | {"data": data})),
        mock.patch("httpstan.services_stub.executor", workers),
        mock.patch("httpstan.cache.dump_fit", lambda fit, name: fits.update({name: fit})),
        mock.patch("httpstan.cache.load_fit", fits.__getitem__),
        redirect_stdout(io.StringIO()),
        redirect_stderr(_SamplingProgress()),
    ):
        try:
            fit = _STAN_THREAD.submit(run).result()
        except BaseException:
            workers.shutdown(wait=False, cancel_futures=True)
            start_workers.cache_clear()
            raise

    def by_chain(name: str) -> Floats:
        # PyStan interleaves the chains along its last axis.
        return np.asarray(fit[name]).reshape(-1, draws, chains).transpose(2, 1, 0)

    return mode.coefficients + by_chain("z") @ mode.root.T, by_chain("divergent__")[..., 0] > 0


def _step(width: int) -> float:
    """The best leapfrog step on a standard normal falls as the fourth root of its dimension."""
    return min(0.9, 1.9 / width**0.25)


def _data(design: Floats, y: Booleans, prior: Prior, mode: Floats, root: Floats) -> dict[str, Any]:
    size = {"N": len(y), "K": len(mode)}
    normal = {"prior_mean": prior.mean, "prior_sd": prior.sd}
    return {**size, "x": design, "y": y.astype(int), **normal, "mode": mode, "root": root}


@cache
def _built(width: int) -> Any:
    """The program for `width` coefficients, built on a stand-in row."""
    row = np.ones((1, width))
    return stan.build(
        PROGRAM, _data(row, row[:, 0] > 0, centred_prior(width - 1), row[0], np.eye(width))
    )


class _SamplingProgress(io.StringIO):
    """Takes the place of PyStan's console, and passes on only how far it is."""

    def __init__(self) -> None:
        super().__init__()
        self._progress = Progress(every_seconds=5)

    def write(self, text: str) -> int:
        if percent := re.search(r"\d+%", text):
            self._progress.report("Sampling: %s", percent[0])
        return len(text)
