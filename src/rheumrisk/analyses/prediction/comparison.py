"""The models on the same folds: fitting those that need no search, and choosing among all."""

from collections.abc import Sequence
from functools import partial

import pandas as pd

from rheumrisk.errors import StudyError
from rheumrisk.estimation.estimate import Estimate
from rheumrisk.estimation.survey import Design
from rheumrisk.models.hazards import at_horizons
from rheumrisk.models.held_out import linear_learner, on_external, on_fold, on_split
from rheumrisk.models.learner import Learner, Task
from rheumrisk.models.registry import MODELS, bayesian_basis, bayesian_models
from rheumrisk.outcomes.time_to_event import TimeToEvent
from rheumrisk.outcomes.types import risk_outcome_of
from rheumrisk.progress import Progress
from rheumrisk.seeds import derive_seed
from rheumrisk.variables import Description

# The most AUC that a simpler model may give up. In a small study a standard error is ten times this.
MOST_BEHIND = 0.001


def predict_with(
    models: list[str],
    rows: pd.DataFrame,
    about: Description,
    order: int,
    among: list[str] | None,
    prior_scale: float,
    seed: int,
    partition: str,
) -> pd.DataFrame:
    """Each model's predictions in one partition. Whatever it tunes, it tunes on the validation rows."""
    task = Task(about.predictors, order, among, prior_scale, derive_seed(seed, "rivals", partition))
    train, validation = rows[rows.split == "train"], rows[rows.split == "validation"]
    parts, progress, horizons = [], Progress(every_seconds=10), about.horizons
    for name in models:
        progress.report("Fitting %s", name)
        learner = tuned_learner(name, task, train, validation, horizons)
        if partition:
            parts += on_fold(name, learner, rows, horizons)
        else:
            parts += on_split(name, learner(train), rows, horizons)
            parts += on_external(name, learner, rows, horizons)
    return pd.concat(parts)


def tuned_learner(
    name: str,
    task: Task,
    train: pd.DataFrame,
    validation: pd.DataFrame,
    horizons: Sequence[float] = (),
) -> Learner:
    """A model as a learner of log odds. A competing event is tuned apart, if both samples have it."""
    if not (tune := MODELS[name].tune):
        basis_for = partial(bayesian_basis, name, variables=task.variables)
        return linear_learner(basis_for, task.prior_scale, horizons)
    if not horizons:
        return tune(task, train, validation)
    causes = zip(TimeToEvent.by_cause(train), TimeToEvent.by_cause(validation), strict=False)
    event, *competing = (tune(task, *samples) for samples in causes)
    return at_horizons(event, horizons, *competing)


def compare(predictions: pd.DataFrame) -> pd.DataFrame:
    """Cross-validated AUCs, the recommended model, and each model's paired difference from it.

    The recommended model is the simplest Bayesian one within a standard error, and `MOST_BEHIND`, of
    the best of them. With follow-up each horizon has its rows, and the one choice rests on the means
    over the horizons.
    """
    held_out = predictions[predictions["sample"] == "cross_validation"]
    if "horizon" in held_out:
        samples = [_Scores(rows, horizon=at) for at, rows in held_out.groupby("horizon")]
    else:
        samples = [_Scores(held_out)]
    bayesian = [name for name in bayesian_models() if name in samples[0].placements]
    aucs = pd.DataFrame({name: each.auc(name).estimate for name in bayesian} for each in samples)
    if aucs.isna().all(axis=None):
        raise StudyError(
            "follow_up.horizons: the models cannot be compared, since no horizon has both events "
            "before it and people followed past it. Choose a horizon within the follow-up."
        )
    best = str(aucs.mean().idxmax())

    def is_close(name: str) -> bool:
        gaps = [each.difference(best, name) for each in samples]
        behind, error = pd.DataFrame((gap.estimate, gap.standard_error) for gap in gaps).mean()
        return name == best or bool(behind <= min(error, MOST_BEHIND))

    recommended = next(filter(is_close, bayesian))
    rows = []
    for each in samples:
        behind = {name: each.difference(best, name) for name in bayesian}
        rows += [
            {
                "model": name,
                **each.keys,
                "recommended": name == recommended,
                **each.auc(name).as_auc(),
                **each.difference(name, recommended).columns("difference"),
                "behind_best": behind[name].estimate if name in behind else None,
                "behind_best_se": behind[name].standard_error if name in behind else None,
            }
            for name in each.placements
        ]
    keys = list(samples[0].keys)
    return pd.DataFrame(rows).sort_values(
        [*keys, "auc"], ascending=[True] * len(keys) + [False], kind="stable"
    )


def recommended_in(comparison: pd.DataFrame) -> str:
    return str(comparison.model[comparison.recommended].unique().item())


class _Scores:
    """Every model's held-out predictions for the same people, at one horizon if they have any."""

    def __init__(self, rows: pd.DataFrame, **keys: object) -> None:
        scores = rows.pivot(index="id", columns="model", values="log_odds")
        people = rows.drop_duplicates("id").set_index("id").loc[scores.index]
        self.keys = keys
        self.outcome, self.design = risk_outcome_of(people), Design.of(people, weighted=False)
        self.placements = {
            name: self.outcome.placements(scores[name].to_numpy()) for name in rows.model.unique()
        }

    def auc(self, name: str) -> Estimate:
        return self.outcome.discrimination(self.design, self.placements[name])

    def difference(self, name: str, other: str) -> Estimate:
        paired = self.placements[name] - self.placements[other]
        return self.outcome.discrimination(self.design, paired)
