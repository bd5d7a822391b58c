"""The raw data of a consumer's test: one person, and a row of letters for each variant."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from rheumrisk.arrays import Floats, Integers
from rheumrisk.genotypes.letters import ALLELES, BASE_OF_ALLELE, bases_seen, copies_of_bases
from rheumrisk.genotypes.variants import (
    MISSING_CALL,
    UNKNOWN_ALLELE,
    Coding,
    Genotypes,
    plain_chromosome,
)
from rheumrisk.tables.table import Table, plain

# As 23andMe, MyHeritage and AncestryDNA write them.
_PLACE, _CALLS = (
    ["rsid", "chromosome", "position"],
    (["genotype"], ["result"], ["allele1", "allele2"]),
)
CONSUMER_HEADERS = ["# rsid", *_PLACE, *(name for names in _CALLS for name in names)]


def is_consumer_file(table: Table) -> bool:
    headers = [plain(header).lstrip("# ") for header in table.cells.columns[:6]]
    return headers[:3] == _PLACE and headers[3:] in _CALLS


class ConsumerFile(Genotypes):
    """The person's ID is the file's name. Insertions and deletions (I and D) count as no call."""

    def __init__(self, table: Table) -> None:
        self.people = pd.DataFrame({"id": [table.name.split(".")[0]], "sex": ""})
        columns = [column.astype(str).str.strip() for _, column in table.cells.items()]
        name, chrom, pos, first, *second = columns
        self._codes, calls = pd.factorize(
            first + second[0] if second else first, use_na_sentinel=False
        )
        self._copies = copies_of_bases(pd.Series(calls))
        self._seen = bases_seen(self._copies)[self._codes]
        alleles = np.where(self._seen, ALLELES[self._seen], f"{UNKNOWN_ALLELE},{UNKNOWN_ALLELE}")
        self._variants = pd.DataFrame(
            {
                "record": np.arange(len(name)),
                "id": name,
                "chrom": plain_chromosome(chrom),
                "pos": pd.to_numeric(pos, errors="coerce").astype(float),
                "alleles": alleles,
                "coding": Coding.LETTERS,
            }
        ).reset_index(drop=True)

    def variants(self, places: Integers | None = None) -> Iterator[pd.DataFrame]:
        yield self._variants

    def read(self, records: Integers, alleles: Integers) -> Floats:
        copies = self._copies[self._codes[records], BASE_OF_ALLELE[self._seen[records], alleles]]
        return np.nan_to_num(copies, nan=MISSING_CALL).astype(np.float32)[:, None]
