"""The schema of a study file. config/README.md explains each key."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from rheumrisk.cohort.settings import CohortDefinition, Data
from rheumrisk.formulas.dependencies import needed_for, raw_inputs
from rheumrisk.models.registry import MODELS, listable_models
from rheumrisk.models.sampler import Sampler
from rheumrisk.nhanes.catalogue import Catalogue
from rheumrisk.nhanes.outcome_definitions import OutcomeDefinition
from rheumrisk.nhanes.plan import plan_survey
from rheumrisk.nhanes.settings import Nhanes
from rheumrisk.records import Record, Texts
from rheumrisk.search.settings import Search
from rheumrisk.seeds import derive_seed
from rheumrisk.variables import Derived, cohort_name

# A path that starts so names one of the examples that the workflow simulates.
SIMULATED = "simulated:"


class Terms(Record):
    order: int = Field(3, ge=1, le=3)
    among: Texts | None = None


class Performance(Record):
    folds: int = Field(5, ge=2, le=20)
    replicates: int = Field(10_000, ge=100, le=100_000)


class Study(CohortDefinition):
    """The keys that several analyses share. Parsing adds a key for each analysis that has settings."""

    format_version: Literal[1] = 1
    results: str = Field("results/study", min_length=1)
    seed: int = Field(2021, ge=0)
    data: Data | None = None
    imputations: int = Field(20, ge=5, le=200)
    terms: Terms = Terms()
    models: Texts = Field(default_factory=listable_models)
    prior_scale: Annotated[float, Field(gt=0, le=1000)] = 2.5
    search: Search = Search()
    posterior: Sampler = Field(default_factory=Sampler)
    performance: Performance = Performance()
    # Whether each `published` model is also updated for this study's people.
    recalibrate: bool = False

    @model_validator(mode="before")
    @classmethod
    def _models_suit_the_outcome(cls, settings: Any) -> Any:
        """By default, every model that takes the study's type of outcome."""
        if not isinstance(settings, dict):
            return settings
        kind = "continuous" if settings.get("outcome_type") == "continuous" else "binary"
        kind = "time_to_event" if settings.get("follow_up") else kind
        return {"models": listable_models(kind)} | settings

    def section(self, analysis: str) -> Any:
        """An analysis's own settings, which are empty if the study does not ask for it."""
        return getattr(self, analysis)

    @property
    def imputation(self) -> dict[str, int]:
        return {"count": self.imputations, "seed": derive_seed(self.seed, "imputation")}

    @property
    def compares_models(self) -> bool:
        """Whether the main analysis runs."""
        return bool(self.data and self.models)

    @property
    def searches(self) -> bool:
        return self.compares_models and any(MODELS[name].searched for name in self.models)

    @property
    def partitions(self) -> list[str]:
        """The folder of each way to divide the rows: the paper's split, then the folds."""
        return ["", *(f"folds/{fold + 1}/" for fold in range(self.performance.folds))]

    @property
    def formulas(self) -> dict[str, Derived]:
        """The derived variables that the study may name: its own, and for NHANES the catalogue's."""
        if not (nhanes := self.data and self.data.nhanes):
            return self.derived
        catalogued = nhanes.catalogue.derived.items()
        return {
            name: each for name, each in catalogued if name not in nhanes.variables
        } | self.derived

    @property
    def defined_outcome(self) -> OutcomeDefinition | None:
        """The outcome's definition, unless it is a yes/no variable. The study's own names come first."""
        if not (nhanes := self.data and self.data.nhanes) or self.outcome in self.derived:
            return None
        if self.is_continuous:
            return None
        defined = nhanes.catalogue.outcomes.get(self.outcome)
        # One yes/no variable cannot stand for an outcome of several groups.
        if self.outcome in nhanes.variables and not (defined and defined.groups):
            return nhanes.outcomes.get(self.outcome)
        return defined

    @property
    def linked_death(self) -> str:
        """The outcome's name, if it comes from NHANES's linked mortality files."""
        if not (nhanes := self.data and self.data.nhanes):
            return ""
        is_own = self.outcome in {*self.derived, *nhanes.variables, *nhanes.outcomes}
        return self.outcome if self.outcome in nhanes.catalogue.deaths and not is_own else ""

    @property
    def outcome_parts(self) -> list[str]:
        if self.linked_death:
            return []
        defined = self.defined_outcome
        return defined.concepts if defined else [self.outcome]

    @property
    def named_variables(self) -> list[str]:
        """Those of the outcome and its follow-up, the predictors, `include` and the subgroups."""
        subgroups = self.data.subgroups if self.data else []
        outcome = [*self.outcome_parts, *self.follow_up_names]
        return [*outcome, *self.analysed, *self.rule_inputs, *subgroups]

    @property
    def definition(self) -> CohortDefinition:
        """What the cohort depends on. It has the formulas that are used, and no others."""
        formulas = self.formulas
        used = filter(formulas.__contains__, needed_for(self.named_variables, formulas))
        fields = self.model_dump(include=set(CohortDefinition.model_fields))
        return CohortDefinition(**fields | {"derived": {name: formulas[name] for name in used}})

    @property
    def source_variables(self) -> list[str]:
        """What must be read from the survey or the table: the named variables, or their inputs."""
        return raw_inputs(self.named_variables, self.formulas)

    @property
    def catalogue(self) -> Catalogue:
        """What a study of NHANES reads. Its only outcome is the study's, if that has a definition."""
        nhanes, defined = (self.data and self.data.nhanes) or Nhanes(), self.defined_outcome
        planned = plan_survey(nhanes, self.source_variables, self.linked_death)
        return planned.model_copy(update={"outcomes": {self.outcome: defined} if defined else {}})

    @property
    def products(self) -> dict[str, Any]:
        """The `terms` settings, in the cohort's own names."""
        among = self.terms.among
        order = self.terms.order if self.compares_models else 1
        return {"order": order, "among": among and list(map(cohort_name, among))}

    @property
    def examples(self) -> Path:
        return Path(self.results, "data", "examples")

    @property
    def uses_examples(self) -> bool:
        return f'"{SIMULATED}' in self.model_dump_json()

    def settings(self, *keys: str) -> dict[str, Any]:
        """Some settings as plain values, for a rule's params, with the examples' real paths."""
        located: dict[str, Any] = self.locate(self.model_dump(mode="json", include=set(keys)))
        return located

    def locate(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self.locate(each) for key, each in value.items()}
        if isinstance(value, list):
            return list(map(self.locate, value))
        if isinstance(value, str) and value.startswith(SIMULATED):
            return str(self.examples / value.removeprefix(SIMULATED))
        return value
