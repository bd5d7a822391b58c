"""The workflow's steps for G-PROB."""

from pathlib import Path

import pandas as pd

from rheumrisk.analyses.gprob.diagnosis import build_model
from rheumrisk.analyses.gprob.evaluation import gprob_study
from rheumrisk.analyses.gprob.model import GprobModel
from rheumrisk.analyses.gprob.settings import Gprob
from rheumrisk.analyses.scores.match_log import LOG_COLUMNS
from rheumrisk.analyses.scores.pgs_catalog import with_downloads


def build_gprob(
    gprob: Gprob, seed: int, simulated: bool, downloads: list[Path]
) -> dict[str, object]:
    settings = gprob.model_dump()
    for disease in settings["diseases"].values():
        for subtype in disease["score"]:
            subtype["weights"] = with_downloads(subtype["weights"], downloads)
    model, match_log = build_model(Gprob.model_validate(settings), seed, simulated)
    return {"gprob_model": model, "gprob_log": match_log.filter(LOG_COLUMNS)}


def evaluate_gprob(model: GprobModel, gprob: Gprob, seed: int) -> dict[str, pd.DataFrame]:
    return gprob_study(model, gprob, seed)
