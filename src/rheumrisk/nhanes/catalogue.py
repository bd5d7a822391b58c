"""The NHANES catalogue: where each concept is found in each cycle, and how it is coded."""

from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PositiveFloat,
    StringConstraints,
    model_validator,
)

from rheumrisk.nhanes.laboratory import BridgingEquation, LaboratoryMethod
from rheumrisk.nhanes.outcome_definitions import OutcomeDefinition
from rheumrisk.records import Record, Text, Texts, as_list
from rheumrisk.variables import Derived, Variable, Wording

HERE = Path(__file__).parent
DESIGN_AND_SUBGROUPS = ["weight", "stratum", "psu", "age", "male", "ethnicity"]
# The linked mortality files follow people to the start of this year.
FOLLOWED_UNTIL = 2020

Capitals = Annotated[str, StringConstraints(to_upper=True, pattern=r"^\w+$")]
AllCapitals = Annotated[Texts, AfterValidator(lambda names: [name.upper() for name in names])]


class Cycle(Record):
    """A release of the survey. It holds the same people as the cycles in `overlaps`."""

    file: str
    first_year: int
    years: float
    overlaps: list[str] = []
    mortality: str = ""


class Death(Record):
    """An outcome of the linked mortality files. With `causes`, every other death competes."""

    label: str
    causes: list[int] = []


class Skip(Record):
    """A blank means `value` where an earlier question, `column`, has one of `codes`."""

    column: Capitals
    codes: list[int]
    value: int | float | str


class Period(Record):
    """A count is per the period in `column`. `times` converts each period's counts to one unit."""

    column: Capitals
    times: dict[Text, PositiveFloat] = Field(min_length=1)
    missing: Texts = []


class Coding(Record):
    """How one cycle records a concept. A value that no field explains is an error."""

    table: Capitals
    columns: AllCapitals = Field(min_length=1)
    codes: dict[int, int | float | str] = {}
    range: tuple[float, float] | None = None
    missing: list[int] = []
    combine: Literal["sum", "mean", "max"] = "sum"
    any_of: AllCapitals = []
    skip: Annotated[list[Skip], BeforeValidator(as_list)] = []
    multiply: PositiveFloat = 1
    per: Period | None = None
    correction: BridgingEquation | None = None
    whole: bool = False
    top: float | None = None
    weight: Capitals | None = None
    instrument: str = ""
    bridge_to: str = ""
    bridge: BridgingEquation | None = None
    further_bridges: dict[str, BridgingEquation] = {}

    @model_validator(mode="after")
    def _says_what_values_mean(self) -> Self:
        if not (self.codes or self.range or self.any_of):
            raise ValueError(
                "needs codes, a range or any_of, so that no refusal code passes for a value."
            )
        if (self.multiply != 1 or self.per or self.correction) and not self.range:
            raise ValueError("multiply, per and correction apply to a number, so it needs a range.")
        return self

    @property
    def routes(self) -> dict[str, list[BridgingEquation]]:
        """The other instruments to whose scale it converts, each with the equations to apply."""
        steps = {self.bridge_to: self.bridge} | self.further_bridges if self.bridge else {}
        return {scale: list(steps.values())[: place + 1] for place, scale in enumerate(steps)}

    @property
    def needs(self) -> list[str]:
        others = [*(skip.column for skip in self.skip), *(self.bridge.plus if self.bridge else [])]
        period = [self.per.column] if self.per else []
        return [*self.columns, *others, *period, *filter(None, [self.weight])]


class Concept(Coding, Wording):
    """A variable by its usual coding, with the `changes` that some cycles make to it.

    The survey asks it only of people who reach one of the values in `asked_if`, and it is 0 for
    the rest. The concepts in `also_asked_if` open the same gate, but need not be known.
    """

    levels: dict[str, str] = {}
    changes: list[dict[str, Any]] = []
    absent: list[str] = []
    predictor: bool = True
    adult_limits: tuple[float, float] | None = None
    asked_if: dict[str, float] = {}
    also_asked_if: dict[str, float] = {}

    @model_validator(mode="after")
    def _changes_are_sound(self) -> Self:
        for change in self.changes:
            if not isinstance(change.get("cycles"), list):
                raise ValueError("each of its changes needs a list of cycles.")
        # Cycles with the same changes share a coding, and this runs on every start.
        cycles = [cycle for change in self.changes for cycle in change["cycles"]]
        distinct = {
            tuple(cycle in each["cycles"] for each in self.changes): cycle for cycle in cycles
        }
        for coding in map(self.coding, ["", *distinct.values()]):
            words = {value for value in coding.codes.values() if isinstance(value, str)}
            if words - set(self._levels):
                raise ValueError(
                    f"the code '{min(words - set(self._levels))}' is not among its levels."
                )
        return self

    @property
    def _levels(self) -> dict[str, str]:
        return self.levels or {word: word for word in self.codes.values() if isinstance(word, str)}

    def coding(self, cycle: str) -> Coding:
        fields = {name: getattr(self, name) for name in Coding.model_fields}
        for change in self.changes:
            if cycle in change["cycles"]:
                fields |= {key: value for key, value in change.items() if key != "cycles"}
        return Coding.model_validate(fields)

    def variable(self, name: str) -> Variable:
        parts = len(self.columns) if self.combine == "sum" else 1
        numbers = self.range or sorted(v for v in self.codes.values() if not isinstance(v, str))
        yes_or_no = self.any_of or (not self.range and set(numbers) == {0, 1} and parts == 1)
        periods = self.per.times.values() if self.per else [1]
        lowest, highest = (parts * self.multiply * pick(periods) for pick in (min, max))
        wording = self.model_dump(include=set(Wording.model_fields)) | {"label": self.label or name}
        if numbers and not self.limits:
            wording["limits"] = numbers[0] * lowest, numbers[-1] * highest
        return Variable(
            name=name,
            kind="factor" if self._levels else "binary" if yes_or_no else "number",
            levels=self._levels,
            whole=self.whole,
            top=self.top,
            **wording,
        )


class Catalogue(Record):
    cycles: dict[str, Cycle]
    concepts: dict[str, Concept]
    outcomes: dict[str, OutcomeDefinition]
    derived: dict[str, Derived] = {}
    deaths: dict[str, Death] = {}
    laboratory_methods: list[LaboratoryMethod] = []
    # In a study's own part of the catalogue: the cycles that it could have used, and did not.
    unused_cycles: list[str] = []

    def with_definitions(
        self, concepts: dict[str, Concept], outcomes: dict[str, OutcomeDefinition]
    ) -> Self:
        """The catalogue with a study's own entries, which replace any of the same name."""
        added = {"concepts": self.concepts | concepts, "outcomes": self.outcomes | outcomes}
        return self.model_copy(update=added)

    def coding(self, name: str, cycle: str) -> Coding:
        """A concept's coding in a cycle, with the laboratory's method unless it names its own."""
        coding = self.concepts[name].coding(cycle)
        for method in [] if coding.instrument else self.laboratory_methods:
            if method.covers(cycle, coding.table, coding.columns):
                as_measured = len(coding.columns) == 1 and not coding.codes
                column = coding.columns[0] if as_measured else ""
                known = {
                    "instrument": method.instrument,
                    "bridge_to": method.bridge_to,
                    "bridge": method.equations.get(column),
                    "further_bridges": self._further_bridges(method, column),
                    "correction": coding.correction or method.corrections.get(column),
                }
                return coding.model_copy(update=known)
        return coding

    def _further_bridges(self, first: LaboratoryMethod, column: str) -> dict[str, BridgingEquation]:
        """The equations that lead on from the scale that a method bridges to, in turn."""
        onward = {
            each.instrument: each for each in self.laboratory_methods if column in each.equations
        }
        bridges: dict[str, BridgingEquation] = {}
        method = onward.get(first.bridge_to)
        while method and method.bridge_to not in (first.instrument, first.bridge_to, *bridges):
            bridges[method.bridge_to] = method.equations[column]
            method = onward.get(method.bridge_to)
        return bridges

    def files(self, cycle: str) -> dict[str, dict[str, Coding]]:
        """The names of a cycle's files that hold the concepts, each with its codings."""
        found: dict[str, dict[str, Coding]] = {}
        for name, concept in self.concepts.items():
            if cycle not in concept.absent:
                coding = self.coding(name, cycle)
                found.setdefault(self.cycles[cycle].file.format(coding.table), {})[name] = coding
        return found


@cache
def catalogue() -> Catalogue:
    """The files of `definitions`, merged. Each holds one of the catalogue's fields, or part of one."""
    entries: dict[str, Any] = {}
    for file in sorted((HERE / "definitions").glob("*.yaml")):
        for field, part in yaml.load(file.read_bytes(), yaml.CSafeLoader).items():
            entries[field] = entries[field] | part if field in entries else part
    known = Catalogue.model_validate(entries)
    # One study's outcome is another's predictor.
    as_variables = {
        name: outcome.as_variable
        for name, outcome in known.outcomes.items()
        if not outcome.groups and name not in known.concepts
    }
    return known.model_copy(update={"derived": known.derived | as_variables})


@cache
def known_checksums() -> dict[str, str]:
    """SHA-256 of each uncompressed file, by its name without the extension."""
    lines = (HERE / "checksums.sha256").read_text().splitlines()
    return {Path(file).stem: checksum for checksum, file in map(str.split, lines)}
