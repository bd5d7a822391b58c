"""A published equation, written by hand as a model file. docs/validation.md has its format."""

from itertools import pairwise
from math import log
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from rheumrisk.models.equation_terms import Terms
from rheumrisk.records import Record
from rheumrisk.variables import DerivedOrFormula, TimeUnit, Variable

type Time = Annotated[float, Field(gt=0)]


class Spline(Record):
    """Harrell's restricted cubic spline `of` a number: the number itself, and then each curve."""

    of: str
    knots: list[float]
    coefficients: list[float]

    @model_validator(mode="after")
    def _sizes_agree(self) -> Self:
        if len(self.knots) < 3 or self.knots != sorted(set(self.knots)):
            raise ValueError("a spline needs three knots or more, in rising order")
        if len(self.coefficients) != len(self.knots) - 1:
            raise ValueError(
                f"a spline with {len(self.knots)} knots needs {len(self.knots) - 1} coefficients, "
                f"the first of which is that of {self.of} itself"
            )
        return self


class LinearPredictor(Record):
    """A coefficient for one unit of each term. With a baseline survival, they are log hazard ratios.

    `centre` is taken off the sum: it is one number, or a value for each of some terms.
    """

    coefficients: dict[str, float] = {}
    splines: list[Spline] = []
    centre: float | dict[str, float] = 0.0
    baseline_survival: dict[Time, Annotated[float, Field(gt=0, le=1)]] = {}

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        if not self.coefficients and not self.splines:
            raise ValueError("it needs `coefficients`")
        for spline in (each for each in self.splines if each.of in self.coefficients):
            raise ValueError(
                f"'{spline.of}' is in `coefficients` and has a spline, whose first coefficient is "
                "already its own. Give it once"
            )
        for term in self.centre if isinstance(self.centre, dict) else ():
            if term not in self.coefficients:
                raise ValueError(f"`centre` has '{term}', which is not among the `coefficients`")
        if any(later < earlier for earlier, later in pairwise(self.hazard)):
            raise ValueError("`baseline_survival` rises with time. Give survival, and not risk")
        return self

    @property
    def times(self) -> list[float]:
        return sorted(self.baseline_survival)

    @property
    def hazard(self) -> list[float]:
        """The baseline's cumulative hazard at `times`."""
        return [abs(log(self.baseline_survival[time])) for time in self.times]

    @property
    def constant(self) -> float:
        if isinstance(self.centre, dict):
            return -sum(self.coefficients[term] * value for term, value in self.centre.items())
        return -self.centre


class CompetingCause(LinearPredictor):
    label: str = "another event"


class Equation(LinearPredictor):
    """Log odds, if it has an `intercept`; or else a proportional hazards model."""

    variables: list[Variable]
    derived: dict[str, DerivedOrFormula] = {}
    intercept: float | None = None
    unit: TimeUnit | None = None
    horizons: list[Time] = []
    competing: CompetingCause | None = None

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if (self.intercept is None) != bool(self.baseline_survival):
            raise ValueError(
                "give either an `intercept`, for log odds, or a `baseline_survival`, for a risk by "
                "some time. A constant that is taken off a Cox model's sum goes in `centre`"
            )
        if not self.baseline_survival and (self.unit or self.horizons or self.competing):
            raise ValueError("`unit`, `horizons` and `competing` need a `baseline_survival`")
        if self.baseline_survival and not self.unit:
            raise ValueError('give the `unit` of the times in `baseline_survival`, such as "years"')
        if self.competing and self.competing.times != self.times:
            raise ValueError("`competing` needs its own `baseline_survival`, at the same times")
        return self

    def as_model_fields(self) -> dict[str, Any]:
        """The basis and mean. Papers seldom print a covariance, so there is none, and no interval."""
        causes = [self, *filter(None, [self.competing])]
        names = [term for each in causes for term in each.coefficients]
        splines = [spline for each in causes for spline in each.splines]
        terms = Terms.of(self.variables, self.derived, [*names, *(each.of for each in splines)])
        basis = terms.basis([(each.of, each.knots) for each in splines])

        def mean(cause: LinearPredictor) -> list[float]:
            linear = cause.coefficients | {each.of: 0.0 for each in cause.splines}
            curves: list[float] = []
            for spline in splines:
                own = any(spline is each for each in cause.splines)
                first, *others = (each * own for each in spline.coefficients)
                linear[spline.of], curves = linear.get(spline.of, 0) + first, curves + others
            return [cause.constant, *(linear.get(name, 0.0) for name in terms.names), *curves]

        constant, *slopes = mean(self)
        fields = {"basis": basis, "mean": [constant + (self.intercept or 0), *slopes]}
        if not self.baseline_survival:
            return fields
        follow_up: dict[str, Any] = {
            "unit": self.unit,
            "times": self.times,
            "horizons": self.horizons or [t for t in self.times if self.baseline_survival[t] < 1],
            "baseline": {"hazard": self.hazard},
        }
        if other := self.competing:
            cause = {"mean": mean(other), "baseline": {"hazard": other.hazard}}
            follow_up |= {"competing": other.label, "competing_cause": cause}
        return fields | {"follow_up": follow_up}
