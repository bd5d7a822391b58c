"""Start each local job as a fork of one process that has the libraries loaded.

Imports take one to three seconds, which is longer than most jobs' own work. Each job is still a
process of its own. Jobs on a cluster, or in another environment, start in Snakemake's usual way.
So do all jobs on macOS, whose system libraries are not safe in a fork.
"""

import multiprocessing
import os
import runpy
import signal
import sys
import tempfile
import threading
import traceback
from contextlib import suppress
from multiprocessing import connection, resource_tracker
from subprocess import CalledProcessError
from typing import NoReturn

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")

# The modules that repay their loading in a run of at least so many local jobs.
WORTH_LOADING = {
    4: [
        "snakemake.cli",
        "pyarrow.dataset",
        "pyarrow.parquet",
        "scipy.stats",
        "rheumrisk.config",
        "rheumrisk.pipeline.steps",
        "rheumrisk.presentation.theme",
        "matplotlib.backends.backend_agg",
        "matplotlib.backends.backend_pdf",
        "matplotlib.backends.backend_svg",
        __name__,
    ],
    16: [
        "rheumrisk.models.posterior",
        "rheumrisk.models.baselines",
        "rheumrisk.models.stan",
        "rheumrisk.search.mode_fitness",
        "rheumrisk.pipeline.preloaded_models",
    ],
    80: ["rheumrisk.pipeline.preloaded_survey"],
}

_FORKS = multiprocessing.get_context("forkserver")
# Starting a process also collects the exit codes of the others, which can be read only once.
_CHILDREN = threading.Lock()
_LOADED = threading.Event()


def fork_local_jobs(count: int) -> None:
    """Call once, in the run's main process, with the number of jobs that it will run itself."""
    modules = [name for jobs, names in WORTH_LOADING.items() if count >= jobs for name in names]
    if modules and sys.platform != "darwin":
        os.environ.update(ONE_THREAD)
        _FORKS.set_forkserver_preload(modules)
        threading.Thread(target=_start_server, daemon=True).start()


def is_ready() -> bool:
    """Until it is, and where the server's socket cannot be made, jobs start in the usual way."""
    return _LOADED.is_set()


def _start_server() -> None:
    with suppress(OSError, EOFError):
        # Ctrl-C would show the server's imports as a traceback. Starting the tracker undoes a block.
        resource_tracker.ensure_running()
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        first = _FORKS.Process()
        first.start()
        first.join()
        _LOADED.set()


def run_in_a_fork(path: str, tmpdir: str) -> None:
    process = _FORKS.Process(target=_run, args=(path, tmpdir))
    with _CHILDREN:
        process.start()
    connection.wait([process.sentinel])
    with _CHILDREN:
        code = process.exitcode
        process.close()
    if code:
        raise CalledProcessError(code, path)


def _run(path: str, tmpdir: str) -> NoReturn:
    os.environ["TMPDIR"] = tempfile.tempdir = tmpdir
    code = 1
    try:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
        runpy.run_path(path, run_name="__main__")
        code = 0
    except Exception:
        traceback.print_exc()
    finally:
        sys.stderr.flush()
        # This skips the interpreter's slow clean-up. Stan's workers end when this process has.
        os._exit(code)
