"""What a form must ask in order to have its predictors."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from rheumrisk.arrays import Booleans
from rheumrisk.variables import Description, Variable, raw_variables, with_inputs


def needs_matrix(predictors: Sequence[Variable]) -> Booleans:
    """Row i marks predictor i, and those that decide whether it or one of its inputs applies.

    Parity is zero for a man, so a form with parity must have sex too.
    """
    scopes = {each.name: each.only_for for each in predictors}
    needs = np.eye(len(predictors), dtype=bool)
    for row, predictor in zip(needs, predictors, strict=True):
        deciders = {name for e in (predictor, *predictor.inputs) for name in scopes.get(e.name, {})}
        row |= [name in deciders for name in scopes]
    for column in range(len(needs)):
        needs[needs[:, column]] |= needs[column]
    return needs


def describe_form(
    about: Description, names: Collection[str], optional_gates: Mapping[str, Sequence[str]]
) -> Description:
    """The study as if these were its only predictors.

    Where the survey put a question only to some people, the answers that decided so become the
    form's screening questions, unless it asks them anyway.
    """
    known = {each.name: each for each in (*with_inputs(about.predictors), *about.screening)}
    chosen = [each for each in about.predictors if each.name in names]
    asked = {each.name for each in with_inputs(chosen)}

    def on_this_form(variable: Variable) -> Variable:
        unneeded = set(optional_gates.get(variable.name, ())) - asked
        gates = {name: least for name, least in variable.asked_if.items() if name not in unneeded}
        inputs = list(map(on_this_form, variable.inputs))
        scope = known[variable.name].only_for
        return variable.model_copy(update={"asked_if": gates, "only_for": scope, "inputs": inputs})

    predictors = list(map(on_this_form, chosen))
    gates = dict.fromkeys(name for each in raw_variables(predictors) for name in each.asked_if)
    screening = [
        known[name].model_copy(update={"asked_if": {}, "only_for": {}})
        for name in gates
        if name not in asked
    ]
    return about.model_copy(update={"predictors": predictors, "screening": screening})


def count_questions(form: Description) -> int:
    """Each item of a scale is a question. An answer that several predictors use is asked once."""
    return sum(len(each.items) or 1 for each in (*raw_variables(form.predictors), *form.screening))
