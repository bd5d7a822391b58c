"""Risks for new people from a saved model."""

from collections.abc import Sequence
from numbers import Integral

import numpy as np
import pandas as pd

from rheumrisk.cohort.answers import Answers, header_of, note_outside_population, read_answers
from rheumrisk.errors import StudyError, check_names
from rheumrisk.models.contributions import contributions, largest_contributions
from rheumrisk.models.saved import SavedModel
from rheumrisk.tables.cells import Cells
from rheumrisk.tables.table import Table
from rheumrisk.variables import Variable, raw_variables


def predict_table(
    model: SavedModel,
    table: Table | pd.DataFrame,
    id_column: str | None = None,
    horizon: float | None = None,
    not_measured: str | Sequence[str] = (),
    explain: int = 0,
) -> pd.DataFrame:
    """A row for each row: `id`, the risk with its 95% interval, and a `note`.

    With follow-up, the risk is that by `horizon`, in the model's unit of time, or else by the
    model's first horizon. The column `horizon` says which.

    The result has a DataFrame's own index, so its columns can be assigned back to that frame.

    A row with an unknown or impossible value gets a note and no risk. So does one with a gap,
    unless the model was fitted with imputation and enough else is known. The interval then allows
    for the gap. It is taken for a value that exists and was not given. Name the predictors whose
    gaps were never measured in `not_measured`, or say "all": in some models that changes the risk.

    With `explain`, each row also has that many of its largest contributions. Each is an odds ratio
    or hazard ratio against a typical answer.
    """
    if isinstance(table, pd.DataFrame):
        numbered = Table("The table", table.rename(columns=str).reset_index(drop=True))
        result = predict_table(model, numbered, id_column, horizon, not_measured, explain)
        return result.set_axis(table.index)
    horizon = model.checked_horizon(horizon)
    lacking = _predictors_named(model, not_measured)
    if not isinstance(explain, Integral) or explain < 0:
        raise StudyError(f"explain: give a number of contributions, such as 3, not {explain!r}.")
    answers, blank = read_answers(table, model.basis.variables, model.screening)
    uncertain = _note_gaps(model, answers, blank, lacking)
    usable = ~answers.refused
    risks = model.risks(answers.values[usable], answers.errors[usable], horizon, lacking)
    risks = risks.reindex(usable.index)
    no_risk, no_interval = risks.iloc[:, 0].isna(), risks.iloc[:, 1].isna()
    answers.note(usable & no_risk, "too little is known to give a result")
    answers.note(
        uncertain & no_interval & ~no_risk,
        "no interval, since this model file cannot say how much the missing values matter",
    )
    if horizon:
        risks["horizon"] = horizon
    # A threshold is for the risk by one time, which is the model's first horizon.
    if model.threshold is not None and horizon == model.checked_horizon(None):
        above = risks.iloc[:, 0] > model.threshold
        risks["above_threshold"] = above.astype("boolean").mask(no_risk)
    note_outside_population(answers, table, model.applies_to.inclusion)
    if model.follow_up and model.follow_up.censors_competing:
        words = f"the model's study had too few competing events ({model.follow_up.competing})"
        answers.note(~no_risk, f"{words} to allow for them")
    if model.follow_up and model.follow_up.delayed_entry:
        origin = model.follow_up.origin or "time zero"
        answers.note(~no_risk, f"the risk counts from {origin}, and not from a later entry")
    if model.applies_to.simulated:
        answers.note(pd.Series(True, usable.index), "model fitted on simulated data")
    ids = read_row_ids(table, id_column, model.id_header)
    result = pd.concat([ids.rename("id"), risks, answers.notes.rename("note")], axis=1)
    if explain:
        effects = contributions(model, answers.values[~no_risk], lacking)
        result = result.join(largest_contributions(effects, explain))
    return result.reset_index(drop=True)


def headers_for(model: SavedModel) -> list[str]:
    return list(map(header_of, raw_variables(model.basis.variables)))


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


def _predictors_named(model: SavedModel, given: str | Sequence[str]) -> set[str]:
    """A predictor goes by its column's header or its name, and a derived one by its inputs' too."""
    meanings = {"all": {variable.name for variable in model.basis.variables}}
    for variable in model.basis.variables:
        for each in (variable, *variable.inputs):
            for word in (header_of(each), each.name):
                meanings.setdefault(word, set()).add(variable.name)
    words = [given] if isinstance(given, str) else list(given)
    check_names("not_measured", words, list(meanings))
    return set().union(*(meanings[word] for word in words))


def _note_gaps(
    model: SavedModel, answers: Answers, blank: pd.DataFrame, not_measured: set[str]
) -> pd.Series:
    """Say what became of each gap, or refuse its row. Gives the rows that have one."""
    partly, telling = answers.errors > 0, set().union(*model.basis.indicators)
    for variable in model.basis.variables:
        name, fill = variable.name, model.basis.fill.get(variable.name) if model.imputes else None
        if fill is None:
            filled = ""
        elif name in telling & not_measured:
            filled = " (taken as not measured, which itself predicts the outcome)"
        elif model.missing_values and name not in model.missing_values.withheld:
            filled = " (filled with an estimate)"
        else:
            filled = f" (filled with {f'{fill:g}' if isinstance(fill, float) else fill})"
        if blank[name].any():
            words = f"{header_of(variable)} is missing" + _for_want_of(variable, answers) + filled
            answers.note(blank[name], words, refuse=not filled)
        if name in partly:
            words = " (its total is estimated from the rest)" if filled else ""
            lacking = f"{header_of(variable)} lacks an item{words}"
            answers.note(partly[name], lacking, refuse=not filled)
    unclear = pd.Series("", blank.index)
    for variable in (e for e in model.basis.variables if e.name in telling - not_measured):
        unclear[blank[variable.name]] += f", {header_of(variable)}"
    answers.note(
        unclear != "",
        "the risk is different if " + unclear.str[2:] + " was never measured, and the interval "
        "spans both cases (say so with --not-measured)",
    )
    names = [variable.name for variable in model.basis.variables]
    return blank[names].any(axis=1) | partly.filter(names).any(axis=1)


def _for_want_of(variable: Variable, answers: Answers) -> pd.Series | str:
    """For a derived variable, the inputs that each row lacks."""
    if not variable.formula:
        return ""
    lacking = pd.Series("", answers.values.index)
    for each in raw_variables(variable.inputs):
        gap = answers.values[each.name].isna() | (answers.errors.get(each.name, 0) > 0)
        lacking[gap] += f" and {header_of(each)}"
    return lacking.str.replace(" and ", ", for want of ", n=1)
