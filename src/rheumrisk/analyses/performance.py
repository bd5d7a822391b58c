"""Each model's discrimination on each sample."""

import numpy as np
import pandas as pd

from rheumrisk.evaluation import roc
from rheumrisk.evaluation.delong import delong_auc
from rheumrisk.seeds import derive_seed

SAMPLES = ["test", "validation", "cross_validation", "external"]
# These models choose something on the validation rows, which then flatter them.
TUNED_ON_VALIDATION = {"famd_ga", "lasso", "elastic_net", "boosting"}


def discrimination(
    predictions: pd.DataFrame, replicates: int, seed: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The AUCs with bootstrap intervals, and the smoothed curves with their radial-sweep bands.

    `predictions` has `model`, `sample`, `case` and `log_odds`.
    """
    rows, curves = [], []
    for sample in SAMPLES:
        for model, people in predictions[predictions["sample"] == sample].groupby(
            "model", sort=False
        ):
            y, score = people.case, people.log_odds
            bootstrap = roc.bootstrap_roc(
                y, score, replicates, derive_seed(seed, "bootstrap", sample)
            )
            delong = delong_auc(y, score)
            rows.append(
                {
                    "model": model,
                    "sample": sample,
                    "n": len(y),
                    "cases": y.sum(),
                    **_with_interval("auc", delong.estimate, bootstrap.auc),
                    **_with_interval(
                        "binormal_auc", roc.binormal_auc(y, score), bootstrap.binormal_auc
                    ),
                    "delong_low": max(delong.low, 0),
                    "delong_high": min(delong.high, 1),
                    "chosen_on": sample == "validation" and model in TUNED_ON_VALIDATION,
                }
            )
            curves.append(_curve(y, score, bootstrap).assign(model=model, sample=sample))
    return pd.DataFrame(rows), pd.concat(curves)


def _with_interval(name: str, value: float, replicates: np.ndarray) -> dict[str, float]:
    low, high = roc.percentile_interval(replicates)
    return {name: value, f"{name}_low": low, f"{name}_high": high}


def _curve(y: pd.Series, score: pd.Series, bootstrap: roc.RocBootstrap) -> pd.DataFrame:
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
