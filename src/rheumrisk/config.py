"""The study file: its schema, and errors that name the key at fault."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

import yaml
from pydantic import BaseModel, Field, ValidationError, model_validator

from rheumrisk.data.settings import Data, Nhanes, Question
from rheumrisk.errors import StudyError, suggestion
from rheumrisk.models.names import BAYESIAN, MODELS
from rheumrisk.models.sampler import Sampler, has_stan
from rheumrisk.search.settings import Search
from rheumrisk.variables import RESERVED, Record, Texts, cohort_name

PAPER_SIMPLE_MODELS = {
    "age_smoking": ["age", "smoking"],
    "age_smoking_sex": ["age", "smoking", "male"],
}


class Terms(Record):
    order: int = Field(3, ge=1, le=3)
    among: Texts | None = None


class Performance(Record):
    folds: int = Field(5, ge=2, le=20)
    replicates: int = Field(10_000, ge=100, le=100_000)


class Study(Question):
    format_version: Literal[1] = 1
    results: str = Field("results/study", min_length=1)
    seed: int = Field(2021, ge=0)
    data: Data
    terms: Terms = Terms()
    models: list[str] = Field(MODELS, min_length=1)
    prior_scale: Annotated[float, Field(gt=0, le=1000)] = 2.5
    search: Search = Search()
    posterior: Sampler = Field(default_factory=Sampler)
    performance: Performance = Performance()

    @property
    def simple_models(self) -> dict[str, list[str]]:
        """The paper's small models for comparison, where the study has their predictors."""
        have = set(self.predictors)
        simple = {name: used for name, used in PAPER_SIMPLE_MODELS.items() if have > set(used)}
        return simple if "first_order" in self.models else simple | {"first_order": self.predictors}

    @property
    def partitions(self) -> list[str]:
        """The folder of each way to divide the rows: the paper's split, then the folds."""
        return ["", *(f"folds/{fold + 1}/" for fold in range(self.performance.folds))]

    @property
    def question(self) -> Question:
        return Question(**self.model_dump(include=set(Question.model_fields)))

    @property
    def products(self) -> dict[str, Any]:
        """The `terms` settings, in the cohort's own names."""
        among = self.terms.among
        return {"order": self.terms.order, "among": among and list(map(cohort_name, among))}

    def settings(self, *keys: str) -> dict[str, Any]:
        """Some settings as plain values, for a rule's params."""
        return self.model_dump(mode="json", include=set(keys))

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        if set(self.results) & set("{}"):
            raise ValueError("results: Snakemake cannot write to a path with { or } in it.")
        if self.search.fitness == "stan" and not has_stan():
            raise ValueError("search.fitness: PyStan is not installed on this machine. Use mode.")
        _check_names("models", self.models, MODELS)
        if not set(self.models) & set(BAYESIAN):
            raise ValueError(
                f"models: list one of {', '.join(BAYESIAN)}, so that one can be recommended."
            )
        if self.data.nhanes:
            _check_nhanes(self, self.data.nhanes)
        else:
            _check_table(self)
        scoped = [name for key, value in self.only_for.items() for name in {key, *value}]
        _check_names("only_for", list(set(scoped)), self.predictors)
        _check_names("terms.among", self.terms.among or [], self.predictors)
        return self


def _check_table(study: Study) -> None:
    data = study.data
    _check_names("predictors", study.predictors, study.predictors)
    for role, name in (("outcome", study.outcome), ("ID", data.id), ("cluster", data.cluster)):
        if name and name.casefold() in map(str.casefold, study.predictors):
            raise ValueError(f"predictors: '{name}' is the {role}, and cannot also be a predictor.")
    used = [study.outcome, *study.predictors, *data.subgroups, *filter(None, [data.weight])]
    _check_names("data.columns", list(data.columns), used)
    if data.stratum and not data.weight:
        raise ValueError(
            "data.stratum: strata belong to a survey's design, which needs data.weight."
        )


def _check_nhanes(study: Study, nhanes: Nhanes) -> None:
    known = nhanes.catalogue
    _check_names("data.nhanes.cycles", nhanes.cycles, list(known.cycles))
    _check_names("data.nhanes.external_cycles", nhanes.external_cycles, list(known.cycles))
    for cycle in nhanes.all_cycles:
        if cycle in nhanes.cycles and cycle in nhanes.external_cycles:
            raise ValueError(
                f"data.nhanes.external_cycles: {cycle} is among the study's own cycles."
            )
        for other in set(known.cycles[cycle].overlaps) & set(nhanes.all_cycles):
            raise ValueError(
                f"data.nhanes: {cycle} has the people of {other} in it. Use one of them."
            )
    for name, concept in nhanes.variables.items():
        if name in RESERVED or not name.isidentifier():
            raise ValueError(
                f"data.nhanes.variables: '{name}' cannot be a name. Use another single word."
            )
        cycles = concept.absent + [
            cycle for change in concept.changes for cycle in change["cycles"]
        ]
        _check_names(
            f"data.nhanes.variables.{name}", list(set(map(str, cycles))), list(known.cycles)
        )
    if study.cases:
        raise ValueError("cases: in NHANES the outcome's definition says who they are.")
    _check_names("outcome", [study.outcome], list(known.outcomes))
    outcome = known.outcomes[study.outcome]
    _check_names(f"outcome '{study.outcome}'", outcome.concepts, list(known.concepts))
    for name, condition in outcome.conditions:
        levels = known.concepts[name].variable(name).levels
        if levels or (isinstance(condition, list) and any(isinstance(v, str) for v in condition)):
            values = list(map(str, condition)) if isinstance(condition, list) else ["a threshold"]
            _check_names(f"outcome '{study.outcome}', {name}", values, list(levels) or ["a number"])
    _check_names("controls", study.controls or [], outcome.named("control"))
    allowed = [name for name, concept in known.concepts.items() if concept.predictor]
    _check_names("predictors", study.predictors, allowed)
    defining = {column for name in outcome.concepts for column in known.concepts[name].columns}
    for name in study.predictors:
        if defining & set(known.concepts[name].columns):
            raise ValueError(
                f"predictors: '{name}' is a part of the outcome, and would give it away."
            )
    for name, concept in known.for_study([], study.outcome, study.predictors).concepts.items():
        if lacking := [cycle for cycle in nhanes.all_cycles if cycle in concept.absent]:
            working = ", ".join(cycle for cycle in known.cycles if cycle not in concept.absent)
            raise ValueError(
                f"'{name}' is not catalogued for {lacking[0]}. The cycles that have it: {working}."
            )


def _check_names(key: str, names: Sequence[str], known: Sequence[str]) -> None:
    for name in names:
        if name not in known:
            raise ValueError(f"{key}: '{name}' is not known. {suggestion(name, known)}")
        if names.count(name) > 1:
            raise ValueError(f"{key}: '{name}' is listed twice.")


def parse_study(settings: Mapping[str, Any]) -> Study:
    """Validate a study's settings, raising one line about the first fault."""
    try:
        return Study.model_validate(settings)
    except ValidationError as invalid:
        # A misspelt key also leaves the right one missing, and is the more useful of the two.
        error = min(invalid.errors(), key=lambda each: each["type"] != "extra_forbidden")
        raise StudyError(_explain(error)) from None


def read_settings(path: Path, overrides: Sequence[str] = ()) -> dict[str, Any]:
    """A study file's settings, after each `KEY.PATH=VALUE` of `overrides`."""
    try:
        settings = _parse_yaml(path.read_bytes(), str(path))
    except OSError as error:
        raise StudyError(f"{path}: {error.strerror}.") from None
    if not isinstance(settings, dict):
        raise StudyError(f"{path} is not a study file: it needs lines such as 'outcome: ...'.")
    for override in overrides:
        key, equals, value = override.partition("=")
        if not equals:
            raise StudyError(f"--set {override}: write KEY.PATH=VALUE, as in search.ranks=2.")
        *sections, last = key.strip().split(".")
        section = settings
        for name in sections:
            section[name] = section.get(name) or {}
            if not isinstance(section := section[name], dict):
                raise StudyError(f"--set {override}: '{name}' has no keys under it.")
        section[last] = _parse_yaml(value.encode(), f"--set {key}")
    return settings


class _Loader(yaml.SafeLoader):
    """Refuses a key that is given twice, where YAML would keep the last in silence."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        keys = [key.value for key, _ in node.value]
        for position, (key, _) in enumerate(node.value):
            if key.value in keys[:position]:
                problem = f"'{key.value}' is given twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
        return super().construct_mapping(node, deep)


def _parse_yaml(text: bytes, where: str) -> Any:
    try:
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise StudyError(f"{where}{line}: {error.problem}.") from None
    except yaml.YAMLError:
        raise StudyError(f"{where} is not UTF-8 text. Save it as UTF-8.") from None


def _explain(error: Mapping[str, Any]) -> str:
    path = [str(part) for part in error["loc"] if not isinstance(part, int)]
    key, given = ".".join(path), error["input"]
    match error["type"]:
        case "extra_forbidden":
            return f"Unknown key '{key}'. {_nearest_key(path)}"
        case "missing":
            return f"The study needs the key '{key}'."
        case "value_error":
            return f"{key}: {error['ctx']['error']}".removeprefix(": ")
        case "literal_error":
            choices = error["ctx"]["expected"].replace(" or ", ", ").replace("'", "").split(", ")
            return f"{key}: '{given}' is not known. {suggestion(given, choices)}"
        case "model_type":
            return f"{key}: needs keys under it, not {given!r}."
    return f"{key}: {error['msg'].removeprefix('Input ')}, not {given!r}."


def _nearest_key(path: list[str]) -> str:
    keys = _keys_of(Study)
    # A right key under the wrong heading is as common as a misspelt one.
    for key in keys:
        if key[-1] == path[-1]:
            return f"Did you mean '{'.'.join(key)}'?"
    beside = [
        key[-1] for key in keys if len(key) == len(path) and key[-2:-1] in (path[-2:-1], ["*"])
    ]
    return suggestion(path[-1], beside)


def _keys_of(kind: Any) -> list[list[str]]:
    """The path of every key under a type, the shallow ones first. A user's own name is `*`."""
    if isinstance(kind, type) and issubclass(kind, BaseModel):
        fields = kind.model_fields.items()
        below = [[name, *key] for name, field in fields for key in _keys_of(field.annotation)]
        return [[name] for name, _ in fields] + below
    named = ["*"] if getattr(kind, "__origin__", None) is dict else []
    return [named + key for part in get_args(kind) for key in _keys_of(part)]
