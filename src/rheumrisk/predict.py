"""Risks for new people from a saved model."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rheumrisk.data.scope import zero_outside_scope
from rheumrisk.models.saved import SavedModel
from rheumrisk.tables.cells import Cells
from rheumrisk.tables.table import Table
from rheumrisk.variables import Variable


def predict_table(
    model: SavedModel, table: Table | pd.DataFrame, id_column: str | None = None
) -> pd.DataFrame:
    """A row for each row: `id`, the risk with its 95% credible interval, and a `note`.

    A row with an unknown or impossible value gets a note and no risk. So does one with a gap,
    unless the model was fitted with imputation.
    """
    if isinstance(table, pd.DataFrame):
        table = Table("The table", table.rename(columns=str).reset_index(drop=True))
    people, notes, refused = _read_people(
        table, model.basis.variables, model.basis.fill if model.imputes else {}
    )
    risks = model.risks(people[~refused]).reindex(people.index)
    if model.threshold is not None:
        risks["above_threshold"] = (
            (risks.iloc[:, 0] > model.threshold).astype("boolean").mask(refused)
        )
    if model.applies_to.simulated:
        notes = _appended(notes, pd.Series("model fitted on simulated data", notes.index))
    ids = read_row_ids(table, id_column, model.id_header)
    return pd.concat([ids.rename("id"), risks, notes.rename("note")], axis=1).reset_index(drop=True)


def headers_for(model: SavedModel) -> list[str]:
    return [variable.header or variable.name for variable in model.basis.variables]


def read_row_ids(table: Table, chosen: str | None, usual: str) -> pd.Series:
    """The ID column as text, or the rows' order if there is none."""
    header = table.header(chosen) if chosen else table.find(usual) or table.find("id")
    if header is None:
        return pd.Series(np.arange(len(table.cells)) + 1, table.cells.index).astype(str)
    values = table.cells[header]
    if values.dtype == "str":
        return values.str.strip()
    cells = Cells(table, header)
    return cells.spread(cells.written)


def _read_people(
    table: Table, variables: Sequence[Variable], fill: dict[str, float | str]
) -> tuple[pd.DataFrame, pd.Series, pd.Series]:
    people, problems = pd.DataFrame(index=table.cells.index), {}
    for variable in variables:
        name = variable.header or variable.name
        header = table.find(name) or table.find(variable.name) or table.header(name)
        cells = Cells(table, header, variable.missing)
        values, problem = _checked(cells, variable, name)
        people[variable.name] = cells.spread(values)
        problems[variable.name] = cells.spread(problem) if (problem != "").any() else ""

    zero_outside_scope(people, variables)
    notes, refused = pd.Series("", people.index), pd.Series(False, people.index)
    for variable in variables:
        name = variable.header or variable.name
        if not (gap := people[variable.name].isna()).any():
            continue
        problem = pd.Series(problems[variable.name], people.index)[gap]
        filled = fill.get(variable.name)
        refused[problem.index[(problem != "") | (filled is None)]] = True
        shown = f"{filled:g}" if isinstance(filled, float) else filled
        absent = f"{name} is missing" + ("" if filled is None else f" (filled with {shown})")
        notes = _appended(notes, problem.replace("", absent))
    return people, notes, refused


def _checked(cells: Cells, variable: Variable, name: str) -> tuple[pd.Series, pd.Series]:
    """Each distinct value as the model takes it, and what is wrong with it, if anything."""
    values = cells.read_as(variable)
    problem = pd.Series("", values.index)
    if (unknown := values.isna() & ~cells.absent).any():
        expected = {"number": "a number", "binary": "yes or no"}.get(variable.kind)
        expected = expected or f"one of {', '.join(variable.levels)}"
        problem[unknown] = f"{name}: '" + cells.words[unknown] + f"' is not {expected}"
    if variable.kind != "number":
        return values, problem
    low, high = variable.limits or (-1e15, 1e15)
    if (beyond := values.notna() & ~values.between(low, high)).any():
        problem[beyond] = f"{name}: " + cells.written[beyond] + f" is outside {low:g} to {high:g}"
    values = values.mask(beyond)
    return (np.floor(values + 0.5) if variable.whole else values).clip(upper=variable.top), problem


def _appended(notes: pd.Series, more: pd.Series) -> pd.Series:
    earlier = notes[more.index]
    notes[more.index] = earlier.mask(earlier != "", earlier + "; ") + more
    return notes
