"""A gVCF's blocks of reference calls, which name the reference allele only at their first base."""

import tempfile
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyfaidx

from rheumrisk.arrays import Integers
from rheumrisk.errors import StudyError
from rheumrisk.genotypes.keys import each_in_ranges, place_keys, position_of
from rheumrisk.genotypes.variants import plain_chromosome


class ReferenceBlocks:
    def __init__(self, gvcf: Path, fasta: str | None) -> None:
        self._name, self._fasta = gvcf.name, fasta

    def with_sites(self, records: pd.DataFrame, places: Integers) -> pd.DataFrame:
        """The records, and a row for each place inside a block. `end` is 0 but for a block."""
        blocks = records[records.end > records.pos]
        bounds = (place_keys(blocks.chrom, blocks[edge]) for edge in ("pos", "end"))
        which, at = each_in_ranges(*(np.searchsorted(places, each, "right") for each in bounds))
        if not len(which):
            return records
        sites, positions = blocks.iloc[which], position_of(places[at]).tolist()
        if not self._fasta:
            raise StudyError(
                f"{self._name} is a gVCF, and {sites.chrom.iloc[0]}:{positions[0]} lies in one of its "
                "blocks of reference calls, which does not say what the reference allele is there. "
                "Give the FASTA file that it was called against, as --fasta (in a study, `fasta`)."
            )
        for chrom, pos, alleles in sites[["chrom", "pos", "alleles"]].drop_duplicates().to_numpy():
            if (base := self._base(chrom, int(pos))) != alleles[0].upper() and base in "ACGT":
                raise StudyError(
                    f"{self._fasta} is not the reference genome of {self._name}: at {chrom}:{pos:.0f} "
                    f"it has {base or 'no base'}, and the gVCF has {alleles[0]}."
                )
        alleles = [f"{self._base(*site)},." for site in zip(sites.chrom, positions, strict=True)]
        sites = sites.assign(id="", pos=np.array(positions, float), alleles=alleles)
        return pd.concat([records, sites]).sort_values("record", kind="stable", ignore_index=True)

    def _base(self, chrom: str, position: int) -> str:
        if chrom not in self._sequences:
            raise StudyError(f"{self._fasta} has no chromosome {chrom}, which {self._name} has.")
        return str(self._sequences[chrom][position - 1 : position])

    @cached_property
    def _sequences(self) -> dict[str, Any]:
        index = Path(f"{self._fasta}.fai")
        with tempfile.TemporaryDirectory() as scratch:
            try:
                genome = pyfaidx.Fasta(
                    self._fasta,
                    str(index if index.is_file() else Path(scratch, index.name)),
                    as_raw=True,
                    sequence_always_upper=True,
                    rebuild=False,
                )
            except Exception as error:
                # pyfaidx has an exception of its own for each fault.
                raise StudyError(
                    f"{self._fasta} cannot be read as an uncompressed FASTA file: {error}"
                ) from None
        names = pd.Series(list(genome.keys()), dtype=str)
        return {
            plain: genome[name] for plain, name in zip(plain_chromosome(names), names, strict=True)
        }
