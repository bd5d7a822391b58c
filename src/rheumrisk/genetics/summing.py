"""Add a genotype file's variants to everyone's scores, as they stream past."""

from collections import defaultdict

import numpy as np
import pandas as pd

from rheumrisk.arrays import Floats
from rheumrisk.errors import StudyError
from rheumrisk.genetics.genotypes import MISSING_CALL, Genotypes
from rheumrisk.genetics.weights import BY_COPIES


def expected_weight(by_copies: Floats, frequency: Floats | float) -> Floats:
    """The mean under Hardy-Weinberg proportions: for a plain weight, twice the frequency times it."""
    w0, w1, w2 = np.moveaxis(by_copies, -1, 0)
    return w0 * (1 - frequency) ** 2 + 2 * w1 * frequency * (1 - frequency) + w2 * frequency**2


def add_source(
    sums: Floats,
    source: Genotypes,
    log: pd.DataFrame,
    used: pd.Series,
    order: np.ndarray | None,
    measure_all: bool,
) -> None:
    """Add one file's variants to `sums`, and note in `log` what was missing."""
    rows_of = defaultdict(list)
    for row, record, allele in log.loc[used, ["record", "allele"]].itertuples():
        rows_of[record, allele].append(row)
    requests = sorted(rows_of)
    by_copies, number = log[BY_COPIES].to_numpy(), log.number.to_numpy()
    frequency, missing = log.frequency.to_numpy(copy=True), log.missing.to_numpy(copy=True)
    totals = [_Total(len(sums)) for _ in range(sums.shape[1])]
    for request, copies in zip(requests, source.read(requests) if requests else [], strict=False):
        if order is not None:
            copies = np.where(order < 0, MISSING_CALL, copies[order]).astype(copies.dtype)
        gaps = int(np.count_nonzero(copies < 0))
        for row in rows_of[request]:
            missing[row] = gaps
            if np.isnan(frequency[row]) and (gaps or measure_all):
                if gaps == len(copies):
                    name = log.variant[row]
                    raise StudyError(
                        f"Nobody has a call for {name}, and its weight has no frequency to fill it from."
                    )
                frequency[row] = (
                    (copies.sum(dtype=float) - MISSING_CALL * gaps) / (len(copies) - gaps) / 2
                )
            totals[number[row]].add(
                copies,
                by_copies[row],
                expected_weight(by_copies[row], frequency[row]) if gaps else 0,
            )
    sums += np.column_stack([total.finish() for total in totals])
    log.loc[log.frequency.isna() & ~np.isnan(frequency), "frequency_from"] = "this file"
    log["frequency"], log["missing"] = frequency, missing


class _Total:
    """Everyone's running sum. Four calls fit in a byte, so one look-up adds four variants."""

    def __init__(self, people: int) -> None:
        self._sum, self._packed = np.zeros(people), np.zeros(people, np.uint8)
        self._lookup = np.zeros(1)

    def add(self, copies: np.ndarray, by_copies: Floats, if_missing: Floats | float) -> None:
        if copies.dtype != np.int8:
            self._sum += np.interp(copies, [-1, 0, 1, 2], [float(if_missing), *by_copies])
            return
        self._packed *= 4
        # The low two bits of a missing call are 3.
        self._packed |= copies.view(np.uint8) & 3
        self._lookup = np.add.outer(self._lookup, np.append(by_copies, if_missing)).ravel()
        if len(self._lookup) == 256:
            self.finish()

    def finish(self) -> Floats:
        self._sum += self._lookup.take(self._packed)
        self._packed[:], self._lookup = 0, np.zeros(1)
        return self._sum
