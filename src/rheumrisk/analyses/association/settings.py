"""The `association` section of a study file."""

from itertools import pairwise
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from rheumrisk.records import Record, Text, Texts, as_list

MOST_EXPOSURES, MOST_SETS, MOST_SUBGROUPS = 20, 8, 12
# YAML reads `crude:` with nothing after it as null.
Adjusters = Annotated[Texts, BeforeValidator(lambda names: [] if names is None else names)]


class Association(Record):
    """The last set of `adjust` is the main model. `cuts` divide the subgroups that are numbers."""

    exposure: Texts = Field(min_length=1, max_length=MOST_EXPOSURES)
    adjust: Annotated[dict[Text, Adjusters], Field(min_length=1, max_length=MOST_SETS)] | None = (
        None
    )
    splines: Texts = []
    groups: int = Field(4, ge=2, le=10)
    subgroups: Texts = Field([], max_length=MOST_SUBGROUPS)
    cuts: dict[Text, Annotated[list[float], BeforeValidator(as_list)]] = {}
    # How many variables a scan tested, if the exposure was chosen from its findings.
    chosen_from: int | None = Field(None, ge=1)

    @model_validator(mode="after")
    def _cuts_rise(self) -> Self:
        for name, cuts in self.cuts.items():
            if not cuts or any(low >= high for low, high in pairwise(cuts)):
                raise ValueError(f"the cuts of '{name}' must be one or more rising numbers.")
        return self

    @property
    def adjusters(self) -> list[str]:
        return list(dict.fromkeys(name for each in (self.adjust or {}).values() for name in each))

    @property
    def variables(self) -> list[str]:
        return list(dict.fromkeys([*self.exposure, *self.adjusters, *self.subgroups]))
