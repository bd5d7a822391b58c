"""Two published models of breast cancer as a user would write them, and the studies that validate them.

The coefficients are the papers'. The baselines are from R's `basehaz(fit, centered = FALSE)` on
the papers' development data, the second at the age of 75 and for each quarter of a year.
"""

import json

WORDS = dict.fromkeys(["outcome", "population", "cases", "controls", "source"], "as in the paper")
MCLERNON = {
    "variables": [{"name": name, "kind": "number"} for name in ("size", "nodes", "grade")],
    "coefficients": {"20 < size <= 50": 0.3418, "size > 50": 0.5736, "grade == 3": 0.3617},
    "splines": [{"of": "min(nodes, 19)", "knots": [0, 1, 9], "coefficients": [0.3040, -0.8111]}],
    "unit": "years",
    "baseline_survival": {"5": 0.8038},
}
_RECURRENCE = [
    1, 0.99679, 0.99271, 0.98848, 0.98613, 0.9825, 0.97793, 0.97364, 0.97097, 0.96687,
    0.96264, 0.95876, 0.95477, 0.95119, 0.94808, 0.94542, 0.94435, 0.94268, 0.94155, 0.93981,
]  # fmt: skip
_DEATH = [
    0.99709, 0.9931, 0.98896, 0.98643, 0.98235, 0.97851, 0.97536, 0.97045, 0.96398, 0.9604,
    0.95481, 0.94944, 0.94441, 0.94074, 0.93691, 0.93132, 0.92316, 0.91894, 0.91091, 0.90525,
]  # fmt: skip


def _cause(coefficients, survival):
    terms = ["age", "size", 'ncat == "positive"', 'hr_status == "ER-/PR-"']
    return {
        "coefficients": dict(zip(terms, coefficients, strict=True)),
        "centre": {"age": 75},
        "baseline_survival": {str((step + 1) / 4): each for step, each in enumerate(survival)},
    }


def _factor(name, *levels):
    return {"name": name, "kind": "factor", "levels": {level: level for level in levels}}


VAN_GELOVEN = {
    "variables": [
        *({"name": name, "kind": "number"} for name in ("age", "size")),
        _factor("ncat", "negative", "positive"),
        _factor("hr_status", "ER and/or PR +", "ER-/PR-"),
    ],
    "unit": "years",
    **_cause([0.0153, 0.2510, 0.5090, 0.6433], _RECURRENCE),
    "competing": _cause([0.1118, 0.2361, 0.1860, 0.2396], _DEATH),
}


def write_model(folder, name, equation, **fields):
    content = {"model": f"The model of {name}", "applies_to": WORDS, "equation": equation} | fields
    (folder / f"{name}.json").write_text(json.dumps(content))
    return str(folder / f"{name}.json")


def gbsg_study(cohorts, folder):
    """Its times are in days, and the model's in years."""
    return {
        "data": {"table": str(cohorts / "gbsg.csv"), "id": "pid"},
        "outcome": "status",
        "follow_up": {"time": "rfstime", "unit": "days", "horizons": [1826.25]},
        "predictors": ["size", "nodes", "grade"],
        "models": [],
        "published": write_model(folder, "mclernon", MCLERNON),
    }


def competing_study(cohorts, folder):
    tables = {"table": "competing_development.csv", "external": "competing_validation.csv"}
    return {
        "data": {key: str(cohorts / name) for key, name in tables.items()},
        "outcome": "status",
        "cases": ["rec"],
        "controls": ["censor"],
        "follow_up": {"time": "time", "unit": "years", "horizons": [5], "competing": ["nmrec"]},
        "predictors": ["age", "size", "ncat", "hr_status"],
        "models": [],
        "published": write_model(folder, "geloven", VAN_GELOVEN),
    }
