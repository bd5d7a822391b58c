"""The workflow's step that makes every table of the association analysis."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from rheumrisk.analyses.association.absolute import absolute_rows
from rheumrisk.analyses.association.checks import check_rows
from rheumrisk.analyses.association.dose_response import curve_rows, distribution_rows
from rheumrisk.analyses.association.effects import effect_rows, group_rows, model_rows
from rheumrisk.analyses.association.models import ExposureModels, Row
from rheumrisk.analyses.association.over_time import incidence_rows
from rheumrisk.analyses.association.samples import (
    Roles,
    distinct,
    leading_and_other,
    roles_of,
)
from rheumrisk.analyses.association.settings import Association
from rheumrisk.analyses.association.subgroups import subgroup_rows
from rheumrisk.analyses.association.table_1 import table_1_rows
from rheumrisk.cohort.populations import in_cohort, own_cohort
from rheumrisk.errors import StudyError
from rheumrisk.estimation.multiplicity import q_values
from rheumrisk.inference.imputation.datasets import Imputation
from rheumrisk.inference.incidence_curves import curve_times
from rheumrisk.outcomes.time_to_event import TimeToEvent
from rheumrisk.outcomes.types import outcome_type
from rheumrisk.presentation.small_cells.cells import SmallCells
from rheumrisk.store import read_table
from rheumrisk.variables import Description

_ESTIMATE = "measure estimate low high p"
# Each table has these after `exposure`, even with no rows.
COLUMNS = {
    "association": f"adjustment term {_ESTIMATE} n cases reference q e_value e_value_limit df fewest note",
    "association_models": "adjustment main adjusters parameters n cases",
    "association_groups": "group label above up_to median n cases",
    "association_table_1": "by variable label kind unit level group people missing n mean sd "
    "p25 median p75 skewed smd test p note",
    "association_curve": "value is_reference measure estimate low high",
    "association_distribution": "value width n share",
    "association_risks": f"group {_ESTIMATE} fewest note",
    "association_subgroups": f"variable label unit level term {_ESTIMATE} q n cases reference df fewest note",
    "association_checks": f"check level term {_ESTIMATE} n cases reference df fewest note",
    "association_incidence": "level time risk risk_low risk_high",
}  # fmt: skip


def association_tables(
    eligible: pd.DataFrame,
    about: Description,
    association: Association,
    imputation: Imputation,
    matched_on: list[str],
) -> dict[str, pd.DataFrame]:
    people = eligible[~eligible.external]
    rows: dict[str, list[Row]] = {name: [] for name in COLUMNS}
    times = about.follow_up and curve_times(
        TimeToEvent.of(eligible[in_cohort(eligible)]), about.horizons, about.follow_up.unit
    )
    for name in association.exposure:
        roles = roles_of(name, association, about, matched_on)
        for table, found in _one_exposure(
            people, roles, about, association, imputation, times
        ).items():
            rows[table] += [{"exposure": name} | row for row in found]
    tables = {name: _table(rows[name], COLUMNS[name].split()) for name in COLUMNS}
    effects, subgroups = tables["association"], tables["association_subgroups"]
    effects["q"] = _corrected_across_exposures(effects)
    subgroups["q"] = q_values(subgroups.p.where(subgroups.term == "interaction").to_numpy(float))
    return tables


def _one_exposure(
    people: pd.DataFrame,
    roles: Roles,
    about: Description,
    association: Association,
    imputation: Imputation,
    times: pd.DataFrame | None,
) -> dict[str, Iterable[Row]]:
    leading, other = leading_and_other(people, roles, imputation, about.imputes)
    if not leading.rows.any():
        raise StudyError(
            f"association: nobody has '{roles.exposure.name}' and all of its adjusters. Use "
            "`missing: impute`, or adjust for fewer variables."
        )
    models = ExposureModels.of(leading, roles, association, about)
    described = distinct([roles.exposure, *about.predictors, *roles.variables])
    outcome = outcome_type(people).as_variable(about.outcome[:1].upper() + about.outcome[1:])
    cells = SmallCells(about, people, own_cohort(people), read_table)
    return {
        "association": effect_rows(models),
        "association_models": model_rows(models),
        "association_groups": group_rows(models),
        "association_table_1": table_1_rows(models, described, outcome, cells.gives_away),
        "association_curve": curve_rows(models),
        "association_distribution": distribution_rows(models),
        "association_risks": absolute_rows(models),
        "association_subgroups": subgroup_rows(models),
        "association_checks": check_rows(models, other),
        "association_incidence": incidence_rows(models, times),
    }


def _table(rows: list[Row], columns: list[str]) -> pd.DataFrame:
    table = pd.DataFrame(rows)
    return table.reindex(columns=list(dict.fromkeys(["exposure", *columns, *table.columns])))


def _corrected_across_exposures(effects: pd.DataFrame) -> pd.Series:
    """Each exposure has one main test in an adjustment set, and these are corrected together.

    It is of a number's slope, of a binary's one comparison, or of all of a factor's levels. The
    tests of trend, of a whole spline and of non-linearity are each corrected likewise.
    """
    q = pd.Series(np.nan, effects.index)
    for _, rows in effects.groupby("adjustment"):
        compares_groups = rows.reference.fillna("") != ""
        term, by_exposure = rows.term.mask(compares_groups, ""), rows.exposure
        is_number = term.eq("per_unit").groupby(by_exposure).transform("any")
        main = term.eq("per_unit") | (~is_number & ~by_exposure.duplicated(keep="last"))
        for family in (
            main,
            *(is_number & term.eq(t) for t in ("trend", "overall", "nonlinearity")),
        ):
            q[rows.index[family]] = q_values(rows.p[family].to_numpy(float))
        q[rows.index[term == "per_sd"]] = q[rows.index[term == "per_unit"]].to_numpy()
    return q
