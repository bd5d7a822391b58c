"""Checks that need more than one key of a study, or the catalogue."""

from collections.abc import Sequence

from rheumrisk.config.study import Study
from rheumrisk.data.settings import Data, Nhanes
from rheumrisk.errors import StudyError, suggestion
from rheumrisk.models.names import BAYESIAN, MODELS
from rheumrisk.models.sampler import has_stan
from rheumrisk.variables import RESERVED, cohort_name


def check_study(study: Study) -> None:
    if set(study.results) & set("{}"):
        raise StudyError("results: Snakemake cannot write to a path with { or } in it.")
    on_a_cohort = study.ladder or study.priors or study.published or study.snps
    if study.gprob and not (study.data or study.outcome or study.scores or on_a_cohort):
        return
    for key in ("data", "outcome", "predictors"):
        if not getattr(study, key):
            raise StudyError(f"The study needs the key '{key}'.")
    if study.data and study.data.nhanes:
        _check_nhanes(study, study.data.nhanes)
    elif study.data:
        _check_table(study, study.data)
    _check_names("models", study.models, MODELS)
    if not set(study.models) & set(BAYESIAN) and (study.models or not on_a_cohort):
        raise StudyError(
            f"models: list one of {', '.join(BAYESIAN)}, so that one can be recommended."
        )
    if study.search.fitness == "stan" and not has_stan():
        raise StudyError("search.fitness: PyStan is not installed on this machine. Use mode.")
    _check_predictors_named_elsewhere(study)
    if study.priors and study.missing == "impute":
        raise StudyError("priors: leave-one-out cannot repeat an imputation. Use missing: exclude.")
    if study.data and study.data.nhanes and (study.scores or study.snps or study.case_control):
        raise StudyError("scores, snps and case_control are for a table, not for NHANES.")


def _check_predictors_named_elsewhere(study: Study) -> None:
    named = {
        "terms.among": study.terms.among or [],
        "only_for": list({name for key, value in study.only_for.items() for name in (key, *value)}),
        "case_control.matched_on": study.case_control.matched_on if study.case_control else [],
        "ladder.by": [study.ladder.by] if study.ladder and study.ladder.by else [],
    }
    for key, names in named.items():
        _check_names(key, names, study.predictors)
    if study.ladder:
        first, *_ = study.ladder.parts(study.predictors).values()
        for name in set(named["case_control.matched_on"]) - set(named["ladder.by"]):
            if (cohort_name(name),) not in first:
                raise StudyError(
                    f"ladder: the sample is matched on '{name}', so the first rung needs it."
                )


def _check_table(study: Study, data: Data) -> None:
    _check_names("predictors", study.predictors, study.predictors)
    for role, name in (("outcome", study.outcome), ("ID", data.id), ("cluster", data.cluster)):
        if name and name.casefold() in map(str.casefold, study.predictors):
            raise StudyError(f"predictors: '{name}' is the {role}, and cannot also be a predictor.")
    used = [study.outcome, *study.predictors, *data.subgroups, *filter(None, [data.weight])]
    used += study.snps.phenotypes if study.snps else []
    if (study.scores or study.snps) and not data.id:
        raise StudyError("data.id: name the ID column, by which people's genotypes are found.")
    _check_names("data.columns", list(data.columns), used)
    if data.stratum and not data.weight:
        raise StudyError(
            "data.stratum: strata belong to a survey's design, which needs data.weight."
        )


def _check_nhanes(study: Study, nhanes: Nhanes) -> None:
    known = nhanes.catalogue
    _check_names("data.nhanes.cycles", nhanes.cycles, list(known.cycles))
    _check_names("data.nhanes.external_cycles", nhanes.external_cycles, list(known.cycles))
    for cycle in nhanes.all_cycles:
        if cycle in nhanes.cycles and cycle in nhanes.external_cycles:
            raise StudyError(
                f"data.nhanes.external_cycles: {cycle} is among the study's own cycles."
            )
        for other in set(known.cycles[cycle].overlaps) & set(nhanes.all_cycles):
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
        _check_names(
            f"data.nhanes.variables.{name}", list(set(map(str, cycles))), list(known.cycles)
        )
    if study.cases:
        raise StudyError("cases: in NHANES the outcome's definition says who they are.")
    _check_names("outcome", [study.outcome], list(known.outcomes))
    outcome = known.outcomes[study.outcome]
    _check_names(f"outcome '{study.outcome}'", outcome.concepts, list(known.concepts))
    for name, condition in outcome.conditions:
        levels = known.concepts[name].variable(name).levels
        if levels or (isinstance(condition, list) and any(isinstance(v, str) for v in condition)):
            values = list(map(str, condition)) if isinstance(condition, list) else ["a threshold"]
            _check_names(f"outcome '{study.outcome}', {name}", values, list(levels) or ["a number"])
    _check_names("controls", study.controls or [], outcome.named("control"))
    allowed = [name for name, concept in known.concepts.items() if concept.predictor]
    _check_names("predictors", study.predictors, allowed)
    defining = {column for name in outcome.concepts for column in known.concepts[name].columns}
    for name in study.predictors:
        if defining & set(known.concepts[name].columns):
            raise StudyError(
                f"predictors: '{name}' is a part of the outcome, and would give it away."
            )
    for name, concept in study.catalogue.concepts.items():
        if lacking := [cycle for cycle in nhanes.all_cycles if cycle in concept.absent]:
            working = ", ".join(cycle for cycle in known.cycles if cycle not in concept.absent)
            raise StudyError(
                f"'{name}' is not catalogued for {lacking[0]}. The cycles that have it: {working}."
            )


def _check_names(key: str, names: Sequence[str], known: Sequence[str]) -> None:
    for name in names:
        if name not in known:
            raise StudyError(f"{key}: '{name}' is not known. {suggestion(name, known)}")
        if names.count(name) > 1:
            raise StudyError(f"{key}: '{name}' is listed twice.")
