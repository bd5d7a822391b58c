"""Open a genotype file with the reader for its format."""

from pathlib import Path

import numpy as np
import pandas as pd

from rheumrisk.arrays import Integers
from rheumrisk.errors import StudyError
from rheumrisk.genotypes.consumer import CONSUMER_HEADERS, ConsumerFile, is_consumer_file
from rheumrisk.genotypes.file_sets import COMPANION_ENDINGS, PLINK_ENDINGS, VCF_ENDINGS
from rheumrisk.genotypes.table import ID_HEADERS, NOT_VARIANTS, GenotypeTable
from rheumrisk.genotypes.variants import Genotypes
from rheumrisk.tables.parts import table_parts


def open_genotypes(path: Path, fasta: str | None = None) -> Genotypes:
    """By extension: PLINK's .bed or .pgen, VCF or BCF, BGEN, or a table. A gVCF may need `fasta`."""
    try:
        genotypes = _reader_for(path, fasta)
    except ModuleNotFoundError as error:
        raise StudyError(
            f"{path.name} needs {error.name}: install rheumrisk with its genetics extra."
        ) from None
    if genotypes.people.empty:
        raise StudyError(f"{path.name} lists no people.")
    if len(repeated := genotypes.people.id[genotypes.people.id.duplicated()]):
        raise StudyError(f"{path.name} has the ID '{repeated.iloc[0]}' twice.")
    return genotypes


def _reader_for(path: Path, fasta: str | None) -> Genotypes:
    name = path.name.lower()
    if name.endswith(PLINK_ENDINGS):
        from rheumrisk.genotypes.plink import Plink

        return Plink(path)
    if name.endswith(VCF_ENDINGS):
        from rheumrisk.genotypes.vcf import Vcf

        return Vcf(path, fasta)
    if name.endswith(".bgen"):
        from rheumrisk.genotypes.bgen import Bgen

        return Bgen(path)
    if name.endswith((".ped", ".tped", ".gen", ".gen.gz")):
        raise StudyError(
            f"{path.name}: this format is not read. Convert it with plink2 --make-pgen."
        )
    if name.endswith(COMPANION_ENDINGS):
        raise StudyError(
            f"{path.name} holds no genotypes. Name the .bed, .pgen or .bgen beside it."
        )
    (table,) = table_parts(path, [*ID_HEADERS, *NOT_VARIANTS, *CONSUMER_HEADERS], whole=True)
    return ConsumerFile(table) if is_consumer_file(table) else GenotypeTable(table)


def positions_among(
    genotypes: Genotypes, path: Path, people: pd.DataFrame, first: Path
) -> Integers:
    """Where each person of the `first` file is in this one, or -1. Nobody may be in this one alone."""
    ids = genotypes.people.id
    if ids.equals(people.id):
        return np.arange(len(ids))
    if len(new := ids[~ids.isin(people.id)]):
        raise StudyError(
            f"{path.name} has {len(new):,} people who are not in {first.name}, such as "
            f"'{new.iloc[0]}'. Files that are read together must hold different variants of the same "
            "people, and the first must have everyone."
        )
    return pd.Index(ids).get_indexer(people.id)
