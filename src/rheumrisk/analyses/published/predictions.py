"""Published models' risks for the study's people: as they stand and, if asked, recalibrated."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit

from rheumrisk.analyses.published import matching
from rheumrisk.arrays import Booleans, Floats
from rheumrisk.cohort.answers import Answers, read_answers
from rheumrisk.cohort.populations import in_population
from rheumrisk.errors import StudyError
from rheumrisk.estimation.linear_predictor import sampling_offset
from rheumrisk.evaluation.cross_validation import cross_validate
from rheumrisk.formulas.definitions import at_key
from rheumrisk.models.recalibration import Recalibration, recalibrate
from rheumrisk.models.saved import SavedModel, load_model
from rheumrisk.outcomes.time_to_event import TimeToEvent
from rheumrisk.outcomes.types import outcome_of
from rheumrisk.predict import predict_table
from rheumrisk.tables.table import Table
from rheumrisk.variables import Description

# With fewer cases or controls, an update is more likely to spoil a model than to mend it.
FEWEST_TO_RECALIBRATE = 10


def apply_published(
    files: list[Path],
    names: list[str],
    people: pd.DataFrame,
    about: Description,
    population: str,
    recalibrates: bool,
) -> dict[str, Any]:
    """`predictions` has a row for each model, person and horizon. Recalibration needs folds."""
    people = people[in_population(people, population)].reset_index(drop=True)
    parts, models, updates = [], [], []
    for file, name in zip(files, names, strict=True):
        model = load_model(file)
        with at_key(f"published: {name}"):
            applied = Applied.of(model, people, about, must_have_a_horizon=not recalibrates)
            parts.append(applied.unchanged().assign(file=name, recalibrated=False))
            if recalibrates:
                final, held_out = applied.recalibrated()
                parts.append(held_out.assign(file=name, recalibrated=True))
                models.append(final.model)
                updates += [{"file": name} | each for each in final.updates]
    return {
        "predictions": pd.concat(parts, ignore_index=True),
        "models": models,
        "published_recalibration": pd.DataFrame(updates),
    }


@dataclass(frozen=True)
class Applied:
    """A model with the people's answers to it. `scored` marks those to whom it gives a risk."""

    model: SavedModel
    people: pd.DataFrame
    about: Description
    answers: Answers
    scored: Booleans

    @classmethod
    def of(
        cls,
        model: SavedModel,
        people: pd.DataFrame,
        about: Description,
        must_have_a_horizon: bool = True,
    ) -> "Applied":
        matching.check_kind(model, about)
        given = Table("The study", matching.as_a_user_gives_them(people, about.predictors, model))
        predicted = predict_table(model, given)
        scored = predicted.risk.notna().to_numpy()
        for _, asked in people.groupby("external"):
            if not outcome_of(asked[scored[asked.index]]).effective_size:
                why = predicted.note[asked.index].max() or "they have no cases, or no controls"
                raise StudyError(f"the model fits too few of these people ({why}).")
        answers = read_answers(given, model.basis.variables, model.screening)[0]
        applied = cls(model, people, about, answers, scored)
        refusals = list(map(applied._refusal, about.horizons))
        if must_have_a_horizon and refusals and all(refusals):
            raise StudyError(
                f"{refusals[0]} In the study's unit, its own horizons are "
                f"{matching.horizons_in_study_unit(model, about)}. Add one to follow_up.horizons, "
                "or give the model a new baseline with `recalibrate: true`."
            )
        return applied

    def unchanged(self) -> pd.DataFrame:
        model, parts = self.model, []
        for horizon in self._horizons:
            own = horizon and matching.own_horizon(model, horizon, self.about)
            refusal = self._refusal(horizon) if horizon else ""
            risk = np.nan if refusal else self._risks(model, self.scored, own)
            # A threshold is for the model's first horizon.
            applies = model.threshold is not None and own == model.checked_horizon(None)
            words = {
                "skipped": refusal[:1].lower() + refusal[1:].removesuffix("."),
                "caution": matching.competing_caution(model, self.about),
            }
            part = self._table(model, horizon, risk).assign(**words)
            parts.append(part.assign(threshold=model.threshold if applies else np.nan))
        return pd.concat(parts)

    def recalibrated(self) -> tuple[Recalibration, pd.DataFrame]:
        """The update on all of the study's own people, and risks from updates that did not see them."""
        own = self.scored & ~self.people.external.to_numpy()
        self._require_recalibration_possible(own)
        final = recalibrate(self.model, self.answers.values[own], self.people[own], self.about)
        # Nothing of a fold's update is saved, so it has no small cells to hide.
        exact = self.about.model_copy(update={"smallest_cell": 1})
        positions, people = np.flatnonzero(self.scored), self.people
        if final.model.follow_up and final.model.follow_up.censors_competing:
            people = TimeToEvent.with_competing_censored(people)

        def predict_held_out(held: Booleans) -> dict[float | None, Floats]:
            rows = np.isin(np.arange(len(own)), positions[held])
            others = self.answers.values[own & ~rows], people[own & ~rows]
            model = (recalibrate(self.model, *others, exact) if own[rows].any() else final).model
            return {horizon: self._risks(model, rows, horizon) for horizon in self._horizons}

        risks = cross_validate(self.people.fold[self.scored], predict_held_out)
        table = pd.concat(self._table(final.model, *each) for each in risks.items())
        return final, table.assign(skipped="", caution="", threshold=np.nan)

    @property
    def _horizons(self) -> list[float | None]:
        return [*self.about.horizons] or [None]

    def _refusal(self, horizon: float) -> str:
        assert self.model.follow_up
        return self.model.follow_up.refusal(matching.own_horizon(self.model, horizon, self.about))

    def _require_recalibration_possible(self, own: Booleans) -> None:
        if self.about.relative_to is not None:
            raise StudyError(
                "a case-control sample cannot recalibrate risks unless it states the prevalence. "
                "Give case_control.prevalence, or remove `recalibrate`."
            )
        outcome, horizons = outcome_of(self.people[own]), self.about.horizons
        if horizons:
            outcome = TimeToEvent.of(self.people[own]).during(0, max(horizons))
        fewest = max(FEWEST_TO_RECALIBRATE, self.about.smallest_cell)
        if outcome.effective_size < fewest:
            raise StudyError(
                f"recalibration needs at least {fewest} {outcome.effective_units} among the people "
                f"to whom the model gives a risk{', by the last horizon' if horizons else ''}, "
                f"and there are {outcome.effective_size}."
            )

    def _risks(self, model: SavedModel, rows: Booleans, horizon: float | None) -> Floats:
        values, errors = self.answers.values[rows], self.answers.errors[rows]
        # As for the study's own model, and in the recalibration, a gap was never measured.
        return model.risks(values, errors, horizon, list(values)).risk.to_numpy()

    def _table(
        self, model: SavedModel, horizon: float | None, risks: Floats | float
    ) -> pd.DataFrame:
        """`log_odds` are on the sample's scale, and `risk` on the population's."""
        risk = np.full(len(self.people), np.nan)
        risk[self.scored] = risks
        log_odds = logit(risk.clip(1e-15, 1 - 1e-15)) + sampling_offset(self.people)
        table = self.people[["id"]].assign(model=model.model, risk=risk, log_odds=log_odds)
        return table.assign(horizon=horizon) if horizon else table
