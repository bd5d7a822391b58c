"""A number for each thing that can be counted in a genotype file."""

import numpy as np

from rheumrisk.analyses.scores.variant_index import VariantIndex
from rheumrisk.arrays import Floats, Integers
from rheumrisk.genotypes.variants import MISSING_CALL, Genotypes


class Sites:
    """First come the alleles of each variant, `plain` in all.

    Then come split sites: the REF allele of a position that has a record for each ALT.
    """

    def __init__(self, index: VariantIndex) -> None:
        counts = np.array([max(2, each.count(",") + 1) for each in index.allele_lists], np.int32)
        self._firsts = np.append(np.int32(0), counts[index.alleles]).cumsum(dtype=np.int64)
        self._records = index.record
        self._split: dict[int, Integers] = {}
        self.plain = int(self._firsts[-1])
        self.count = self.plain + len(index.record)

    def of_alleles(self, variants: Integers, alleles: Integers) -> Integers:
        return self._firsts[variants] + alleles

    def of_split_site(self, variants: list[int]) -> int:
        site = self.plain + min(variants)
        self._split[site] = self._records[variants]
        return site

    def locate(self, sites: Integers) -> tuple[Integers, Integers]:
        """The records and alleles of plain sites."""
        variants = np.searchsorted(self._firsts, sites, "right") - 1
        return self._records[variants].astype(np.int64), sites - self._firsts[variants]

    def read(self, genotypes: Genotypes, sites: Integers) -> Floats:
        """Everyone's copies at sites that are all plain, or all split."""
        if sites[0] < self.plain:
            return genotypes.read(*self.locate(sites))
        members = [self._split[site] for site in sites.tolist()]
        records, rows = np.unique(np.concatenate(members), return_inverse=True)
        refs = genotypes.read(records, np.zeros(len(records), int))[rows]
        starts = np.cumsum([0, *map(len, members[:-1])])
        # REF is what none of the ALTs takes.
        copies = (2 - np.add.reduceat(2 - refs, starts)).clip(0)
        return np.where(np.minimum.reduceat(refs, starts) < 0, MISSING_CALL, copies)
