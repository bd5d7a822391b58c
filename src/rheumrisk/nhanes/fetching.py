"""Get every file and codebook page that a study reads, a few at a time."""

from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd

from rheumrisk.addresses import is_remote, without_password
from rheumrisk.download import UnreachableError
from rheumrisk.errors import StudyError
from rheumrisk.nhanes.blanks import earlier_questions
from rheumrisk.nhanes.catalogue import Coding
from rheumrisk.nhanes.codebook import Codebook
from rheumrisk.nhanes.index import component_of
from rheumrisk.nhanes.mortality import mortality_by_person, read_mortality
from rheumrisk.nhanes.plan import SurveyPlan
from rheumrisk.nhanes.recode import ID, recode_table
from rheumrisk.nhanes.sources import Wanted, obtain, obtain_codebook
from rheumrisk.nhanes.xpt import Transport, read_transport
from rheumrisk.progress import Progress

DOWNLOADS_AT_ONCE = 4


@dataclass(frozen=True)
class Fetched:
    """A file with the columns that a study needs, and its codebook if the study needs that."""

    file: Transport
    page: Codebook
    # The concepts that need no codebook.
    recoded: pd.DataFrame


def fetch_all(plan: SurveyPlan, source: str) -> dict[str, Fetched]:
    """Each file by its name. The first failure stops the downloads that have not begun."""
    files = {cycle: plan.files(cycle) for cycle in plan.cycles}
    codings = {name: each for of_cycle in files.values() for name, each in of_cycle.items()}
    pool, progress = ThreadPoolExecutor(DOWNLOADS_AT_ONCE if is_remote(source) else 1), Progress()
    jobs = {
        name: pool.submit(_fetch, plan, cycle, name, codings[name], source)
        for cycle in files
        for name in files[cycle]
    }
    jobs |= {
        name: pool.submit(_fetch_mortality, name, plan.cycles[cycle].first_year, source)
        for cycle, name in plan.mortality_files.items()
    }
    try:
        for done, job in enumerate(as_completed(jobs.values()), 1):
            if job.exception():
                break
            progress.report("NHANES: %d of %d files are ready", done, len(jobs))
    finally:
        pool.shutdown(cancel_futures=True)

    outstanding = [name for name, job in jobs.items() if job.cancelled() or job.exception()]
    if not outstanding:
        return {name: job.result() for name, job in jobs.items()}
    # Jobs start in order, so the first that is outstanding has failed and was not cancelled.
    error = jobs[outstanding[0]].exception()
    if isinstance(error, UnreachableError):
        raise _unreachable(outstanding, source, error)
    defined = [name for name in codings.get(outstanding[0], {}) if name not in plan.from_codebook]
    if isinstance(error, StudyError) and defined:
        raise StudyError(f"{error}{_where_it_works(plan, defined, source)}")
    raise error or AssertionError


def _fetch(
    plan: SurveyPlan, cycle: str, name: str, codings: dict[str, Coding], source: str
) -> Fetched:
    first_year = plan.cycles[cycle].first_year
    columns = [ID, *(column for coding in codings.values() for column in coding.needs)]
    named = [each for each in codings if each in plan.from_codebook]
    page = obtain_codebook(name, first_year, source) if named else {}
    for each in set(named) & set(page):
        columns += [gate.name for gate in earlier_questions(page, each, component_of(name))]
    defined = {each: coding for each, coding in codings.items() if each not in named}
    check = partial(recode_file, name=name, codings=defined)
    file = obtain(Wanted(name, first_year, partial(read_transport, columns=columns), check), source)
    # A study may read hundreds of files, whose bytes are of no more use.
    return Fetched(replace(file, content=b""), page, check(file))


def _fetch_mortality(name: str, first_year: int, source: str) -> Fetched:
    check = partial(mortality_by_person, name=name)
    file = obtain(Wanted(name, first_year, read_mortality, check, "dat"), source)
    return Fetched(replace(file, content=b""), {}, check(file))


def recode_file(file: Transport, name: str, codings: dict[str, Coding]) -> pd.DataFrame:
    for concept, coding in codings.items():
        if file.weights and coding.table != "DEMO" and not coding.weight:
            raise StudyError(
                f"{name} is a subsample with its own weight. Give '{concept}' a `weight`: "
                f"{' or '.join(file.weights[:3])}, as the codebook advises."
            )
    return recode_table(file.table, name, codings) if codings else pd.DataFrame()


def _where_it_works(plan: SurveyPlan, concepts: list[str], source: str) -> str:
    """A sentence on which of the study's cycles have these concepts as they are defined."""
    only = plan.model_copy(update={"concepts": {name: plan.concepts[name] for name in concepts}})
    working = []
    for cycle in plan.cycles:
        try:
            for name, codings in only.files(cycle).items():
                _fetch(only, cycle, name, codings, source)
        except StudyError:
            continue
        working.append(cycle)
    return (
        f" The study's cycles that work for {', '.join(concepts)}: {', '.join(working) or 'none'}."
    )


def _unreachable(files: list[str], source: str, cause: Exception) -> StudyError:
    listed = ", ".join(files[:6]) + (f" and {len(files) - 6} more" if len(files) > 6 else "")
    return StudyError(
        f"Could not download {listed} from {without_password(source)}: {cause}. Connect and run "
        "again, or set data.nhanes.source to a mirror or a folder that has the files."
    )
