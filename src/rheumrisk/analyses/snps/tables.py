"""The tables of a SNP study: association, forests and subgroups."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rheumrisk.analyses.snps import subgroups
from rheumrisk.analyses.snps.associations import associations
from rheumrisk.analyses.snps.forests import Forests, shuffled_by_family
from rheumrisk.analyses.snps.panel import FEWEST_OF_A_CLASS, Panel, has_both_classes, load_panel
from rheumrisk.analyses.snps.settings import Snps
from rheumrisk.errors import StudyError
from rheumrisk.seeds import derive_seed
from rheumrisk.variables import Variable


def association_study(
    settings: Snps,
    cohort: pd.DataFrame,
    eligible: pd.DataFrame,
    covariates: Sequence[Variable],
    seed: int,
) -> dict[str, pd.DataFrame]:
    """Quality control and the association tests. `eligible` holds the whole of a survey's design."""
    panel, quality = load_panel(cohort, settings)
    tables = associations(
        panel,
        covariates,
        settings.ancestry_components,
        derive_seed(seed, "snps"),
        eligible[~eligible.external],
    )
    return tables | {"snp_quality": quality}


def forest_study(
    settings: Snps, cohort: pd.DataFrame, phenotypes: pd.DataFrame | None, seed: int, cores: int
) -> dict[str, pd.DataFrame]:
    """The forests and, if there are `phenotypes`, the search for subgroups of the cases."""
    panel, _ = load_panel(cohort, settings)
    growing = settings.top, derive_seed(seed, "forests"), cores
    tables = {} if phenotypes is None else subgroup_tables(panel, phenotypes, *growing)
    return tables | forest_tables(panel, *growing)


def forest_tables(
    panel: Panel, top: Sequence[int], seed: int, cores: int
) -> dict[str, pd.DataFrame]:
    forests, top = Forests(panel.copies.T, panel.families, seed, cores), _sizes(panel, top)
    noise = shuffled_by_family(panel.case, panel.families, np.random.default_rng(seed))
    parts = {
        "nested": forests.cross_validate(panel.case, top),
        "halves": forests.cross_validate(panel.case, top, folds=2),
        "ranked_first": forests.ranked_first(panel.case, top[-1]),
        "ranked_first_shuffled": forests.ranked_first(noise, top[-1]),
    }
    table = pd.concat(parts, names=["design"]).reset_index("design")
    return {"snp_forests": table, "snp_overlap": forests.overlap_of_halves(panel.case, top)}


def subgroup_tables(
    panel: Panel, phenotypes: pd.DataFrame, top: Sequence[int], seed: int, cores: int
) -> dict[str, pd.DataFrame]:
    """`phenotypes` is indexed by ID. Cases who have them all are clustered."""
    known = phenotypes.reindex(panel.people.id)
    rows = np.flatnonzero(panel.case & known.notna().all(axis=1).to_numpy())
    features = subgroups.as_features(known.iloc[rows])
    if not 2 * FEWEST_OF_A_CLASS <= len(rows) <= subgroups.MOST_PATIENTS or features.shape[1] < 3:
        raise StudyError(
            f"snps.phenotypes: {len(rows):,} cases have them all, and {features.shape[1]} of them vary. "
            f"Subgroups need {2 * FEWEST_OF_A_CLASS} to {subgroups.MOST_PATIENTS:,} cases, and three."
        )
    found = subgroups.cluster(features)
    group = found.second_group
    summary = {
        "n": len(rows),
        "second_group": group.sum(),
        "ratio": found.ratio,
        "p": subgroups.p_value(features, found, seed),
    }
    summary |= dict.fromkeys(("auc", "auc_low", "auc_high"), np.nan)
    if has_both_classes(group):
        forests = Forests(panel.copies.T[rows], pd.factorize(panel.families[rows])[0], seed, cores)
        summary |= (
            forests.cross_validate(group, _sizes(panel, top)[:1])
            .iloc[0]
            .filter(like="auc")
            .to_dict()
        )
    points = pd.DataFrame(found.coordinates, columns=["first", "second"]).assign(
        id=known.index[rows], subgroup=group + 1
    )
    return {"snp_subgroups": pd.DataFrame([summary]), "snp_subgroup_members": points}


def _sizes(panel: Panel, top: Sequence[int]) -> list[int]:
    return sorted({min(k, len(panel.snps)) for k in top})
