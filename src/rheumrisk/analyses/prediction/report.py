"""What the templates need to know about the recommended model."""

from functools import partial
from typing import Any

import pandas as pd

from rheumrisk.presentation.horizons import distinct, horizon_helpers
from rheumrisk.presentation.results import ReportData
from rheumrisk.presentation.verdicts import failures
from rheumrisk.study import Study

_MEASURES = r"^(auc|c_index|uno_c|slope|intercept|brier)(_low|_high)?$"
# The findings name an indicator whose interval excludes 1, and whose ratio is beyond this either way.
NOTABLE_RATIO = 1.5


def template_values(study: Study, results: ReportData) -> dict[str, object]:
    validations = results.rows("validation", population="everyone", weighted=False)
    performance = shown_performance(results)
    return {
        "recommended": results.row("comparison", recommended=True),
        "recommended_failures": failures(validations, results.description),
        "notable_indicators": notable_indicators(results["model_terms"]),
        "shown_performance": performance,
        "external_performance": partial(_external_row, performance),
        "risk_horizons": distinct(results["comparison"], "horizon"),
        **horizon_helpers(results.description),
        "models_competing": bool(
            (results.record("model").get("follow_up") or {}).get("competing_cause")
        ),
        "validates_a_model": True,
    }


def notable_indicators(terms: pd.DataFrame) -> pd.DataFrame:
    certain = (terms.ratio_low > 1) | (terms.ratio_high < 1)
    large = ~terms.ratio.between(1 / NOTABLE_RATIO, NOTABLE_RATIO)
    return terms[(terms.kind == "not_measured") & certain & large]


def shown_performance(results: ReportData) -> pd.DataFrame:
    """The table of performance, in which an AUC has the interval that it has elsewhere on the page.

    In the file, a binary outcome's intervals are from the bootstrap, and the other tables' are not.
    Its external figures are at the posterior's mode, and the saved model's at its mean.
    """
    table = results["performance"].copy()
    if "delong_low" in table:
        table["auc_low"] = table.delong_low.fillna(table.auc_low)
        table["auc_high"] = table.delong_high.fillna(table.auc_high)
    for index, row in table[table.auc.notna()].iterrows():
        at, same = dict(row.filter(["horizon"])), None
        if row["sample"] == "cross_validation":
            same = results.row("comparison", model=row.model, **at)
        elif row["sample"] == "external" and row.recommended:
            rows = results.rows("validation", sample="external", weighted=False, **at)
            # The cohort has a row of its own, after everyone's, only if they are other people.
            same = rows[rows.population != "uncertain_as_controls"].iloc[-1]
        if same is not None:
            measures = same.filter(regex=_MEASURES)
            table.loc[index, measures.index] = measures.to_numpy(float)
    return table


def _external_row(performance: pd.DataFrame, model: str, at: Any) -> pd.Series | None:
    rows = performance[performance["sample"].eq("external") & performance.model.eq(model)]
    rows = rows[rows.horizon == at["horizon"]] if "horizon" in rows else rows
    return rows.iloc[0] if len(rows) else None
