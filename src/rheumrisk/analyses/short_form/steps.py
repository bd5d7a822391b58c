"""The workflow's steps. As for the saved model, the study's cohort chooses and everyone eligible fits."""

from pathlib import Path

import numpy as np
import pandas as pd

from rheumrisk.analyses.short_form.fitting import (
    MODEL,
    Forms,
    divide,
    fit_and_predict,
    fit_form,
    named,
)
from rheumrisk.analyses.short_form.questions import count_questions, describe_form
from rheumrisk.analyses.short_form.selection import (
    Candidates,
    best_form,
    finalists,
    search_data,
    usable_predictors,
)
from rheumrisk.analyses.short_form.settings import Choice
from rheumrisk.analyses.short_form.validation import validate_forms
from rheumrisk.analyses.short_form.wording import risk_table, scored_answers
from rheumrisk.cohort.answers import header_of
from rheumrisk.cohort.populations import fitting_rows, own_cohort
from rheumrisk.models.sampler import Sampler
from rheumrisk.models.saved import SavedModel
from rheumrisk.models.saving import fit_saved_model
from rheumrisk.search.outcome import SearchOutcome
from rheumrisk.seeds import derive_seed
from rheumrisk.variables import Description

type Gates = dict[str, list[str]]


def prepare_searches(
    people: pd.DataFrame,
    about: Description,
    partition: str,
    choice: Choice,
    sizes: list[int],
    prior_scale: float,
) -> dict[str, object]:
    train = own_cohort(divide(people, partition)[0])
    candidates = Candidates.of(train, usable_predictors(train, about, choice), prior_scale)
    return {"searches": search_data(candidates, about, choice, sizes)}


def fit_forms(
    people: pd.DataFrame,
    about: Description,
    partition: str,
    searches: list[Path],
    outcomes: list[SearchOutcome],
    sizes: list[int],
    most_points: int,
    prior_scale: float,
) -> dict[str, object]:
    """Each size's best form, with its points score and its predictions for the held-out rows."""
    train, held = divide(people, partition)
    searched = np.load(searches[0])["names"].tolist()
    best = [finalists(outcome, searched) for outcome in outcomes]
    wanted = [name for forms in best for form in forms for name in form]
    candidates = Candidates.of(own_cohort(train), named(about, wanted), prior_scale)
    chosen = {size: best_form(candidates, forms) for size, forms in zip(sizes, best, strict=True)}
    forms, predictions = fit_and_predict(chosen, train, held, about, prior_scale, most_points)
    return {"forms": forms, "predictions": predictions}


def save_form(
    forms: Forms,
    size: int,
    people: pd.DataFrame,
    about: Description,
    optional_gates: Gates,
    prior_scale: float,
    posterior: Sampler,
    seed: int,
    cores: int,
) -> SavedModel:
    form = describe_form(about, forms.of_size(size).predictors, optional_gates)
    fit = fit_form(train := fitting_rows(people), form.predictors, prior_scale)
    seed = derive_seed(seed, "short_form", "model", size)
    return fit_saved_model(MODEL, fit.basis, fit.prior, train, form, posterior, seed, cores)[0]


def tabulate_forms(
    forms: Forms,
    in_folds: list[Forms],
    predictions: pd.DataFrame,
    about: Description,
    choice: Choice,
    optional_gates: Gates,
) -> dict[str, pd.DataFrame]:
    validation = validate_forms(predictions, [form.size for form in forms.forms])
    points = (
        {"size": form.size, "variable": header_of(variable := item.bands.variable)}
        | {"label": variable.label, "unit": variable.unit, "level": answer, "points": value}
        for form in forms.forms
        for item in form.score.items
        for answer, value in scored_answers(item, about.imputes)
    )
    risks = {form.size: risk_table(form.score, about) for form in forms.forms}
    return {
        "short_form": _summary(forms, validation, about, optional_gates),
        "short_form_validation": validation,
        "short_form_choices": _choices(forms, in_folds, about, choice),
        "short_form_points": pd.DataFrame(points),
        "short_form_risks": pd.concat(risks, names=["size"]).reset_index("size"),
    }


def _summary(
    forms: Forms, validation: pd.DataFrame, about: Description, optional_gates: Gates
) -> pd.DataFrame:
    """The cross-validated rows of the study's own cohort, which may be everyone."""
    own = validation[(validation["sample"] == "cross_validation") & (validation.version == "model")]
    own = own[own.population == ("cohort" if own.population.eq("cohort").any() else "everyone")]
    described = {e.size: describe_form(about, e.predictors, optional_gates) for e in forms.forms}
    asked = pd.DataFrame(
        {
            "size": size,
            "predictors": ", ".join(map(header_of, form.predictors)),
            "questions": count_questions(form),
        }
        for size, form in described.items()
    )
    measures = own.filter(
        regex="^(size|population|horizon|n|cases|controls|(auc|c_index|auc_minus_full)(_low|_high)?)$"
    )
    return asked.merge(measures, on="size")


def _choices(
    forms: Forms, in_folds: list[Forms], about: Description, choice: Choice
) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "size": form.size,
            "variable": header_of(each),
            "label": each.label,
            "in_form": each.name in form.predictors,
            "folds": sum(each.name in fold.of_size(form.size).predictors for fold in in_folds),
            "out_of": len(in_folds),
        }
        for form in forms.forms
        for each in named(about, choice.among)
    )
