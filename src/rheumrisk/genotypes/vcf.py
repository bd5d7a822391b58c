"""VCF and BCF files, through cyvcf2. Dosages (DS) are used where a record has them."""

from collections.abc import Iterator
from itertools import batched, islice
from pathlib import Path
from typing import Any

import cyvcf2
import numpy as np
import pandas as pd

from rheumrisk.arrays import Booleans, Floats, Integers
from rheumrisk.errors import StudyError
from rheumrisk.genotypes.cursor import Cursor
from rheumrisk.genotypes.gvcf import ReferenceBlocks
from rheumrisk.genotypes.variants import (
    MISSING_CALL,
    VARIANTS_AT_ONCE,
    Coding,
    Genotypes,
    plain_chromosome,
)

# How far rounding may take a dosage past its range.
_ROUNDING = 0.02
# What cyvcf2 puts for a missing allele, and for the second allele of a haploid call.
_NO_CALL, _NO_SECOND = -1, -2
# How a gVCF writes "any allele but those listed".
_ANY_OTHER = ("<NON_REF>", "<*>")
# Among so few people, an array or an imputation has sites with no ALT within so many records.
_FEW_PEOPLE, _FIRST_RECORDS = 10, 500


class Vcf(Genotypes):
    def __init__(self, path: Path, fasta: str | None = None) -> None:
        self._path, self._blocks = path, ReferenceBlocks(path, fasta)
        self.people = pd.DataFrame({"id": self._open().samples, "sex": ""}, dtype=str)
        self._cursor = Cursor(path.name, self._records)

    def variants(self, places: Integers | None = None) -> Iterator[pd.DataFrame]:
        count = 0
        for batch in batched(map(_describe, self._records(samples=[])), VARIANTS_AT_ONCE):
            rows = pd.DataFrame(batch, columns=["id", "chrom", "pos", "alleles", "end"])
            rows = rows.assign(
                record=rows.index + count, chrom=plain_chromosome(rows.chrom), coding=Coding.ALLELES
            )
            count += len(rows)
            self.has_reference_blocks |= bool(rows.end.any())
            rows = rows if places is None else self._blocks.with_sites(rows, places)
            yield rows.drop(columns="end")
        if not count:
            raise StudyError(f"{self._path.name} has no variants.")

    def read(self, records: Integers, alleles: Integers) -> Floats:
        requests = zip(records.tolist(), alleles.tolist(), strict=True)
        return np.array([_copies(self._cursor[n], allele) for n, allele in requests], np.float32)

    @property
    def lists_only_variants(self) -> bool:
        return len(self.people) <= _FEW_PEOPLE and all(
            "GT" in record.FORMAT and (record.genotype.array()[:, :-1] > 0).any()
            for record in islice(self._records(), _FIRST_RECORDS)
        )

    def _open(self, **options: Any) -> Any:
        try:
            return cyvcf2.VCF(str(self._path), **options)
        except Exception as error:
            raise StudyError(f"{self._path.name} cannot be read as VCF: {error}") from None

    def _records(self, **options: Any) -> Iterator[Any]:
        reader = self._open(**options)
        try:
            yield from reader
        except Exception as error:
            # cyvcf2 raises a bare Exception for a record that it cannot parse.
            raise StudyError(f"{self._path.name} is cut off or damaged: {error}") from None


def _describe(record: Any) -> tuple[str, str, float, str, int]:
    """The ID, place and alleles, and the last position if it is a block of reference calls."""
    alternates = record.ALT
    if alternates and alternates[-1] in _ANY_OTHER:
        alternates = alternates[:-1]
    is_block = not alternates and record.end - record.start > len(record.REF)
    alleles = ",".join([record.REF, *(alternates or ["."])])
    return record.ID or "", record.CHROM, float(record.POS), alleles, record.end * is_block


def _copies(record: Any, allele: int) -> np.ndarray:
    alternates = _dosages(record)
    if "GT" not in record.FORMAT:
        if alternates is None:
            raise StudyError(
                f"The variant at {record.CHROM}:{record.POS} has neither GT, nor a DS for each ALT."
            )
        return _dosage_of(allele, alternates, MISSING_CALL)
    calls = record.genotype.array()[:, :-1]
    first = calls[:, 0]
    haploid = calls[:, -1] == _NO_SECOND if calls.shape[1] > 1 else np.ones(len(calls), dtype=bool)
    second = np.where(haploid, first, calls[:, -1])
    copies: np.ndarray = (first == allele).astype(np.int8) + (second == allele)
    copies[(first == _NO_CALL) | (second == _NO_CALL) | _lacks_reads(record)] = MISSING_CALL
    if alternates is None:
        return copies
    # A lone "." is also written for a missing diploid call, so only on X does it mean one copy.
    on_x = record.CHROM.upper().removeprefix("CHR") in ("X", "23")
    doubled = haploid & ((first != _NO_CALL) | on_x) & (alternates.sum(axis=1) <= 1 + _ROUNDING)
    return _dosage_of(allele, alternates * (1 + doubled[:, None]), copies)


def _lacks_reads(record: Any) -> Booleans | bool:
    """A gVCF writes 0/0 even where it has no reads, and shows it by a depth or a quality of 0."""
    if len(record.ALT) != 1 or record.ALT[0] not in _ANY_OTHER:
        return False
    fields = [record.format(key) for key in ("DP", "GQ") if key in record.FORMAT]
    is_zero = [np.isin(each, [0] if each.dtype.kind in "if" else ["0"]) for each in fields]
    return np.any([each.reshape(len(each), -1)[:, 0] for each in is_zero], axis=0)


def _dosages(record: Any) -> Floats | None:
    """A row a person and a column an ALT, or None unless the record has a DS for each ALT."""
    if "DS" not in record.FORMAT:
        return None
    values = record.format("DS")
    if values.dtype.kind in "SU":
        # A field that the header does not declare is read as text.
        parts = pd.Series(values.astype(str)).str.split(",", expand=True)
        values = parts.apply(pd.to_numeric, errors="coerce").to_numpy(float)
    if values.shape[1] != max(1, len(record.ALT)):
        return None
    if (values > 2 + _ROUNDING).any():
        raise StudyError(f"The variant at {record.CHROM}:{record.POS} has a dosage (DS) above 2.")
    return np.where((values >= -_ROUNDING).all(axis=1, keepdims=True), values, np.nan)


def _dosage_of(allele: int, alternates: Floats, if_missing: np.ndarray | int) -> np.ndarray:
    dosage = alternates[:, allele - 1] if allele else 2 - alternates.sum(axis=1)
    return np.where(np.isnan(dosage), if_missing, dosage.clip(0, 2)).astype(np.float32)
