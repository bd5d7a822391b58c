"""The `scores` section of a study file."""

import re
from collections.abc import Iterable
from typing import Literal

from pydantic import Field

from rheumrisk.errors import StudyError
from rheumrisk.records import Record, Text, Texts
from rheumrisk.study import Study

PGS_CATALOG = "https://ftp.ebi.ac.uk/pub/databases/spot/pgs/scores"

type WeightField = Literal[
    "id", "chromosome", "position", "effect_allele", "other_allele", "frequency", "beta", "odds_ratio"
]  # fmt: skip


def is_pgs_id(name: str) -> bool:
    return bool(re.fullmatch(r"PGS\d{6}", name, re.IGNORECASE))


def pgs_ids(sources: Iterable[str]) -> list[str]:
    """The scores that must be downloaded."""
    return sorted({source.upper() for source in sources if is_pgs_id(source)})


class Matching(Record):
    """How weights are found and matched. `build` chooses the positions of a downloaded score.

    `headers` names the columns of a weights file that are not known by their names.
    """

    keep_ambiguous: bool = False
    min_overlap: float = Field(0.75, ge=0, le=1)
    build: Literal["GRCh37", "GRCh38"] = "GRCh38"
    catalog: str = PGS_CATALOG
    headers: dict[WeightField, Text] = {}


class Sample(Record):
    """Files or patterns of genotypes, with any HLA alleles as counts in an `extra` table.

    `fasta` is the reference genome, for a gVCF's blocks of reference calls.
    """

    genotypes: Texts = Field(min_length=1)
    extra: str | None = None
    fasta: str | None = None

    @property
    def paths(self) -> list[str]:
        return list(filter(None, [*self.genotypes, self.extra, self.fasta]))


class Scores(Sample, Matching):
    weights: dict[Text, str] = Field(min_length=1)
    external: Sample | None = None

    @property
    def samples(self) -> dict[str, Sample]:
        return {"own": self} | ({"external": self.external} if self.external else {})


def require_table_with_ids(study: Study, key: str) -> None:
    if study.data and study.data.nhanes:
        raise StudyError(f"{key}: genotypes are for a table, not for NHANES.")
    if study.data and not study.data.id:
        raise StudyError("data.id: name the ID column, by which people's genotypes are found.")
