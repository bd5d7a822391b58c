"""The genetic search as a feature selector."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import ClassifierTags, Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from rheumrisk.arrays import Booleans
from rheumrisk.data.partitions import deal
from rheumrisk.estimators.inputs import as_seed, two_classes
from rheumrisk.models.logistic import WEAK_SCALE
from rheumrisk.search.genetic import SearchState, evolve, one_by_one
from rheumrisk.search.mode_fitness import ModeFitness
from rheumrisk.search.settings import Genetics


class GeneticSelector(SelectorMixin, BaseEstimator):
    """Chooses the columns whose logistic model has the best smoothed AUC, as Lufkin et al. did.

    A third of the rows given to `fit` are held out to score on, so `best_score_` is optimistic:
    judge the choice on other rows. `history_` has each generation's best, mean and median.
    """

    def __init__(
        self,
        population: int = 500,
        generations: int = 200,
        leading: int = 7,
        crossover: float = 0.8,
        mutation: float = 0.1,
        elites: float = 0.05,
        prior_scale: float = WEAK_SCALE,
        random_state: Any = None,
    ) -> None:
        self.population = population
        self.generations = generations
        self.leading = leading
        self.crossover = crossover
        self.mutation = mutation
        self.elites = elites
        self.prior_scale = prior_scale
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        x = validate_data(self, X, dtype=float, ensure_min_samples=4)
        case = two_classes(x, y)[1]
        if self.generations < 1:
            raise ValueError(f"generations must be at least 1, not {self.generations}")
        genetics = Genetics(
            **{k: v for k, v in self.get_params().items() if k in Genetics.model_fields}
        )
        seed = as_seed(self.random_state)
        held = deal(pd.Series(case), 3, seed) == 0
        fitness = ModeFitness(x[~held], case[~held], x[held], case[held], self.prior_scale)
        state = SearchState.start(x.shape[1], genetics, seed)
        for _ in evolve(state, genetics, self.generations, one_by_one(fitness), fitness.chunk_size):
            pass
        (self.support_,), (self.best_score_,) = state.finalists(self.generations, 1)
        self.history_ = np.array(state.history)
        self.n_scored_ = len(state.memory)
        return self

    def _get_support_mask(self) -> Booleans:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.classifier_tags = ClassifierTags(multi_class=False)
        return tags
