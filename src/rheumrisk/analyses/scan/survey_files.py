"""The NHANES files of one job of a scan: downloaded on the submit host, and read on any node."""

import gzip
import logging
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from rheumrisk.analyses.scan.downloads import RECORD_FILE, Downloads
from rheumrisk.analyses.scan.samples import Row
from rheumrisk.errors import StudyError
from rheumrisk.nhanes.codebook import Codebook
from rheumrisk.nhanes.fetching import DOWNLOADS_AT_ONCE
from rheumrisk.nhanes.recode import ID
from rheumrisk.nhanes.sources import Wanted, obtain, obtain_codebook, obtain_page
from rheumrisk.nhanes.xpt import Transport, read_transport

log = logging.getLogger("rheumrisk")


def download_files(
    files: dict[str, bool], first_years: dict[str, int], source: str, folder: str, failed_runs: int
) -> None:
    """The workflow's step. It copies each file, and any page, through the user's cache to `folder`."""

    def save(name: str, content: bytes) -> None:
        Path(folder, f"{name}.gz").write_bytes(gzip.compress(content, compresslevel=1, mtime=0))

    def problem_with(file: str) -> str:
        try:
            wanted = _wanted(file, first_years[file], [ID])
            save(f"{file}.xpt", obtain(wanted, source).content)
            if files[file]:
                save(f"{file}.htm", obtain_page(file, first_years[file], source)[0])
        except StudyError as error:
            log.warning(
                "The scan goes on without %s, and the next run tries again: %s", file, error
            )
            return f"The download of {file} failed: {error}"
        return ""

    Path(folder).mkdir(parents=True)
    with ThreadPoolExecutor(DOWNLOADS_AT_ONCE) as pool:
        found = zip(files, pool.map(problem_with, files), strict=True)
        problems = {file: problem for file, problem in found if problem}
    record = Downloads(failed_runs=failed_runs + bool(problems), problems=problems)
    Path(folder, RECORD_FILE).write_text(record.model_dump_json())


def _wanted(file: str, first_year: int, columns: list[str]) -> Wanted:
    """Any whole file will do. Its codes are checked for each variable that is read from it."""
    return Wanted(file, first_year, partial(read_transport, columns=columns), check=lambda _: None)


class UnreadFileError(Exception):
    """A file that is missing or broken. The variable's other cycles may still be used."""

    def __init__(self, cycle: str, problem: str) -> None:
        super().__init__(problem)
        self.cycle, self.problem = cycle, problem


@dataclass
class SurveyFiles:
    """The files of a folder, each read once. `problems` says why others could not be."""

    folder: str
    simulated: bool
    problems: dict[str, str]
    _pages: dict[str, Codebook] = field(default_factory=dict)
    _tables: dict[str, tuple[set[str], Transport]] = field(default_factory=dict)

    def read(
        self, file: str, cycle: str, columns: list[str], with_page: bool
    ) -> tuple[Transport, Codebook]:
        """With its page, a file has all of the columns that are on it."""
        if file not in self.problems:
            try:
                return self._read(file, int(cycle[:4]), columns, with_page)
            except StudyError as error:
                log.warning("The scan goes on without %s: %s", file, error)
                self.problems[file] = str(error)
        raise UnreadFileError(cycle, self.problems[file])

    def _read(
        self, file: str, first_year: int, columns: list[str], with_page: bool
    ) -> tuple[Transport, Codebook]:
        if with_page and file not in self._pages:
            self._pages[file] = obtain_codebook(file, first_year, self.folder)
        page, had = self._pages.get(file, {}), self._tables.get(file, (set[str](),))[0]
        if not (wanted := {ID, *columns, *page}) <= had:
            request = _wanted(file, first_year, list(wanted | had))
            found = replace(obtain(request, self.folder), content=b"")
            if found.simulated != self.simulated:
                raise StudyError(f"{file} would mix simulated files with real ones.")
            if ID not in found.table:
                raise StudyError(f"{file} has no {ID}.")
            self._tables[file] = wanted | had, found
        return self._tables[file][1], page

    @property
    def record(self) -> list[Row]:
        read = [
            {"file": file, "rows": len(found.table), "sha256": found.checksum}
            for file, (_, found) in self._tables.items()
        ]
        return read + [{"file": file, "problem": why} for file, why in self.problems.items()]
