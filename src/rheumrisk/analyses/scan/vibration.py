"""Vibration of effects (Patel, Burford and Ioannidis 2015): one test under every set of adjusters."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rheumrisk.analyses.scan.copies import is_copy
from rheumrisk.analyses.scan.exposures import Exposure, exposures_of
from rheumrisk.analyses.scan.samples import CompleteCases, Row, ScanSample
from rheumrisk.analyses.scan.statuses import LeftOutError, Status
from rheumrisk.analyses.scan.testing import estimate
from rheumrisk.estimation.multiplicity import FALSE_DISCOVERY_RATE

SIGNIFICANCE = FALSE_DISCOVERY_RATE
TEST_COLUMNS = ["variable", "table", "term", "label", "measure"]
MODEL_COLUMNS = ["variable", "table", "term", "adjusters", "estimate", "low", "high", "p"]
SUMMARY_COLUMNS = [
    *TEST_COLUMNS, "among", "models", "n", "cases", "fewest", "lowest", "median", "highest",
    "fullest", "largest_p", "same_sign", "significant", "sign_survives", "significance_survives",
    "note",
]  # fmt: skip


def vibrate(sample: ScanSample, test: Row, among: Sequence[str]) -> tuple[Row, pd.DataFrame]:
    """A summary and each model, for the `test` of the sample's only variable."""
    scan_cases = sample.complete_cases(False, sample.ready.adjust)
    assert scan_cases
    exposures = exposures_of(sample.scanned[0], scan_cases)
    exposure = next(each for each in exposures if each.described["term"] == test["term"])
    varied = [name for name in among if _can_adjust(sample, name, exposure, scan_cases)]
    fixed = [name for name in sample.ready.adjust if name not in varied]
    summary = {key: test[key] for key in TEST_COLUMNS} | {"among": " ".join(varied)}
    try:
        counts, models = _every_subset(sample, exposure, fixed, varied)
    except LeftOutError as why:
        note = f"It cannot be fitted with all of these adjusters. {why.detail}"
        return summary | {"note": note}, pd.DataFrame(columns=MODEL_COLUMNS)
    no_effect = scan_cases.outcome.effect_size(0)
    same_sign = np.sign(models.estimate - no_effect) == np.sign(test["estimate"] - no_effect)
    significant = same_sign & (models.p < SIGNIFICANCE)
    summary |= {key: counts.get(key) for key in ("n", "cases", "fewest")} | {
        "models": len(models),
        "lowest": models.estimate.min(),
        "median": models.estimate.median(),
        "highest": models.estimate.max(),
        "fullest": models.estimate.iloc[-1],
        "largest_p": models.p.max(),
        "same_sign": same_sign.mean(),
        "significant": significant.mean(),
        "sign_survives": bool(same_sign.all()),
        "significance_survives": bool(significant.all()),
    }
    return summary, models.assign(**{key: test[key] for key in MODEL_COLUMNS[:3]})[MODEL_COLUMNS]


def _can_adjust(sample: ScanSample, name: str, exposure: Exposure, cases: CompleteCases) -> bool:
    """Not if it is the exposure or its copy, or is the same for all who have the exposure."""
    own, values = exposure.scanned.values[cases.rows], sample.numbers(name)[cases.rows]
    return pd.Series(values[~np.isnan(own)]).nunique() > 1 and not is_copy(values, own)


def _every_subset(
    sample: ScanSample, exposure: Exposure, fixed: list[str], varied: list[str]
) -> tuple[Row, pd.DataFrame]:
    """All are fitted on the people who have every adjuster. The last model has them all."""
    known = ~np.isnan(exposure.scanned.values)
    if not (cases := sample.complete_cases(False, fixed + varied, among=known)):
        raise LeftOutError(Status.SPARSE, "Nobody has them all.")
    (fullest,) = estimate([exposure], cases)
    if isinstance(fullest, LeftOutError):
        raise fullest
    # The widest adjusters change least often, so that whole batches of models can do without them.
    bits = np.argsort(np.argsort(list(map(len, cases.columns[len(fixed) :])), kind="stable"))
    subsets = (np.arange(2 ** len(varied))[:, None] >> bits & 1).astype(bool)
    others = exposure.other_levels(cases.rows)
    has = np.pad(subsets, ((0, 0), (len(fixed), 1)), constant_values=True)
    kept = np.repeat(has, [*map(len, cases.columns), len(others)], axis=1)
    effects = cases.models(others).under_each(exposure.column(cases.rows), kept)
    per, names = exposure.sd / exposure.scale, np.array(varied, dtype=object)
    rows = [
        ("; ".join(names[subset]), *cases.outcome.effect_columns(found, per).values(), found.p)
        for subset, found in zip(subsets, (each.estimate for each in effects), strict=True)
    ]
    return fullest, pd.DataFrame(rows, columns=MODEL_COLUMNS[3:])
