"""Every model that a study can compare. To add one, write its function and its entry in this file.

A study file is checked against this list before any job starts, so the functions import the
numerical libraries only when they are called.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

    from rheumrisk.features.basis import Basis
    from rheumrisk.models.learner import Learner, Task
    from rheumrisk.variables import Variable


@dataclass(frozen=True)
class Model:
    """A Bayesian model has a `complexity`, and only those can be recommended, the simplest first.

    Its `basis` is learnt from the training rows, unless a search selects it. Any other model has
    `tune`, which takes training and validation rows and gives a learner that can be fitted anywhere.
    A model with none of these is only set beside the paper's, and a study cannot list it.
    """

    label: str
    complexity: int | None = None
    basis: Callable[[pd.DataFrame, Sequence[Variable]], Basis] | None = None
    tune: Callable[[Task, pd.DataFrame, pd.DataFrame], Learner] | None = None
    searched: bool = False
    # It chooses something on the validation rows, which then flatter it.
    tuned_on_validation: bool = False
    outcome_types: tuple[str, ...] = ("binary", "time_to_event")


def _first_order(train: pd.DataFrame, variables: Sequence[Variable]) -> Basis:
    from rheumrisk.models.indicators import gap_aware_basis

    return gap_aware_basis(train, variables)


def _splines(train: pd.DataFrame, variables: Sequence[Variable]) -> Basis:
    from rheumrisk.features.basis import with_curves

    return with_curves(_first_order(train, variables), train)


def _spline_pairs(train: pd.DataFrame, variables: Sequence[Variable]) -> Basis:
    from rheumrisk.features.basis import with_curves
    from rheumrisk.models.pairs import with_pairs

    return with_pairs(with_curves(_first_order(train, variables), train, robust=True), train)


def _penalised(
    l1_ratio: float, task: Task, train: pd.DataFrame, validation: pd.DataFrame
) -> Learner:
    from rheumrisk.models.baselines import penalised

    return penalised(l1_ratio, task, train, validation)


def _random_forest(task: Task, train: pd.DataFrame, validation: pd.DataFrame) -> Learner:
    from rheumrisk.models.baselines import random_forest

    return random_forest(task, train, validation)


def _boosting(task: Task, train: pd.DataFrame, validation: pd.DataFrame) -> Learner:
    from rheumrisk.models.baselines import boosting

    return boosting(task, train, validation)


_BinaryModel = partial(Model, outcome_types=("binary",))

# In the order of the tables.
MODELS = {
    "famd_ga": _BinaryModel(
        "Selected components (the paper's model)", 4, searched=True, tuned_on_validation=True
    ),
    "all_components": _BinaryModel("All components"),
    "first_order": Model("First-order terms", 1, _first_order),
    "age_smoking": _BinaryModel("Age + smoking"),
    "age_smoking_sex": _BinaryModel("Age + smoking + sex"),
    "spline": Model("Splines", 2, _splines),
    "spline_pairs": Model("Splines and interactions", 3, _spline_pairs),
    "lasso": Model("LASSO", tune=partial(_penalised, 1.0), tuned_on_validation=True),
    "elastic_net": Model("Elastic net", tune=partial(_penalised, 0.5), tuned_on_validation=True),
    "random_forest": _BinaryModel("Random forest", tune=_random_forest),
    "boosting": Model("Gradient boosting", tune=_boosting, tuned_on_validation=True),
}


def listable_models(outcome_type: str = "binary") -> list[str]:
    """The names that `models` takes in a study file. Its default is all of them."""
    return [
        name
        for name, model in MODELS.items()
        if (model.complexity or model.tune) and outcome_type in model.outcome_types
    ]


def bayesian_models() -> list[str]:
    """From the simplest to the most complex."""
    ranked = {name: model.complexity for name, model in MODELS.items() if model.complexity}
    return sorted(ranked, key=ranked.__getitem__)


def model_labels() -> dict[str, str]:
    return {name: model.label for name, model in MODELS.items()}


def bayesian_basis(
    name: str, train: pd.DataFrame, variables: Sequence[Variable], selected: Basis | None = None
) -> Basis:
    """A Bayesian model's basis. `selected` is what a search chose, for the model that has one."""
    model = MODELS[name]
    if basis := model.basis(train, variables) if model.basis else selected:
        return basis
    raise ValueError(f"'{name}' needs the basis that its search selected")
