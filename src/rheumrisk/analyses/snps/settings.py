"""The `snps` section of a study file."""

from pydantic import Field, PositiveInt

from rheumrisk.records import Record, Texts


class Snps(Record):
    genotypes: Texts = Field(min_length=1)
    max_missing: float = Field(0.15, ge=0, le=1)
    min_frequency: float = Field(0.01, ge=0, le=0.5)
    ancestry_components: int = Field(2, ge=0, le=40)
    top: list[PositiveInt] = Field([10, 100, 500], min_length=1)
    phenotypes: Texts = []
