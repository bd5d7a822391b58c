"""What the later stages know about a cohort's columns, wherever the rows came from."""

from typing import Literal

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """A validated, unchanging record that refuses unknown keys."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Variable(Record):
    """A predictor. A factor's `levels` map names to labels, and the first is the reference."""

    name: str
    label: str
    kind: Literal["number", "binary", "factor"]
    unit: str = ""
    levels: dict[str, str] = {}


class Subgroup(Record):
    """A variable that divides people: by its levels or, for a number, at `cuts`."""

    variable: Variable
    cuts: list[float] = []


class Description(Record):
    """A cohort in words: its predictors, and who the cases and controls are."""

    predictors: list[Variable]
    source: str
    outcome: str
    cases: str
    controls: str
    all_controls: str
    uncertain: str
    population: str
    external: str
    instrument_changes: dict[str, str]
    subgroups: list[Subgroup]
    adjusted_for: list[Subgroup]
    imputes: bool
    simulated: bool
