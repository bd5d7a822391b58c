"""The frame around each job's script: its log, its place in the run, and errors in plain words."""

import gc
import logging
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from rheumrisk.errors import StudyError
from rheumrisk.files import DISK_FAULTS, in_plain_words
from rheumrisk.pipeline.forking import ONE_THREAD
from rheumrisk.pipeline.run import job_of_run, record_error

log = logging.getLogger("rheumrisk")


@dataclass(frozen=True)
class JobContext:
    """For a step that handles files itself: the rule's named inputs, its outputs, log and resources."""

    inputs: Mapping[str, Any]
    outputs: list[Path]
    log: Path
    resources: Any


@contextmanager
def job(log_path: object, announce: bool = True) -> Iterator[None]:
    """Run a job's work. BLAS gets one thread, so that no result depends on the cores granted."""
    # Spares the collector from walking every imported object again, above all at exit.
    gc.freeze()
    console, file = logging.StreamHandler(), logging.FileHandler(str(log_path))
    console.setLevel(logging.INFO)
    file.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    log.setLevel(logging.DEBUG)
    log.handlers, log.propagate, logging.raiseExceptions = [console, file], False, False
    # Looking for the libraries to limit takes as long as a short job's work.
    already_limited = ONE_THREAD.items() <= os.environ.items()
    try:
        with job_of_run(), nullcontext() if already_limited else threadpool_limits(1):
            name = str(log_path).rpartition("logs/")[2].removesuffix(".log").replace("_", " ")
            log.log(logging.INFO if announce else logging.DEBUG, "Started: %s", name)
            yield
            log.debug("Finished")
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        log.debug("The job failed.", exc_info=True)
        message = _explain(error, str(log_path))
        log.error("Error: %s", message)
        record_error(message)
        sys.exit(1)


def _explain(error: Exception, log_path: str) -> str:
    if isinstance(error, StudyError) or (isinstance(error, OSError) and error.errno in DISK_FAULTS):
        return in_plain_words(error)
    if isinstance(error, MemoryError):
        return "The job ran out of memory. Give it more, or use fewer terms or rows."
    return f"{type(error).__name__}: {error} (details in {log_path})"
