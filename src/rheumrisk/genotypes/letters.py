"""Genotypes written as pairs of letters, such as AG or A/G. One letter is a man's X."""

import numpy as np
import pandas as pd

from rheumrisk.arrays import Floats, Integers
from rheumrisk.genotypes.variants import UNKNOWN_ALLELE

BASES = "ACGT"
# A set of bases is a number with a bit for each. Its alleles are at least two, unless it is empty.
_SEEN = [[base for n, base in enumerate(BASES) if bits >> n & 1] for bits in range(16)]
ALLELES = np.array([",".join(seen + [UNKNOWN_ALLELE] * (len(seen) == 1)) for seen in _SEEN])
# Which base each allele of each set is. 4 stands for the unknown one.
BASE_OF_ALLELE = np.array([[*map(BASES.index, seen), 4, 4, 4, 4][:4] for seen in _SEEN])


def without_separators(written: pd.Series) -> pd.Series:
    return written.str.upper().str.replace("[ /|]", "", regex=True)


def copies_of_bases(written: pd.Series) -> Floats:
    """For each value, the copies of A, C, G, T and of any other base; NaN unless it is letters."""
    pairs = without_separators(written)
    pairs = pairs.where(pairs.str.fullmatch(f"[{BASES}]{{1,2}}"))
    counts = np.column_stack([pairs.str.count(base).to_numpy(float) for base in [*BASES, "N"]])
    return 2 * counts / counts.sum(axis=1, keepdims=True)


def bases_seen(copies: Floats) -> Integers:
    return ((copies[:, :4] > 0) @ [1, 2, 4, 8]).astype(np.uint8)
