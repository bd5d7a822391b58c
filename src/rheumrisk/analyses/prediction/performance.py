"""Each model's discrimination and calibration on each sample of the cohort."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np
import pandas as pd

from rheumrisk.analyses.prediction.comparison import recommended_in
from rheumrisk.estimation.survey import Design
from rheumrisk.evaluation import roc
from rheumrisk.evaluation.bootstrap import percentile_interval
from rheumrisk.evaluation.delong import delong_auc
from rheumrisk.evaluation.measures import measure
from rheumrisk.evaluation.thresholds import roc_at_quantiles
from rheumrisk.inference.domains import Domain, by_horizon
from rheumrisk.models.registry import MODELS
from rheumrisk.progress import Progress
from rheumrisk.seeds import derive_seed

SAMPLES = ["test", "validation", "cross_validation", "external"]
# Past this many rows x replicates, there are fewer replicates, down to the fewest.
MOST_DRAWS, FEWEST_REPLICATES = 3e8, 1000
ROC_POINTS = 100


def performance(
    predictions: pd.DataFrame, comparison: pd.DataFrame, replicates: int, seed: int
) -> dict[str, pd.DataFrame]:
    """The measures with their intervals, and the test and validation rows' smoothed ROC curves.

    `predictions` has `model`, `sample`, `case` and `log_odds`.
    """
    rows, curves = [], []
    for model, sample, people, bootstrap in _bootstrapped(predictions, replicates, seed):
        y, score = people.case.to_numpy(dtype=bool), people.log_odds.to_numpy()
        delong = delong_auc(y, score)
        keys = {"model": model, "sample": sample}
        row = {
            **keys,
            "recommended": model == recommended_in(comparison),
            "n": len(y),
            "cases": y.sum(),
            **_with_interval("auc", delong.estimate, bootstrap.auc),
            **_with_interval("binormal_auc", roc.binormal_auc(y, score), bootstrap.binormal_auc),
            "delong_low": max(delong.low, 0),
            "delong_high": min(delong.high, 1),
            "replicates": len(bootstrap.auc),
            "chosen_on": sample == "validation" and MODELS[model].tuned_on_validation,
        }
        measured = measure(Design.of(people, weighted=False), y, score)
        curve = _curve(y, score, bootstrap) if sample in ("test", "validation") else pd.DataFrame()
        if "cluster" in people:
            # Resampling people would ignore their clusters, so only the design's intervals stand.
            unsound = ["binormal_auc_low", "binormal_auc_high", "delong_low", "delong_high"]
            row |= dict.fromkeys(unsound, np.nan) | {
                k: measured[k] for k in ("auc_low", "auc_high")
            }
            curve = curve.assign(radius_low=np.nan, radius_high=np.nan)
        rows.append(row | {name: value for name, value in measured.items() if name not in row})
        curves.append(curve.assign(**keys))
    return {"performance": pd.DataFrame(rows), "roc": pd.concat(curves)}


def performance_by_horizon(
    predictions: pd.DataFrame, comparison: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    """The same with follow-up. The ROC curves are the recommended model's, with censoring weights."""
    rows, curves, progress = [], [], Progress()
    for model, sample, long in _by_sample_and_model(predictions):
        progress.report("Measuring %s on the %s rows", model, sample)
        recommended = model == recommended_in(comparison)
        chosen_on = sample == "validation" and MODELS[model].tuned_on_validation
        for at, people in by_horizon(long):
            keys: dict[str, object] = {"model": model, "sample": sample, **at}
            domain = Domain(keys, people, Design.of(people, weighted=False))
            measured = domain.measures()
            rows.append(keys | {"recommended": recommended, "chosen_on": chosen_on} | measured)
            if (
                recommended
                and sample in ("cross_validation", "external")
                and not measured["skipped"]
            ):
                known, among, case = domain.outcome.known_outcomes(domain.design)
                curve = roc_at_quantiles(case, domain.score[among], known.weight, ROC_POINTS)
                curves.append(curve.assign(**keys, **domain.classes))
    return {"performance": pd.DataFrame(rows), "roc": pd.concat(curves)}


def _by_sample_and_model(predictions: pd.DataFrame) -> Iterator[tuple[str, str, pd.DataFrame]]:
    groups = predictions.groupby(["sample", "model"]).indices
    for sample, model in ((s, m) for s in SAMPLES for m in MODELS if (s, m) in groups):
        yield model, sample, predictions.iloc[groups[sample, model]]


def _bootstrapped(
    predictions: pd.DataFrame, replicates: int, seed: int
) -> Iterator[tuple[str, str, pd.DataFrame, roc.RocBootstrap]]:
    """A sample's models are resampled together."""
    progress = Progress()
    for sample, groups in groupby(_by_sample_and_model(predictions), key=lambda group: group[1]):
        progress.report("Bootstrapping the %s rows", sample)
        tables = {model: people for model, _, people in groups}
        scored = [(people.case, people.log_odds) for people in tables.values()]
        count = min(replicates, max(FEWEST_REPLICATES, int(MOST_DRAWS / len(scored[0][0]))))
        found = roc.bootstrap_rocs(scored, count, derive_seed(seed, "bootstrap", sample))
        for (model, people), bootstrap in zip(tables.items(), found, strict=True):
            yield model, sample, people, bootstrap


def _with_interval(name: str, value: float, replicates: np.ndarray) -> dict[str, float]:
    low, high = percentile_interval(replicates)
    return {name: value, f"{name}_low": low, f"{name}_high": high}


def _curve(y: np.ndarray, score: np.ndarray, bootstrap: roc.RocBootstrap) -> pd.DataFrame:
    """At an angle and a radius, specificity is radius x cos(angle) and sensitivity radius x sin."""
    specificity, sensitivity = (values[::-1] for values in roc.roc_points(y, score))
    empirical = np.arctan2(sensitivity, specificity), np.hypot(sensitivity, specificity)
    low, high = bootstrap.band()
    return pd.DataFrame(
        {
            "angle": roc.SWEEP_ANGLES,
            "empirical_radius": np.interp(roc.SWEEP_ANGLES, *empirical),
            "radius": roc.sweep_radii(*roc.binormal_line(y, score))[0],
            "radius_low": low,
            "radius_high": high,
        }
    )
