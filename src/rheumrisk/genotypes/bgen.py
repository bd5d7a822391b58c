"""BGEN files, through the bgen package. A dosage is the expected number of copies."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import batched, combinations_with_replacement
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from bgen import BgenReader

from rheumrisk.arrays import Floats, Integers
from rheumrisk.errors import StudyError
from rheumrisk.genotypes.cursor import Cursor
from rheumrisk.genotypes.people import people_table
from rheumrisk.genotypes.plink_text import read_oxford_people
from rheumrisk.genotypes.variants import (
    MISSING_CALL,
    VARIANTS_AT_ONCE,
    Coding,
    Genotypes,
    plain_chromosome,
)


class Bgen(Genotypes):
    def __init__(self, path: Path) -> None:
        self._path = path
        self.people = self._read_people()
        self._cursor = Cursor(path.name, self._records)

    def variants(self, places: Integers | None = None) -> Iterator[pd.DataFrame]:
        listed = (
            (number, _id_of(each), each.chrom, float(each.pos), ",".join(each.alleles))
            for number, each in enumerate(self._records())
        )
        for batch in batched(listed, VARIANTS_AT_ONCE):
            rows = pd.DataFrame(batch, columns=["record", "id", "chrom", "pos", "alleles"])
            yield rows.assign(chrom=plain_chromosome(rows.chrom), coding=Coding.ALLELES)

    def read(self, records: Integers, alleles: Integers) -> Floats:
        requests = zip(records.tolist(), alleles.tolist(), strict=True)
        with self._refusing_damage():
            copies = np.array([_dosages(self._cursor[n], a) for n, a in requests], np.float32)
        copies[np.isnan(copies)] = MISSING_CALL
        return copies

    def _read_people(self) -> pd.DataFrame:
        with self._refusing_damage(), BgenReader(self._path) as reader:
            count = reader.header.nsamples
            own = pd.Series(reader.samples if reader.header.has_sample_ids else [], dtype=str)
        sample_file = self._path.with_suffix(".sample")
        if not sample_file.is_file():
            if own.empty:
                raise StudyError(
                    f"{self._path.name} does not name its people. Copy or link its sample file "
                    f"beside it, as {sample_file.name}."
                )
            return people_table(own, None, "")
        people = read_oxford_people(sample_file)
        if len(people) != count:
            raise StudyError(
                f"{sample_file.name} has {len(people):,} people, and {self._path.name} has {count:,}."
            )
        if len(own) and own.isin(people.id).all() and (own != people.id).any():
            raise StudyError(
                f"{sample_file.name} lists the people of {self._path.name} in another order. Remove "
                "it, and the IDs in the BGEN file will be used."
            )
        return people

    def _records(self) -> Iterator[Any]:
        with self._refusing_damage(), BgenReader(self._path) as reader:
            yield from reader

    @contextmanager
    def _refusing_damage(self) -> Iterator[None]:
        try:
            yield
        except StudyError:
            raise
        except (ValueError, IndexError, RuntimeError) as error:
            raise StudyError(f"{self._path.name} cannot be read as BGEN: {error}") from None


def _id_of(record: Any) -> str:
    names = (name for name in (record.rsid, record.varid) if name not in ("", "."))
    return ";".join(dict.fromkeys(names))


def _dosages(record: Any, allele: int) -> Floats:
    """NaN for a missing call. One chromosome counts twice."""
    ploidy, count = record.ploidy, len(record.alleles)
    if count == 2 and ploidy.min() == ploidy.max() == 2:
        return record.alt_dosage if allele else 2 - record.alt_dosage
    if ploidy.max() > 2:
        raise StudyError(f"The variant at {record.chrom}:{record.pos} has over two chromosomes.")
    probabilities = record.probabilities
    haploid = np.where(ploidy == 1, 2 * probabilities[:, allele], np.nan)
    if ploidy.max() < 2:
        return haploid
    if record.is_phased:
        diploid = probabilities[:, allele] + probabilities[:, count + allele]
    else:
        # The format orders genotypes as AA, AB, BB, AC, BC, CC.
        pairs = sorted(combinations_with_replacement(range(count), 2), key=lambda pair: pair[::-1])
        diploid = probabilities @ np.array([pair.count(allele) for pair in pairs])
    return np.where(ploidy == 2, diploid, haploid)
