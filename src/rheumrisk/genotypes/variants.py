"""What every kind of genotype file offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from enum import IntEnum

import pandas as pd

from rheumrisk.arrays import Floats, Integers

MISSING_CALL = -9
# An allele that a file does not name, because nobody in it has one.
UNKNOWN_ALLELE = "0"
# A plain count, with no alleles named: it is taken for the count of a weight's effect allele.
COUNTED = "?"
VARIANTS_AT_ONCE = 200_000
_CHROMOSOMES = dict.fromkeys(("23", "XY", "25", "PAR1", "PAR2"), "X")
_CHROMOSOMES |= {"24": "Y", "26": "MT", "M": "MT"}


class Coding(IntEnum):
    """How a record holds its genotypes."""

    # Copies of the alleles that it lists.
    ALLELES = 0
    # A table's column of counts, whose header is the variant's ID.
    NAMED_COUNT = 1
    # Pairs of letters, of which none is known to be REF.
    LETTERS = 2


class Genotypes(ABC):
    """`people` has `id` and `sex` (male, female or empty)."""

    people: pd.DataFrame
    # Whether several threads may read at once, and the records in any order.
    has_random_access = False
    # Whether `variants` has met a gVCF's block of reference calls.
    has_reference_blocks = False

    @abstractmethod
    def variants(self, places: Integers | None = None) -> Iterator[pd.DataFrame]:
        """Parts of a table of `record`, `id`, `chrom`, `pos`, `alleles` and `coding`.

        Alleles are between commas, REF first. A record that covers a stretch of the genome also has
        a row for each of the sorted `places` (see keys.py) in it. Run through this before reading.
        """

    @abstractmethod
    def read(self, records: Integers, alleles: Integers) -> Floats:
        """Everyone's copies of an allele of each record, as float32, with a row a record.

        Records are quickest in rising order. A man's one X counts twice.
        """

    @property
    def can_pack(self) -> bool:
        """Whether `read_packed` loses nothing: the file has calls, and no dosages."""
        return False

    def read_packed(self, records: Integers, alleles: Integers) -> tuple[Integers, Integers]:
        """The calls as two-bit codes (see packed.py), and each record's code for 0, 1, 2 and no call."""
        raise NotImplementedError

    @property
    def lists_only_variants(self) -> bool:
        """Whether the file seems to leave out the sites at which everyone has the reference allele."""
        return False


def plain_chromosome(names: pd.Series) -> pd.Series:
    """Such as 1 for chr1, 01 and NC_000001.11, and X for 23."""
    codes, distinct = pd.factorize(names, use_na_sentinel=False)
    plain = pd.Series(distinct).astype(str).str.upper().str.removeprefix("CHR")
    plain = plain.str.replace(r"^(?:0|NC_00000?)([1-9]\d?|X|Y)(?:\.\d+)?$", r"\1", regex=True)
    return plain.replace(_CHROMOSOMES).take(codes).set_axis(names.index)
