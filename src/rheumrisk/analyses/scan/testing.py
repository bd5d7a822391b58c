"""Test a sample's variables: on the study's own people, and then on the external ones."""

from collections.abc import Iterator, Sequence
from itertools import batched

import numpy as np
import pandas as pd

from rheumrisk.analyses.scan.candidates import LogEntry
from rheumrisk.analyses.scan.copies import find_copies
from rheumrisk.analyses.scan.exposures import Exposure, exposures_of
from rheumrisk.analyses.scan.samples import CompleteCases, Row, Scanned, ScanSample
from rheumrisk.analyses.scan.statuses import LeftOutError, Status
from rheumrisk.arrays import Floats
from rheumrisk.inference.effects import FEWEST_PER_PARAMETER, SEPARATED, too_few_df
from rheumrisk.inference.many_effects import Effect

# A variable is checked for being a copy of the outcome if it has no estimate, or one this far out.
SUSPICIOUS_Z = 20
# With fewer cases, a design's standard error is too often tiny by chance, and among hundreds of tests
# those would be the findings. Such a test must also pass with the error of independent sampling.
FEWEST_TO_TRUST_THE_DESIGN = 200

type Result = Row | LeftOutError


def scan_sample(sample: ScanSample) -> tuple[list[tuple[Exposure, Row]], list[LogEntry]]:
    """Each test with its row of the scan's table, and what became of each variable."""
    own, external = (sample.complete_cases(part, sample.ready.adjust) for part in (False, True))
    if not own:
        detail = "Nobody in the cohort has it and all of the adjusters."
        return [], [each.logged(Status.SPARSE, detail) for each in sample.scanned]
    exposures, left_out = exposures_in(sample, own)
    results: dict[str, list[tuple[Exposure | None, Result]]] = {
        name: [(None, why)] for name, why in left_out.items()
    }
    tests = []
    for exposure, result in zip(exposures, estimate(exposures, own), strict=True):
        results.setdefault(exposure.scanned.name, []).append((exposure, result))
        if isinstance(result, dict):
            notes = " ".join(exposure.scanned.notes)
            tests.append(
                (exposure, exposure.described | exposure.scanned.facts | result | {"note": notes})
            )
    if external:
        repeated = estimate([exposure for exposure, _ in tests], external)
        for (_, row), result in zip(tests, repeated, strict=True):
            if isinstance(result, dict):
                row.update({f"external_{key}": value for key, value in result.items()})
    return tests, [_log_entry(each, results[each.name]) for each in sample.scanned]


def exposures_in(
    sample: ScanSample, cases: CompleteCases
) -> tuple[list[Exposure], dict[str, LeftOutError]]:
    """The tests to try, and why other variables have none."""
    exposures, left_out = [], _copies(sample)
    for each in [each for each in sample.scanned if each.name not in left_out]:
        try:
            exposures += exposures_of(each, cases)
        except LeftOutError as why:
            left_out[each.name] = why
    return exposures, left_out


def _copies(sample: ScanSample) -> dict[str, LeftOutError]:
    """The variables that repeat the weight, a part of the outcome, an adjuster or an earlier variable."""
    rows = ~sample.people.external.to_numpy()
    roles = {
        Status.NO_EXPOSURE: {
            name: each.to_numpy() for name, each in sample.people.filter(["weight"]).items()
        },
        Status.OUTCOME: sample.outcome_parts,
        Status.ADJUSTER: {name: sample.numbers(name) for name in sample.ready.adjust},
        Status.COPY: {each.name: each.values for each in sample.scanned},
    }
    columns = {
        (status, name): values[rows] for status in roles for name, values in roles[status].items()
    }
    copies = find_copies(columns, originals=len(columns) - len(sample.scanned))
    return {
        name: LeftOutError(status, f"It ranks people as '{original}' does.")
        for (_, name), (status, original) in copies.items()
    }


def estimate(exposures: Sequence[Exposure], cases: CompleteCases) -> Iterator[Result]:
    """Each exposure's estimate, or why it has none."""
    models = cases.models()
    for some in batched(exposures, models.at_once):
        columns = [each.column(cases.rows) for each in some]
        found: list[Result] = []
        for exposure, column in zip(some, columns, strict=True):
            try:
                found.append(exposure.require_enough(cases.rows, column, cases.outcome))
            except LeftOutError as why:
                found.append(_as_copy_of_outcome(exposure.scanned, cases) or why)
        usable = [place for place, each in enumerate(found) if isinstance(each, dict)]
        simple = [place for place in usable if len(some[place].scanned.variable.levels) < 3]
        together = models.of_each(np.array([columns[place] for place in simple])) if simple else []
        effects = dict(zip(simple, together, strict=True))
        for place, counts in enumerate(found):
            if isinstance(counts, LeftOutError):
                yield counts
                continue
            effect = effects.get(place) or _beside_other_levels(some[place], columns[place], cases)
            try:
                yield counts | effect_row(some[place], effect, cases, counts["fewest"])
            except LeftOutError as why:
                yield why


def _beside_other_levels(exposure: Exposure, column: Floats, cases: CompleteCases) -> Effect:
    models = cases.models(exposure.other_levels(cases.rows))
    return models.plain_fit(column, ~np.isnan(column), np.ones(len(models.adjusters), bool))


def effect_row(exposure: Exposure, effect: Effect, cases: CompleteCases, fewest: int) -> Row:
    found, outcome = effect.estimate, cases.outcome
    if not abs(found.z) < SUSPICIOUS_Z and (why := _as_copy_of_outcome(exposure.scanned, cases)):
        raise why
    if np.isnan(found.estimate):
        raise LeftOutError(Status.NO_ESTIMATE, SEPARATED)
    if cases.design and (reason := too_few_df(found.df)):
        raise LeftOutError(Status.SPARSE, reason)
    size = outcome[~np.isnan(exposure.scanned.values[cases.rows])].effective_size
    if size < FEWEST_PER_PARAMETER * effect.parameters:
        raise LeftOutError(
            Status.SPARSE,
            f"It has fewer than {FEWEST_PER_PARAMETER} {outcome.effective_units} for each "
            "coefficient of the model.",
        )
    ends = outcome.effect_columns(found, exposure.sd / exposure.scale).values()
    with np.errstate(over="ignore"):
        per_unit = outcome.effect_size(found.estimate / exposure.scale)
    return dict(zip(("estimate", "low", "high"), ends, strict=True)) | {
        "measure": outcome.effect,
        "per_unit": per_unit,
        "p": found.p,
        "cautious_p": effect.cautious_p if fewest < FEWEST_TO_TRUST_THE_DESIGN else found.p,
        "df": float(found.df) if np.isfinite(found.df) else None,
    }


def _as_copy_of_outcome(scanned: Scanned, cases: CompleteCases) -> LeftOutError | None:
    values = scanned.values[cases.rows]
    known = ~np.isnan(values)
    if known.any() and cases.outcome[known].is_determined_by(
        pd.Series(values[known]), scanned.variable.kind
    ):
        return LeftOutError(
            Status.OUTCOME, "It gives the outcome away, so it is a copy or a part of it."
        )
    return None


def _log_entry(scanned: Scanned, results: Sequence[tuple[Exposure | None, Result]]) -> LogEntry:
    failed = [(exposure, why) for exposure, why in results if isinstance(why, LeftOutError)]
    if len(failed) == len(results):
        return scanned.logged(failed[0][1].status, failed[0][1].detail)
    lacking = [
        f"'{exposure.described['per']}' was not tested. {why.detail}"
        for exposure, why in failed
        if exposure
    ]
    return scanned.logged(Status.TESTED, " ".join([*scanned.notes, *lacking]))
