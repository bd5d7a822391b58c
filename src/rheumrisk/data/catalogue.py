"""The NHANES catalogue: where each concept is found in each cycle, and how it is coded."""

from functools import cache
from pathlib import Path
from typing import Any, Literal

import yaml

from rheumrisk.variables import Record, Variable

HERE = Path(__file__).parent


class Cycle(Record):
    file: str
    first_year: int
    years: float
    overlaps: list[str] = []


class Skip(Record):
    """A blank means `value` where an earlier question, `column`, has one of `codes`."""

    column: str
    codes: list[int]
    value: float


class Coding(Record):
    """How one cycle records a concept. A value that no field explains is an error."""

    table: str
    columns: list[str]
    codes: dict[int, int | str] = {}
    range: tuple[float, float] | None = None
    missing: list[int] = []
    combine: Literal["sum", "mean", "max"] = "sum"
    any_of: list[str] = []
    skip: Skip | None = None
    whole: bool = False
    top: float | None = None
    instrument: str = ""

    @property
    def needs(self) -> list[str]:
        return self.columns + ([self.skip.column] if self.skip else [])


class Concept(Coding):
    """A variable by its usual coding, with the `changes` that some cycles make to it."""

    label: str
    unit: str = ""
    levels: dict[str, str] = {}
    changes: list[dict[str, Any]] = []
    absent: list[str] = []
    predictor: bool = True

    def coding(self, cycle: str) -> Coding:
        fields = self.model_dump(include=set(Coding.model_fields))
        for change in self.changes:
            if cycle in change["cycles"]:
                fields |= {key: value for key, value in change.items() if key != "cycles"}
        return Coding.model_validate(fields)

    def variable(self, name: str) -> Variable:
        yes_or_no = bool(self.any_of) or set(self.codes.values()) == {0, 1}
        return Variable(
            name=name,
            label=self.label,
            kind="factor" if self.levels else "binary" if yes_or_no else "number",
            unit=self.unit,
            levels=self.levels,
        )


class Group(Record):
    """People who meet every condition in `when`, and no earlier group's."""

    label: str
    role: Literal["case", "control", "uncertain"]
    when: dict[str, list[int | str]]


class Outcome(Record):
    label: str
    minimum_age: int
    asked_from: int
    groups: dict[str, Group]

    @property
    def concepts(self) -> list[str]:
        return list(dict.fromkeys(name for group in self.groups.values() for name in group.when))

    def named(self, role: str) -> list[str]:
        return [name for name, group in self.groups.items() if group.role == role]


class Catalogue(Record):
    cycles: dict[str, Cycle]
    concepts: dict[str, Concept]
    outcomes: dict[str, Outcome]

    def concepts_for(self, outcome: str, predictors: list[str]) -> list[str]:
        """Everything that a study must read: the design, the outcome's parts, the predictors."""
        always = ["weight", "stratum", "psu", "age", "male", "ethnicity"]
        return list(dict.fromkeys(always + self.outcomes[outcome].concepts + predictors))

    def files(self, cycle: str, concepts: list[str]) -> dict[str, dict[str, Coding]]:
        """The names of a cycle's files that hold the concepts, each with its codings."""
        found: dict[str, dict[str, Coding]] = {}
        for name in concepts:
            coding = self.concepts[name].coding(cycle)
            found.setdefault(self.cycles[cycle].file.format(coding.table), {})[name] = coding
        return found


@cache
def catalogue() -> Catalogue:
    return Catalogue.model_validate(
        yaml.load((HERE / "catalogue.yaml").read_bytes(), yaml.CSafeLoader)
    )


@cache
def known_checksums() -> dict[str, str]:
    """SHA-256 of each uncompressed file, by its name without the extension."""
    lines = (HERE / "checksums.sha256").read_text().splitlines()
    return {Path(file).stem: checksum for checksum, file in map(str.split, lines)}
