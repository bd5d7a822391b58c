"""A model's basis without what would tell a reader of `model.json` about a few people."""

import logging

import numpy as np
import pandas as pd

from rheumrisk.arrays import Floats
from rheumrisk.errors import StudyError
from rheumrisk.estimation.priors import Prior
from rheumrisk.features.basis import Basis, with_splines
from rheumrisk.features.encoding import first_order_columns
from rheumrisk.features.joint_moments import fit_joint_normal
from rheumrisk.features.small_cells import (
    has_small_cell,
    inner_range,
    is_small,
    rarest_first,
    shared_value,
    varies_in_few,
    with_common_input_levels,
    without_levels,
)
from rheumrisk.formulas.evaluation import grouped_values
from rheumrisk.models.linear import fit_linear
from rheumrisk.models.pairs import with_pairs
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
    if basis.knots or basis.joint or basis.pairs is not None:
        rows = with_known_levels(with_few_pooled(train, shared, smallest), shared)[0]
        shared = _with_shareable_gaps(shared, basis, rows, smallest)
        shared = _with_shareable_curves(shared, basis, moved, rows, smallest)
        if basis.pairs is not None:
            shared = _with_shareable_pairs(shared, rows, smallest)
        # The priors were tuned to the old columns. The first is a line, with the study's scale.
        return shared, fit_linear(shared, rows, prior.sd[1]).prior
    if loadings is None:
        coefficients = [0, *(row + 1 for row in kept)]
        prior = Prior(prior.mean[coefficients], prior.sd[coefficients])
    return shared, prior


def _with_shareable_gaps(shared: Basis, basis: Basis, rows: pd.DataFrame, smallest: int) -> Basis:
    """The estimates come from aggregates, and an indicator needs enough people either way."""
    if not basis.joint:
        return shared
    missing = shared.predictors(rows).isna()
    common = {name for name in missing if not varies_in_few(missing[name], smallest)}
    groups = [[name for name in group if name in common] for group in basis.indicators]
    joint = fit_joint_normal(rows, shared.variables, smallest)
    return shared.model_copy(update={"joint": joint, "indicators": list(filter(None, groups))})


def _with_shareable_curves(
    shared: Basis, basis: Basis, moved: dict[int, int], rows: pd.DataFrame, smallest: int
) -> Basis:
    """A knot, and the ends and origin of a rescaling, are each someone's own value until rounded."""
    names, rescalings, knots = [column.variable.name for column in basis.columns], {}, []
    for each in (each for each in basis.rescalings if each.column in moved):
        values = rows[names[each.column]]
        least, most = sorted(inner_range(values, smallest))
        ends = np.clip([each.low, each.high, each.origin], least, most)
        low, high, origin = (shared_value(float(end), values, smallest) for end in ends)
        if low < high:
            rounded = {"column": moved[each.column], "low": low, "high": high, "origin": origin}
            rescalings[each.column] = each.model_copy(update=rounded)
    for index, own in (each for each in basis.knots if each[0] in moved):
        values = rows[names[index]]
        found = np.array([shared_value(knot, values, smallest) for knot in own])
        if held := rescalings.get(index):
            found, values = found.clip(held.low, held.high), values.clip(held.low, held.high)
        if 2 < len(distinct := np.unique(found).tolist()) <= values.nunique():
            knots.append((moved[index], distinct))
    shared = shared.model_copy(update={"rescalings": list(rescalings.values())})
    return with_splines(shared, knots, rows)


def _with_shareable_pairs(shared: Basis, rows: pd.DataFrame, smallest: int) -> Basis:
    """The pairs, chosen again among the columns that are left, without any that has a small cell."""
    columns = shared.columns
    parts = [columns[index] for index, _ in shared.sources]
    pairs = [
        (first, second, weight)
        for first, second, weight in with_pairs(shared, rows).pairs or []
        if not has_small_cell(rows, [parts[first], parts[second]], smallest)
    ]
    return shared.model_copy(update={"pairs": pairs})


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
    # Each old column is `shift + stretch * new`, and a pair is the product of two such.
    size = 1 + len(shift)
    change = np.eye(draws.shape[1])
    change[1:size, 0], change[1:size, 1:size] = shift, np.diag(stretch)
    for row, (i, j, weight) in zip(change[size:], basis.pairs or [], strict=True):
        row *= stretch[i] * stretch[j]
        lower = shift[i] * shift[j], stretch[i] * shift[j], shift[i] * stretch[j]
        row[[0, 1 + i, 1 + j]] = weight * np.array(lower)
    return basis.model_copy(update=update), draws @ change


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
