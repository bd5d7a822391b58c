"""What the Snakefile needs before any job starts."""

import logging
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rheumrisk.config import Study, parse_study, read_settings
from rheumrisk.errors import StudyError


@contextmanager
def refusing_plainly() -> Iterator[None]:
    """End with the error's one line. Snakemake would wrap any exception in a traceback."""
    try:
        yield
    except (StudyError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr, flush=True)
        os._exit(2)


def load_study(config: Mapping[str, Any], files: Sequence[Path]) -> Study:
    # Snakemake says these before every job, even when asked to be quiet.
    chatter = ("Select jobs to execute", "Execute ")
    logging.getLogger("snakemake.logging").addFilter(
        lambda line: not str(line.msg).startswith(chatter)
    )
    with refusing_plainly():
        for file in files:
            # Snakemake's reader lets a repeated key through.
            read_settings(file)
        return parse_study(config)


def require_files(paths: Sequence[str]) -> None:
    for path in paths:
        if not Path(path).is_file():
            raise StudyError(f"There is no file {path}. Relative paths start at {Path.cwd()}.")
        if set(path) & set("{}"):
            raise StudyError(f"Snakemake cannot read a path with {{ or }} in it. Rename {path}.")


def slurm_job_name(workflow: Any) -> str | None:
    """The name that the Slurm executor gives to every job of this run; None for other executors."""
    return getattr(workflow.scheduler._executor, "run_uuid", None)
