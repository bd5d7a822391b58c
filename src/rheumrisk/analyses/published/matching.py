"""Whether a published model fits a study: its variables, its kind of outcome, and its horizons."""

from math import isclose

import pandas as pd

from rheumrisk.errors import StudyError
from rheumrisk.models.saved import SavedModel
from rheumrisk.tables.table import Table
from rheumrisk.variables import Description, Variable, raw_variables, with_inputs


def check_kind(model: SavedModel, about: Description) -> None:
    if model.relative_to is not None:
        raise StudyError("that model gives relative odds, which have no calibration to check.")
    if about.follow_up and not model.follow_up:
        raise StudyError(
            "the study has follow-up, and the model does not say by when its risks are. Give its "
            "equation a `baseline_survival`, or validate it in a study whose outcome is yes or no."
        )
    if model.follow_up and not about.follow_up:
        raise StudyError("the model gives risks by some time, so the study needs `follow_up`.")


def own_horizon(model: SavedModel, horizon: float, about: Description) -> float:
    """One of the study's horizons in the model's unit of time. A year is 365.25 days."""
    assert model.follow_up
    assert about.follow_up
    theirs, ours = model.follow_up.units_in_a_year, about.follow_up.units_in_a_year
    if not theirs:
        raise StudyError(
            "the model does not say in what unit its times are. Give follow_up.unit in its own "
            "study, and run that again."
        )
    if not ours:
        raise StudyError(
            f"its times are in {model.follow_up.unit}. Give the study's follow_up.unit."
        )
    converted = horizon * theirs / ours
    return next((time for time in model.follow_up.times if isclose(time, converted)), converted)


def horizons_in_study_unit(model: SavedModel, about: Description) -> str:
    scale = own_horizon(model, 1, about)
    return ", ".join(f"{horizon / scale:.12g}" for horizon in model.horizons)


def competing_caution(model: SavedModel, about: Description) -> str:
    """What to bear in mind if only one of the model and the study has a competing event."""
    if not (model.follow_up and about.follow_up):
        return ""
    if model.follow_up.competing_cause and not about.follow_up.competing:
        return (
            "The model allows for a competing event and this study names none. If such events are "
            "counted as censoring here, the observed risks are too high."
        )
    if about.follow_up.competing and not model.follow_up.competing_cause:
        return (
            "This study has a competing event, and the model has no equation for one. Unless it is "
            "a model of the cumulative incidence, its risks are expected to be too high."
        )
    return ""


def as_a_user_gives_them(
    people: pd.DataFrame, predictors: list[Variable], model: SavedModel
) -> pd.DataFrame:
    """Only the raw values that the model asks for, so none of the cohort's own columns is read.

    The cohort has a `weight`, a `cycle` and a `stratum` of its own, and renames a predictor that clashes.
    """
    by_header = {each.header or each.name: each for each in with_inputs(predictors)}
    headers = Table("The study", pd.DataFrame(columns=list(by_header)))
    columns = {}
    for wanted in raw_variables(model.basis.variables):
        name = wanted.header or wanted.name
        if (header := headers.find(name) or headers.find(wanted.name)) is None:
            raise StudyError(
                f"the model needs '{name}', which is not among the study's predictors "
                f"or their inputs ({', '.join(by_header)}). Add it to `predictors`."
            )
        values = people[by_header[header].name]
        # The cohort's 0 and 1 are no and yes, whatever those codes meant in the model's own data.
        in_words = by_header[header].kind == "binary" and wanted.kind == "binary"
        columns[name] = values.map({0: "no", 1: "yes"}) if in_words else values
    columns |= {each.name: people[each.name] for each in model.screening if each.name in people}
    return pd.DataFrame(columns)
