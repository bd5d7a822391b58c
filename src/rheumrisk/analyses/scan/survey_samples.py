"""The people on whom each of NHANES's variables is tested.

Variables with the same cycles, weights and ages share a sample. It is selected as their own study's
cohort would be, so its weights and its bridging between instruments are that study's.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from rheumrisk.analyses.scan.candidates import CREATININE, Candidate, LogEntry
from rheumrisk.analyses.scan.ready_study import ReadyStudy
from rheumrisk.analyses.scan.samples import Scanned, ScanSample
from rheumrisk.analyses.scan.statuses import LeftOutError, Status
from rheumrisk.analyses.scan.survey_variables import Reading, VariableReader, without_cycles
from rheumrisk.analyses.scan.targets import covered, rules_for
from rheumrisk.arrays import Booleans, Floats
from rheumrisk.cohort.nhanes_intake import nhanes_intake
from rheumrisk.cohort.populations import OUTSIDE_POPULATION, POPULATION_UNKNOWN, in_cohort
from rheumrisk.cohort.selection import select_cohort
from rheumrisk.errors import StudyError
from rheumrisk.nhanes.catalogue import Catalogue
from rheumrisk.nhanes.index import index
from rheumrisk.outcomes.time_to_event import TIME
from rheumrisk.variables import Variable

# A test's result is compared with the level that says that nothing was found.
_NOTHING_FOUND = ("no", "non", "none", "not", "negative", "nonreactive")


@dataclass
class SurveySamples:
    """`eligible` is the whole study's. `log` gains an entry for each candidate that is in no sample."""

    reader: VariableReader
    eligible: pd.DataFrame
    log: list[LogEntry] = field(default_factory=list)

    def of(self, candidates: Sequence[Candidate]) -> Iterator[ScanSample]:
        readings = (self._read(each, list(each.tables)) for each in candidates)
        return self._samples([each for each in readings if each])

    def _read(self, candidate: Candidate, cycles: list[str]) -> Reading | None:
        try:
            return self.reader.read(candidate, cycles)
        except LeftOutError as why:
            self._leave_out(candidate, why.status, why.detail)
            return None

    def _leave_out(self, each: Candidate, status: Status, detail: str) -> None:
        self.log.append(
            LogEntry(
                variable=each.name, table=each.table, label=each.label, status=status, detail=detail
            )
        )

    def _samples(self, readings: Sequence[Reading]) -> Iterator[ScanSample]:
        groups: dict[str, list[Reading]] = {}
        for each in readings:
            groups.setdefault(self._what_decides_the_people(each), []).append(each)
        for group in groups.values():
            cycles = group[0].cycles
            try:
                yield self._sample(group)
            except LeftOutError as why:
                for each in group:
                    self._leave_out(each.candidate, why.status, why.detail)
            except StudyError as error:
                if (own := self.reader.own(cycles)) == cycles:
                    for each in group:
                        self._leave_out(each.candidate, Status.UNUSABLE, str(error))
                    continue
                again = filter(None, (self._read(each.candidate, own) for each in group))
                yield from self._samples([without_cycles(e, cycles, str(error)) for e in again])

    def _what_decides_the_people(self, reading: Reading) -> str:
        codings = (c.coding(cycle) for c in reading.concepts.values() for cycle in reading.cycles)
        weights = [(each.table, each.weight) for each in codings if each.weight]
        targets = sorted({entry.covers for entry in reading.entries})
        # A fault in one formula must not cost the others their test.
        formula = reading.candidate.name in self.reader.study.formulas and reading.candidate.name
        return repr((reading.cycles, weights, targets, reading.needs_creatinine, formula))

    @cached_property
    def _population(self) -> pd.DataFrame:
        outside = ["age", OUTSIDE_POPULATION, POPULATION_UNKNOWN]
        return self.eligible[~self.eligible.exclusion.isin(outside)]

    def _ready_study(self, first: Reading) -> ReadyStudy:
        reader, cycles = self.reader, first.cycles
        population = self._population[self._population.cycle.isin(cycles)]
        cohort = population[in_cohort(population) & ~population.external]
        cohort = cohort[covered(first.entries, cohort)]
        if cohort.empty:
            who = next((f" It covers {each.covers}." for each in first.entries), "")
            raise LeftOutError(Status.SPARSE, f"Nobody in the cohort was eligible for it.{who}")
        named = {*reader.ready.predictors, *reader.ready.adjust}
        constant = [name for name in named if cohort[name].nunique() < 2]
        ready = reader.ready.in_cycles(reader.own(cycles), reader.external(cycles))
        ready = ready.narrowed(rules_for(first.entries, population), constant)
        if horizons := reader.study.horizons:
            ready = ready.with_horizons(_within_follow_up(horizons, cohort[TIME]))
        if not first.needs_creatinine:
            return ready
        ready, name = ready.deriving(
            f"log_{CREATININE}", formula=f"log({CREATININE})", label="Urine creatinine (log)"
        )
        return ready.adjusting_for(name)

    def _sample(self, group: Sequence[Reading]) -> ScanSample:
        reader, cycles = self.reader, group[0].cycles
        ready = self._ready_study(group[0])
        concepts = {name: concept for each in group for name, concept in each.concepts.items()}
        known = reader.catalogue.model_copy(
            update={
                "cycles": {cycle: reader.catalogue.cycles[cycle] for cycle in cycles},
                "concepts": reader.catalogue.concepts | concepts,
            }
        )
        survey = reader.survey[reader.survey.cycle.isin(cycles)].reset_index(drop=True)
        ids = survey.id.astype(int).to_numpy()
        frames = {each.columns[0]: each for reading in group for each in reading.columns}
        added = [each.reindex(ids).set_axis(survey.index) for each in frames.values()]
        replaced = [column for each in added for column in each if column in survey]
        survey = pd.concat([survey.drop(columns=replaced), *added], axis=1)
        study = ready.reading(*(each.candidate.name for each in group)).study
        external = reader.external(cycles)
        intake = nhanes_intake(survey, known, study.definition, external, reader.files.simulated)
        selection = select_cohort(intake, study.seed)
        sample = ScanSample(selection.eligible, selection.about, ready, [])
        scanned = [self._scanned(each, sample, known, ids) for each in group]
        return ScanSample(sample.people, sample.about, ready, scanned)

    def _scanned(
        self, reading: Reading, sample: ScanSample, known: Catalogue, ids: np.ndarray
    ) -> Scanned:
        candidate, own = reading.candidate, self.reader.own(reading.cycles)
        name, about = candidate.name, sample.about
        variable, values = sample.variable(name), sample.numbers(name)
        file = index().tables.get(known.cycles[own[-1]].file.format(candidate.tables[own[-1]]))
        undetected = None
        if variable.kind == "number" and file and file.component == "laboratory":
            marked = [number for each in reading.undetected for number in each.tolist()]
            undetected = np.isin(ids, marked) | _at_the_lowest(values, sample.people.cycle)
        weights = (known.coding(each, cycle).weight for each in known.concepts for cycle in own)
        rules = sample.ready.settings.get("include", [])[len(self.reader.study.include) :]
        facts = {
            "cycles": " ".join(own),
            "weight": " ".join(dict.fromkeys(filter(None, weights))) or "examination",
            "only": " and ".join(rules),
            "creatinine": reading.needs_creatinine,
        }
        changes = {
            "Bridged": about.bridged,
            "Its method changed": about.instrument_changes,
            "The external cycles' method differs": about.external_instrument_changes,
        }
        notes = [f"{words}: {each[name]}." for words, each in changes.items() if name in each]
        return Scanned(
            name,
            candidate.table,
            variable,
            values,
            sample.ready.defining(reading.definition),
            _reference(variable, values[in_cohort(sample.people) & ~sample.people.external]),
            undetected,
            facts,
            [*reading.notes, *notes],
        )


def _within_follow_up(horizons: list[float], times: pd.Series) -> list[float]:
    """A hazard ratio has no horizon, but a study refuses one that its own cycles do not reach."""
    reached = [horizon for horizon in horizons if horizon <= times.quantile(0.9)]
    return reached or [round(float(times.median()), 1)]


def _at_the_lowest(values: Floats, cycle: pd.Series) -> Booleans:
    """CDC gives every result under the limit one value, even where it has no comment code."""
    return values == pd.Series(values).groupby(cycle.to_numpy()).transform("min").to_numpy()


def _reference(variable: Variable, values: Floats) -> int:
    """The commonest level, or the commonest that says that nothing was found.

    A level that a study has defined itself stays where the definition puts it.
    """
    if not variable.levels or variable.formula or not variable.name.isupper():
        return 0
    counts = np.bincount(values[~np.isnan(values)].astype(int), minlength=len(variable.levels))
    negative = np.array([level.partition("_")[0] in _NOTHING_FOUND for level in variable.levels])
    return int(np.argmax(counts * negative if (counts * negative).any() else counts))
