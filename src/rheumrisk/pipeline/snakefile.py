"""What the Snakefile needs around its rules."""

import logging
import os
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from rheumrisk.analyses import analyses_of
from rheumrisk.config import Study, parse_study, read_settings
from rheumrisk.errors import StudyError
from rheumrisk.files import in_plain_words
from rheumrisk.pipeline import forking, run
from rheumrisk.pipeline.child_process import stop_with_caller
from rheumrisk.pipeline.inputs import input_files
from rheumrisk.pipeline.launch import STUDY_FILE_VARIABLE
from rheumrisk.pipeline.provenance.checksums import checksum_of_code
from rheumrisk.pipeline.provenance.folder import ResultsFolder
from rheumrisk.pipeline.provenance.owner import Owner, require_ownership, subject_of
from rheumrisk.study import SIMULATED

# Snakemake says these even when asked to be quiet. A job that exits with 1 has said why; 130 is Ctrl-C.
CHATTER = re.compile(
    "Select jobs|Execute |Touching output|Using shell|Conda environments: ig|Shutting down"
    r"|Exiting because|RuleException:\nCalledProcessError.*exit status (1|130)\."
    r"|\d+ jobs have \w+ provenance",
    re.DOTALL,
)


@contextmanager
def refusing_plainly() -> Iterator[None]:
    """End with the error's one line. Snakemake would wrap any exception in a traceback."""
    try:
        yield
    except (StudyError, OSError) as error:
        run.show_error(in_plain_words(error))
        os._exit(2)


class WorkflowRun:
    """One invocation of the workflow: its study, and its hold on the results folder."""

    def __init__(self, config: Mapping[str, Any], files: Sequence[Path], workflow: Path) -> None:
        stop_with_caller()
        logging.getLogger("snakemake.logging").addFilter(
            lambda line: not CHATTER.match(str(line.msg))
        )
        with refusing_plainly():
            for file in files:
                # Snakemake's reader lets a repeated key through.
                read_settings(Path(file))
            self.study = parse_study(config)
        source = os.environ.get(STUDY_FILE_VARIABLE, files[0])
        study_file = Path(source) if source else None
        self._owner = Owner.of(study_file, Path(self.study.results), subject_of(self.study))
        self._workflow = workflow
        self.user_files: set[str] = set()
        self.local_jobs = 0

    def name_inputs(self, *paths: str | None) -> list[str]:
        """The files behind paths that the study names. A missing one is an error before any job."""
        named = [path for path in paths if path]
        with refusing_plainly():
            own = [path for path in named if not path.startswith(SIMULATED)]
            self.user_files.update(input_files(self.study, own))
            return input_files(self.study, named)

    def open_results(self, executes: bool, on_slurm: bool) -> ResultsFolder:
        """Read the folder's record, under its lock if jobs are to run."""
        if executes:
            run.begin_run(self.study.results, on_slurm)
        self._folder = ResultsFolder(self.study, checksum_of_code(self._workflow))
        if not self._folder.is_empty:
            require_ownership(self.study, self._owner)
        return self._folder

    def take_results(self) -> None:
        self._owner.save()
        self._folder.clear_outdated()

    def on_start(self) -> None:
        forking.fork_local_jobs(self.local_jobs)

    def on_success(self) -> None:
        self._folder.discard_outdated()
        print(f"The results are in {self.study.results}", file=sys.stderr)

    def on_error(self) -> None:
        with suppress(OSError):
            self._folder.record_failure()
        if self._folder.set_aside.exists():
            print(
                f"The earlier results are kept in {self._folder.set_aside} until a run succeeds.",
                file=sys.stderr,
            )
        run.show_errors()


def stages(study: Study) -> list[str]:
    """The rule files that a study needs, in order."""
    data = study.data
    needed = {
        "stan": True,
        "examples": study.uses_examples,
        "nhanes": data and data.nhanes,
        "nhanes_cohort": data and data.nhanes,
        "table": data and data.table,
        "cohort": data,
    }
    shared = [name for name, wanted in needed.items() if wanted]
    return [*shared, *(f"analyses/{name}" for name in analyses_of(study)), "calculator", "report"]
