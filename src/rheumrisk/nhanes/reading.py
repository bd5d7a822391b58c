"""Read a study's concepts from the files of several NHANES cycles."""

import pandas as pd

from rheumrisk.errors import StudyError
from rheumrisk.nhanes.blanks import in_target
from rheumrisk.nhanes.catalogue import Catalogue, known_checksums
from rheumrisk.nhanes.cdc_names import Occurrence, define, with_room_to_convert
from rheumrisk.nhanes.drafts import NeedsDefinitionError
from rheumrisk.nhanes.fetching import Fetched, fetch_all, recode_file
from rheumrisk.nhanes.mortality import require_same_people
from rheumrisk.nhanes.plan import SurveyPlan
from rheumrisk.nhanes.weights import UNASKED
from rheumrisk.nhanes.xpt import Transport


def read_nhanes(planned: SurveyPlan, source: str) -> dict[str, object]:
    """The workflow's step. `catalogue` comes out as it was read, for the cohort's step."""
    return dict(zip(("survey", "files", "catalogue"), _read(planned, source), strict=True))


def read_survey(wanted: Catalogue, source: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Everyone in the cycles with a column a concept, and a record of the files that were read."""
    return _read(SurveyPlan(**dict(wanted)), source)[:2]


def _read(plan: SurveyPlan, source: str) -> tuple[pd.DataFrame, pd.DataFrame, Catalogue]:
    fetched = fetch_all(plan, source)
    known = _with_codebooks(plan, fetched)
    people, records = [], []
    for cycle in known.cycles:
        tables, entries = [], []
        for name, codings in known.files(cycle).items():
            file, page = fetched[name].file, fetched[name].page
            named = {key: each for key, each in codings.items() if key in plan.from_codebook}
            tables += [fetched[name].recoded, recode_file(file, name, named)]
            entries += [page[key] for key in named]
            records.append((name, cycle, len(file.table), file.checksum, _status(name, file)))
        if name := plan.mortality_files.get(cycle, ""):
            file = fetched[name].file
            require_same_people(fetched[name].recoded, tables[0].index, name)
            tables.append(fetched[name].recoded)
            records.append((name, cycle, len(file.table), file.checksum, _status(name, file)))
        # The first table is the demographic one, which lists everyone.
        everyone = tables[0].join([each for each in tables[1:] if len(each.columns)]).sort_index()
        marks = {}
        for entry in entries:
            unasked = everyone[entry.name].isna() & ~in_target(entry, everyone)
            why = f"{entry.name} covers only {entry.covers}"
            marks[UNASKED + entry.name] = pd.Series(why, everyone.index).where(unasked)
        people.append(everyone.assign(cycle=cycle, **marks))
    survey = pd.concat(people)
    survey.insert(0, "id", survey.index.astype(str))
    read = pd.DataFrame(records, columns=["file", "cycle", "rows", "sha256", "status"])
    if read.status.eq("simulated").nunique() > 1:
        raise StudyError(f"'{source}' mixes simulated files with real ones.")
    return survey.reset_index(drop=True), read, known


def _with_codebooks(plan: SurveyPlan, fetched: dict[str, Fetched]) -> Catalogue:
    """The plan with each of CDC's names defined. All that cannot be are refused together."""
    concepts, refusals = dict(plan.concepts), []
    for name in plan.from_codebook:
        found = {cycle: _occurrence(plan, name, cycle, fetched) for cycle in plan.cycles}
        try:
            concepts[name] = define(name, found, plan.also_in[name])
        except NeedsDefinitionError as refusal:
            refusals.append(str(refusal))
            continue
        codings = (plan.coding(name, cycle) for cycle in plan.cycles)
        concepts[name] = with_room_to_convert(concepts[name], codings)
    if refusals:
        raise StudyError("\n\n".join(refusals))
    shared = {field: getattr(plan, field) for field in Catalogue.model_fields}
    return Catalogue(**shared | {"concepts": concepts})


def _occurrence(plan: SurveyPlan, name: str, cycle: str, fetched: dict[str, Fetched]) -> Occurrence:
    coding, pattern = plan.concepts[name].coding(cycle), plan.cycles[cycle].file
    file = pattern.format(coding.table)
    people = fetched[pattern.format("DEMO")].recoded
    rows, page = fetched[file].file.table, fetched[file].page
    return Occurrence(name, file, coding.table, coding.weight, page, rows, people)


def _status(name: str, file: Transport) -> str:
    if file.simulated:
        return "simulated"
    if name not in known_checksums():
        return "no known sum"
    return "verified" if file.checksum == known_checksums()[name] else "another sum"
