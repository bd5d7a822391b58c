"""Read one candidate from NHANES's files, as a study of it alone would."""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np
import pandas as pd

from rheumrisk.analyses.scan.candidates import CREATININE, Candidate
from rheumrisk.analyses.scan.copies import find_copies
from rheumrisk.analyses.scan.detection import codes_for_undetected, undetected_people
from rheumrisk.analyses.scan.ready_study import ReadyStudy, Settings
from rheumrisk.analyses.scan.roles import require_no_other_role
from rheumrisk.analyses.scan.settings import nhanes_of
from rheumrisk.analyses.scan.statuses import COMMENT_CODE, LeftOutError, Status
from rheumrisk.analyses.scan.survey_files import SurveyFiles, UnreadFileError
from rheumrisk.formulas.dependencies import raw_inputs
from rheumrisk.nhanes.catalogue import Catalogue, Concept
from rheumrisk.nhanes.cdc_names import Occurrence, define, with_room_to_convert
from rheumrisk.nhanes.codebook import Entry
from rheumrisk.nhanes.drafts import NeedsDefinitionError, with_changes
from rheumrisk.nhanes.fetching import recode_file
from rheumrisk.nhanes.four_year_weights import FIRST_CYCLES
from rheumrisk.nhanes.index import index
from rheumrisk.nhanes.plan import SurveyPlan, cdc_columns, plan_survey
from rheumrisk.nhanes.settings import Nhanes
from rheumrisk.study import Study


@dataclass(frozen=True)
class Reading:
    """What a candidate adds to the study in some `cycles`: concepts, and their columns by SEQN.

    `entries` say whom it covers. `definition` is what a study file needs to name it.
    """

    candidate: Candidate
    cycles: list[str]
    concepts: dict[str, Concept]
    columns: list[pd.DataFrame]
    entries: list[Entry]
    undetected: list[pd.Series]
    needs_creatinine: bool
    definition: Settings
    notes: list[str] = field(default_factory=list)


@dataclass
class VariableReader:
    """`survey` and `catalogue` are what the study has already read. `listed` are the job's names."""

    ready: ReadyStudy
    survey: pd.DataFrame
    catalogue: Catalogue
    files: SurveyFiles
    listed: list[str]
    _copies: dict[str, dict[str, str]] = field(default_factory=dict)
    _recoded: dict[tuple[str, str, str], pd.DataFrame] = field(default_factory=dict)

    @cached_property
    def study(self) -> Study:
        return self.ready.study

    @cached_property
    def nhanes(self) -> Nhanes:
        return nhanes_of(self.study)

    def own(self, cycles: list[str]) -> list[str]:
        return [cycle for cycle in cycles if cycle not in self.nhanes.external_cycles]

    def external(self, cycles: list[str]) -> list[str]:
        return [cycle for cycle in cycles if cycle in self.nhanes.external_cycles]

    def read(self, candidate: Candidate, cycles: list[str]) -> Reading:
        """A cycle whose file is lacking is left out, as are external ones that do not match the rest."""
        require_no_other_role(candidate.name, self.study, self.ready.adjust, self._columns_of)
        try:
            return self._read(candidate, cycles)
        except UnreadFileError as error:
            fewer, note = [c for c in cycles if c != error.cycle], error.problem
            if not self.own(fewer):
                raise LeftOutError(Status.NO_FILE, note) from None
        except ValueError as error:
            unclear = isinstance(error, NeedsDefinitionError)
            fewer, note = self.own(cycles), str(error).partition("\n")[0]
            if fewer == cycles:
                raise LeftOutError(Status.UNCLEAR if unclear else Status.UNUSABLE, note) from None
        return without_cycles(self.read(candidate, fewer), cycles, note)

    @cached_property
    def _columns_of(self) -> partial[set[str]]:
        return partial(cdc_columns, self.nhanes)

    def _read(self, candidate: Candidate, cycles: list[str]) -> Reading:
        name = candidate.name
        plan = self._plan(candidate, cycles, raw_inputs([name], self.study.formulas))
        concepts, found = self._define(
            plan, [n for n in plan.concepts if self._is_new(n, plan)], name
        )
        is_number = name not in concepts or concepts[name].range is not None
        if needs_creatinine := candidate.in_urine and is_number and not self._adjusts_for_dilution:
            if lacking := set(cycles) & set(self.nhanes.catalogue.concepts[CREATININE].absent):
                raise UnreadFileError(min(lacking), "The catalogue has no urine creatinine for it.")
            if CREATININE not in self.catalogue.concepts:
                concepts[CREATININE] = self.nhanes.catalogue.concepts[CREATININE]
        known = plan.model_copy(update={"concepts": concepts})
        own = found.get(name, {}).values()
        definition = (
            concepts[name].model_dump(mode="json", exclude_defaults=True)
            if candidate.shares_name
            else None
        )
        return Reading(
            candidate,
            cycles,
            concepts,
            [self._recode(known, each) for each in concepts],
            [each.entry for by_cycle in found.values() for each in by_cycle.values()],
            [undetected_people(each, self._copies_in(each)) for each in own],
            needs_creatinine,
            {name: definition} if definition else {},
        )

    @cached_property
    def _adjusts_for_dilution(self) -> bool:
        creatinine = self._columns_of(CREATININE)
        inputs = (raw_inputs([name], self.study.formulas) for name in self.ready.adjust)
        return any(len(each) == 1 and self._columns_of(each[0]) == creatinine for each in inputs)

    def _plan(self, candidate: Candidate, cycles: list[str], names: list[str]) -> SurveyPlan:
        variables = dict(self.nhanes.variables)
        if candidate.shares_name:
            variables[candidate.name] = self._in_its_own_table(candidate, cycles)
        if len(set(FIRST_CYCLES) & set(cycles)) == 1:
            # The study may have read four-year weights, which one cycle alone cannot use.
            weighted = self.catalogue.concepts.items()
            names = names + [
                n for n, each in weighted if any(each.coding(c).weight for c in cycles)
            ]
        narrow = {"cycles": self.own(cycles), "external_cycles": self.external(cycles)}
        plan = plan_survey(self.nhanes.model_copy(update=narrow | {"variables": variables}), names)
        from_codebook = plan.from_codebook + [candidate.name] * candidate.shares_name
        return plan.model_copy(update={"from_codebook": from_codebook})

    def _in_its_own_table(self, candidate: Candidate, cycles: list[str]) -> Concept:
        """Where it is, until its page says what it is."""
        places = {}
        for cycle in cycles:
            file = self.catalogue.cycles[cycle].file.format(table := candidate.tables[cycle])
            places[cycle] = {"table": table, "weight": index().tables[file].weight or None}
        fields = with_changes(places) | {"columns": [candidate.name], "range": (0, 0)}
        return Concept.model_validate(fields)

    def _is_new(self, name: str, plan: SurveyPlan) -> bool:
        """Whether the study has not read it, or has read it with other weights."""
        if not (read := self.catalogue.concepts.get(name)):
            return True
        first = set(FIRST_CYCLES) & set(plan.cycles)
        codings = ((read.coding(c), plan.concepts[name].coding(c)) for c in first)
        return any((one.columns, one.weight) != (two.columns, two.weight) for one, two in codings)

    def _define(
        self, plan: SurveyPlan, names: list[str], tested: str
    ) -> tuple[dict[str, Concept], dict[str, dict[str, Occurrence]]]:
        concepts = {name: plan.concepts[name] for name in names}
        found = {
            name: {cycle: self._occurrence(plan, name, cycle) for cycle in plan.cycles}
            for name in names
            if name in plan.from_codebook
        }
        if tested in found:
            last = found[tested][self.own(list(plan.cycles))[-1]]
            if tested in last.page and codes_for_undetected(last.entry):
                raise LeftOutError(Status.NO_EXPOSURE, COMMENT_CODE)
            if original := self._copies_in(last).get(tested):
                raise LeftOutError(Status.COPY, f"It ranks people as '{original}' does.")
        for name, by_cycle in found.items():
            concept = define(name, by_cycle, plan.also_in.get(name, []))
            concepts[name] = with_room_to_convert(
                concept, [plan.coding(name, c) for c in plan.cycles]
            )
        return concepts, found

    def _occurrence(self, plan: SurveyPlan, name: str, cycle: str) -> Occurrence:
        coding = plan.concepts[name].coding(cycle)
        file = plan.cycles[cycle].file.format(coding.table)
        content, page = self.files.read(file, cycle, coding.needs, with_page=True)
        people = self._people[cycle]
        return Occurrence(name, file, coding.table, coding.weight, page, content.table, people)

    @cached_property
    def _people(self) -> dict[str, pd.DataFrame]:
        people = self.survey[["age", "male", "cycle"]].set_axis(self.survey.id.astype(int))
        return {str(cycle): rows for cycle, rows in people.groupby("cycle")}

    def _copies_in(self, found: Occurrence) -> dict[str, str]:
        """The file's numbers that repeat another of the job's. Those in SI units give way.

        They are compared as measured, since CDC's equations bridge only the usual unit.
        """
        if found.file not in self._copies:
            numbers = found.rows.select_dtypes("number")
            concepts = self.nhanes.catalogue.concepts
            listed = {concepts[n].columns[0] if n in concepts else n for n in self.listed}
            names = [
                name
                for name, entry in found.page.items()
                if name in listed and name in numbers and any(c.is_range for c in entry.codes)
            ]
            names.sort(key=lambda name: name.startswith("LBD") and name.endswith("SI"))
            columns = {name: numbers[name].to_numpy(np.float64) for name in names}
            self._copies[found.file] = find_copies(columns)
        return self._copies[found.file]

    def _recode(self, known: Catalogue, name: str) -> pd.DataFrame:
        parts = []
        for cycle in known.cycles:
            coding = known.coding(name, cycle)
            file = known.cycles[cycle].file.format(coding.table)
            # Creatinine is the same for every analyte.
            if (key := (name, file, coding.model_dump_json())) not in self._recoded:
                content = self.files.read(file, cycle, coding.needs, with_page=False)[0]
                self._recoded[key] = recode_file(content, file, {name: coding})
            parts.append(self._recoded[key])
        return pd.concat(parts)


def without_cycles(reading: Reading, wanted: list[str], why: str) -> Reading:
    lost = ", ".join(cycle for cycle in wanted if cycle not in reading.cycles)
    return replace(reading, notes=[f"It was not read in {lost}. {why}", *reading.notes])
