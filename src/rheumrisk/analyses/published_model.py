"""Somebody else's model, validated on this study's cohort."""

import numpy as np
import pandas as pd
from scipy.special import logit

from rheumrisk.errors import StudyError
from rheumrisk.evaluation import measures
from rheumrisk.evaluation.survey import Design
from rheumrisk.evaluation.thresholds import classification
from rheumrisk.models.saved import SavedModel
from rheumrisk.predict import predict_table


def validate_published(model: SavedModel, cohort: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """People to whom the model gives no risk are counted, and left out."""
    if model.relative_to is not None:
        raise StudyError(
            "published: that model gives relative odds, which have no calibration to check."
        )
    predicted = predict_table(model, cohort)
    usable = predicted.risk.notna().to_numpy()
    people, risk = cohort[usable], predicted.risk[usable].to_numpy()
    if people.case.nunique() < 2:
        raise StudyError(
            f"published: the model fits too few of these people ({predicted.note.max()})."
        )
    case, design = people.case.to_numpy(dtype=bool), Design.of(people, weighted=False)
    log_odds = logit(risk.clip(1e-15, 1 - 1e-15)) + np.asarray(people.get("offset", 0))
    row = {
        "model": model.model,
        "left_out": (~usable).sum(),
        **measures.measure(design, case, log_odds),
    }
    if model.threshold is not None:
        row |= {"threshold": model.threshold, **classification(case, risk > model.threshold)}
    groups = int(np.clip(case.sum() // 5, 3, 10))
    curve = measures.calibration_curve(design, case, log_odds, groups)
    return {"published": pd.DataFrame([row]), "published_calibration": curve}
