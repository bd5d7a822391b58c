"""Checks that need more than one key of a study, or the catalogue."""

from collections.abc import Sequence

from rheumrisk.analyses import all_analyses, analyses_of
from rheumrisk.analyses.declaration import Analysis
from rheumrisk.cohort.settings import Data
from rheumrisk.config.follow_up import check_follow_up
from rheumrisk.config.formulas import check_formulas
from rheumrisk.config.nhanes import check_nhanes_study
from rheumrisk.errors import StudyError, check_names
from rheumrisk.formulas.dependencies import raw_inputs
from rheumrisk.models.registry import MODELS, bayesian_models, listable_models
from rheumrisk.models.sampler import has_stan
from rheumrisk.study import Study

OUTCOMES_IN_WORDS = {
    "binary": "a binary outcome",
    "continuous": "a continuous outcome",
    "time_to_event": "an outcome with follow-up",
}


def check_study(study: Study) -> None:
    if set(study.results) & set("{}"):
        raise StudyError("results: Snakemake cannot write to a path with { or } in it.")
    asked_for = {
        name: analysis
        for name, analysis in all_analyses().items()
        if analysis.settings and study.section(name)
    }
    if (
        not asked_for
        or study.data
        or study.outcome
        or any(each.needs_cohort for each in asked_for.values())
    ):
        _check_cohort(study, list(asked_for.values()))
    for name, analysis in analyses_of(study).items():
        if analysis.outcome_types and study.outcome_name not in analysis.outcome_types:
            takes = " or ".join(OUTCOMES_IN_WORDS[each] for each in analysis.outcome_types)
            raise StudyError(
                f"{name}: this analysis does not take {OUTCOMES_IN_WORDS[study.outcome_name]}, only "
                f"{takes}. Remove it, or give it a study of its own."
            )
        analysis.check(study)


def _check_cohort(study: Study, asked_for: Sequence[Analysis]) -> None:
    for key in ("data", "outcome"):
        if not getattr(study, key):
            raise StudyError(f"The study needs the key '{key}'.")
    needs_predictors = any(each.outcome_types and not each.default_predictors for each in asked_for)
    if not study.predictors and (study.models or needs_predictors):
        raise StudyError(
            "The study needs the key 'predictors'. One that only describes its cohort and the "
            "outcome's prevalence has `models: []` and no other analysis."
        )
    for key in ("cases", "controls", "case_control") if study.is_continuous else ():
        if getattr(study, key):
            raise StudyError(
                f"{key}: a continuous outcome has no cases or controls. Remove this key."
            )
    check_follow_up(study)
    check_formulas(study)
    if study.data and study.data.nhanes:
        check_nhanes_study(study, study.data.nhanes, study.data.subgroups)
    elif study.data:
        _check_table(
            study, study.data, [name for each in asked_for for name in each.columns(study)]
        )
    check_names("models", study.models, listable_models())
    for name in study.models:
        if (kind := study.outcome_name) not in MODELS[name].outcome_types:
            others = listable_models(kind)
            raise StudyError(
                f"models: '{name}' does not take {OUTCOMES_IN_WORDS[kind]}. "
                + (
                    f"Choose from: {', '.join(others)}."
                    if others
                    else "Remove `models`; an `association` section can analyse it."
                )
            )
    if study.models and not set(study.models) & set(bayesian_models()):
        raise StudyError(
            f"models: list one of {', '.join(bayesian_models())}, so that one can be recommended."
        )
    if study.search.fitness == "stan" and not has_stan():
        raise StudyError("search.fitness: PyStan is not installed on this machine. Use mode.")
    _check_predictors_named_elsewhere(study)
    if study.data and study.data.nhanes and study.case_control:
        raise StudyError("case_control is for a table, not for NHANES.")


def _check_predictors_named_elsewhere(study: Study) -> None:
    named = {
        "terms.among": study.terms.among or [],
        "only_for": list({name for key, value in study.only_for.items() for name in (key, *value)}),
        "case_control.matched_on": study.case_control.matched_on if study.case_control else [],
    }
    for key, names in named.items():
        check_names(key, names, study.predictors)


def _check_table(study: Study, data: Data, other_columns: list[str]) -> None:
    check_names("predictors", study.predictors, study.predictors)
    for role, name in (("outcome", study.outcome), ("ID", data.id), ("cluster", data.cluster)):
        if name and name.casefold() in map(str.casefold, study.predictors):
            raise StudyError(f"predictors: '{name}' is the {role}, and cannot also be a predictor.")
        if name and name.casefold() in map(str.casefold, study.also_read):
            raise StudyError(f"'{name}' is the {role}, and cannot also be an analysed variable.")
    used = [*study.source_variables, *raw_inputs(study.derived, study.derived)]
    used += filter(None, [data.weight])
    check_names("data.columns", list(data.columns), used + other_columns)
    if data.stratum and not data.weight:
        raise StudyError(
            "data.stratum: strata belong to a survey's design, which needs data.weight."
        )
