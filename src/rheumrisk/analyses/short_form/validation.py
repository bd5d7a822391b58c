"""How well each form predicts the rows that it has not seen, and what shortening and rounding cost."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from rheumrisk.analyses.short_form.fitting import FULL
from rheumrisk.estimation.estimate import UNDEFINED
from rheumrisk.estimation.survey import Design
from rheumrisk.outcomes.types import risk_outcome_of

# Each version of a form, from the most exact, and those that it is compared with.
VERSIONS = {"model": [FULL], "banded": ["model"], "points": ["model", "banded"]}


def validate_forms(predictions: pd.DataFrame, sizes: Sequence[int]) -> pd.DataFrame:
    """A row for each sample, population, horizon, size and version. The full model has no size."""
    keys = [key for key in ("sample", "population", "horizon") if key in predictions]
    table = pd.DataFrame(
        dict(zip(keys, values, strict=True)) | row
        for values, people in predictions.groupby(keys)
        for row in _rows(people, sizes)
    )
    return table.astype({"size": "Int64"})


def _rows(people: pd.DataFrame, sizes: Sequence[int]) -> Iterator[dict[str, object]]:
    outcome, design = risk_outcome_of(people), Design.of(people, weighted=False)
    # The cohort's rows have only the models, where the cohort is not everyone.
    full, given = people[FULL].to_numpy(), people.columns[people.notna().all()]
    yield {"size": None, "version": FULL, **(measured := outcome.measures(design, full))}
    for size in sizes:
        versions = [version for version in VERSIONS if f"{size} {version}" in given]
        scores = {FULL: full} | {each: people[f"{size} {each}"].to_numpy() for each in versions}
        for version in versions:
            score = scores[version]
            row = {"size": size, "version": version, **outcome.measures(design, score)}
            for other in VERSIONS[version]:
                change = UNDEFINED
                if not np.isnan(measured["auc"]):
                    change = outcome.differences(design, score, scores[other])["auc"]
                row |= change.columns(f"auc_minus_{other}")
            if version != "model":
                error = outcome.risk(score) - outcome.risk(scores["model"])
                row["risk_error"] = np.abs(error).mean()
            yield row
