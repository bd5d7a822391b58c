"""What Newton's method, the sandwich error and the imputation need to know about an outcome."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import ClassVar, Self

import numpy as np

from rheumrisk.arrays import Booleans, Floats, Integers


class Likelihood(ABC):
    """Some rows' observed outcomes, as a function of their linear predictor.

    The defaults are those of a generalised linear model. An outcome whose rows are not independent
    given the predictor, as in Cox's partial likelihood, replaces the last five methods.
    """

    # What `effective_size` counts, in words.
    effective_units: ClassVar[str] = "people"
    rows_are_independent: ClassVar[bool] = True

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def __getitem__(self, rows: Booleans | Integers | slice) -> Self: ...

    @property
    @abstractmethod
    def effective_size(self) -> int:
        """How many rows' worth of information there is: for a yes or no, the rarer answer's count."""

    @abstractmethod
    def pointwise(self, linear: Floats) -> Floats:
        """Each row's log likelihood. The rows lie along the last axis of `linear`."""

    @abstractmethod
    def residuals_and_information(self, linear: Floats) -> tuple[Floats, Floats]:
        """The first derivative of each row's log likelihood, and minus its second."""

    @abstractmethod
    def overall_intercept(self, weight: Floats | None = None) -> float:
        """About where the intercept lies in a model with nothing else in it."""

    def expected(self, linear: Floats) -> tuple[Floats, Floats]:
        """Each row's risk or mean, and its derivative in the linear predictor."""
        raise NotImplementedError(f"{type(self).__name__} has no absolute effects")

    def log_risk_ratio(self, coefficient: float, weight: Floats | None) -> float:
        """About the log risk ratio that a coefficient stands for (VanderWeele and Ding 2017).

        `weight` makes the rows stand for their population. It is None where nothing can.
        """
        raise NotImplementedError(f"{type(self).__name__} has no E-values")

    @property
    def dispersion(self) -> float:
        """The residual variance, for a likelihood that has one."""
        return 1.0

    def with_dispersion(self, linear: Floats, weight: Floats | float, df: float) -> Self:
        """The likelihood with its dispersion estimated from the residuals about `linear`."""
        return self

    def with_drawn_dispersion(self, linear: Floats, random: np.random.Generator) -> Self:
        """The same with a draw from the dispersion's posterior, as imputation needs."""
        return self

    def residual_df(self, parameters: int) -> float:
        """The degrees of freedom of Wald errors, which have no limit unless a dispersion is estimated."""
        return np.inf

    @property
    def causes(self) -> Sequence[Self]:
        """The parts of the outcome that each have a regression: here, the whole of it."""
        return [self]

    def log_likelihood(self, linear: Floats, weight: Floats | float) -> float:
        return float(np.sum(weight * self.pointwise(linear)))

    def value_and_derivatives(
        self, x: Floats, linear: Floats, weight: Floats | float
    ) -> tuple[float, Callable[[], tuple[Floats, Floats]]]:
        """The log likelihood, and a way to its derivatives that can reuse the work."""
        return self.log_likelihood(linear, weight), lambda: self.derivatives(x, linear, weight)

    def row_by_row(self, linear: Floats) -> "Likelihood":
        """A likelihood of independent rows, with whatever the rows share estimated at `linear`."""
        return self

    def derivatives(
        self, x: Floats, linear: Floats, weight: Floats | float
    ) -> tuple[Floats, Floats]:
        """The log likelihood's gradient in the coefficients of `x`, and minus its Hessian."""
        residuals, information = self.residuals_and_information(linear)
        scaled = x * np.sqrt(weight * information)[:, None]
        return (weight * residuals) @ x, scaled.T @ scaled

    def scores(self, x: Floats, linear: Floats, weight: Floats | float) -> Floats:
        """The score residuals: each row's part of the gradient, before its own weight is applied."""
        return self.residuals_and_information(linear)[0][:, None] * x
