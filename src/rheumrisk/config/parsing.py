"""From plain settings to a study, or to one line about the first fault."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any, TypeAliasType, get_args

from pydantic import BaseModel, ValidationError, create_model

from rheumrisk.analyses import all_analyses, analyses_of
from rheumrisk.config.checks import check_study
from rheumrisk.config.paths import expand_home
from rheumrisk.errors import StudyError, suggestion
from rheumrisk.study import Study

_USE_INCLUDE = "Say whom the study is about with `include`, as in `include: [age >= 45, age < 65]`."
_USE_BELOW = "A condition has `at_least` or `below`. Write any other as a formula under `derived`."
_USE_FOLLOW_UP = (
    "An outcome over time is written as in `follow_up: {time: years, horizons: [5]}`. The column "
    "that says how follow-up ended is the `outcome`; `cases` lists its values for the event, and "
    "`controls` those for censoring."
)
UNKNOWN_KEY = ("extra_forbidden", "invalid_key")
# Keys that people expect, whose nearest in spelling would mean something else, or the opposite.
EXPECTED_KEYS = {
    r"(max\w*|oldest)_?age|age_?(max\w*|range)|oldest|ages?|sex|exclu\w+|filters?|where|subset": _USE_INCLUDE,
    r"(time_)?horizons?|(event|duration|survival)_?(time|col\w*)|survival|censor\w*": _USE_FOLLOW_UP,
    r"at_?most|above|over|(more|greater)_than|equals?": _USE_BELOW,
    r"[^(\[]*[)\]].*|[\d.]+": "If it is a part of a formula, put the whole formula in quotes.",
}


@cache
def study_schema() -> type[Study]:
    """The shared keys, and one for each analysis that has settings."""
    sections: dict[str, Any] = {
        name: (analysis.settings | None, None)
        for name, analysis in all_analyses().items()
        if analysis.settings
    }
    return create_model("Study", __base__=Study, **sections)


def parse_study(settings: Mapping[str, Any]) -> Study:
    """Validate a study's settings, raising one line about the first fault."""
    try:
        study = study_schema().model_validate(expand_home(settings))
    except ValidationError as invalid:
        # A misspelt key also leaves the right one missing, and is the more useful of the two.
        error = min(invalid.errors(), key=lambda each: each["type"] != "extra_forbidden")
        raise StudyError(_explain(error)) from None
    study = _with_analysed_variables(study)
    check_study(study)
    return study


def _with_analysed_variables(study: Study) -> Study:
    """What the analyses name is read too. With no predictors and no models, it is the predictors."""
    analyses = analyses_of(study).values()
    named = [name for each in analyses for name in each.variables(study)]
    default = [
        name for each in analyses for name in (each.default_predictors or each.variables)(study)
    ]
    predictors = study.predictors or ([] if study.models else list(dict.fromkeys(default)))
    others = [name for name in dict.fromkeys(study.also_read + named) if name not in predictors]
    return study.model_copy(update={"predictors": predictors, "also_read": others})


def _explain(error: Mapping[str, Any]) -> str:
    # Besides the keys, the location has positions in lists, and the names of a union's types.
    *above, last = error["loc"] or [0]
    path = [part for part in above if isinstance(part, str) and part not in ("Threshold", "[key]")]
    path += [str(last)] * (
        error["type"] in UNKNOWN_KEY or (isinstance(last, str) and last != "[key]")
    )
    key, given = ".".join(path), error["input"]
    match error["type"]:
        case "extra_forbidden" | "invalid_key":
            return f"Unknown key '{key}'. {_nearest_key(path)}"
        case "missing":
            return f"The study needs the key '{key}'."
        case "value_error":
            return f"{key}: {error['ctx']['error']}".removeprefix(": ")
        case "literal_error":
            choices = error["ctx"]["expected"].replace(" or ", ", ").replace("'", "").split(", ")
            return f"{key}: '{given}' is not known. {suggestion(given, choices)}"
        case "string_type" if isinstance(given, bool):
            word = "yes, on or true" if given else "no, off or false"
            return f"{key}: YAML does not read a bare {word} as a word. Put it in quotes."
        case "model_type":
            return f"{key}: needs keys under it, not {given!r}."
    return f"{key}: {error['msg'].removeprefix('Input ')}, not {given!r}."


def _nearest_key(path: list[str]) -> str:
    for expected, advice in EXPECTED_KEYS.items():
        if re.fullmatch(expected, path[-1].lower()):
            return advice
    keys = _keys_of(study_schema())
    # A right key under the wrong heading is as common as a misspelt one.
    for key in keys:
        if key[-1] == path[-1]:
            hint = f" {_USE_INCLUDE}" if key[-1] == "minimum_age" else ""
            return f"Did you mean '{'.'.join(key)}'?{hint}"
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
    if isinstance(kind, TypeAliasType):
        return _keys_of(kind.__value__)
    named = ["*"] if getattr(kind, "__origin__", None) is dict else []
    return [named + key for part in get_args(kind) for key in _keys_of(part)]
