"""How far to trust the main estimate: the same model on other people or times, or without the weights."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rheumrisk.analyses.association.models import ExposureModels, Row, cycles_of
from rheumrisk.analyses.association.over_time import rows_over_time
from rheumrisk.analyses.association.subgroups import rows_by_level
from rheumrisk.inference.effects import Effects
from rheumrisk.inference.sample import AnalysisSample


def check_rows(models: ExposureModels, other: AnalysisSample | str) -> Iterator[Row]:
    """`other` is the imputed sample if complete cases lead, and the complete cases if not."""

    def rows(check: str, fitted: ExposureModels, effects: Effects) -> Iterator[Row]:
        for comparison in models.exposure.along_line:
            yield {"check": check} | fitted.effect_row(effects, comparison)

    line, adjustment = models.exposure.line, models.main_set
    yield from rows("main", models, models.fit(line, adjustment))
    if isinstance(other, str):
        for each in models.exposure.along_line:
            yield models.effect_row(replace(models.fit(line, adjustment), reason=other), each) | {
                "check": "imputed", "n": np.nan, "cases": np.nan,
            }  # fmt: skip
    elif (other.rows != models.sample.rows).any():
        beside, larger = models.on(other), other.rows.sum() > models.sample.rows.sum()
        yield from rows(
            "imputed" if larger else "complete_cases", beside, beside.fit(line, adjustment)
        )
    if models.sample.has_weights:
        unweighted = models.estimator.fit(line, models.adjusters(adjustment), weighted=False)
        yield from rows("unweighted", models, unweighted)
    yield from rows_over_time(models)
    for cycle in cycles_of(models.sample):
        yield from ({"check": "cycle"} | row for row in rows_by_level(models, cycle))
