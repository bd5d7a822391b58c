"""What every kind of genotype file offers."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Protocol

import numpy as np
import pandas as pd

from rheumrisk.errors import StudyError

MISSING_CALL = -9
# An allele that a file does not name, because nobody in it has one.
UNKNOWN_ALLELE = "0"
SEXES = {"1": "male", "m": "male", "male": "male", "2": "female", "f": "female", "female": "female"}
_CHROMOSOMES = dict.fromkeys(("23", "XY", "25", "PAR1", "PAR2"), "X")
_CHROMOSOMES |= {"24": "Y", "26": "MT", "M": "MT"}


class Genotypes(Protocol):
    """`people` has `id` and `sex` (male, female or empty)."""

    people: pd.DataFrame

    def variants(self, wanted: pd.DataFrame | None = None) -> pd.DataFrame:
        """`id`, `chrom`, `pos` and `alleles` (REF first, between commas), indexed by record.

        With `wanted`, only those that share an ID or a position with one of its rows.
        """

    def read(self, requests: Sequence[tuple[int, int]]) -> Iterator[np.ndarray]:
        """Everyone's copies of each (record, allele), in rising order: int8 calls or float32 dosages.

        A man's one X counts twice. An array holds only until the next is asked for.
        """


def among(variants: pd.DataFrame, wanted: pd.DataFrame | None) -> pd.DataFrame:
    if wanted is None:
        return variants
    named = variants.id.str.upper().isin(pd.concat([wanted.id, wanted.effect]).str.upper())
    return variants[named | variants.pos.isin(wanted.pos.dropna())]


def open_genotypes(path: Path | str) -> Genotypes:
    """By extension: PLINK's .bed or .pgen (or their shared prefix), VCF or BCF, or a table."""
    path = Path(path)
    prefixed = [Path(f"{path}{extension}") for extension in ("", ".pgen", ".bed")]
    if (found := next(filter(Path.is_file, prefixed), None)) is None:
        raise StudyError(f"There is no file {path}.")
    try:
        if found.suffix.lower() in (".bed", ".pgen"):
            from rheumrisk.genetics.plink import Plink

            genotypes: Genotypes = Plink(found)
        elif found.name.lower().endswith((".vcf", ".vcf.gz", ".vcf.bgz", ".bcf")):
            from rheumrisk.genetics.vcf import Vcf

            genotypes = Vcf(found)
        else:
            from rheumrisk.genetics.genotype_table import GenotypeTable

            genotypes = GenotypeTable(found)
    except ModuleNotFoundError as error:
        raise StudyError(
            f"{found.name} needs {error.name}: install rheumrisk with its genetics extra."
        ) from None
    if (repeated := genotypes.people.id[genotypes.people.id.duplicated()]).any():
        raise StudyError(f"{found.name} has the ID '{repeated.iloc[0]}' twice.")
    return genotypes


def plain_chromosome(names: pd.Series) -> pd.Series:
    return names.astype(str).str.upper().str.removeprefix("CHR").replace(_CHROMOSOMES)
