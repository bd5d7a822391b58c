"""Which of NHANES's variables a scan reads, from which files. It needs only the index."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from rheumrisk.analyses.scan.settings import nhanes_of
from rheumrisk.analyses.scan.statuses import SAMPLING_WEIGHT, Status, why_no_exposure
from rheumrisk.errors import StudyError, suggestion
from rheumrisk.formulas.dependencies import raw_inputs
from rheumrisk.nhanes.catalogue import Catalogue
from rheumrisk.nhanes.four_year_weights import FIRST_CYCLES
from rheumrisk.nhanes.index import index
from rheumrisk.nhanes.plan import SurveyPlan, is_variable
from rheumrisk.nhanes.settings import Nhanes
from rheumrisk.records import Record
from rheumrisk.study import Study
from rheumrisk.variables import RESERVED

CREATININE = "urine_creatinine"
# Its title does not say that it is of urine.
_URINE_TABLES = ["SSPFSU"]
_NO_CONCENTRATION = r"creatinine|osmolality|flow rate|pregnan"


class Candidate(Record):
    """A variable to test, with its table's name in each cycle that has it.

    With `shares_name`, another table has another variable of this name. `files` are all that it may
    need, each with whether its codebook page is needed too.
    """

    name: str
    label: str
    tables: dict[str, str]
    table: str
    shares_name: bool = False
    in_urine: bool = False
    files: dict[str, bool] = {}


class LogEntry(Record):
    variable: str
    table: str
    label: str
    status: Status
    detail: str = ""


@dataclass(frozen=True)
class ScanPlan:
    """`jobs` has the candidates by their table. `first_years` says where CDC keeps each file."""

    jobs: dict[str, list[Candidate]]
    left_out: list[LogEntry]
    first_years: dict[str, int]

    def files(self, table: str) -> dict[str, bool]:
        wanted = [pair for each in self.jobs[table] for pair in each.files.items()]
        return dict(sorted(wanted))

    def first_years_of(self, table: str) -> dict[str, int]:
        return {file: self.first_years[file] for file in self.files(table)}


def plan_scan(study: Study, listed: Sequence[str]) -> ScanPlan:
    planner = _Planner(study, nhanes_of(study), SurveyPlan(**dict(study.catalogue)))
    found = {}
    for entry in listed:
        for each in planner.named_by(entry):
            found[each.name if isinstance(each, Candidate) else each.variable, each.table] = each
    jobs: dict[str, list[Candidate]] = {}
    left_out = [each for each in found.values() if isinstance(each, LogEntry)]
    for each in found.values():
        if isinstance(each, Candidate):
            jobs.setdefault(each.table, []).append(each)
    if not jobs:
        why = [f" {each.variable}: {each.detail}" for each in left_out[-1:]]
        raise StudyError(f"scan.variables: none of these can be an exposure.{''.join(why)}")
    return ScanPlan(dict(sorted(jobs.items())), left_out, planner.first_years)


@dataclass(frozen=True)
class _Planner:
    study: Study
    nhanes: Nhanes
    plan: SurveyPlan
    # It grows as files are named.
    first_years: dict[str, int] = field(default_factory=dict)

    @cached_property
    def table_of(self) -> dict[str, str]:
        """The table of each file of the study's cycles: its name without the cycle's letter."""
        found = {}
        for file, facts in index().tables.items():
            if cycle := self.plan.cycles.get(facts.cycle):
                named = re.fullmatch(cycle.file.format("(.+)"), file)
                found[file] = named[1] if named else ""
        return {file: table for file, table in found.items() if table}

    @cached_property
    def known(self) -> Catalogue:
        return self.nhanes.catalogue

    @cached_property
    def catalogued(self) -> dict[str, str]:
        """The catalogue's name for each of CDC's numbers that it takes as it stands."""
        concepts = self.known.concepts.items()
        return {c.columns[0]: name for name, c in concepts if c.range and len(c.columns) == 1}

    def named_by(self, entry: str) -> Iterator[Candidate | LogEntry]:
        tables, components = index().tables, {each.component for each in index().tables.values()}
        if entry in self.known.concepts or entry in self.study.formulas:
            if entry in RESERVED:
                raise StudyError(f"scan.variables: '{entry}' belongs to the survey's design.")
            yield self._defined(entry)
            return
        if self.nhanes.source == "simulated":
            raise StudyError(
                f"scan.variables: the simulated survey has only the catalogue's variables, and no "
                f"'{entry}'. Set data.nhanes.source to cdc."
            )
        files = {f for f, table in self.table_of.items() if entry in (table, tables[f].component)}
        if files:
            yield from self._in_files(files)
        elif held := [file for file in index().files.get(entry, []) if file in self.table_of]:
            found = list(self._by_cdc_name(entry, {self.table_of[file] for file in held}))
            yield from [each for each in found if isinstance(each, Candidate)] or found[:1]
        else:
            raise StudyError(f"scan.variables: {self._unknown(entry, sorted(components))}")

    def _in_files(self, files: set[str]) -> Iterator[Candidate | LogEntry]:
        for file in sorted(files):
            if weight := index().tables[file].weight:
                yield self._entry(weight, file, Status.NO_EXPOSURE, SAMPLING_WEIGHT)
        for name, held in index().files.items():
            if asked := {self.table_of[file] for file in files.intersection(held)}:
                yield from self._by_cdc_name(name, asked)

    def _unknown(self, entry: str, components: list[str]) -> str:
        if is_variable(self.nhanes, entry):
            cycles = dict.fromkeys(index().tables[file].cycle for file in index().files[entry])
            return f"{entry} is in none of the study's cycles. It is in {', '.join(cycles)}."
        names = [*components, *self.table_of.values(), *self.study.formulas, *self.known.concepts]
        hint = suggestion(entry, names)
        if not hint.startswith("Did you mean") or entry == "all":
            hint = f"The components are {', '.join(components)}."
        return f"'{entry}' is no component, table or variable of the study's cycles. {hint}"

    def _by_cdc_name(self, name: str, asked: set[str]) -> Iterator[Candidate | LogEntry]:
        """What becomes of a name in each of the `asked` tables."""
        tables = index().tables
        held = [file for file in index().files[name] if file in self.table_of]
        by_cycle = {cycle: index().files_to_read(name, cycle) for cycle in self.plan.cycles}
        usable = [f for each in by_cycle.values() for f in each if f in self.table_of]
        usable = [file for file in usable if not tables[file].several_rows]
        shared = len({tables[file].cycle for file in usable}) < len(usable)
        found: list[Candidate | LogEntry] = []
        reason = why_no_exposure(name, index().labels[name])
        if reason or not usable:
            usable = []
        elif name in self.known.concepts or (shared and name in self.catalogued):
            found = [self._defined(name if name in self.known.concepts else self.catalogued[name])]
            usable = [f for f in usable if not shared or self.table_of[f] == found[0].table]
        elif shared:
            # A subsample's table repeats some of everyone's measurements, for convenience.
            usable = [file for file in usable if not tables[file].weight] or usable
            for table in asked.intersection(map(self.table_of.get, usable)):
                own = [file for file in usable if self.table_of[file] == table]
                found.append(self._located(name, own, shares_name=True))
        else:
            found = [self._located(name, usable)]
        read = {self.table_of[file] for file in usable}
        if asked & read or (found and not read):
            yield from sorted(found, key=lambda each: each.table)
        for file in (file for file in held if self.table_of[file] in asked - read):
            if reason:
                yield self._entry(name, file, Status.NO_EXPOSURE, reason)
            elif found:
                detail = f"It repeats the variable of {found[0].table}, for some of its people."
                yield self._entry(name, file, Status.COPY, detail)
            else:
                yield self._entry(
                    name, file, Status.UNUSABLE, "The table has several rows a person."
                )

    def _located(
        self, name: str, files: list[str], shares_name: bool = False
    ) -> Candidate | LogEntry:
        tables = {index().tables[file].cycle: self.table_of[file] for file in files}
        facts = index().tables[files[-1]]
        # The index has one label for a name. The page has the table's own.
        label = facts.title if shares_name else index().labels[name]
        in_urine = _is_urine_analyte(name, label, files[-1], self.table_of[files[-1]])
        needs = dict(self._file(cycle, table, page=True) for cycle, table in tables.items())
        return self._candidate(name, label, tables, needs, in_urine, shares_name)

    def _defined(self, name: str) -> Candidate | LogEntry:
        """A variable of the catalogue or of the study, which may be made from several."""
        inputs = raw_inputs([name], self.study.formulas)
        concepts = self.known.concepts
        inputs += [gate for each in inputs if each in concepts for gate in concepts[each].asked_if]
        places = {each: self._places(each) for each in inputs}
        cycles = [c for c in self.plan.cycles if all(c in each for each in places.values())]
        tables = {cycle: places[inputs[0]][cycle] for cycle in cycles}
        wanted = (self._file(c, places[n][c], n not in concepts) for n in inputs for c in cycles)
        wording = self.study.formulas.get(name) or concepts[name]
        in_urine = False
        if cycles and len(inputs) == 1:
            cycle, source = cycles[-1], concepts.get(inputs[0])
            column = source.coding(cycle).columns[0] if source else inputs[0]
            file = self.plan.cycles[cycle].file.format(tables[cycle])
            in_urine = _is_urine_analyte(
                column, index().labels.get(column, ""), file, tables[cycle]
            )
        return self._candidate(name, wording.label or name, tables, dict(sorted(wanted)), in_urine)

    def _places(self, name: str) -> dict[str, str]:
        """A variable's table, by cycle."""
        if concept := self.known.concepts.get(name):
            cycles = (cycle for cycle in self.plan.cycles if cycle not in concept.absent)
            places = {cycle: concept.coding(cycle).table for cycle in cycles}
            files = {c: self.plan.cycles[c].file.format(table) for c, table in places.items()}
            # Users seldom say which cycles lack their variable's table.
            return {c: places[c] for c in places if files[c] in self.table_of} or places
        if not is_variable(self.nhanes, name):
            raise StudyError(f"scan.variables: '{name}' is not known.")
        firsts = (file for c in self.plan.cycles for file in index().files_to_read(name, c)[:1])
        return {index().tables[f].cycle: self.table_of[f] for f in firsts if f in self.table_of}

    def _candidate(
        self,
        name: str,
        label: str,
        tables: dict[str, str],
        files: dict[str, bool],
        in_urine: bool,
        shares_name: bool = False,
    ) -> Candidate | LogEntry:
        own = [cycle for cycle in tables if cycle not in self.nhanes.external_cycles]
        if not own:
            detail = (
                "Only the external cycles have it." if tables else "No cycle of the study has it."
            )
            table = next(iter(tables.values()), "")
            return LogEntry(
                variable=name, table=table, label=label, status=Status.UNUSABLE, detail=detail
            )
        others = self._creatinine_files if in_urine else {}
        needs = [*files.items(), *(pair for c in tables for pair in others.get(c, []))]
        return Candidate(
            name=name,
            label=label,
            tables=tables,
            table=tables[max(own)],
            shares_name=shares_name,
            in_urine=in_urine,
            files=dict(sorted(needs + self._weight_files(list(tables)))),
        )

    @cached_property
    def _creatinine_files(self) -> dict[str, list[tuple[str, bool]]]:
        return {c: [self._file(c, table)] for c, table in self._places(CREATININE).items()}

    def _weight_files(self, cycles: list[str]) -> list[tuple[str, bool]]:
        """One of the first two cycles needs its two-year weights, should the other drop out."""
        if not set(FIRST_CYCLES) <= set(self.plan.cycles):
            return []
        return [
            self._file(cycle, coding.table, name in self.plan.from_codebook)
            for cycle in set(FIRST_CYCLES) & set(cycles)
            for name in self.plan.concepts
            if (coding := self.plan.coding(name, cycle)).weight or name == "weight"
        ]

    def _file(self, cycle: str, table: str, page: bool = False) -> tuple[str, bool]:
        file = self.plan.cycles[cycle].file.format(table)
        self.first_years[file] = self.plan.cycles[cycle].first_year
        return file, page

    def _entry(self, name: str, file: str, status: Status, detail: str) -> LogEntry:
        label = index().labels.get(name, "")
        return LogEntry(
            variable=name, table=self.table_of[file], label=label, status=status, detail=detail
        )


def _is_urine_analyte(column: str, label: str, file: str, table: str) -> bool:
    """Whether a variable, if it is a number, is a concentration that depends on the urine's dilution."""
    facts = index().tables.get(file)
    if not facts or facts.component != "laboratory" or column.startswith("LB"):
        return False
    of_urine = column.startswith("UR") or "urin" in f"{facts.title} {label}".lower()
    return (of_urine or table in _URINE_TABLES) and not re.search(_NO_CONCENTRATION, label.lower())
