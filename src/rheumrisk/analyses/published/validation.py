"""Other people's models, validated on the same people as the study's own."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rheumrisk.cohort.populations import in_population
from rheumrisk.evaluation.measures import round_thresholds
from rheumrisk.evaluation.thresholds import classification
from rheumrisk.inference.domains import Domain, by_horizon, designs

# The study's own model less the published one. A lower Brier score is the better.
DIFFERENCES = {"auc": "auc_gain", "c_index": "c_index_gain", "brier": "brier_difference"}


def validate_published(
    predictions: pd.DataFrame, eligible: pd.DataFrame, population: str, risks: pd.DataFrame | None
) -> dict[str, pd.DataFrame]:
    """A row for each model and horizon, in the study's own people and in any external ones.

    `risks` has the recommended model's held-out log odds. Those to whom a published model gives no
    risk are counted, and left out for both models.
    """
    rows, curves = [], defaultdict(list)
    for asked, facts in _samples(predictions, eligible, population):
        scored = asked.people.log_odds.notna()
        if facts.skipped:
            rows.append(asked.keys | {"model": facts.model, "skipped": facts.skipped})
            continue
        published = asked.subset(scored)
        own = None if risks is None else _with_own_model(published, risks)
        row = {"model": facts.model, "left_out": int((~scored).sum())} | published.measures()
        row |= _at_its_threshold(published, facts.threshold)
        row |= _against(own, published) if own else {}
        row["left_out_cases"] = asked.outcome.counts()["cases"] - published.classes["cases"]
        rows.append(row | ({"caution": facts.caution} if "horizon" in facts else {}))
        for name, curve in _curves(published, own, row).items():
            curves[f"published_{name}"].append(curve)
    # A model with none of the study's horizons has no measures, so its rows do not set the columns.
    table = pd.DataFrame(rows, columns=list(dict.fromkeys(_columns(rows))))
    return {
        "published": table[~table.weighted].drop(columns="weighted"),
        "published_weighted": table[table.weighted],
        **{name: pd.concat(parts) for name, parts in curves.items()},
    }


def _columns(rows: list[dict[str, object]]) -> list[str]:
    return [name for row in sorted(rows, key=len, reverse=True) for name in row]


def _samples(
    predictions: pd.DataFrame, eligible: pd.DataFrame, population: str
) -> Iterator[tuple[Domain, pd.Series]]:
    """Each model's people in each design and at each horizon, with what is said of it there."""
    wholes = list(designs(eligible))
    for (name, recalibrated), long in predictions.groupby(["file", "recalibrated"], sort=False):
        for at, rows in by_horizon(long):
            by_id = rows.set_index("id")
            for whole in wholes:
                sample = "external" if whole.keys["sample"] == "external" else "study"
                keys = {"file": name, "recalibrated": recalibrated, "sample": sample}
                people = whole.scored(by_id.log_odds, **at).subset(
                    in_population(whole.people, population), **keys, population=population
                )
                # The colon keeps the name clear of every predictor's.
                with_risk = people.people.assign(**{":risk": people.people.id.map(by_id.risk)})
                yield replace(people, people=with_risk), rows.iloc[0]


def _with_own_model(published: Domain, risks: pd.DataFrame) -> Domain:
    at_horizon = risks[risks.horizon == published.keys["horizon"]] if "horizon" in risks else risks
    return published.scored(at_horizon.set_index("id").log_odds)


def _against(own: Domain, published: Domain) -> dict[str, object]:
    differences = own.outcome.differences(own.design, own.score, published.score)
    measured, row = own.measures(), dict[str, object]()
    for name, difference in differences.items():
        row |= {f"own_{name}{end}": measured[name + end] for end in ("", "_low", "_high")}
        row |= difference.columns(DIFFERENCES[name])
    return row


def _at_its_threshold(published: Domain, threshold: float) -> dict[str, float]:
    if np.isnan(threshold) or published.outcome.unsupported(published.design.weight):
        return {}
    design, rows, case = published.outcome.known_outcomes(published.design)
    right = (published.people[":risk"].to_numpy()[rows] > threshold) == case
    if not (published.keys["weighted"] or {"horizon", "cluster"} & set(published.people)):
        return {"threshold": threshold} | classification(case, right == case)
    row = {"threshold": threshold}
    for name, among in {"sensitivity": case, "specificity": ~case, "accuracy": case | True}.items():
        row |= design[among].proportion(name, right[among])
    return row


def _curves(published: Domain, own: Domain | None, row: dict[str, Any]) -> dict[str, pd.DataFrame]:
    if published.keys["weighted"]:
        return {"classification": published.classification()}
    risk = published.outcome.risk(published.score)
    # A horizon that is skipped has no observed risk, and no curve at any threshold.
    thresholds = round_thresholds(risk, np.nan_to_num(row["observed"], nan=1.0))
    models = {"published": published} | ({"recommended": own} if own else {})
    decisions = pd.concat(each.decisions(thresholds).assign(model=k) for k, each in models.items())
    groups = int(np.clip(published.classes["cases"] // 5, 3, 10))
    return {
        "calibration": published.calibration(groups).drop(columns="weighted"),
        "smooth_calibration": published.smooth_calibration().drop(columns="weighted"),
        "decisions": decisions.drop(columns="weighted"),
        "classification": published.classification(),
    }
