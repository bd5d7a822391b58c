"""A model's basis without what would tell a reader of `model.json` about a few people."""

import logging

import numpy as np
import pandas as pd

from rheumrisk.arrays import Floats
from rheumrisk.errors import StudyError
from rheumrisk.estimation.priors import Prior
from rheumrisk.features.basis import Basis, with_splines
from rheumrisk.features.encoding import first_order_columns
from rheumrisk.features.small_cells import (
    has_small_cell,
    is_small,
    rarest_first,
    shared_value,
    varies_in_few,
    with_common_input_levels,
    without_levels,
)
from rheumrisk.formulas.evaluation import grouped_values
from rheumrisk.models.linear import fit_linear
from rheumrisk.outcomes.types import outcome_of
from rheumrisk.variables import Variable, with_inputs

log = logging.getLogger(__name__)
_ADVICE = "or lower data.smallest_cell if the results will not be shared."


def shareable_basis(
    basis: Basis, prior: Prior, train: pd.DataFrame, smallest: int
) -> tuple[Basis, Prior]:
    """The basis without rare levels, predictors and products, and with its fills and knots rounded."""
    variables = _common_variables(basis.variables, train, smallest)
    old = basis.columns
    places = {
        (column.variable.name, column.level): place
        for place, column in enumerate(first_order_columns(variables))
    }
    moved = {
        index: places[key]
        for index, column in enumerate(old)
        if (key := (column.variable.name, column.level)) in places
    }
    kept = [
        row
        for row, term in enumerate(basis.terms)
        if set(term) <= set(moved) and not has_small_cell(train, [old[i] for i in term], smallest)
    ]
    if not kept:
        raise StudyError(
            f"Every term of the model rests on fewer than {smallest} people, so model.json would "
            f"give away their outcomes. Add a commoner predictor, {_ADVICE}"
        )
    loadings = None if basis.loadings is None else np.array(basis.loadings)[kept]
    shared = Basis(
        variables=variables,
        fill={each.name: _fill(each, basis, train, smallest) for each in variables},
        terms=[tuple(moved[index] for index in basis.terms[row]) for row in kept],
        centre=[basis.centre[row] for row in kept],
        scale=[basis.scale[row] for row in kept],
        loadings=None if loadings is None else loadings.tolist(),
    )
    if basis.knots:
        knots = {
            moved[index]: sorted(
                {shared_value(knot, train[old[index].variable.name], smallest) for knot in own}
            )
            for index, own in basis.knots
            if index in moved
        }
        rows = with_known_levels(train, shared)[0]
        shared = with_splines(shared, [pair for pair in knots.items() if len(pair[1]) > 2], rows)
        # Each curve's prior was tuned to its knots. The first column is a line, with the study's scale.
        return shared, fit_linear(shared, rows, prior.sd[1]).prior
    if loadings is None:
        coefficients = [0, *(row + 1 for row in kept)]
        prior = Prior(prior.mean[coefficients], prior.sd[coefficients])
    return shared, prior


def with_shareable_cuts(basis: Basis, train: pd.DataFrame, smallest: int) -> Basis:
    """A quantile is one person's own value, so each is rounded until it stands for several."""

    def rounded(variable: Variable) -> Variable:
        values = grouped_values(variable, train)
        cuts = sorted(shared_value(cut, values, smallest) for cut in variable.cuts)
        return variable.model_copy(update={"cuts": cuts, "own_cuts": True})

    variables = [rounded(each) if each.cuts else each for each in basis.variables]
    return basis.model_copy(update={"variables": variables})


def with_few_pooled(train: pd.DataFrame, basis: Basis, smallest: int) -> pd.DataFrame:
    """If a factor's withheld levels are too few even together, they join its rarest saved level.

    Kept apart, their outcomes would be the cohort's total less what the other coefficients imply.
    """
    for variable in (each for each in basis.variables if each.levels):
        values = train[variable.name]
        known = values.isin(list(variable.levels))
        if is_small((few := values.notna() & ~known).sum(), smallest):
            rarest = rarest_first(values[known].astype(object).value_counts()).index[0]
            train = train.assign(**{variable.name: values.mask(few, rarest)})
    return train


def with_known_levels(people: pd.DataFrame, basis: Basis) -> tuple[pd.DataFrame, list[pd.Series]]:
    """The people with any withheld level replaced by the fill; and, for each such factor, who had one."""
    withheld = []
    for variable in basis.variables:
        values = people[variable.name]
        if (
            variable.levels
            and (flags := values.notna() & ~values.isin(list(variable.levels))).any()
        ):
            people = people.assign(**{variable.name: values.mask(flags, basis.fill[variable.name])})
            withheld.append(flags)
    return people, withheld


def with_round_scales(basis: Basis, draws: Floats) -> tuple[Basis, Floats]:
    """The same predictions from a centre and scale too coarse to count anybody by.

    A dummy's exact mean, times the number of people, would be the size of its level.
    """
    centre, scale = np.array(basis.centre), np.array(basis.scale)
    round_scale = _power_of_two(scale)
    round_centre = np.round(centre / round_scale) * round_scale + 0.0
    shift, stretch = (round_centre - centre) / scale, round_scale / scale
    update = {"centre": round_centre.tolist(), "scale": round_scale.tolist()}
    if basis.loadings is not None:
        shift, loadings = shift @ basis.loadings, stretch[:, None] * basis.loadings
        lengths = np.linalg.norm(loadings, axis=0)
        lengths[lengths == 0] = 1
        stretch = lengths / _power_of_two(lengths)
        update["loadings"] = (loadings / stretch).tolist()
    draws = np.column_stack([draws[:, 0] + draws[:, 1:] @ shift, draws[:, 1:] * stretch])
    return basis.model_copy(update=update), draws


def shareable_counts(train: pd.DataFrame, smallest: int) -> dict[str, int | None]:
    """The people and cases fitted on, unless they give a small count, alone or beside the cohort's."""
    cases = outcome_of(train).counts()["cases"]
    beyond_cohort = train.reason[train.reason != ""].value_counts() if "reason" in train else []
    return {
        "n": None if any(is_small(size, smallest) for size in beyond_cohort) else len(train),
        "n_cases": cases if min(cases, len(train) - cases) >= smallest else None,
    }


def _power_of_two(values: Floats) -> Floats:
    return np.exp2(np.round(np.log2(values)))


def _fill(variable: Variable, basis: Basis, train: pd.DataFrame, smallest: int) -> float | str:
    fill, values = basis.fill[variable.name], train[variable.name]
    if variable.kind == "factor":
        return fill if fill in variable.levels else next(iter(variable.levels))
    return shared_value(float(fill), values, smallest)


def _common_variables(
    variables: list[Variable], train: pd.DataFrame, smallest: int
) -> list[Variable]:
    common = []
    for variable in (with_common_input_levels(each, train, smallest) for each in variables):
        if variable.kind == "factor":
            common.append(_with_common_levels(variable, train[variable.name], smallest))
        elif varies_in_few(train[variable.name], smallest):
            log.warning("'%s' varies in too few people to be saved with the model.", variable.label)
        else:
            common.append(variable)
    names = {variable.name for variable in with_inputs(common)}

    def within_saved(variable: Variable) -> Variable:
        scope = {name: value for name, value in variable.only_for.items() if name in names}
        inputs = list(map(within_saved, variable.inputs))
        return variable.model_copy(update={"only_for": scope, "inputs": inputs})

    return list(map(within_saved, common))


def _with_common_levels(variable: Variable, values: pd.Series, smallest: int) -> Variable:
    counts, reference = values.value_counts(), next(iter(variable.levels))
    rare = {level for level in variable.levels if counts.get(level, 0) < smallest}
    if reference in rare:
        raise StudyError(
            f"The reference level '{reference}' of '{variable.header or variable.name}' has fewer "
            f"than {smallest} people, so model.json would give away their outcomes. Choose another "
            f"`reference`, merge some levels, {_ADVICE}"
        )
    if rare:
        log.warning(
            "Too few people to be saved with the model: %s = %s.",
            variable.label,
            ", ".join(sorted(rare)),
        )
    return without_levels(variable, rare)
