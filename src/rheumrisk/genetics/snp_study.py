"""The tables of a SNP study: association, forests and subgroups."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from sklearn.utils.extmath import randomized_svd

from rheumrisk.arrays import centre_and_scale
from rheumrisk.errors import StudyError
from rheumrisk.evaluation.multiplicity import q_values
from rheumrisk.evaluation.survey import Design
from rheumrisk.features.basis import terms_basis
from rheumrisk.genetics import subgroups
from rheumrisk.genetics.counts import count_genotypes, table_tests
from rheumrisk.genetics.forests import Forests, imputed, shuffled_by_family
from rheumrisk.genetics.regression import additive_fits, risch_teng
from rheumrisk.genetics.snp_panel import FEWEST_OF_A_CLASS, Panel
from rheumrisk.models.logistic import centred_prior, with_intercept
from rheumrisk.variables import Variable

MOST_IN_A_MODEL = 10


def associations(
    panel: Panel, covariates: Sequence[Variable], components: int, seed: int
) -> dict[str, pd.DataFrame]:
    """`p` is the test to quote: additive, over the covariates and ancestry, and robust to families."""
    design = with_intercept(terms_basis(panel.people, covariates).transform(panel.people))
    x = imputed(panel.copies.T, np.ones(len(design), dtype=bool))
    centre, scale = centre_and_scale([x])
    # With few SNPs, the components would be the SNPs themselves.
    if components := min(components, x.shape[1] // 100):
        ancestry = randomized_svd((x - centre) / scale, components, random_state=seed)[0]
        design = np.column_stack([design, ancestry * np.sqrt(len(x))])
    related = "cluster" in panel.people
    table = panel.snps.join(
        additive_fits(panel.copies, panel.case, design, panel.families if related else None)
    )
    table["q"] = q_values(table.p.to_numpy())
    table = table.join(table_tests(count_genotypes(panel.copies, panel.case))).assign(
        ancestry_components=components
    )
    if related:
        table["p_risch_teng"] = risch_teng(panel.copies, panel.case, panel.families)

    best = table[table.p < 0.05].nsmallest(MOST_IN_A_MODEL, "p")
    joint = np.column_stack([x[:, best.index] - centre[best.index], design])
    fit = Design.of(panel.people, weighted=False).logistic(
        joint, panel.case, centred_prior(joint.shape[1] - 1, 10)
    )
    rows = [
        {"id": name, **each.as_odds_ratio(), "p": each.p}
        for name, each in zip(best.id, map(fit.coefficient, range(len(best))), strict=True)
    ]
    return {
        "snp_associations": table,
        "snp_joint_model": pd.DataFrame(rows, columns=None if rows else ["id"]),
    }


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
    if min(group.sum(), (~group).sum()) >= FEWEST_OF_A_CLASS:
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
