"""The `gprob` section of a study file."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, PositiveFloat, model_validator

from rheumrisk.analyses.scores.settings import Matching, Sample, is_pgs_id
from rheumrisk.cohort.case_control import Share
from rheumrisk.records import Record, Text, Texts, as_list


class RiskGroups(Record):
    """Scores up to each cut take that group's odds ratio, and those past the last cut the last one."""

    cuts: list[float]
    odds_ratios: list[PositiveFloat]

    @model_validator(mode="after")
    def _one_more_than_the_cuts(self) -> Self:
        if len(self.odds_ratios) != len(self.cuts) + 1 or self.cuts != sorted(set(self.cuts)):
            raise ValueError("needs rising cuts, and one odds ratio more than there are cuts.")
        return self


class Subtype(Record):
    """A weights file or PGS ID; for a table with several diseases, its `column` of odds ratios.

    `scale` vouches for weights whose file does not say that they are log odds ratios.
    """

    weights: str
    column: Text | None = None
    share: PositiveFloat = 1
    scale: Literal["log_odds_ratio"] | None = None
    risk_groups: RiskGroups | None = None


def _as_subtypes(value: object) -> object:
    return [{"weights": each} if isinstance(each, str) else each for each in as_list(value)]


class Disease(Record):
    """With no `score`, genes say nothing about it, as for a class of "other" diseases."""

    score: Annotated[list[Subtype], BeforeValidator(_as_subtypes)] = []
    prevalence: Annotated[float, Field(gt=0, lt=0.5)] = 0.01
    female_to_male: PositiveFloat = 1


class Patients(Sample):
    """`table` has `id`, and may have `sex`, `diagnosis` and the clinician's `first_diagnosis`."""

    table: str | None = None


class Gprob(Matching):
    diseases: dict[Text, Disease] = Field(min_length=2, max_length=30)
    ancestry: str
    shrinkage: float = Field(0.5, ge=0, le=1)
    clinic: dict[Text, Share] = {}
    reference: Patients | None = None
    patients: Patients | None = None
    panels: dict[Text, Texts] = {}
    simulate: int = Field(1_000_000, ge=10_000, le=10_000_000)

    @model_validator(mode="after")
    def _names_are_diseases(self) -> Self:
        if self.clinic and set(self.clinic) != set(self.diseases):
            raise ValueError("clinic needs a share for each of the diseases, and for nothing else.")
        for name, members in self.panels.items():
            if len(set(members)) < 2 or not set(members) <= set(self.diseases):
                raise ValueError(f"the panel '{name}' needs two or more of the diseases.")
        if sum(disease.prevalence for disease in self.diseases.values()) >= 0.5:
            raise ValueError(
                "the prevalences are the population's, and add up to too much. See `clinic`."
            )
        return self

    @property
    def weights(self) -> list[str]:
        """Every score's file or PGS ID."""
        return [each.weights for disease in self.diseases.values() for each in disease.score]

    @property
    def paths(self) -> list[str]:
        """The weights files and the reference's files."""
        reference = [*self.reference.paths, self.reference.table] if self.reference else []
        return [path for path in (*self.weights, *reference) if path and not is_pgs_id(path)]
