"""Sampling with Stan. No other module imports PyStan or httpstan.

httpstan compiles the program, and PyStan reads its draws. The chains run in processes of their own
(`stan_worker.py`), which are kept between fits, so that threads can fit at the same time.
"""

import asyncio
import atexit
import os
import shutil
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Any, NamedTuple

import httpstan.cache
import httpstan.compile
import httpstan.models
import numpy as np
from stan.fit import Fit

from rheumrisk.arrays import Booleans, Floats
from rheumrisk.errors import StudyError
from rheumrisk.estimation.likelihood import Likelihood
from rheumrisk.estimation.newton import Mode
from rheumrisk.estimation.priors import Prior
from rheumrisk.files import locked
from rheumrisk.models.bends import NO_BENDS, Bends
from rheumrisk.models.stan_data import stan_data
from rheumrisk.models.stan_worker import StanWorker
from rheumrisk.progress import Progress, log

PROGRAM = Path(__file__).with_name("regression.stan").read_text()
# A window of no length never ends, so that only the step size is adapted.
_FIXED_METRIC = {"init_buffer": 0, "window": 0, "term_buffer": 0}
EFFORTS: list[dict[str, float]] = [
    # On a near-normal posterior, three long steps cross it. A high gamma holds the step near its
    # first guess, as so short a warm-up would otherwise leave each chain with a noisy one.
    {"num_warmup": 20, "delta": 0.65, "gamma": 2, "max_depth": 2, **_FIXED_METRIC},
    # A skewed posterior, as rare levels give, traps such chains. Each now finds its own step.
    {"num_warmup": 50, "delta": 0.8, "gamma": 0.3, "max_depth": 3, **_FIXED_METRIC},
    {"num_warmup": 150, "delta": 0.9, **_FIXED_METRIC},
    {"num_warmup": 1000, "delta": 0.99},
]
# In more dimensions than this a step must be so short that seven cross the posterior, and not three.
_WIDE = 120
_WIDE_EFFORTS: dict[int, dict[str, float]] = {
    0: {"delta": 0.85, "max_depth": 3},
    1: {"max_depth": 4},
}
# The compiled sampler has no defaults of its own. These are CmdStan's.
_DEFAULTS = {
    "init_radius": 2,
    "num_thin": 1,
    "save_warmup": False,
    "refresh": 100,
    "stepsize_jitter": 0,
    "max_depth": 10,
    "gamma": 0.05,
    "kappa": 0.75,
    "t0": 10,
    "init_buffer": 75,
    "term_buffer": 50,
    "window": 25,
}

_idle_workers: deque[StanWorker] = deque()
# A forked process must not share its parent's workers.
os.register_at_fork(after_in_child=_idle_workers.clear)


class Chains(NamedTuple):
    """Coefficients by chain and draw, which draws diverged, and the draws' cost in gradients.

    `ends` has where each chain stopped, in the sampler's own coordinates.
    """

    coefficients: Floats
    divergent: Booleans
    gradients: int
    ends: Floats


def compile_program() -> None:
    """Compile the program unless it is in the user's cache. Safe to call from many processes."""
    folder = _folder()
    # httpstan would take the file left by an interrupted compile for a finished one.
    finished = folder / "finished"
    if finished.exists():
        return
    with locked(folder.with_suffix(".lock")), tempfile.TemporaryDirectory() as scratch:
        if finished.exists():
            return
        log.info("Compiling the Stan program. This takes up to a minute, once.")
        shutil.rmtree(folder, ignore_errors=True)
        # In a process of its own, because the compiler litters the working directory.
        command = [sys.executable, "-c", f"import {__name__} as module; module._build()"]
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True, check=False)
        if done.returncode:
            log.debug(done.stderr)
            raise StudyError(
                "Stan's program did not compile; it needs a C++ compiler and 2 GB of memory. "
                "Install g++, or set posterior.method: laplace."
            )
        finished.touch()


def sample(
    design_matrix: Floats,
    y: Likelihood,
    prior: Prior,
    mode: Mode,
    *,
    chains: int,
    draws: int,
    effort: int,
    seed: int,
    cores: int,
    weight: Floats | None = None,
    bends: Bends = NO_BENDS,
    start: Floats | None = None,
) -> Chains:
    """Run the No-U-Turn sampler. The draws depend on the seed, and not on the number of cores.

    `effort` indexes `EFFORTS`. `weight` has frequency weights. `start` has the `ends` of chains to
    go on from; without it, chains start at random.
    """
    compile_program()
    width = design_matrix.shape[1]
    shared = _DEFAULTS | _tuning(effort, width) | {"num_samples": draws, "random_seed": seed}
    data = stan_data(design_matrix, y, prior, mode, bends, weight)
    starts = [{}] * chains if start is None else [{"z": each} for each in start]
    requests = [
        {**shared, "data": data, "chain": chain, "init": init}
        for chain, init in enumerate(starts, start=1)
    ]
    names = tuple(f"z.{index + 1}" for index in range(width))
    fit = Fit(_run_chains(requests, cores), chains, ("z",), names, ([width],), 0, draws, 1, False)

    def by_chain(name: str) -> Floats:
        # PyStan interleaves the chains along its last axis.
        return np.asarray(fit[name]).reshape(-1, draws, chains).transpose(2, 1, 0)

    z = by_chain("z")
    return Chains(
        mode.coefficients + bends.apply(z)[0] @ mode.root.T,
        by_chain("divergent__")[..., 0] > 0,
        int(by_chain("n_leapfrog__").sum()),
        z[:, -1],
    )


def _run_chains(requests: list[dict[str, Any]], cores: int) -> tuple[bytes, ...]:
    library, progress = str(next(_folder().glob("*.so"))), Progress(every_seconds=5)
    total = sum(each["num_warmup"] + each["num_samples"] for each in requests)
    iterations, count = [0] * len(requests), min(cores, len(requests))

    def run(chain: int, free: SimpleQueue[StanWorker]) -> bytes:
        def on_iteration(iteration: int) -> None:
            iterations[chain] = iteration
            progress.report("Sampling: %d%%", 100 * sum(iterations) // total)

        worker = free.get()
        try:
            return worker.run_chain(library, requests[chain], on_iteration)
        finally:
            free.put(worker)

    # On an error or Ctrl-C the workers are stopped first, which releases the threads.
    with ThreadPoolExecutor(count) as threads, _borrowed_workers(count) as free:
        running = [threads.submit(run, chain, free) for chain in range(len(requests))]
        for finished in as_completed(running):
            finished.result()
        return tuple(each.result() for each in running)


@contextmanager
def _borrowed_workers(count: int) -> Iterator[SimpleQueue[StanWorker]]:
    """Workers for this fit alone. They are kept for the next one unless it fails."""
    workers = [_take_worker() for _ in range(count)]
    free: SimpleQueue[StanWorker] = SimpleQueue()
    for worker in workers:
        free.put(worker)
    try:
        yield free
    except BaseException:
        for worker in workers:
            worker.stop()
        raise
    _idle_workers.extend(workers)


def _take_worker() -> StanWorker:
    with suppress(IndexError):
        while not (worker := _idle_workers.pop()).alive:
            worker.stop()
        return worker
    return StanWorker()


@atexit.register
def _stop_idle_workers() -> None:
    while _idle_workers:
        _idle_workers.pop().stop()


def _tuning(effort: int, width: int) -> dict[str, float]:
    """The best leapfrog step on a standard normal falls as the fourth root of its dimension.

    It has a cap, since a much longer path than a quarter of an orbit mixes the tails worse.
    """
    wide = width > _WIDE
    step = min(0.36, 1.7 / width**0.25) if wide else min(0.9, 1.9 / width**0.25)
    # Stan's adaptation is drawn towards ten times the step that it is given.
    settings = EFFORTS[effort] | {"stepsize": step / 10}
    return settings | _WIDE_EFFORTS.get(effort, {}) if wide else settings


def _folder() -> Path:
    return httpstan.cache.model_directory(httpstan.models.calculate_model_name(PROGRAM))


def _build() -> None:
    # httpstan's own call of stanc gives up after one second, which a busy machine can need.
    httpstan.compile.compile = _as_cpp
    # Debugging symbols would only make the compile longer.
    flags = ["-O3", "-std=c++17", "-g0", "-w"]
    asyncio.run(httpstan.models.build_services_extension_module(PROGRAM, flags))


def _as_cpp(program_code: str, stan_model_name: str) -> tuple[str, str]:
    """The program in C++, and stanc's warnings. It writes in the working directory."""
    source = Path("regression.stan")
    source.write_text(program_code)
    stanc = httpstan.models.PACKAGE_DIR / "stanc"
    command = [stanc, "--name", stan_model_name, "--print-cpp", source]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True)
    return done.stdout, ""
