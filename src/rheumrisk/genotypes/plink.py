"""PLINK's bed and pgen files, through pgenlib."""

import os
import struct
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pgenlib

from rheumrisk.arrays import Floats, Integers
from rheumrisk.errors import StudyError
from rheumrisk.genotypes.plink_text import read_people, variant_parts
from rheumrisk.genotypes.variants import Coding, Genotypes, plain_chromosome

# The third byte of a file gives its storage mode.
_BED, _FIXED_CALLS, _VARIABLE = 1, 2, 0x10
# The two-bit codes for 0, 1 and 2 copies of ALT, and for no call.
_BED_CODES, _PGEN_CODES = np.array([3, 2, 0, 1]), np.array([0, 1, 2, 3])
_AS_REF = [2, 1, 0, 3]


class Plink(Genotypes):
    has_random_access = True

    def __init__(self, path: Path) -> None:
        self._path, is_bed = path, path.suffix.lower() == ".bed"
        self._variant_file = path.with_suffix(".bim" if is_bed else ".pvar")
        compressed = path.with_suffix(".pvar.zst")
        if not is_bed and not self._variant_file.is_file() and compressed.is_file():
            self._variant_file = compressed
        sample_file = path.with_suffix(".fam" if is_bed else ".psam")
        for companion in (self._variant_file, sample_file):
            if not companion.is_file():
                raise StudyError(f"{path.name} needs {companion.name} beside it.")
        self.people = read_people(sample_file)
        with path.open("rb") as stream:
            self._mode = int.from_bytes(stream.read(3)[2:])
        self._allele_counts = np.zeros(0, np.uint8)
        self._of_thread = threading.local()

    def variants(self, places: Integers | None = None) -> Iterator[pd.DataFrame]:
        counts: list[Integers] = []
        for rows in variant_parts(self._variant_file):
            fields = {
                "record": rows.index + sum(map(len, counts)),
                "id": rows.ID,
                "chrom": plain_chromosome(rows.CHROM),
                "pos": rows.POS,
                "alleles": rows.REF + "," + rows.ALT,
                "coding": Coding.ALLELES,
            }
            yield pd.DataFrame(fields)
            counts.append(2 + rows.ALT.str.count(",").to_numpy(np.uint8))
        if not counts:
            raise StudyError(f"{self._variant_file.name} has no variants.")
        self._allele_counts = np.concatenate(counts)

    def read(self, records: Integers, alleles: Integers) -> Floats:
        copies = np.empty((len(records), len(self.people)), np.float32)
        calls = np.empty(len(self.people), np.int8)
        with self._reader() as reader:
            for row, record, allele in zip(copies, records.tolist(), alleles.tolist(), strict=True):
                # The format has no dosages yet for a variant with several ALTs.
                if self._allele_counts[record] > 2:
                    reader.read(record, calls, allele)
                    row[:] = calls
                else:
                    reader.read_dosages(record, row, allele)
        return copies

    @cached_property
    def can_pack(self) -> bool:
        with self._reader():
            return self._mode in (_BED, _FIXED_CALLS) or (
                self._mode == _VARIABLE and not _has_dosages(self._path)
            )

    def read_packed(self, records: Integers, alleles: Integers) -> tuple[Integers, Integers]:
        from rheumrisk.genotypes.packed import PEOPLE_PER_WORD, pack_calls

        words = -(-len(self.people) // PEOPLE_PER_WORD)
        is_multiallelic = self._allele_counts[records] > 2
        if self._mode == _BED:
            packed, codes = self._stored_rows(records, words), _BED_CODES
        else:
            calls = np.empty((len(records), words * PEOPLE_PER_WORD), np.int8)
            calls[:, len(self.people) :] = 0
            with self._reader() as reader:
                reader.read_list(records.astype(np.uint32), calls)
                for row in np.flatnonzero(is_multiallelic):
                    reader.read(records[row], calls[row], alleles[row])
            packed, codes = pack_calls(calls), _PGEN_CODES
        counts_ref = (alleles == 0) & ~is_multiallelic
        return packed, np.where(counts_ref[:, None], codes[_AS_REF], codes)

    def _stored_rows(self, records: Integers, words: int) -> Integers:
        """A .bed's rows are packed already. Neighbours are read together."""
        width, spare = -(-len(self.people) // 4), -len(self.people) % 4
        distinct, repeats = np.unique(records, return_inverse=True)
        stored = np.empty((len(distinct), width), np.uint8)
        runs = np.flatnonzero(np.diff(distinct, prepend=-2, append=-2) != 1).tolist()
        with self._path.open("rb") as stream:
            for start, end in pairwise(runs):
                stream.seek(3 + int(distinct[start]) * width)
                stream.readinto(stored[start:end].data)
        stored[:, -1] &= 0xFF >> 2 * spare
        packed = np.empty((len(records), 8 * words), np.uint8)
        packed[:, :width] = stored if np.array_equal(distinct, records) else stored[repeats]
        packed[:, width:] = 0
        return packed.view(np.uint64)

    @contextmanager
    def _reader(self) -> Iterator[Any]:
        """This thread's reader. Opening one checks the file against its companions."""
        try:
            if not hasattr(self._of_thread, "reader"):
                self._of_thread.reader = pgenlib.PgenReader(
                    os.fsencode(self._path),
                    len(self.people),
                    len(self._allele_counts),
                    allele_idx_offsets=self._allele_offsets(),
                )
            yield self._of_thread.reader
        except RuntimeError as error:
            raise StudyError(f"{self._path.name} cannot be read: {str(error).strip()}") from None

    def _allele_offsets(self) -> Integers | None:
        if self._allele_counts.max() == 2:
            return None
        if self._mode == _BED:
            raise StudyError(
                f"{self._variant_file.name} lists several ALTs, which no .bed can hold."
            )
        return np.append(np.uint8(0), self._allele_counts).cumsum(dtype=np.uintp)


def _has_dosages(path: Path) -> bool:
    """By the record types in a .pgen's header, which pgenlib does not show."""
    block, dosage_bits = 2**16, 0x60
    with path.open("rb") as stream:
        variants, _, layout = struct.unpack("<3xIIB", stream.read(12))
        if not layout & 0b1100:
            # Types of four bits have no room for dosages.
            return False
        if layout & 0b1000:
            return True
        stream.seek(8 * -(-variants // block), os.SEEK_CUR)
        for start in range(0, variants, block):
            count = min(block, variants - start)
            if (np.frombuffer(stream.read(count), np.uint8) & dosage_bits).any():
                return True
            lengths_and_allele_counts = count * (1 + (layout & 3) + (layout >> 4 & 3))
            flags = -(-count // 8) if layout >> 6 == 3 else 0
            stream.seek(lengths_and_allele_counts + flags, os.SEEK_CUR)
    return False
