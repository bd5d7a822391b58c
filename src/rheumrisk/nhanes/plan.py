"""What a study reads from NHANES: which variables, in which cycles."""

import re
from collections.abc import Sequence

from rheumrisk.errors import StudyError, check_names
from rheumrisk.nhanes.catalogue import DESIGN_AND_SUBGROUPS, Catalogue, Concept, Cycle
from rheumrisk.nhanes.cycles import ALL, ONLY_WHEN_NAMED, other_usable_cycles
from rheumrisk.nhanes.drafts import with_changes
from rheumrisk.nhanes.four_year_weights import with_weights_for
from rheumrisk.nhanes.index import index
from rheumrisk.nhanes.settings import Nhanes
from rheumrisk.variables import RESERVED


class SurveyPlan(Catalogue):
    """A study's part of the catalogue, before any file is read.

    The concepts in `from_codebook` say only where a variable is. Its codes come from CDC's page.
    `also_in` names the other files that have it, in a cycle where none is the plain choice.
    """

    from_codebook: list[str] = []
    also_in: dict[str, list[str]] = {}
    # The name of each cycle's linked mortality file, if the study follows people for death.
    mortality_files: dict[str, str] = {}

    def codebook_pages(self, cycle: str) -> list[str]:
        """The names of a cycle's files whose codebook page is read too."""
        return [
            file for file, names in self.files(cycle).items() if set(names) & {*self.from_codebook}
        ]


def check_nhanes_settings(nhanes: Nhanes) -> None:
    known = nhanes.catalogue
    check_names("data.nhanes.cycles", nhanes.cycles, [*known.cycles, ALL])
    check_names("data.nhanes.external_cycles", nhanes.external_cycles, list(known.cycles))
    for cycle in nhanes.named_cycles:
        if cycle in nhanes.cycles and cycle in nhanes.external_cycles:
            raise StudyError(
                f"data.nhanes.external_cycles: {cycle} is among the study's own cycles."
            )
        for other in set(known.cycles[cycle].overlaps) & set(nhanes.named_cycles):
            raise StudyError(
                f"data.nhanes: {cycle} has the people of {other} in it. Use one of them."
            )
    for name, concept in nhanes.variables.items():
        if name in RESERVED or not name.isidentifier():
            raise StudyError(
                f"data.nhanes.variables: '{name}' cannot be a name. Use another single word."
            )
        cycles = concept.absent + [
            cycle for change in concept.changes for cycle in change["cycles"]
        ]
        check_names(
            f"data.nhanes.variables.{name}", list(set(map(str, cycles))), list(known.cycles)
        )


def variable_names(nhanes: Nhanes) -> list[str]:
    """The names that an error may offer in place of one that `is_variable` does not know."""
    return list(nhanes.catalogue.concepts)


def is_variable(nhanes: Nhanes, name: str) -> bool:
    """Whether the survey can supply a variable of this name."""
    return name in nhanes.catalogue.concepts or (name.isupper() and name in index().files)


def cdc_columns(nhanes: Nhanes, name: str) -> set[str]:
    """CDC's own names for what a variable is read from, by which two names for one thing are known."""
    columns = {name}
    if concept := nhanes.catalogue.concepts.get(name):
        changed = (cycle for change in concept.changes for cycle in change["cycles"])
        columns = {column for cycle in ["", *changed] for column in concept.coding(cycle).columns}
    # LBDTCSI is LBXTC in SI units, and LBDHDDSI is LBDHDD.
    in_si_units = filter(None, (re.fullmatch(r"LBD(\w+)SI", column) for column in columns))
    return columns | {start + found[1] for found in in_si_units for start in ("LBX", "LBD")}


def plan_survey(nhanes: Nhanes, names: Sequence[str], death: str = "") -> SurveyPlan:
    """Only what a study reads, in order: the design, these variables, and their screening questions.

    `death` names the study's outcome, if that is one of the linked mortality files'.
    """
    known, needed = nhanes.catalogue, [*DESIGN_AND_SUBGROUPS, *names]
    from_codebook = [name for name in dict.fromkeys(names) if name not in known.concepts]
    if from_codebook and nhanes.source == "simulated":
        raise StudyError(
            f"The simulated survey has no {from_codebook[0]}. CDC's names need the real files: set "
            "data.nhanes.source to cdc."
        )
    available = known.concepts | {name: _located(name, known.cycles) for name in from_codebook}
    for name in names:
        gates = list(available[name].asked_if)
        check_names(f"data.nhanes.variables.{name}.asked_if", gates, list(known.concepts))
        needed += gates
    concepts = {name: available[name] for name in needed}
    for name, concept in concepts.items():
        if lacking := [cycle for cycle in nhanes.named_cycles if cycle in concept.absent]:
            working = ", ".join(cycle for cycle in known.cycles if cycle not in concept.absent)
            state = "in NHANES" if name in from_codebook else "catalogued for"
            raise StudyError(
                f"'{name}' is not {state} {lacking[0]}. The cycles that have it: {working}."
            )
    having = {
        name: _cycles_with(concept, known.cycles, defined_by_user=name in nhanes.variables)
        for name, concept in concepts.items()
    }
    if death:
        having[death] = _cycles_with_mortality(nhanes)
    usable = [cycle for cycle in known.cycles if all(cycle in each for each in having.values())]
    own, external = _own_cycles(nhanes, usable, having), sorted(nhanes.external_cycles)
    return SurveyPlan(
        **dict(known)
        | {
            "cycles": {name: known.cycles[name] for name in own + external},
            "concepts": {n: with_weights_for([own, external], n, c) for n, c in concepts.items()},
            "unused_cycles": other_usable_cycles(known.cycles, usable, own + external),
            "deaths": {death: known.deaths[death]} if death else {},
            "mortality_files": {c: known.cycles[c].mortality for c in own + external if death},
            "from_codebook": from_codebook,
            "also_in": {
                name: [
                    f for cycle in own + external for f in index().files_to_read(name, cycle)[1:]
                ]
                for name in from_codebook
            },
        }
    )


def _cycles_with_mortality(nhanes: Nhanes) -> list[str]:
    cycles = nhanes.catalogue.cycles
    linked = [name for name, cycle in cycles.items() if cycle.mortality]
    for name in (each for each in nhanes.named_cycles if each not in linked):
        instead = "".join(f" Use {other} in its place." for other in cycles[name].overlaps)
        raise StudyError(
            f"data.nhanes: {name} has no linked mortality file. Only {linked[0]} to {linked[-1]} "
            f"have one.{instead}"
        )
    return linked


def _own_cycles(nhanes: Nhanes, usable: list[str], having: dict[str, list[str]]) -> list[str]:
    own = [cycle for cycle in nhanes.cycles if cycle != ALL]
    if ALL in nhanes.cycles:
        pooled = [cycle for cycle in usable if cycle != ONLY_WHEN_NAMED]
        own += other_usable_cycles(nhanes.catalogue.cycles, pooled, nhanes.named_cycles)
    if not own:
        rarest = sorted(having, key=lambda name: len(having[name]))[:2]
        where = " ".join(f"'{name}' is in {', '.join(having[name]) or 'none'}." for name in rarest)
        raise StudyError(
            "data.nhanes.cycles: no cycle has all of the study's variables, apart from any that is "
            f"external, and {ONLY_WHEN_NAMED}, which must be named. {where}"
        )
    return sorted(own)


def _cycles_with(concept: Concept, cycles: dict[str, Cycle], defined_by_user: bool) -> list[str]:
    """The cycles that have a concept. Users seldom list `absent`, so the index checks theirs."""
    stated = [cycle for cycle in cycles if cycle not in concept.absent]
    if not defined_by_user:
        return stated

    def is_indexed(cycle: str) -> bool:
        coding = concept.coding(cycle)
        file = cycles[cycle].file.format(coding.table)
        return all(file in index().files.get(column, []) for column in coding.columns)

    # A table that is newer than the index is taken at the definition's word.
    return list(filter(is_indexed, stated)) or stated


def _located(name: str, cycles: dict[str, Cycle]) -> Concept:
    """Where the index finds one of CDC's names in each cycle. Its `range` is a placeholder."""
    places = {}
    for key, cycle in cycles.items():
        for file in index().files_to_read(name, key)[:1]:
            if table := re.fullmatch(cycle.file.format("(.+)"), file):
                places[key] = {"table": table[1], "weight": index().tables[file].weight or None}
    if not places:
        raise StudyError(
            f"{name} is only in {', '.join(index().files[name])}. rheumrisk reads only the files "
            "that belong to one cycle and are named as its other files are."
        )
    return Concept.model_validate(
        with_changes(places)
        | {"columns": [name], "label": index().labels[name], "range": (0, 0)}
        | {"absent": [cycle for cycle in cycles if cycle not in places]}
    )
