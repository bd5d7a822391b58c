"""A user's table as people, their outcome and their description."""

import hashlib
import logging
from dataclasses import replace
from pathlib import Path

import pandas as pd

from rheumrisk.cohort.case_control import CaseControl
from rheumrisk.cohort.checks import require_yes_or_no
from rheumrisk.cohort.derivation import derive
from rheumrisk.cohort.follow_up_notes import selection_by_outcome_notes, time_as_predictor_notes
from rheumrisk.cohort.formula_notes import definitions_in_words
from rheumrisk.cohort.inclusion import apply_rules, with_rules
from rheumrisk.cohort.leakage import check_leakage, shared_inputs_note
from rheumrisk.cohort.scope import with_scopes
from rheumrisk.cohort.selection import Intake
from rheumrisk.cohort.settings import CohortDefinition, Data
from rheumrisk.cohort.subgroups import subgroup_of
from rheumrisk.cohort.table_columns import (
    TableColumns,
    column_cells,
    column_notes,
    column_variable,
    row_ids,
)
from rheumrisk.cohort.table_design import read_design
from rheumrisk.cohort.table_follow_up import follow_up_outcome
from rheumrisk.cohort.table_outcome import binary_outcome, continuous_outcome
from rheumrisk.errors import StudyError
from rheumrisk.formulas.definitions import at_key, with_derived
from rheumrisk.formulas.dependencies import needed_for
from rheumrisk.formulas.syntax import parse_formula
from rheumrisk.tables.cells import Cells
from rheumrisk.tables.extremes import extreme_value_note
from rheumrisk.tables.inference import parse_column
from rheumrisk.tables.reading import read_user_table
from rheumrisk.tables.rows import read_ids
from rheumrisk.tables.table import Table
from rheumrisk.tables.words import as_code
from rheumrisk.variables import Description, Variable, cohort_name, with_inputs

MOST_ROWS = 2_000_000

log = logging.getLogger("rheumrisk")


def table_intake(
    data: Data, definition: CohortDefinition, scores: pd.DataFrame | None = None
) -> tuple[Intake, pd.DataFrame]:
    """The people of the table and of any external one, and a record of the files."""
    derived = definition.derived
    named = [*definition.analysed, *data.subgroups, *definition.rule_inputs]
    if definition.outcome in derived or definition.is_continuous:
        named.append(definition.outcome)
    named += filter(derived.__contains__, definition.follow_up_names)
    names = needed_for(named, derived)
    columns = [name for name in names if name not in derived]
    paths = [path for path in (data.table, data.external) if path]
    tables = [
        read_user_table(path, [definition.outcome, *columns], data.sheet, data.decimal)
        for path in paths
    ]
    if scores is not None:
        tables = [_with_scores(table, data, scores) for table in tables]
    main, sampling = tables[0], definition.case_control
    if len(main.cells) > MOST_ROWS:
        raise StudyError(
            f"{main.name} has {len(main.cells):,} rows; a study may have {MOST_ROWS:,}."
        )
    _check_formula_names(main, definition, columns)
    check_leakage([definition.outcome], definition.analysed, derived, lambda n: [main.header(n)])
    known = with_derived((column_variable(main, name, data) for name in columns), names, derived)
    variables = {name: known[cohort_name(name)] for name in names}
    scoped = with_scopes(list(variables.values()), _scopes(definition, variables))
    variables = dict(zip(names, scoped, strict=True))
    predictors = [variables[name] for name in definition.predictors]

    parts = [
        _people(table, data, [variables[n] for n in columns], table is not main) for table in tables
    ]
    people = pd.concat(parts, ignore_index=True)
    faults = derive(people, scoped)
    inclusion = apply_rules(people, definition.include, known)

    def in_each_table(rows: pd.DataFrame) -> list[pd.DataFrame]:
        """Everyone's `rows`, by the row numbers of their own table."""
        return [
            rows[people.external == bool(n)].set_axis(each.index) for n, each in enumerate(parts)
        ]

    also_read = [variables[name] for name in definition.also_read]
    numbers = predictors + also_read
    included = in_each_table(inclusion.met.to_frame("met"))
    sources = [
        TableColumns(table, rows, each.met, data, definition)
        for table, rows, each in zip(tables, in_each_table(people), included, strict=True)
    ]
    outcome_parts = [definition.outcome]
    made = variables.get(definition.outcome) if definition.outcome in derived else None
    if made and not definition.is_continuous and not (definition.cases and made.kind == "factor"):
        require_yes_or_no(made)
    if follow_up := definition.follow_up:
        outcome_parts += filter(sources[0].has, follow_up.revealing)
    sharing = check_leakage(outcome_parts, definition.analysed, derived, lambda n: [main.header(n)])
    notes = shared_inputs_note([variables[name].label for name in sharing])
    if follow_up:
        outcome = follow_up_outcome(people, sources, follow_up)
        notes += selection_by_outcome_notes(sources[0], outcome.people, inclusion, outcome_parts)
    elif definition.is_continuous:
        outcome = continuous_outcome(people, variables[definition.outcome])
        numbers.append(variables[definition.outcome])
    else:
        outcome = binary_outcome(people, sources, inclusion.met)
        notes += time_as_predictor_notes(sources[0], predictors)
    people, words = outcome.people, outcome.words
    own = people[inclusion.met & ~people.external]
    if (shared := people.id[people.id.duplicated()]).any():
        raise StudyError(
            f"The ID '{shared.iloc[0]}' is in both tables. External people must be other people."
        )

    about = Description(
        predictors=predictors,
        source=main.name,
        also_read=also_read,
        outcome=words["outcome"],
        cases=words["cases"],
        controls=words["controls"],
        all_controls=words["all_controls"],
        population=with_rules(f"people like those in {main.name}", inclusion.rules),
        inclusion=inclusion.rules,
        definitions=definitions_in_words(names, derived),
        formula_notes=notes,
        external=tables[1].name if data.external else "",
        id_header=data.id or "id",
        subgroups=[subgroup_of(variables[name], own, 3) for name in data.subgroups],
        adjusted_for=[subgroup_of(variables[name], own, 5) for name in data.subgroups[:2]],
        case_control=sampling is not None,
        relative_to=list(map(cohort_name, sampling.matched_on))
        if sampling and not sampling.gives_risks
        else None,
        extreme_values=_with_extreme_values(
            with_inputs(numbers), tables, in_each_table(people.where(inclusion.met))
        ),
        smallest_cell=data.smallest_cell,
        imputes=definition.missing == "impute",
        simulated=data.simulated,
        follow_up=outcome.follow_up,
    )
    files = [
        (table.name, len(table.cells), _checksum(path))
        for table, path in zip(tables, paths, strict=True)
    ]
    record = pd.DataFrame(files, columns=["file", "rows", "sha256"])
    status = "simulated" if data.simulated else "the study's own"
    intake = Intake(
        people,
        about,
        [*inclusion.exclusions, *outcome.first],
        outcome.last,
        sampling and _in_cohort_values(sampling, variables),
        total_rows=(main.total_rows, sum(table.total_rows for table in tables[1:])),
        faults=faults + inclusion.faults,
    )
    return intake, record.assign(status=status)


def read_measures(data: Data, names: list[str]) -> pd.DataFrame:
    """More columns of the study's table, as numbers, by ID. A factor gives a column a level."""
    table = read_user_table(str(data.table), names, data.sheet, data.decimal)
    columns = {
        name: parse_column(column_cells(table, name, data), column_variable(table, name, data))
        for name in names
    }
    measures = pd.DataFrame(columns).set_axis(read_ids(table, str(data.id)))
    return pd.get_dummies(measures.dropna(), dtype=float)


def _with_scores(table: Table, data: Data, scores: pd.DataFrame) -> Table:
    """The table with a column for each genetic score, missing for people with no genotypes."""
    joined = (
        scores.set_index("id").reindex(read_ids(table, str(data.id))).set_axis(table.cells.index)
    )
    if joined.isna().all(axis=None):
        raise StudyError(f"None of the IDs in {table.name} is among the genotypes.")
    for name in filter(table.find, joined):
        raise StudyError(f"scores.weights: {table.name} already has a column '{name}'.")
    return replace(table, cells=pd.concat([table.cells, joined], axis=1))


def _check_formula_names(table: Table, definition: CohortDefinition, columns: list[str]) -> None:
    """Each name in a formula must be one column, which the study spells in one way."""
    formulas = [(f"derived.{name}", each.formula) for name, each in definition.derived.items()]
    for key, formula in formulas + [("include", rule.when) for rule in definition.include]:
        for name in filter(columns.__contains__, parse_formula(formula).names):
            with at_key(key):
                header = table.header(name)
                for other in (
                    each for each in columns if each != name and table.find(each) == header
                ):
                    raise StudyError(
                        f"'{name}' and '{other}' are the same column. Spell them alike."
                    )


def _with_extreme_values(
    variables: list[Variable], tables: list[Table], parts: list[pd.DataFrame]
) -> list[str]:
    """The variables that have an extreme value. The log alone gives the value and its row."""
    names = []
    for variable in (each for each in variables if each.kind == "number"):
        for table, people in zip(tables, parts, strict=True):
            if note := extreme_value_note(people[variable.name]):
                log.warning("%s, '%s', %s", table.name, variable.header or variable.name, note)
                names.append(variable.name)
    return list(dict.fromkeys(names))


def _cohort_value(named: float | str, variable: Variable) -> float | str:
    """A code, label or option that the study names, as the cohort holds it."""
    cells = Cells(Table("The study", pd.DataFrame({"value": [named]})), "value")
    value: float | str = cells.read_as(variable).iloc[0]
    return named if pd.isna(value) else value


def _scopes(
    definition: CohortDefinition, variables: dict[str, Variable]
) -> dict[str, dict[str, str]]:
    return {
        name: {
            other: as_code(_cohort_value(wanted, variables[other]))
            for other, wanted in conditions.items()
        }
        for name, conditions in definition.only_for.items()
    }


def _in_cohort_values(sampling: CaseControl, variables: dict[str, Variable]) -> CaseControl:
    strata = []
    for stratum in sampling.strata:
        when = {
            name: [_cohort_value(value, variables[name]) for value in condition]
            if isinstance(condition, list)
            else condition
            for name, condition in stratum.when.items()
        }
        strata.append(stratum.model_copy(update={"when": when}))
    return sampling.model_copy(update={"strata": strata})


def _people(table: Table, data: Data, variables: list[Variable], external: bool) -> pd.DataFrame:
    people = pd.DataFrame({"id": row_ids(table, data, external)})
    for variable in variables:
        cells = Cells(table, table.header(variable.header), variable.missing)
        has_limits = bool(column_notes(data, variable.header).limits)
        people[variable.name] = parse_column(cells, variable, has_limits)
    people = pd.concat([people, read_design(table, data)], axis=1)
    # In order of ID, so that sorting the file changes no result.
    return (people.sort_values("id") if data.id else people).assign(external=external)


def _checksum(path: str) -> str:
    with Path(path).open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
