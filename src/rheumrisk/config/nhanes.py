"""Checks of the names that a study of NHANES uses."""

from collections.abc import Sequence
from functools import partial

from rheumrisk.analyses import analyses_of
from rheumrisk.cohort.leakage import check_leakage
from rheumrisk.config.formulas import inputs_by_key
from rheumrisk.errors import StudyError, check_names, suggestion
from rheumrisk.formulas.dependencies import needed_for
from rheumrisk.formulas.syntax import parse_formula
from rheumrisk.nhanes.catalogue import DESIGN_AND_SUBGROUPS, catalogue
from rheumrisk.nhanes.plan import (
    cdc_columns,
    check_nhanes_settings,
    is_variable,
    plan_survey,
    variable_names,
)
from rheumrisk.nhanes.settings import Nhanes
from rheumrisk.study import Study
from rheumrisk.variables import RESERVED


def check_nhanes_study(study: Study, nhanes: Nhanes, subgroups: Sequence[str]) -> None:
    check_nhanes_settings(nhanes)
    if study.cases:
        raise StudyError("cases: in NHANES the outcome's definition says who they are.")
    _check_outcome(study, nhanes)
    listed = [("predictors", study.predictors), ("data.subgroups", subgroups)]
    listed += [(name, each.variables(study)) for name, each in analyses_of(study).items()]
    listed += [("also_read", study.also_read)]
    for key, names in inputs_by_key(study) + listed:
        _check_variables(key, names, study, nhanes)
    _check_replaced_names(study, nhanes)
    check_leakage(study.outcome_parts, study.analysed, study.formulas, partial(cdc_columns, nhanes))
    for name in study.predictors:
        concept = None if name in study.formulas else nhanes.catalogue.concepts.get(name)
        if concept and not concept.predictor:
            raise StudyError(
                f"predictors: '{name}' is kept for defining outcomes. If it cannot give this one "
                f"away, name it under `derived`, as in `has_{name}: {name}`, and list that."
            )
    plan_survey(nhanes, study.source_variables, study.linked_death)


def _check_outcome(study: Study, nhanes: Nhanes) -> None:
    known, outcome = nhanes.catalogue, study.defined_outcome
    if study.linked_death:
        return
    if outcome is None:
        defined = [] if study.is_continuous else [*known.outcomes, *known.deaths]
        _check_variables("outcome", [study.outcome], study, nhanes, defined)
        if study.controls:
            raise StudyError(
                f"controls: they are everyone without '{study.outcome}'. To narrow them, use `include`."
            )
        return
    _check_variables(f"outcome '{study.outcome}'", outcome.concepts, study, nhanes)
    catalogued = (set(outcome.concepts) & set(known.concepts)) - set(study.formulas)
    outcome.check_conditions(study.outcome, {n: known.concepts[n].variable(n) for n in catalogued})
    check_names("controls", study.controls or [], outcome.named("control"))


def _check_variables(
    key: str, names: Sequence[str], study: Study, nhanes: Nhanes, also: Sequence[str] = ()
) -> None:
    check_names(key, names, names)
    formulas = study.formulas
    for name in names:
        if name in RESERVED:
            hint = " For body weight, use BMXWT." if name == "weight" else ""
            raise StudyError(
                f"{key}: '{name}' belongs to the survey's design, and is no variable.{hint}"
            )
        if name not in formulas and not is_variable(nhanes, name):
            hint = suggestion(name, [*also, *formulas, *variable_names(nhanes)])
            if name in nhanes.catalogue.deaths:
                hint = "A death can only be the `outcome`, with `follow_up`."
            elif not name.isidentifier() and set(name) & set("<>=(*/+"):
                hint = "Give a formula a name under `derived`, and use that name here."
            elif not hint.startswith("Did you mean"):
                hint = "`rheumrisk variables WORD` finds a variable's name."
            raise StudyError(f"{key}: '{name}' is not known. {hint}")


def _check_replaced_names(study: Study, nhanes: Nhanes) -> None:
    """A study's own name must not change, unseen, what a catalogued definition means."""
    for name in set(study.derived) & {*DESIGN_AND_SUBGROUPS, *nhanes.variables}:
        raise StudyError(
            f"derived: '{name}' is already a variable of this study. Use another name."
        )
    formulas, shipped = study.formulas, catalogue().concepts
    users = {
        name: parse_formula(formulas[name].formula).names
        for name in needed_for(study.named_variables, formulas)
        if name in formulas and name not in study.derived
    }
    if study.defined_outcome and study.outcome not in nhanes.outcomes:
        users[study.outcome] = study.outcome_parts + users.get(study.outcome, [])
    for user, names in users.items():
        for name in names:
            own = nhanes.variables.get(name)
            other_unit = own and name in shipped and own.unit not in ("", shipped[name].unit)
            if name in study.derived or other_unit:
                raise StudyError(
                    f"The catalogue's '{user}' is made from its own '{name}', which this study "
                    "defines in another way. Give the study's variable another name."
                )
