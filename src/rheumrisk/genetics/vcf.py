"""VCF and BCF files, through cyvcf2. Dosages (DS) are used where a record has them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import batched
from pathlib import Path
from typing import Any

import cyvcf2
import numpy as np
import pandas as pd

from rheumrisk.errors import StudyError
from rheumrisk.genetics.genotypes import MISSING_CALL, among, plain_chromosome

_VARIANTS_AT_ONCE = 200_000
# What cyvcf2 puts for a missing allele, and for the second allele of a haploid call.
_NO_CALL, _NO_SECOND = -1, -2


class Vcf:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.people = pd.DataFrame({"id": self._open().samples, "sex": ""}, dtype=str)

    def variants(self, wanted: pd.DataFrame | None = None) -> pd.DataFrame:
        listed = (
            (
                number,
                each.ID or "",
                each.CHROM,
                float(each.POS),
                ",".join([each.REF, *(each.ALT or ["."])]),
            )
            for number, each in self._records(samples=[])
        )
        parts = []
        for batch in batched(listed, _VARIANTS_AT_ONCE):
            rows = pd.DataFrame(
                batch, columns=["record", "id", "chrom", "pos", "alleles"]
            ).set_index("record")
            parts.append(among(rows.assign(chrom=plain_chromosome(rows.chrom)), wanted))
        if not parts:
            raise StudyError(f"{self._path.name} has no variants.")
        return pd.concat(parts)

    def read(self, requests: Sequence[tuple[int, int]]) -> Iterator[np.ndarray]:
        alleles = defaultdict(list)
        for record, allele in requests:
            alleles[record].append(allele)
        for number, record in self._records():
            yield from (_copies(record, allele) for allele in alleles.pop(number, []))
            if not alleles:
                return
        raise StudyError(f"{self._path.name} is cut off or damaged.")

    def _open(self, **options: Any) -> Any:
        try:
            return cyvcf2.VCF(str(self._path), **options)
        except Exception as error:
            raise StudyError(f"{self._path.name} cannot be read as VCF: {error}") from None

    def _records(self, **options: Any) -> Iterator[tuple[int, Any]]:
        reader = self._open(**options)
        try:
            yield from enumerate(reader)
        except Exception as error:
            # cyvcf2 raises a bare Exception for a record that it cannot parse.
            raise StudyError(f"{self._path.name} is cut off or damaged: {error}") from None


def _copies(record: Any, allele: int) -> np.ndarray:
    copies, haploid = None, np.zeros(1, dtype=bool)
    if "GT" in record.FORMAT:
        calls = record.genotype.array()[:, :-1]
        first = calls[:, 0]
        haploid = (
            calls[:, -1] == _NO_SECOND if calls.shape[1] > 1 else np.ones(len(calls), dtype=bool)
        )
        second = np.where(haploid, first, calls[:, -1])
        copies = (first == allele).astype(np.int8) + (second == allele)
        copies[(first == _NO_CALL) | (second == _NO_CALL)] = MISSING_CALL
    if "DS" not in record.FORMAT:
        if copies is None:
            raise StudyError(f"The variant at {record.CHROM}:{record.POS} has neither GT nor DS.")
        return copies
    alternates = record.format("DS") * (1 + np.reshape(haploid, (-1, 1)))
    dosage = alternates[:, allele - 1] if allele else 2 - alternates.sum(axis=1)
    return np.where(
        np.isnan(dosage), MISSING_CALL if copies is None else copies, dosage.clip(0, 2)
    ).astype(np.float32)
