"""The parts of a study file that say where the rows come from, and what is asked of them."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from rheumrisk.cohort.case_control import CaseControl
from rheumrisk.formulas.syntax import parse_formula
from rheumrisk.nhanes.settings import Nhanes
from rheumrisk.records import Record, Text, Texts, as_list, text_stands_for
from rheumrisk.variables import DateOrder, DerivedOrFormula, MissingPart, TimeUnit, Wording

MOST_HORIZONS = 6


class ColumnNotes(Wording):
    """What a table does not say about one of its columns."""

    kind: Literal["number", "binary", "factor"] | None = None
    reference: Text | None = None
    missing: Texts = []


class Data(Record):
    nhanes: Nhanes | None = None
    table: str | None = None
    external: str | None = None
    sheet: Text | None = None
    decimal: Literal[".", ","] | None = None
    id: Text | None = None
    weight: Text | None = None
    stratum: Text | None = None
    cluster: Text | None = None
    subgroups: Texts = []
    columns: dict[Text, ColumnNotes] = {}
    smallest_cell: int = Field(5, ge=1)
    simulated: bool = False

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.nhanes is None) == (self.table is None):
            raise ValueError("give either nhanes or table.")
        others = self.model_dump(exclude_defaults=True, exclude={"nhanes", "subgroups"})
        if self.nhanes and others:
            raise ValueError(f"'{next(iter(others))}' is for a table, not for NHANES.")
        return self


class Rule(Record):
    """A test that people must meet to be in the study's population."""

    when: Text
    label: Text = ""
    missing_part: MissingPart | None = None


class FollowUp(Record):
    """A table gives each person's `time`, or the dates of their `start` and `end`. NHANES has its own."""

    horizons: Annotated[
        list[Annotated[float, Field(gt=0)]],
        BeforeValidator(as_list),
        AfterValidator(lambda horizons: sorted(set(horizons))),
        Field(min_length=1, max_length=MOST_HORIZONS),
    ]
    time: Text | None = None
    start: Text | None = None
    end: Text | None = None
    entry: Text | None = None
    unit: TimeUnit | None = None
    date_order: DateOrder | None = None
    # Values of the outcome's column, or yes/no columns.
    competing: Texts = []
    origin: Text = ""

    @property
    def revealing(self) -> list[str]:
        """What is known only once follow-up has ended, and so can predict nothing."""
        return [*filter(None, [self.time, self.end]), *self.competing]

    @property
    def names(self) -> list[str]:
        """The columns and derived variables that it names. Those of `competing` may be values."""
        return [*filter(None, [self.start, self.entry]), *self.revealing]


class CohortDefinition(Record):
    """Whom the study is about, who is a case or a control, and what may predict it."""

    derived: dict[Text, DerivedOrFormula] = {}
    include: Annotated[
        list[Annotated[Rule, text_stands_for("when")]], BeforeValidator(as_list)
    ] = []
    outcome: Text = ""
    outcome_type: Literal["binary", "continuous"] = "binary"
    follow_up: FollowUp | None = None
    cases: Texts | None = None
    controls: Texts | None = None
    predictors: Texts = []
    # Variables that an analysis needs. No model predicts from them, and lacking one excludes nobody.
    also_read: Texts = []
    only_for: dict[Text, dict[Text, Text]] = {}
    missing: Literal["exclude", "impute"] = "exclude"
    case_control: CaseControl | None = None

    @property
    def is_continuous(self) -> bool:
        return self.outcome_type == "continuous"

    @property
    def outcome_name(self) -> str:
        """The outcome's type, as analyses and models list it among their `outcome_types`."""
        return "time_to_event" if self.follow_up else self.outcome_type

    @property
    def horizons(self) -> list[float]:
        """In increasing order. A study without follow-up has none."""
        return self.follow_up.horizons if self.follow_up else []

    @property
    def follow_up_names(self) -> list[str]:
        return self.follow_up.names if self.follow_up else []

    @property
    def analysed(self) -> list[str]:
        return [*self.predictors, *self.also_read]

    @property
    def rule_inputs(self) -> list[str]:
        return [name for rule in self.include for name in parse_formula(rule.when).names]
