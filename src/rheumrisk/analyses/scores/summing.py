"""Add a genotype file's variants to everyone's scores, in blocks, on several threads.

The work is cut up by the numbers of people and scores alone, and its pieces are added in order, so
the sums do not depend on the cores.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import numpy as np

from rheumrisk.analyses.scores.sites import Sites
from rheumrisk.arrays import Floats, Integers
from rheumrisk.genotypes.variants import MISSING_CALL, Genotypes
from rheumrisk.progress import Progress

# A weight that is used: what it counts, and in which score. Its frequency is NaN if it has none.
TERM = np.dtype([("site", "i8"), ("score", "i8"), ("by_copies", "f8", 3), ("frequency", "f8")])
# For fewer genotypes than this, loading the compiled loops takes longer than they save.
WORTH_PACKING = 10**8
# Each thread holds its own index of a .pgen, and more of them would only wait for the disk.
MOST_THREADS = 8
_TERMS_IN_MEMORY = 2**20
# How many genotypes a thread is given, and how many it holds at once as packed calls or as dosages.
_PER_TASK, _PACKED_AT_ONCE, _DOSAGES_AT_ONCE = 2**27, 2**23, 2**19
_NO_CALL = 3


def expected_weight(by_copies: Floats, frequency: Floats | float) -> Floats:
    """The mean under Hardy-Weinberg proportions: for a plain weight, twice the frequency times it."""
    w0, w1, w2 = np.moveaxis(by_copies, -1, 0)
    return w0 * (1 - frequency) ** 2 + 2 * w1 * frequency * (1 - frequency) + w2 * frequency**2


def save_terms(terms: np.ndarray, path: Path) -> None:
    np.save(path, terms[np.argsort(terms["site"], kind="stable")])


class Summation:
    """`order` has each person's position among the genotypes' people, or -1 if they are not there.

    After `run`, `missing` has each site's number of missing calls, and `copies` its total of the rest.
    """

    def __init__(self, genotypes: Genotypes, sites: Sites, order: Integers, scores: int) -> None:
        self._genotypes, self._sites, self._order, self._scores = genotypes, sites, order, scores
        self._same_people = len(order) == len(genotypes.people) and order.min() >= 0
        self.missing, self.copies = np.zeros(sites.count, np.int32), np.zeros(sites.count)

    def frequencies(self, sites: Integers) -> Floats:
        """Among the people with a call. NaN where there are none."""
        called = len(self._order) - self.missing[sites]
        return self.copies[sites] / np.where(called, 2 * called, np.nan)

    def run(self, term_files: Sequence[Path], cores: int) -> Floats:
        """The sums, and the weight for which there is no call, by score and then by person."""
        totals, done, progress = np.zeros((2, self._scores, len(self._order))), 0, Progress(10)
        count = sum(len(np.load(path, mmap_mode="r")) for path in term_files)
        packs = self._same_people and count * len(self._order) >= WORTH_PACKING
        packs = packs and count > 0 and self._genotypes.can_pack
        threads = min(cores, MOST_THREADS) if self._genotypes.has_random_access else 1
        with ThreadPoolExecutor(threads) as pool:
            # A reader that cannot be shared stays in the thread that opened it.
            apply = pool.map if threads > 1 else map
            for terms in self._windows(term_files):
                is_plain = terms["site"][0] < self._sites.plain
                add = self._sum_packed if packs and is_plain else self._sum_dosages
                tasks = self._pieces(terms, _PER_TASK)
                for task, part in zip(tasks, apply(add, tasks), strict=True):
                    totals += part.reshape(totals.shape)
                    done += len(task)
                    progress.report("Summed %s of %s weights", f"{done:,}", f"{count:,}")
        return totals[..., self._order] if self._same_people else totals

    def _windows(self, term_files: Sequence[Path]) -> Iterator[np.ndarray]:
        """The terms of all scores, a range of sites at a time, so that each site is read once."""
        step, sites = max(_TERMS_IN_MEMORY // self._scores, 1), self._sites
        edges = [*range(0, sites.plain, step), *range(sites.plain, sites.count, step), sites.count]
        cuts = [np.searchsorted(np.load(path)["site"], edges) for path in term_files]
        for window in range(len(edges) - 1):
            parts = [
                np.load(path, mmap_mode="r")[cut[window] : cut[window + 1]].copy()
                for path, cut in zip(term_files, cuts, strict=True)
                if cut[window] < cut[window + 1]
            ]
            if parts:
                terms = np.concatenate(parts)
                yield terms[np.argsort(terms["site"], kind="stable")]

    def _pieces(self, terms: np.ndarray, genotypes: int) -> list[np.ndarray]:
        """The terms, cut between sites into pieces of about so many genotypes."""
        people = max(len(self._order), len(self._genotypes.people))
        size = min(max(genotypes // people, 1), 2**14)
        # The compiled loops take 32 variants at a time.
        size += -size % 32 if genotypes >= _PACKED_AT_ONCE else 0
        starts = np.flatnonzero(np.diff(terms["site"], prepend=-1))[::size].tolist()
        return [terms[start:end] for start, end in pairwise([*starts, len(terms)])]

    def _sum_packed(self, task: np.ndarray) -> Floats:
        from rheumrisk.genotypes.packed import PackedSums, count_codes

        sums = PackedSums(2 * self._scores, len(self._order))
        for terms in self._pieces(task, _PACKED_AT_ONCE):
            sites, at = np.unique(terms["site"], return_inverse=True)
            words, codes = self._genotypes.read_packed(*self._sites.locate(sites))
            counts = np.take_along_axis(count_codes(words, len(self._order)), codes, axis=1)
            self.missing[sites], self.copies[sites] = counts[:, _NO_CALL], counts @ [0, 1, 2, 0]
            values = self._values(terms, at)
            by_code = np.empty_like(values)
            by_code[:, np.arange(len(sites))[:, None], codes] = values
            sums.add(words, by_code)
        return sums.totals

    def _sum_dosages(self, task: np.ndarray) -> Floats:
        totals, ones = np.zeros((2 * self._scores, len(self._order))), np.ones(len(self._order))
        for terms in self._pieces(task, _DOSAGES_AT_ONCE):
            sites, at = np.unique(terms["site"], return_inverse=True)
            copies = self._sites.read(self._genotypes, sites)
            if not self._same_people:
                copies = np.where(self._order < 0, MISSING_CALL, copies[:, self._order])
            incomplete = np.flatnonzero(copies.min(axis=1) < 0)
            is_missing = (copies[incomplete] < 0).astype(float)
            dosages = (np.maximum(copies, 0) if len(incomplete) else copies).astype(float)
            self.missing[sites[incomplete]], self.copies[sites] = is_missing @ ones, dosages @ ones
            values = self._values(terms, at)
            none, one, two = np.moveaxis(values[: self._scores, :, :_NO_CALL], -1, 0)
            totals[: self._scores] += none.sum(axis=1, keepdims=True) + (one - none) @ dosages
            # Between whole numbers of copies the weight is interpolated, as in PLINK.
            if (second_copy := (two - one) - (one - none)).any():
                totals[: self._scores] += second_copy @ (dosages - 1).clip(0)
            if len(incomplete):
                totals += (values[:, incomplete, _NO_CALL] - values[:, incomplete, 0]) @ is_missing
        return totals

    def _values(self, terms: np.ndarray, at: Integers) -> Floats:
        """What 0, 1 and 2 copies and no call add to each total, at each site. `at` numbers the sites."""
        by_copies, has_missing = terms["by_copies"], self.missing[terms["site"]] > 0
        own = self.frequencies(terms["site"])
        frequency = np.where(np.isnan(terms["frequency"]), own, terms["frequency"])
        added = np.zeros((2, len(terms), 4))
        added[0, :, :_NO_CALL] = by_copies
        added[0, :, _NO_CALL] = expected_weight(by_copies, frequency)
        added[1, :, _NO_CALL] = has_missing * np.ptp(by_copies.T.copy(), axis=0)
        # With no frequency, and no call from which to take one, the weight is left out.
        added[:, np.isnan(frequency)] = 0
        sites = at[-1] + 1
        cells = (4 * (terms["score"] * sites + at)[:, None] + np.arange(4)).ravel()
        values = [np.bincount(cells, each.ravel(), 4 * sites * self._scores) for each in added]
        return np.reshape(values, (2 * self._scores, sites, 4))
