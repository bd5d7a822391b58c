"""What the later stages know about a cohort's columns, wherever the rows came from."""

from collections.abc import Iterable
from typing import Annotated, Literal

from rheumrisk.records import Record, Text, text_stands_for

# Columns that the workflow itself adds to a cohort.
RESERVED = {
    "id", "case", "split", "cycle", "weight", "stratum", "psu", "cluster", "group", "external",
    "exclusion", "reason", "fold", "log_odds", "offset", "narrowed", "row", "model", "sample",
    "horizon",
}  # fmt: skip

UNITS_IN_A_YEAR = {"years": 1, "months": 12, "weeks": 365.25 / 7, "days": 365.25, "hours": 8766}

TimeUnit = Literal["years", "months", "weeks", "days", "hours"]
DateOrder = Literal["day_first", "month_first", "year_first"]
MissingPart = Literal["exclude", "decide", "not_met"]


class Wording(Record):
    """How a predictor is shown and asked. The answers to `items`, each from `options`, are summed."""

    label: Text = ""
    unit: Text = ""
    question: Text = ""
    options: dict[int, Text] = {}
    items: list[Text] = []
    limits: tuple[float, float] | None = None


class Variable(Wording):
    """A predictor. A factor's `levels` map names to labels, and the first is the reference.

    A new value must be within `limits`. It is then rounded if `whole`, and capped at `top`. It is
    taken as zero unless the predictors in `only_for` have those values. It is also zero for
    someone who is below every value in `asked_if`, since the survey did not ask such people.

    A derived variable has a `formula`, and in `inputs` all that it is made from, each after its
    own inputs. Quantile groups also have their learnt `cuts`.
    """

    name: str
    kind: Literal["number", "binary", "factor"]
    levels: dict[str, str] = {}
    header: str = ""
    missing: list[str] = []
    # What each code meant in the training file, where that file had value labels.
    value_labels: dict[str, str] = {}
    whole: bool = False
    top: float | None = None
    only_for: dict[str, str] = {}
    asked_if: dict[str, float] = {}
    formula: str = ""
    missing_part: MissingPart | None = None
    inputs: list["Variable"] = []
    cuts: list[float] = []
    # Whether the cuts are a model's own, so that the cohort's column of groups does not hold for it.
    own_cuts: bool = False


class Derived(Wording):
    """A variable that a `formula` makes from others. `source` says whose definition it is."""

    formula: Text
    source: Text = ""
    # What `and` and `or` give when one of their parts is missing. By default, a missing value.
    missing_part: MissingPart | None = None
    reference: Text | None = None


DerivedOrFormula = Annotated[Derived, text_stands_for("formula")]


class Subgroup(Record):
    """A variable that divides people: by its levels or, for a number, at `cuts`."""

    variable: Variable
    cuts: list[float] = []


class FollowUpDescription(Record):
    """How people were followed. Every time in the cohort, and each horizon, is in `unit`."""

    # In the plural. It is empty if the study does not say, and the times' column does not either.
    unit: TimeUnit | Literal[""]
    horizons: list[float]
    # In words: when the clock starts, and the competing events if there are any.
    origin: str = ""
    competing: str = ""
    delayed_entry: bool = False

    @property
    def units_in_a_year(self) -> float | None:
        return UNITS_IN_A_YEAR.get(self.unit)

    def duration(self, time: float) -> str:
        """A length of time in words, such as "1 year" or "30 days"."""
        unit = self.unit or "time units"
        return f"{time:g} {unit.removesuffix('s') if time == 1 else unit}"


class Description(Record):
    """A cohort in words: its predictors, and who the cases and controls are."""

    predictors: list[Variable]
    also_read: list[Variable] = []
    source: str
    outcome: str
    cases: str
    controls: str
    all_controls: str
    population: str
    # The rules of `include`, as yes/no variables.
    inclusion: list[Variable] = []
    # Each formula with what else defines its variable, and what a reader should know of them.
    definitions: dict[str, str] = {}
    formula_notes: list[str] = []
    uncertain: str = ""
    external: str = ""
    id_header: str = "id"
    # Questions that are no predictors, but decide who is asked one.
    screening: list[Variable] = []
    # Changes of measurement: unbridged among the study's own cycles, unbridged between those and
    # the external cycles, and bridged by an equation.
    instrument_changes: dict[str, str] = {}
    external_instrument_changes: dict[str, str] = {}
    bridged: dict[str, str] = {}
    # The survey's cycles that have the study's variables, and that it left out.
    unused_cycles: list[str] = []
    subgroups: list[Subgroup] = []
    adjusted_for: list[Subgroup] = []
    case_control: bool = False
    relative_to: list[str] | None = None
    # Predictors with a value so far from the rest that it may be an error or a missing-value code.
    extreme_values: list[str] = []
    # What is made for sharing shows nothing that rests on fewer people than this.
    smallest_cell: int = 1
    imputes: bool
    simulated: bool
    follow_up: FollowUpDescription | None = None

    @property
    def horizons(self) -> list[float]:
        """The times by which risks are given. A study without follow-up has none."""
        return self.follow_up.horizons if self.follow_up else []


def with_inputs(variables: Iterable[Variable]) -> list[Variable]:
    """The variables and all that they are made from, each once and after its inputs."""
    given = {variable.name: variable for variable in variables}
    found: dict[str, Variable] = {}
    for variable in given.values():
        for each in variable.inputs:
            if each.name not in found:
                inputs = list(found.values()) if each.formula else []
                found[each.name] = given.get(each.name) or each.model_copy(
                    update={"inputs": inputs}
                )
        found.setdefault(variable.name, variable)
    return list(found.values())


def raw_variables(variables: Iterable[Variable]) -> list[Variable]:
    """What must be measured or asked to have these variables."""
    return [variable for variable in with_inputs(variables) if not variable.formula]


def cohort_name(header: str) -> str:
    """A user's column as the cohort names it: clear of the reserved names and of a term's colon."""
    name = header.replace(":", "_")
    return f"{name}_" if name in RESERVED else name
