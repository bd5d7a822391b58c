"""The association study of one scanned variable.

A scan of NHANES selects each variable's people by these same settings, so the two cannot differ.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from keyword import iskeyword
from typing import Any, Self

import yaml

from rheumrisk.addresses import without_password
from rheumrisk.cohort.settings import CohortDefinition
from rheumrisk.formulas.dependencies import raw_inputs
from rheumrisk.study import Study

type Settings = dict[str, Any]

_SHARED_KEYS = ["data", "scores", *CohortDefinition.model_fields]
_HEADING = """\
# This exposure was chosen by a scan of {count:,} variables, in which its corrected p-value was {q:.2g}.
# On these complete cases, the adjusted estimate is the scan's.
"""


def shared_settings(study: Study) -> Settings:
    """The keys that say who is studied, as a user would write them."""
    given = study.model_dump(mode="json", include=set(_SHARED_KEYS), exclude_defaults=True)
    return {key: given[key] for key in _SHARED_KEYS if key in given}


@dataclass(frozen=True)
class ReadyStudy:
    """A study's `settings`, and the names of its adjusters."""

    settings: Settings
    adjust: list[str]

    @classmethod
    def on_complete_cases(cls, settings: Settings, adjust: list[str]) -> Self:
        """A study that imputes keeps the people who lack a predictor, unless the model needs it."""
        whole = cls(settings, adjust)
        if settings.get("missing") != "impute":
            return whole
        scopes = settings.get("only_for", {})
        needed = {*adjust, *scopes, *(name for each in scopes.values() for name in each)}
        others = [name for name in whole.predictors if name not in needed]
        return whole._no_longer_predicting(others)._with(missing="exclude")

    @property
    def predictors(self) -> list[str]:
        return list(self.settings.get("predictors", []))

    @property
    def study(self) -> Study:
        settings = {key: value for key, value in self.settings.items() if key != "scores"}
        return Study.model_validate(settings | {"models": []})

    def in_cycles(self, own: Sequence[str], external: Sequence[str]) -> Self:
        return self._with_nhanes(cycles=list(own), external_cycles=list(external))

    def defining(self, variables: Settings) -> Self:
        return self._with_nhanes(variables=self._nhanes.get("variables", {}) | variables)

    def narrowed(self, rules: Sequence[str], constant: Collection[str]) -> Self:
        """With more `rules` of inclusion, after which the `constant` variables no longer vary."""
        include = self.settings.get("include", [])
        new = [rule for rule in rules if rule not in (each["when"] for each in include)]
        scopes = {
            name: scope
            for name, scope in self.settings.get("only_for", {}).items()
            if {name, *scope}.isdisjoint(constant)
        }
        narrow = self._with(include=[*include, *new], only_for=scopes)
        adjust = [name for name in self.adjust if name not in constant]
        return replace(narrow._no_longer_predicting(constant), adjust=adjust)

    def with_horizons(self, horizons: list[float]) -> Self:
        return self._with(follow_up=self.settings["follow_up"] | {"horizons": horizons})

    def reading(self, *names: str) -> Self:
        new = [name for name in names if name not in self.predictors]
        return self._with(also_read=list(dict.fromkeys(self.settings.get("also_read", []) + new)))

    def deriving(self, name: str, **fields: str) -> tuple[Self, str]:
        """With a derived variable, and the name that was free for it."""
        name, derived = re.sub(r"\W", "_", name), self.settings.get("derived", {})
        while name in (*derived, *self.predictors, *self.settings.get("also_read", [])):
            name += "_"
        return self._with(derived=derived | {name: fields}), name

    def adjusting_for(self, name: str) -> Self:
        return replace(self.reading(name), adjust=[*self.adjust, name])

    def of_exposure(self, exposure: str) -> Settings:
        """The whole study file, but for its results folder and the size of the scan."""
        study = self.reading(exposure).study
        data = dict(self.settings["data"])
        if "columns" in data:
            # A study refuses notes on a column that it does not use.
            used = {*study.source_variables, *raw_inputs(study.derived, study.derived)}
            used |= {data.get("weight", ""), *study.follow_up_names}
            data["columns"] = {name: each for name, each in data["columns"].items() if name in used}
        named = {exposure, *self.adjust}
        others = [name for name in self.settings.get("also_read", []) if name not in named]
        sets: Settings = {"crude": []} | ({"adjusted": list(self.adjust)} if self.adjust else {})
        association = {"exposure": exposure, "adjust": sets}
        settings = self._with(data=data, also_read=others).settings
        return settings | {"models": [], "association": association}

    def _no_longer_predicting(self, names: Collection[str]) -> Self:
        """They are still read, since a variable of a subsample decides the weights."""
        kept = [name for name in self.predictors if name not in names]
        return self._with(predictors=kept).reading(*(n for n in self.predictors if n in names))

    @property
    def _nhanes(self) -> Settings:
        return dict(self.settings["data"]["nhanes"])

    def _with_nhanes(self, **changes: Any) -> Self:
        nhanes = {key: value for key, value in (self._nhanes | changes).items() if value}
        return self._with(data=self.settings["data"] | {"nhanes": nhanes})

    def _with(self, **changes: Any) -> Self:
        settings = self.settings | changes
        return replace(
            self, settings={key: settings[key] for key in _SHARED_KEYS if settings.get(key)}
        )


def in_formula(name: str) -> str:
    return name if name.isascii() and name.isidentifier() and not iskeyword(name) else f"`{name}`"


def as_study_file(settings: Settings, name: str, count: int, q: float) -> str:
    """`name` is for its results folder, and `count` is how many variables the scan tested."""
    outcome = re.sub(r"\W+", "_", settings["outcome"])
    association = settings["association"] | {"chosen_from": count}
    whole = {"results": f"results/{outcome}-{name}"} | settings | {"association": association}
    text = yaml.dump(
        whole,
        Dumper=yaml.CSafeDumper,
        sort_keys=False,
        default_flow_style=None,
        allow_unicode=True,
        width=100,
    )
    return _HEADING.format(count=count, q=q) + without_password(text)
