"""What, with its data, decides every generation of a study's search."""

from typing import Self

from pydantic import Field

from rheumrisk.records import Record
from rheumrisk.search.settings import GaSettings, Search
from rheumrisk.seeds import derive_seed


class SearchSpecification(Record):
    # A checkpoint's name is a hash of `fingerprint_text`, so the names and order there never change.
    algorithm: GaSettings = Field(serialization_alias="genetics")
    prior_scale: float
    seed: int

    @classmethod
    def of(cls, search: Search, prior_scale: float, study_seed: int, partition: str) -> Self:
        return cls(
            algorithm=search.algorithm,
            prior_scale=prior_scale,
            seed=derive_seed(study_seed, "search", partition),
        )

    @property
    def fingerprint_text(self) -> str:
        return self.model_dump_json(by_alias=True)


class FixedSizeSpecification(SearchSpecification):
    """A search for the best `size` groups of coefficients. Its data are a `QuadraticFitness`'s
    arrays, with the `needs` and `always` of a `FixedSize`.
    """

    size: int
