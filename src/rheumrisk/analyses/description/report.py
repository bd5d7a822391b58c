"""What the templates need to know about the cohort."""

from functools import partial
from typing import Any

import pandas as pd

from rheumrisk.analyses.description import effects_table, has_cases, outcome_table
from rheumrisk.analyses.description.figures import undrawn_predictors
from rheumrisk.analyses.description.follow_up import FEW_AT_RISK
from rheumrisk.analyses.description.follow_up_figures import drawn_subgroups
from rheumrisk.analyses.description.layout import (
    cohort_events,
    group_names,
    risk_cell,
    table_1_cell,
)
from rheumrisk.analyses.description.prevalence_layout import MARKS, prevalence_blocks, with_mark
from rheumrisk.estimation.multiplicity import FALSE_DISCOVERY_RATE, q_values
from rheumrisk.features.encoding import first_order_columns
from rheumrisk.presentation.formats import percent
from rheumrisk.presentation.results import ReportData
from rheumrisk.study import Study


def assumption_tests(effects: pd.DataFrame, name: str) -> dict[str, dict[str, object]]:
    """Each term's test, design-based if possible, and whether it `fails` after correction."""
    if f"{name}_p" not in effects:
        return {}
    rows = effects.dropna(subset=f"{name}_p").drop_duplicates("term", keep="last")
    p = rows[f"{name}_p"].to_numpy(float)
    q = rows[f"{name}_q"] if f"{name}_q" in rows else q_values(p)
    return {
        term: {"label": label, "p": own, "fails": corrected < FALSE_DISCOVERY_RATE}
        for term, label, own, corrected in zip(rows.term, rows.label, p, q, strict=True)
    }


def template_values(study: Study, results: ReportData) -> dict[str, object]:
    effects = results[name] if (name := effects_table(study)) in results else pd.DataFrame()
    values = {
        "surveyed": results[outcome_table(study)].weighted.any(),
        "has_cases": has_cases(study),
        "group_names": group_names(results.description),
        "table_1_cell": table_1_cell,
        "undrawn_predictors": undrawn_predictors(results) if len(effects) else [],
        "effects_table": name,
        "nonlinearity": assumption_tests(effects, "nonlinearity"),
        "proportional_hazards": assumption_tests(effects, "proportional_hazards"),
        "as_percent": percent,
        "marks": MARKS,
        "prevalence_blocks": prevalence_blocks,
        "with_mark": with_mark,
        "populations": {
            "outcome_known": "All whose outcome is known",
            "everyone": "Everyone eligible",
            "uncertain_as_controls": f"Counting {results.description.uncertain} as controls",
            "cohort": "The study's cohort",
        },
    }
    return values | _follow_up_values(results, effects)


def _follow_up_values(results: ReportData, effects: pd.DataFrame) -> dict[str, object]:
    about = results.description
    if not about.follow_up:
        return {"changing_hazards": []}
    tests, drawn = assumption_tests(effects, "proportional_hazards"), drawn_subgroups(results)
    changing = [
        column.variable.label
        for column in first_order_columns(about.predictors)
        if tests.get(column.name, {}).get("fails")
    ]
    rates = results["event_rates"]
    labels = [each.variable.label for each in about.subgroups]
    return {
        "cohort_events": cohort_events(results),
        "rate_digits": 3 if rates.rate.max() < 1 else 1,
        "time_digits": 0 if rates.median_follow_up.max() >= 100 else 1,
        "risk_cell": risk_cell,
        "few_at_risk": FEW_AT_RISK,
        "person_time": "person-years" if about.follow_up.unit else "units of person-time",
        "changing_hazards": list(dict.fromkeys(changing)),
        "undrawn_subgroups": [label for label in labels if label not in drawn],
        "risks_by_horizon": partial(_risks_by_horizon, results),
    }


def _risks_by_horizon(results: ReportData, group: Any) -> list[Any]:
    """A row of the curves for each horizon, or None where the group has no curve."""
    keys = {name: group[name] for name in ("sample", "by", "variable", "level")}
    rows = results.rows("incidence_curves", **keys, cause="event", is_horizon=True)
    return rows.to_dict("records") or [None] * len(results.description.horizons)
